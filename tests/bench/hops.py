"""Sends ten windows of hops to a daemon over HTTP, beside SQLite holding one row a hop with the same durability."""

import argparse
import http.client
import json
import os
import sqlite3
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from conftest import Steward  # noqa: E402

STAGES = ["collected", "kafka", "flink"]
WINDOW = timedelta(hours=1)
WINDOWS = 10
MESSAGES_A_REQUEST = 5000
LINE = '{{"op":"UPSERT","type":"hop","name":"{}","time":"{}","attrs":{{"stream":"orders","stage":"{}"}}}}\n'


def hops(start, first, messages_a_window):
    """One message in a thousand is lost."""
    for number in range(first, first + MESSAGES_A_REQUEST):
        name = f"{number * 0x9E3779B97F4A7C15 % 2**64:016x}"
        when = (start + WINDOW * number / messages_a_window).isoformat()
        yield from ((name, when, stage) for stage in STAGES[: 2 if number % 1000 == 0 else 3])


def resident_megabytes(daemon, key):
    return int(Path(f"/proc/{daemon.process.pid}/status").read_text().partition(key)[2].split()[0]) / 1000


def by_steward(folder, windows):
    steward = Steward(folder)
    attrs = {"stages": STAGES, "max_delay_seconds": 60, "window_seconds": WINDOW.total_seconds()}
    steward.ingest({"op": "UPSERT", "type": "stream", "name": "orders", "time": "2026-01-01T00:00:00Z", "attrs": attrs})
    daemon = steward.serve()

    def post(body):
        connection = http.client.HTTPConnection("127.0.0.1", daemon.port)
        connection.request("POST", "/api/v1/commands", body)
        return json.load(connection.getresponse())["accepted"]

    try:
        total, seconds, memory = 0, 0, []
        for requests in windows():
            bodies = ["".join(LINE.format(*hop) for hop in each).encode() for each in requests]
            began = time.perf_counter()
            with ThreadPoolExecutor(3) as senders:
                total += sum(senders.map(post, bodies))
            daemon.request("/api/v1/streams")
            seconds += time.perf_counter() - began
            memory.append(f"{resident_megabytes(daemon, 'VmRSS:'):.0f}/{resident_megabytes(daemon, 'VmHWM:'):.0f}")
        print(
            f"steward: {total} hops, {total / seconds:,.0f} a second; MB now/peak after each window: {' '.join(memory)}"
        )
        print(f"  hops.db: {(steward.state / 'hops.db').stat().st_size / 1e6:.0f} MB;", steward.run("streams").stdout)
    finally:
        steward.close()


def by_sqlite(folder, windows):
    database = sqlite3.connect(folder / "peer.db")
    database.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA cache_size = -131072;"
        "CREATE TABLE hop (id, time, stage, PRIMARY KEY (id, time, stage)) WITHOUT ROWID"
    )
    requests = [list(each) for each in next(windows())]
    began = time.perf_counter()
    for rows in requests:
        with database:
            database.executemany("INSERT OR IGNORE INTO hop VALUES (?, ?, ?)", rows)
    print(f"SQLite, the first window alone: {sum(map(len, requests)) / (time.perf_counter() - began):,.0f} a second")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--messages", type=int, default=500_000 // int(os.environ.get("BENCH_SHRINK", "1")), help="in each window"
    )
    messages = parser.parse_args().messages
    start = datetime.now(UTC) - WINDOWS * WINDOW

    def windows():
        for first in range(0, WINDOWS * messages, messages):
            yield (hops(start, each, messages) for each in range(first, first + messages, MESSAGES_A_REQUEST))

    for run in (by_steward, by_sqlite):
        with tempfile.TemporaryDirectory() as folder:
            run(Path(folder), windows)


if __name__ == "__main__":
    main()
