"""Writes first inputs for parser_fuzzer's targets: parser_seeds.py TEST_FILES CORPORA.

Most are what the end-to-end tests left in TEST_FILES.
"""

import gzip
import json
import re
import sqlite3
import struct
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FILE_BREAK = b"\n=8<=\n"
MOST_SEEDS, MOST_BYTES = 150, 16_000
PATTERNS = {
    "spark-logs": ["logs/app-*", "logs/*/events_*"],
    "query-log": ["logs/log", "logs/*.csv*"],
    "trino-log": ["logs/events.log"],
    "hdfs-audit": ["logs/*audit.log"],
    "s3-access": ["logs/second", "logs/**/first"],
    "delta": ["**/_delta_log/*0.json"],
    "iceberg": ["lake/metadata/*.metadata.json"],
    "avro": ["lake/metadata/*.avro"],
    "yaml": ["steward/**/*.yaml"],
    "work-record": ["**/.steward*/**/record", "**/.steward*/*.json"],
    "csv": ["**/*.csv"],
    "jsonl": ["**/*.jsonl", "logs/events.log"],
}
DBT = ["dbt_project.yml", "target/manifest.json", "target/catalog.json", "target/run_results.json"]
TOGETHER = {"dbt": ("shop", DBT), "protobuf": (".", ["shop.proto", "dump.pb"])}
HOP = {"op": "UPSERT", "type": "hop", "name": "m", "time": "2026-03-01", "attrs": {"stream": "s", "stage": "a"}}
VALUES = ["2026-03-01T00:00:00.5+01:00", "1h30m", "1.5GiB", "*/5 1-3,7 L jan mon-fri", "@daily", "23:59:59", "[::1]:80"]
VALUES += ["s3://bucket/key", "/api/v1/x?a=%20b+c&d", 'up{job="a\\"",le="+Inf"} 1e3 17\n# HELP up', json.dumps(HOP)]
VALUES += [json.dumps({"id": 1, "sql": "select 1", "dialect": "hive", "schema": {"t": ["a"]}})]
THRIFT = b"\x80\x01\x00\x02\0\0\0\1m\0\0\0\1\x0f\0\0\x0c\0\0\0\1\x0d\0\1\x0b\x0b\0\0\0\1\0\0\0\1k\0\0\0\1v\0\0"
WRITTEN = {
    "values": [each.encode() for each in VALUES],
    "search": [b"daily revnue -tag:pii owner:me", b"dwd.ord*", '订单 "orderItems"'.encode()],
    "thrift": [THRIFT],
    "records": [gzip.compress(b"text", mtime=0), struct.pack(">I", 1) + b"a", b'{"kind":"step","from":"a","step":{}}'],
    "yaml": [
        file.read_bytes() for folder in ("config", "examples", "protocol") for file in (ROOT / folder).rglob("*.yaml")
    ],
}


def blobs_in(file: Path) -> Iterator[bytes]:
    with closing(sqlite3.connect(file)) as database:
        for (table,) in database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
            for row in database.execute(f'SELECT * FROM "{table}" LIMIT 3'):
                yield from (value for value in row if isinstance(value, bytes))


def literals_in(folder: str) -> list[bytes]:
    sources = sorted((ROOT / "tests/engine" / folder).glob("*.cc"))
    return [text for file in sources for text in re.findall(rb'"((?:[^"\\\n]|\\.){8,})"', file.read_bytes())]


def harvest(files: Path) -> dict[str, list[bytes]]:
    seeds = {target: list(written) for target, written in WRITTEN.items()}
    for target, patterns in PATTERNS.items():
        found = (file for pattern in patterns for file in sorted(files.glob(f"*/{pattern}")) if file.is_file())
        seeds.setdefault(target, []).extend(list(dict.fromkeys(file.read_bytes() for file in found))[:MOST_SEEDS])
    for target, (folder, names) in TOGETHER.items():
        sets = ([test / folder / name for name in names] for test in sorted(files.iterdir()))
        seeds[target] = [
            FILE_BREAK.join(f.read_bytes() if f.is_file() else b"" for f in each) for each in sets if each[1].is_file()
        ]
    seeds["stored"] = [
        blob for file in sorted(files.glob("*/steward/state/lineage.db"))[::10] for blob in blobs_in(file)
    ]
    seeds["query"] = [
        text.removeprefix(b"SELECT ") for each in ("functions", "aggregates") for text in literals_in(each)
    ]
    seeds["csv"] += [
        text.replace(b"\\n", b"\n").replace(b'\\"', b'"') for text in literals_in("load") if b"\\n" in text
    ]
    return seeds


if __name__ == "__main__":
    for name, inputs in harvest(Path(sys.argv[1])).items():
        corpus = Path(sys.argv[2]) / name
        corpus.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(inputs):
            (corpus / f"seed-{number}").write_bytes(seed[:MOST_BYTES])
