"""Times the compaction of the same small files by steward, DuckDB and Spark, each as a whole process."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb

PARTITIONS = 4
ROWS = """
SELECT i AS id, hash(i) % 100000 AS customer, TIMESTAMP '2026-01-01' + to_seconds(i) AS placed,
       CAST(hash(i + 1) % 100000 / 100 AS DECIMAL(9, 2)) AS amount, 'country ' || hash(i + 2) % 40 AS country,
       md5(CAST(i AS VARCHAR)) AS token, hash(i + 3) / 1e19 AS score
FROM range({first}, {end}) AS generated(i)
"""
DUCKDB = """
import duckdb, pathlib, sys
for partition in pathlib.Path(sys.argv[1]).iterdir():
    duckdb.sql(f"COPY (FROM read_parquet('{partition}/*.parquet', hive_partitioning = false)) "
               f"TO '{sys.argv[2]}/{partition.name}' (FORMAT parquet, FILE_SIZE_BYTES '128MB')")
"""


def write_table(table, files, rows_in_a_file):
    for number in range(files):
        folder = table / f"dt={number % PARTITIONS}"
        folder.mkdir(parents=True, exist_ok=True)
        rows = ROWS.format(first=number * rows_in_a_file, end=(number + 1) * rows_in_a_file)
        duckdb.sql(f"COPY ({rows}) TO '{folder}/part-{number:05}.parquet'")


def content_of(table):
    columns = "id, customer, placed::TIMESTAMP, amount, country, token, score"
    return duckdb.sql(f"SELECT count(*), sum(hash({columns})) FROM '{table}/dt=*/*.parquet'").fetchall()


def measure(command, folder, env=None):
    """Gives the seconds, the peak of memory in MB, and the output."""
    os.sync()
    timed = ["/usr/bin/time", "-f", "%e %M", "-o", folder / "time", *command]
    output = subprocess.run(timed, cwd=folder, env=env, check=True, capture_output=True, text=True).stdout
    seconds, kibibytes = (folder / "time").read_text().split()
    return float(seconds), int(kibibytes) * 1024 / 1e6, output


def by_steward(table, folder, expected):
    policy = {"name": "p", "finding": "small_files", "action": "compact", "mode": "auto", "with": {"quiet_for": "0s"}}
    (folder / "steward.yaml").write_text(json.dumps({"state": "state", "roots": ["warehouse"], "policies": [policy]}))
    steward = [os.environ["STEWARD"], "--json", "--config", folder / "steward.yaml"]
    subprocess.run([*steward, "scan", "warehouse", folder / "warehouse"], check=True, capture_output=True)
    seconds, memory, output = measure([*steward, "apply"], folder)
    assert content_of(table) == expected
    subprocess.run([*steward, "undo", json.loads(output)[0]["id"]], check=True, capture_output=True)
    return seconds, memory


def by_peer(command, folder, expected, env=None):
    (folder / "out").mkdir()
    seconds, memory, _ = measure(command, folder, env)
    assert content_of(folder / "out") == expected
    shutil.rmtree(folder / "out")
    return seconds, memory


def by_duckdb(table, folder, expected):
    return by_peer([sys.executable, "-c", DUCKDB, table, folder / "out"], folder, expected)


def by_spark(table, folder, expected):
    insert = "INSERT OVERWRITE DIRECTORY '{}' USING parquet SELECT /*+ COALESCE(2) */ * FROM parquet.`{}`;"
    script = "".join(insert.format(folder / "out" / partition.name, partition) for partition in table.iterdir())
    tools = Path(sys.executable).parent
    env = os.environ | {"PATH": f"{tools}:{os.environ['PATH']}", "SPARK_LOCAL_IP": "127.0.0.1"}
    command = [tools / "spark-sql", "--master", "local[*]", "--conf", "spark.ui.enabled=false", "-e", script]
    return by_peer(command, folder, expected, env)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=1000 // int(os.environ.get("BENCH_SHRINK", "1")))
    parser.add_argument("--rows", type=int, default=20_000, help="in each file")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", nargs="*", default=["steward", "duckdb", "spark"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        table = folder / "warehouse/shop.db/orders"
        write_table(table, options.files, options.rows)
        megabytes = sum(file.stat().st_size for file in table.rglob("*.parquet")) / 1e6
        expected = content_of(table)
        print(f"{options.files} files, {megabytes:.0f} MB")
        for tool in options.only:
            run = {"steward": by_steward, "duckdb": by_duckdb, "spark": by_spark}[tool]
            seconds, memory = zip(*(run(table, folder, expected) for _ in range(options.runs)), strict=True)
            middle = statistics.median(seconds)
            print(f"{tool}: {middle:.1f} s, {megabytes / middle:.0f} MB/s, {max(memory):.0f} MB", flush=True)


if __name__ == "__main__":
    main()
