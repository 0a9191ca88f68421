"""Keeps one daemon under a steady, mixed load, and fails unless its memory levels off.

The platform has a fixed size, and a day passes each second on the daemon's clock.
"""

import argparse
import json
import os
import signal
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS))

from conftest import Steward  # noqa: E402

TASKS = 300
TOLERATED_GROWTH = 1.1
READS = [
    "findings",
    "plan",
    "grades",
    "search?text=t17",
    "lineage?name=db.t150&direction=upstream",
    "nights",
    "streams",
    "changes",
]
TASK_FILE = {"tasks": [{"name": "tick", "schedule": "0 3 * * *", "sql": "tick.sql"}]}


def command(kind, name, when, **fields):
    return {"op": "UPSERT", "type": kind, "name": name, "time": when.isoformat(), "agent": "soak", **fields}


def night(number, began):
    for task in range(TASKS):
        start = began + timedelta(seconds=10 * task)
        end = start + timedelta(seconds=9)
        attrs = {"task": f"job{task}", "state": "success", "start": start.isoformat(), "end": end.isoformat()}
        tables = {"inputs": [f"db.t{task}"], "outputs": [f"db.t{task + 1}"]}
        yield command("run", f"job{task}/{number}", end, attrs=attrs, **tables)
        yield command("access", f"q{task}/{number}", end, attrs={"table": f"db.t{task}", "user": f"u{task % 7}"})
        yield command("table", f"db.t{task}", end, attrs={"bytes": number, "description": f"As of night {number % 9}"})
        for stage in ("source", "sink"):
            yield command("hop", f"m{task}/{number}", end, attrs={"stream": "clicks", "stage": stage})


def one_round(steward, daemon, number, began):
    body = "\n".join(json.dumps(each) for each in night(number, began))
    assert daemon.request("/api/v1/commands", body)[0] == 200
    assert daemon.request("/api/v1/commands", "not a command" if number % 50 == 0 else "")[0] in (200, 400)
    status, reply = daemon.request(f"/api/v1/{READS[number % len(READS)]}")
    assert status == 200, reply
    assert daemon.request("/metrics")[0] == 200
    rewrite = f"INSERT OVERWRITE TABLE events SELECT n + {number}, n % 50 FROM range(20000) AS r(n)"
    steward.run("query", f"{rewrite}; SELECT kind, count(DISTINCT id) FROM events GROUP BY kind")
    if number % 30 == 0:
        daemon.process.send_signal(signal.SIGHUP)


def resident_megabytes(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def soak(steward, seconds):
    """Gives each round's memory, descriptors and threads."""
    (steward.folder / "tasks.yaml").write_text(json.dumps(TASK_FILE))
    policy = {"name": "p", "finding": "cold_table", "action": "drop", "mode": "report"}
    models = {"cold_after": "10d"}
    steward.configure(horizon="20d", models=models, evaluate_every="5s", task_files="tasks.yaml", policies=[policy])
    steward.run("query", "CREATE TABLE events (id BIGINT, kind INT)")
    (steward.folder / "tick.sql").write_text("SELECT count(*) FROM events")
    clock, library = steward.folder / "clock", steward.folder / "clock.so"
    clock.write_bytes(bytes(8))
    subprocess.run(["c++", "-shared", "-fPIC", TESTS / "e2e/moved_clock.cc", "-o", library], check=True)
    daemon = steward.serve({"LD_PRELOAD": str(library), "CLOCK_AHEAD": str(clock)})
    pid, samples = daemon.process.pid, []
    began = time.monotonic()
    while (elapsed := time.monotonic() - began) < seconds:
        ahead = timedelta(days=len(samples))
        with clock.open("r+b") as file:
            file.write(struct.pack("q", int(ahead.total_seconds())))
        one_round(steward, daemon, len(samples), datetime.now(UTC) + ahead - timedelta(hours=1))
        samples.append(
            (resident_megabytes(pid), len(os.listdir(f"/proc/{pid}/fd")), len(os.listdir(f"/proc/{pid}/task")))
        )
        time.sleep(max(0, elapsed + 1 - (time.monotonic() - began)))
    assert daemon.stop() == 0
    return samples


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    with tempfile.TemporaryDirectory() as folder:
        steward = Steward(Path(folder))
        try:
            samples = soak(steward, int(parser.parse_args().minutes * 60))
        finally:
            steward.close()
    size = len(samples) // 6
    sixths = [[statistics.median(each) for each in zip(*samples[at * size :][:size], strict=True)] for at in range(6)]
    print(f"{len(samples)} rounds of {5 * TASKS} commands; the medians of each sixth:")
    for memory, descriptors, threads in sixths:
        print(f"{memory:.0f} MB, {descriptors:.0f} descriptors, {threads:.0f} threads")
    assert all(last <= TOLERATED_GROWTH * second for second, last in zip(sixths[1], sixths[-1], strict=True))


if __name__ == "__main__":
    main()
