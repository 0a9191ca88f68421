"""The catalog's figures: search's accuracy and speed beside plain FTS5, and distinct counts beside DuckDB's."""

import argparse
import http.client
import itertools
import json
import os
import random
import sqlite3
import statistics
import sys
import tempfile
import time
import urllib.parse
from contextlib import contextmanager
from pathlib import Path

import duckdb
import labelled

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from conftest import Steward  # noqa: E402

SYLLABLES = [first + second for first in "bcdfghklmnprstvz" for second in "aeiou"]


class Plain:
    """SQLite's FTS5 as its manual sets it up: all the words, the last as a prefix, ranked by BM25."""

    def __init__(self, file, commands):
        self.database = sqlite3.connect(file)
        self.database.execute("CREATE VIRTUAL TABLE entity USING fts5(name, description, columns)")
        rows = (self.row(each) for each in commands if each["type"] != "access")
        self.database.executemany("INSERT INTO entity VALUES (?, ?, ?)", rows)
        self.database.commit()

    @staticmethod
    def row(command):
        attrs = command.get("attrs", {})
        return command["name"], attrs.get("description"), " ".join(each["name"] for each in attrs.get("columns", []))

    def search(self, text):
        match = " ".join('"' + word.replace('"', "") + '"' for word in text.split()) + "*"
        sql = "SELECT name FROM entity WHERE entity MATCH ? ORDER BY bm25(entity, 10, 2, 1) LIMIT 20"
        return [name for (name,) in self.database.execute(sql, [match])]


@contextmanager
def served(folder, commands):
    steward = Steward(folder)
    with (folder / "commands.jsonl").open("w") as file:
        file.writelines(json.dumps(each) + "\n" for each in commands)
    steward.run("ingest", folder / "commands.jsonl")
    try:
        daemon = steward.serve()
        connection = http.client.HTTPConnection("127.0.0.1", daemon.port)

        def search(text):
            connection.request("GET", "/api/v1/search?" + urllib.parse.urlencode({"text": text}))
            return [each["name"] for each in json.load(connection.getresponse())["results"]]

        yield search, daemon
    finally:
        steward.close()


def accuracy(folder, _):
    with served(folder, labelled.commands()) as (search, _):
        for name, ask in (("steward", search), ("FTS5", Plain(":memory:", labelled.commands()).search)):
            missed = [(text, ask(text)[:1]) for text, wanted in labelled.queries() if ask(text)[:1] != [wanted]]
            asked = len(labelled.queries())
            print(f"{name}: the wanted table first for {asked - len(missed)} of {asked}")
            if name == "steward":
                print(f"  missed: {missed}")


def generated(count):
    """Words follow Zipf's law, so the commonest are in a large share of all entities. One entity in five is a task."""
    generator = random.Random(1)
    words = list(dict.fromkeys("".join(generator.choices(SYLLABLES, k=generator.randint(2, 4))) for _ in range(60_000)))
    weights = list(itertools.accumulate(1 / rank for rank in range(5, len(words) + 5)))
    tables = []
    for number in range(count):
        some = generator.choices(words, cum_weights=weights, k=25)
        name = f"{words[100 + number % 300]}.{'_'.join(some[: generator.randint(2, 4)])}_{words[number // 300]}"
        if number % 5 == 4:
            yield labelled.upsert("task", name, inputs=generator.sample(tables, 3), outputs=[tables[-1]])
            continue
        tables.append(name)
        columns = [{"name": f"{some[at]}_{some[at + 1]}"} for at in range(13, 25, 2)]
        attrs = {"description": " ".join(some[4:13]), "columns": columns, "owner": f"team{number % 50}"}
        yield labelled.upsert("table", name, attrs=attrs)


def queries_about(table, generator):
    database, _, last = table["name"].partition(".")
    words = last.split("_")
    at = generator.randrange(len(words[0]) - 1)
    return {
        "full name": table["name"],
        "one word": words[0],
        "two words": f"{words[1]} {words[0]}",
        "prefix": words[0][:3],
        "db.prefix": f"{database}.{words[0][:4]}",
        "typo": f"{words[0][:at]}{words[0][at + 1]}{words[0][at]}{words[0][at + 2 :]} {words[1]}",
        "column": table["attrs"]["columns"][0]["name"],
        "description": " ".join(table["attrs"]["description"].split()[:3]),
        "filter": f"{words[0]} owner:{table['attrs']['owner']}",
    }


def report(name, ask, queries):
    by_kind = {}
    for kind, text in queries:
        began = time.perf_counter()
        ask(text)
        by_kind.setdefault(kind, []).append(1000 * (time.perf_counter() - began))
    p95 = lambda times: statistics.quantiles(times, n=20)[-1]  # noqa: E731
    every = list(itertools.chain(*by_kind.values()))
    print(f"{name}: {len(every)} queries, p50 {statistics.median(every):.1f} ms, p95 {p95(every):.1f} ms")
    print("  p95 by kind:", ", ".join(f"{kind} {p95(times):.1f}" for kind, times in by_kind.items()), flush=True)


def speed(folder, options):
    generator = random.Random(2)
    commands = list(generated(options.entities))
    tables = generator.sample([each for each in commands if each["type"] == "table"], 100)
    queries = [pair for table in tables for pair in queries_about(table, generator).items()]
    with served(folder, commands) as (search, daemon):
        began = time.perf_counter()
        search("")
        print(f"{options.entities} entities indexed in {time.perf_counter() - began:.0f} s", flush=True)
        time.sleep(5)
        report("steward", search, queries)
        status = Path(f"/proc/{daemon.process.pid}/status").read_text()
        print(f"  daemon's peak: {int(status.partition('VmHWM:')[2].split()[0]) / 1e6:.2f} GB")
        print(f"  index: {(folder / 'state/catalog.db').stat().st_size / 1e9:.2f} GB")
    if not options.alone:
        report("FTS5", Plain(folder / "plain.db", commands).search, [each for each in queries if each[0] != "filter"])


def distinct(folder, _):
    sizes = [10, 100, 1000, 10_000, 50_000, 100_000, 200_000, 500_000, 1_000_000, 2_000_000]
    forms = {"n": "{}", "t": "'user-' || {}", "h": "md5(CAST({} AS VARCHAR))"}
    listed = [
        f"{form.format(f'(range % {size} + {size})')} AS {name}{size}" for size in sizes for name, form in forms.items()
    ]
    file = folder / "values.parquet"
    duckdb.sql(f"COPY (SELECT {', '.join(listed)} FROM range(2000000)) TO '{file}'")
    steward = Steward(folder)
    began = time.perf_counter()
    steward.run("scan", "files", file)
    print(f"{len(listed)} columns of 2,000,000 rows profiled in {time.perf_counter() - began:.1f} s")
    ours = {each["name"]: each["profile"]["distinct"] for each in steward.json("about", "values")["columns"]}
    theirs = {name: duckdb.sql(f"SELECT approx_count_distinct({name}) FROM '{file}'").fetchall()[0][0] for name in ours}
    for name, counts in (("steward", ours), ("DuckDB", theirs)):
        errors = [abs(count / int(column[1:]) - 1) for column, count in counts.items()]
        print(f"{name}: mean error {statistics.mean(errors):.2%}, worst {max(errors):.2%}")


def main():
    parts = {"accuracy": accuracy, "distinct": distinct, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="*", choices=parts, default=list(parts))
    parser.add_argument("--entities", type=int, default=1_000_000 // int(os.environ.get("BENCH_SHRINK", "1")))
    parser.add_argument("--alone", action="store_true", help="leave the peer out of the speed's")
    options = parser.parse_args()
    for name in options.only:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder), options)


if __name__ == "__main__":
    main()
