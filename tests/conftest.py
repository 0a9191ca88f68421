"""Fixtures that drive the real binary, for the end-to-end and interop tests."""

import functools
import json
import os
import signal
import socket
import subprocess
import threading
import time
import urllib.error
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BINARY = Path(os.environ.get("STEWARD", ROOT / "build/steward")).resolve()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=60):
    """Polls until `condition` gives something true, and gives that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return result


class Daemon:
    def __init__(self, command, log, port, env):
        self.log = log
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        with log.open("ab") as output:
            self.process = subprocess.Popen(command, stdout=output, stderr=output, env=env)

    def is_ready(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return self.request("/readyz")[0] == 200
        except OSError:
            return False

    def request(self, path, body=None, headers=None):
        """Gives the status and the body; a POST if there is a body."""
        data = body.encode() if isinstance(body, str) else body
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(urllib.request.Request(self.url + path, data, headers or {}), timeout=60) as reply:
                return reply.status, reply.read().decode()
        except urllib.error.HTTPError as reply:
            with reply:
                return reply.code, reply.read().decode()

    def metric(self, series):
        """The value of a series such as 'steward_findings{kind="cold_table"}', or None."""
        for line in self.request("/metrics")[1].splitlines():
            name, _, value = line.rpartition(" ")
            if name == series:
                return float(value)
        return None

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(timeout=60)

    def kill(self):
        self.stop(signal.SIGKILL)


class Steward:
    """One state folder and its configuration."""

    def __init__(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.state = folder / "state"
        self.config = folder / "steward.yaml"
        self.config.touch()
        self.daemons = []
        self.others = []

    def configure(self, text=None, **settings):
        self.config.write_text(text if text is not None else json.dumps(settings, default=str))

    def command(self, *arguments):
        return [str(each) for each in (BINARY, *arguments, "--state", self.state, "--config", self.config)]

    def run(self, *arguments, input=None, status=0):
        result = subprocess.run(self.command(*arguments), input=input, capture_output=True, text=True, timeout=240)
        assert result.returncode == status, result.stderr
        return result

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def ingest(self, *commands, status=0):
        return self.json("ingest", "-", input="".join(json.dumps(each) + "\n" for each in commands), status=status)

    def export(self):
        return self.run("export").stdout

    def serve(self, env=None):
        port = free_port()
        command = self.command("serve", "--listen", f"127.0.0.1:{port}")
        daemon = Daemon(command, self.folder / "daemon.log", port, {**os.environ, **(env or {})})
        self.daemons.append(daemon)
        wait_until(daemon.is_ready)
        return daemon

    def another(self):
        """A second, empty state."""
        self.others.append(Steward(self.folder / f"other-{len(self.others)}"))
        return self.others[-1]

    def close(self):
        for other in self.others:
            other.close()
        for daemon in self.daemons:
            if daemon.process.poll() is None:
                daemon.kill()


@pytest.fixture
def steward(tmp_path):
    instance = Steward(tmp_path / "steward")
    yield instance
    instance.close()


@pytest.fixture(scope="session")
def make_steward():
    return Steward


@pytest.fixture(name="wait_until", scope="session")
def wait_until_fixture():
    return wait_until


@pytest.fixture(name="free_port", scope="session")
def free_port_fixture():
    return free_port


@pytest.fixture(scope="session")
def preloadable(tmp_path_factory):
    """Compiles a C++ file into a library for LD_PRELOAD."""

    @functools.cache
    def build(source):
        library = tmp_path_factory.mktemp("preload") / "library.so"
        subprocess.run(["c++", "-std=c++20", "-shared", "-fPIC", source, "-o", library], check=True)
        return library

    return build


@pytest.fixture
def shared_data():
    folder = ROOT.parent / "shared/data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@pytest.fixture
def shop(steward):
    """A warehouse with small files, scanned, under a policy that compacts it. Its payments are bucketed."""
    warehouse = steward.folder / "warehouse"
    folders = {"dwd.db/payments": 24, "ads.db/revenue": 1, "ads.db/spring_campaign": 1}
    for day in ("dt=2026-03-01", "dt=2026-03-02", "dt=2026-03-03"):
        folders |= {f"ods.db/orders/{day}": 1, f"dwd.db/orders/{day}": 40}
    for folder, files in folders.items():
        subprocess.run([BINARY.parent / "shop_clicks", warehouse / folder, str(files)], check=True)
    for number, file in enumerate(sorted(warehouse.glob("dwd.db/payments/*"))):
        file.rename(file.with_name(file.name.replace(".c000", f"_{number % 4:05}.c000")))
    policy = {"name": "merge", "finding": "small_files", "action": "compact", "mode": "auto"}
    steward.configure(roots=[warehouse], policies=[policy])
    steward.run("scan", "warehouse", warehouse)
    return warehouse


@pytest.fixture
def webhook():
    """Keeps each post's Authorization header and JSON body, and answers with its `status`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.received.append((self.headers["Authorization"], body))
            server.on_post()
            self.send_response(server.status)
            self.end_headers()

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.received = []
    server.status = 204
    server.on_post = lambda: None
    server.url = f"http://127.0.0.1:{server.server_port}/secret-path"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def tree():
    """Gives every file's bytes and every folder below a folder."""
    return lambda folder: {str(path): path.is_file() and path.read_bytes() for path in folder.rglob("*")}
