"""The connector kit, driven through the agent for SQL scripts."""

import json
import signal
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from commands import names, upsert


@pytest.fixture
def scripts(tmp_path):
    folder = tmp_path / "scripts"
    folder.mkdir()
    for name in ("a", "b", "c"):
        (folder / f"{name}.sql").write_text(f"INSERT INTO out_{name} SELECT x FROM in_{name}")
    return folder


def scan(steward, *arguments, status=0):
    return steward.json("scan", "sql", *arguments, status=status)


def task_names(steward):
    return names(steward.json("list", "task"))


def test_a_second_pass_sends_only_its_heartbeat_and_later_ones_only_changes(steward, scripts):
    assert scan(steward, scripts)["accepted"] == 4
    assert scan(steward, scripts)["accepted"] == 1
    (scripts / "a.sql").write_text("INSERT INTO other SELECT x FROM in_a")
    (scripts / "b.sql").unlink()
    report = scan(steward, scripts)
    assert (report["changed"], report["deleted"], report["accepted"]) == (1, 1, 3)
    assert task_names(steward) == ["a", "c"]
    assert scan(steward, scripts, "--full")["changed"] == 2


def test_what_is_unchanged_is_sent_again_after_a_day_and_does_not_look_new(steward, scripts):
    scan(steward, scripts, "--now", "2026-03-01T00:00:00Z")
    assert scan(steward, scripts, "--now", "2026-03-02T01:00:00Z")["changed"] == 3
    assert {json.loads(line)["time"] for line in steward.export().splitlines() if '"task"' in line} == {
        "2026-03-01T00:00:00Z"
    }


def test_a_failed_empty_or_partial_listing_deletes_nothing(steward, scripts):
    scan(steward, scripts)
    (scripts / "a.sql").write_bytes(b"\x1f\x8b\x08 this is not gzip")
    (scripts / "b.sql").unlink()
    assert "a.sql" in scan(steward, scripts, status=1)["problems"][0]
    assert task_names(steward) == ["a", "c"]

    scripts.rename(scripts.with_name("moved"))
    assert "No such file" in scan(steward, scripts, status=1)["problems"][0]
    scripts.mkdir()
    assert "lists nothing, where it listed 2" in scan(steward, scripts, status=1)["problems"][0]
    assert task_names(steward) == ["a", "c"]
    assert "lists nothing" in steward.json("agents")[0]["problem"]

    assert scan(steward, scripts, "--allow-empty", "true")["deleted"] == 2
    assert task_names(steward) == []
    assert steward.json("agents")[0]["problem"] is None


@pytest.mark.parametrize("kind", ["sql", "warehouse", "spark-logs"])
def test_a_folder_with_nothing_to_read_is_warned_of(steward, tmp_path, kind):
    (tmp_path / "empty").mkdir()
    assert "empty: it holds no " in steward.run("scan", kind, tmp_path / "empty").stderr


def test_a_mistyped_source_can_be_forgotten(steward, tmp_path):
    scan(steward, tmp_path / "mistyped", "--now", "2026-03-01T00:00:00Z", status=1)
    name = f"sql:{tmp_path}/mistyped"
    assert name in steward.run("agents").stdout
    steward.ingest({"op": "DELETE", "type": "heartbeat", "name": name, "time": "2026-03-02T00:00:00Z"})
    assert name not in steward.run("agents").stdout


def test_going_back_to_earlier_options_takes_effect(steward, scripts):
    for schema in ("one", "two", "one"):
        scan(steward, scripts, "--schema", schema)
        assert names(steward.json("show", "a")["inputs"]) == [f"{schema}.in_a"]


@pytest.fixture
def proxy():
    """Stands before a daemon, and answers by itself until it is given one."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            status, reply = server.daemon.request(self.path, body) if server.daemon else server.answer
            self.send_response(status)
            self.end_headers()
            self.wfile.write(reply.encode())

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.daemon = None
    server.answer = (503, "down for maintenance")
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_commands_wait_in_the_spool_while_the_sink_is_down(steward, scripts, proxy):
    remote = steward.another()
    report = scan(remote, scripts, "--to", proxy.url, status=1)
    assert report["spooled"] == 4
    assert "503: down for maintenance; 4 commands are kept" in report["problems"][0]

    proxy.answer = (200, "<html>please log in</html>")
    (scripts / "b.sql").unlink()
    assert "not steward's" in scan(remote, scripts, "--to", proxy.url, status=1)["problems"][0]

    proxy.daemon = steward.serve()
    report = scan(remote, scripts, "--to", proxy.url)
    assert (report["changed"], report["spooled"], report["accepted"]) == (0, 0, 7)
    assert task_names(steward) == ["a", "c"]


def test_an_agent_on_another_host_resumes_after_a_kill(steward, scripts, proxy, wait_until):
    remote = steward.another()
    remote.configure(publish=proxy.url, agents=[{"kind": "sql", "target": scripts, "every": "100ms"}])
    log = remote.folder / "agent.log"

    def run_until(condition, ending):
        with log.open("a") as output:
            agent = subprocess.Popen(remote.command("agent"), stderr=output)
        try:
            wait_until(condition)
        finally:
            agent.send_signal(ending)
        return agent.wait(timeout=60)

    run_until(lambda: "commands are kept" in log.read_text(), signal.SIGKILL)
    proxy.daemon = steward.serve()
    assert run_until(lambda: task_names(steward) == ["a", "b", "c"], signal.SIGTERM) == 0


def test_the_daemon_runs_agents_on_a_schedule_and_takes_new_ones_on_reload(steward, scripts, wait_until):
    agent = {"name": "etl", "kind": "sql", "target": scripts, "every": "100ms"}
    steward.configure(agents=[agent])
    daemon = steward.serve()
    wait_until(lambda: task_names(steward) == ["a", "b", "c"])
    (scripts / "c.sql").unlink()
    wait_until(lambda: task_names(steward) == ["a", "b"])

    steward.configure(agents=[agent, {"name": "lost", "kind": "sql", "target": "absent"}])
    daemon.process.send_signal(signal.SIGHUP)
    wait_until(lambda: daemon.metric('steward_agent_failing_sources{agent="lost"}') == 1)
    wait_until(lambda: daemon.metric('steward_agent_failing_sources{agent="etl"}') == 0)
    assert daemon.stop() == 0


@pytest.mark.parametrize(
    ("entry", "error"),
    [
        ("{kind: sqll, target: x}", "steward.yaml:2: unknown agent 'sqll'; did you mean 'sql'?"),
        ("{kind: sql}", "steward.yaml:2: an agent needs a 'kind' and a 'target'"),
        ("{kind: sql, target: x, with: {dialekt: hive}}", "has no option 'dialekt'; did you mean 'dialect'?"),
        ("{kind: sql, target: x}\n  - {kind: sql, target: y}", "steward.yaml:3: two agents are named 'sql'"),
        ("{kind: warehouse, target: x, with: {s3_secret_key: hunter2}}", "is a secret; give it as env:NAME"),
    ],
)
def test_a_wrong_agent_is_refused_with_its_line(steward, entry, error):
    steward.configure(f"agents:\n  - {entry}\n")
    stderr = steward.run("check", status=2).stderr
    assert error in stderr
    assert "hunter2" not in stderr


def test_quality_compares_what_was_parsed_with_what_runs_did(steward, scripts):
    (scripts / "idle.sql").write_text("SET x = 1")
    scan(steward, scripts)
    steward.ingest(
        upsert("run", "1", agent="runs", attrs={"task": "a"}, inputs=["in_a"], outputs=["out_a"]),
        upsert("run", "2", agent="runs", attrs={"task": "b"}, inputs=["in_b", "extra"], outputs=["out_b"]),
    )
    quality = {each["agent"]: each for each in steward.json("quality")}
    assert quality["sql"]["accuracy"] == {"ratio": 0.5, "count": 1, "of": 2}
    assert (quality["sql"]["precision"]["ratio"], quality["sql"]["recall"]["ratio"]) == (1, 0.8)
    assert quality["sql"]["mismatches"] == [
        {"task": "b", "namespace": "default", "unseen": [], "unpredicted": ["extra"]}
    ]
    assert quality["sql"]["coverage"]["tasks"] == {"ratio": 0.75, "count": 3, "of": 4}
    assert quality["runs"]["accuracy"]["ratio"] is None
    assert quality["sql"]["timeliness"]["p95_seconds"] < 86_400 < quality["runs"]["timeliness"]["p50_seconds"]
    assert "50.0% (1 of 2)" in steward.run("quality").stdout
    assert steward.serve().metric('steward_lineage_accuracy_ratio{agent="sql"}') == 0.5
