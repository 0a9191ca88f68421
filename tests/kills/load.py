"""Writes to a daemon from several threads, and remembers what it acknowledged."""

import contextlib
import http.client
import itertools
import json
import subprocess
import threading

SENDERS = 4


class Load:
    def __init__(self, steward):
        self.steward = steward
        self.numbers = itertools.count()
        self.runs, self.inserts, self.statuses = set(), set(), []
        steward.run("query", "CREATE TABLE halves (n BIGINT, half INT) PARTITIONED BY (half)")

    def send_run(self, daemon):
        number = next(self.numbers)
        run = {"op": "UPSERT", "type": "run", "name": f"r{number}", "time": "2026-03-01T00:00:00Z"}
        run |= {"inputs": ["source"], "attrs": {"task": "load"}}
        status, _ = daemon.request("/api/v1/commands", json.dumps(run))
        self.statuses.append(status)
        if status == 200:
            self.runs.add(run["name"])

    def insert(self, _daemon):
        """Two partitions take two files, which must come together or not at all."""
        number = next(self.numbers)
        command = self.steward.command("query", f"INSERT INTO halves VALUES ({number}, 1), ({number}, 2)")
        if subprocess.run(command, capture_output=True).returncode == 0:
            self.inserts.add(number)

    @contextlib.contextmanager
    def running_on(self, daemon):
        done = threading.Event()

        def repeat(write):
            with contextlib.suppress(OSError, http.client.HTTPException):
                while not done.is_set():
                    write(daemon)

        threads = [threading.Thread(target=repeat, args=(each,)) for each in [self.insert] + [self.send_run] * SENDERS]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            done.set()
            for thread in threads:
                thread.join()

    def assert_nothing_is_lost(self):
        steward = self.steward
        assert steward.json("verify")["ok"]
        runs = {each["name"] for each in steward.json("list", "run") if each["namespace"] == "default"}
        assert self.runs <= runs
        (source,) = (each for each in steward.json("lifecycle", "--now", "2026-03-02") if each["table"] == "source")
        assert source["recent_reads"] == len(runs)
        (result,) = steward.json("query", "SELECT n, count(*), sum(half) FROM halves GROUP BY n")
        assert self.inserts <= {number for number, _, _ in result["rows"]}
        assert {(count, total) for _, count, total in result["rows"]} == {(2, 3)}
