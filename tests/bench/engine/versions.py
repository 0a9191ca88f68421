"""Times aggregate tables: batches applied beside DuckDB's upserts, queries after many versions, and labels under load.

The rows are ad clicks: 30 days, 5,000 advertisers and 10 countries make 1.5M keys, with two sums and a maximum.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean, median, quantiles

from engines import BINARY, Engine, connect_duckdb

KEYS = "day DATE, advertiser BIGINT, country VARCHAR"
TABLE = f"CREATE AGGREGATE TABLE t ({KEYS}, clicks BIGINT SUM, cost BIGINT SUM, top BIGINT MAX)"
PEER_TABLE = f"CREATE TABLE t ({KEYS}, clicks BIGINT, cost BIGINT, top BIGINT, PRIMARY KEY (day, advertiser, country))"
UPSERT = """INSERT INTO t SELECT day, advertiser, country, sum(clicks), sum(cost), max(top) FROM '{}' GROUP BY ALL
    ON CONFLICT DO UPDATE SET clicks = clicks + excluded.clicks, cost = cost + excluded.cost,
    top = greatest(top, excluded.top)"""
TOTALS = "SELECT count(*), sum(clicks), sum(cost), sum(top) FROM t"
QUERIES = {
    "totals by country": "SELECT country, sum(clicks), sum(cost) FROM t WHERE advertiser % 7 <> {n} GROUP BY 1",
    "one advertiser": "SELECT day, sum(cost), max(top) FROM t WHERE advertiser = 1234 + {n} GROUP BY 1",
    "keys above a sum": "SELECT count(*) FROM t WHERE cost > 4000 + {n}",
    "top ten keys": "SELECT * FROM t ORDER BY cost + {n} DESC, day, advertiser, country LIMIT 10",
}


def write_batches(folder: Path, count: int, rows: int) -> list[Path]:
    folder.mkdir()
    files = [folder / f"{number}.parquet" for number in range(count)]
    connection = connect_duckdb()
    for number, file in enumerate(files):
        connection.execute(f"""COPY (
            SELECT DATE '2026-03-01' + (h % 30)::INT AS day, (h // 30 % 5000)::BIGINT AS advertiser,
                'country-' || h // 150000 % 10 AS country, 1::BIGINT AS clicks, (h // 1500000 % 999)::BIGINT AS cost,
                cost AS top
            FROM (SELECT hash(range) AS h FROM range({number * rows}, {(number + 1) * rows}))) TO '{file}'""")
    return files


def inserts_of(files: list[Path]) -> list[str]:
    return [f"INSERT INTO t FROM read_parquet('{file}')" for file in files]


def time_updates(engine: Engine, files: list[Path], rows: int) -> None:
    """Whole processes, so steward's time has its compactions in it, and DuckDB's its checkpoint."""
    began = time.perf_counter()
    engine.query(TABLE, *inserts_of(files))
    ours = time.perf_counter() - began
    began = time.perf_counter()
    with connect_duckdb(engine.folder / "peer.duckdb") as peer:
        for statement in (PEER_TABLE, *(UPSERT.format(file) for file in files)):
            peer.execute(statement)
        expected = list(peer.sql(TOTALS).fetchall()[0])
    theirs = time.perf_counter() - began
    assert engine.query(TOTALS)[0].rows == [expected]
    total = len(files) * rows
    print(f"{len(files)} batches of {rows:,} rows, rows a second: {total / ours:,.0f}, DuckDB {total / theirs:,.0f}")


def time_queries(engine: Engine) -> tuple[dict[str, float], list[list[list[object]]]]:
    """Each is asked once to warm the caches, and then five times with other constants, so no result is reused."""
    milliseconds, answers = {}, []
    for name, query in QUERIES.items():
        results = engine.query(*(query.format(n=n) for n in range(6)))
        milliseconds[name] = 1000 * median(result.seconds for result in results[1:])
        answers.append(sorted(results[-1].rows))
    return milliseconds, answers


def compare_with_base(engine: Engine, title: str) -> None:
    """The base is made in a copy, so that the table can go on as it is."""
    fresh = Engine(engine.folder.with_name(f"{engine.folder.name} {title}"))
    subprocess.run(["cp", "-a", engine.state, fresh.state], check=True)
    fresh.query("OPTIMIZE t")
    (times, answers), (base_times, base_answers) = time_queries(engine), time_queries(fresh)
    assert answers == base_answers
    print(f"\n{title:28}{'ms':>10}{'fresh base':>12}{'ratio':>8}")
    for name in QUERIES:
        print(f"{name:28}{times[name]:10.2f}{base_times[name]:12.2f}{times[name] / base_times[name]:8.2f}")
    print(f"{'geometric mean':50}{geometric_mean(times[name] / base_times[name] for name in QUERIES):8.2f}")


def time_labels(engine: Engine) -> None:
    def start(*arguments: str) -> subprocess.Popen[bytes]:
        command = [BINARY, *arguments, "--state", engine.state]
        return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def report(title: str) -> None:
        asked = (engine.run("query", QUERIES["totals by country"].format(n=n), *options) for n in range(60))
        times = [1000 * json.loads(answer)[0]["seconds"] for answer in asked]
        print(f"{title:44}{median(times):8.1f}{quantiles(times, n=20)[-1]:8.1f}")

    options = ("--json", "--label", "latency")
    endless = "SELECT count(*) FROM range(1000000000000) WHERE range % 7 = 3"
    daemon = start("serve", "--listen", "127.0.0.1:0")
    time.sleep(1)
    print(f"\n{'a query labelled latency, ms':44}{'median':>8}{'p95':>8}")
    report("alone")
    for label in ([], ["--label", "throughput"]):
        load = [start("query", endless, *label) for _ in range(5)]
        time.sleep(1)
        report(f"beside 5 endless scans, {label[-1] if label else 'unlabelled'}")
        for process in load:
            process.kill()
            process.wait()
    daemon.terminate()
    daemon.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, help="holds the temporary files, which take 3 GB")
    with tempfile.TemporaryDirectory(dir=parser.parse_args().folder) as name:
        folder = Path(name)
        large = write_batches(folder / "1M", 20 // int(os.environ.get("BENCH_SHRINK", "1")), 10**6)
        time_updates(Engine(folder / "large", timeout=None), large, 10**6)
        engine, files = Engine(folder / "small", timeout=None), write_batches(folder / "10K", 1009, 10**4)
        time_updates(engine, files[:1000], 10**4)
        compare_with_base(engine, "after 1,000 versions")
        engine.query(*inserts_of(files[1000:]))
        compare_with_base(engine, "after 1,009 versions")
        time_labels(engine)


if __name__ == "__main__":
    main()
