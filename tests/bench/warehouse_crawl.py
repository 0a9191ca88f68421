"""Times `steward scan warehouse` on 100,000 Parquet files, beside pyarrow's discovery with footers."""

import argparse
import io
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

ROWS_IN_A_FILE = 20
FILES_IN_A_PARTITION = 10

PEER = """
import pathlib, sys
import pyarrow.dataset
tables = pathlib.Path(sys.argv[1]).glob("*.db/*")
print(sum(pyarrow.dataset.dataset(table, partitioning="hive").count_rows() for table in tables))
"""


def write_warehouse(folder: Path, files: int, tables: int) -> None:
    numbers = {f"number_{index}": list(range(ROWS_IN_A_FILE)) for index in range(6)}
    texts = {f"text_{index}": ["some text"] * ROWS_IN_A_FILE for index in range(4)}
    content = io.BytesIO()
    pq.write_table(pa.table(numbers | texts), content)
    for index in range(files):
        table, place = index % tables, index // tables
        partition = folder / f"db_{table % 10}.db/table_{table}/day={place // FILES_IN_A_PARTITION}"
        partition.mkdir(parents=True, exist_ok=True)
        (partition / f"part-{place}.parquet").write_bytes(content.getvalue())


def timed(label: str, command: list[str]) -> str:
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{label} failed")
    cpu = usage.ru_utime + usage.ru_stime
    print(f"{label:24} {time.monotonic() - start:6.2f} s, {cpu:6.2f} s of CPU, {usage.ru_maxrss / 1024:5.0f} MiB")
    return output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=100_000 // int(os.environ.get("BENCH_SHRINK", "1")))
    parser.add_argument("--tables", type=int, default=100)
    options = parser.parse_args()
    steward = os.environ.get("STEWARD", "build/steward")
    with tempfile.TemporaryDirectory() as scratch:
        warehouse = Path(scratch, "warehouse")
        write_warehouse(warehouse, options.files, options.tables)
        os.sync()
        common = ["--state", f"{scratch}/state", "--json"]
        scan = [steward, "scan", "warehouse", str(warehouse), *common]
        timed("steward, first pass", scan)
        again = json.loads(timed("steward, second pass", scan))
        peers_rows = int(timed("pyarrow", [sys.executable, "-c", PEER, str(warehouse)]))
        tables = json.loads(subprocess.check_output([steward, "list", "table", *common]))
    rows = sum(table["attrs"]["rows"] for table in tables)
    if rows != peers_rows or again["accepted"] != 1:
        sys.exit(f"steward counted {rows} rows and pyarrow {peers_rows}; the second pass sent {again['accepted']}")


if __name__ == "__main__":
    main()
