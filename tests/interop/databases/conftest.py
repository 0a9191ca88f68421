"""What the tests against real database servers share."""

import json
import os
import socket
import subprocess
from fnmatch import fnmatchcase
from pathlib import Path

import pytest


class Process:
    """A server on a loopback port, which can be stopped and started again."""

    def __init__(self, command, port, log, **options):
        self.command = [str(each) for each in command]
        self.port = port
        self.log = log
        self.options = options
        self.process = None

    def start(self):
        with self.log.open("ab") as output:
            self.process = subprocess.Popen(self.command, stdout=output, stderr=output, **self.options)
        for _ in range(1200):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            try:
                self.process.wait(timeout=0.2)
            except subprocess.TimeoutExpired:
                continue
            break
        pytest.fail(self.log.read_text()[-5000:])

    def stop(self, how=None):
        if self.process.poll() is None:
            self.process.send_signal(how) if how else self.process.terminate()
            self.process.wait(timeout=120)


@pytest.fixture(scope="module")
def start_server(tmp_path_factory):
    """Starts the command that `command_for` gives for a free port, and stops it after the module's tests."""
    servers = []

    def start(command_for, **options):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        servers.append(Process(command_for(port), port, tmp_path_factory.mktemp("log") / "server.log", **options))
        servers[-1].start()
        return servers[-1]

    yield start
    for server in reversed(servers):
        server.stop()


@pytest.fixture(scope="session")
def cache():
    default = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "steward"
    return Path(os.environ.get("STEWARD_CACHE", default))


class Seen:
    """Questions to the state."""

    def __init__(self, steward):
        self.steward = steward

    def tables(self, type="table"):
        return {each["name"]: each["attrs"] for each in self.steward.json("list", type)}

    def namespaces(self):
        return {each["namespace"] for each in self.steward.json("list", "table")}

    def upstream(self, name):
        """The tables that it is directly derived from."""
        nodes = self.steward.json("lineage", name, "--upstream", "--depth", "1")["nodes"]
        return {each["name"] for each in nodes if each["depth"] == 1 and each["type"] == "table"}

    def commands(self, type):
        return [each for each in map(json.loads, self.steward.export().splitlines()) if each["type"] == type]

    def reads(self):
        """The sum of the accesses' counts, by table."""
        totals = {}
        for access in self.commands("access"):
            name = access["attrs"]["table"]["name"]
            totals[name] = totals.get(name, 0) + access["attrs"]["count"]
        return {name: total for name, total in totals.items() if total}

    def assumed_read(self):
        return {each["attrs"]["table"]["name"] for each in self.commands("access") if "assumed" in each["attrs"]}

    def watched_until(self, name):
        """When reads of the table were last known to be watched, or None."""
        watches = [each for each in self.commands("watch") if not each["namespace"].startswith("counters:")]
        return max((each["time"] for each in watches if fnmatchcase(name, each["name"])), default=None)


@pytest.fixture
def seen(steward):
    return Seen(steward)
