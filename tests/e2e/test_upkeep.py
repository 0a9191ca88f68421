"""init, doctor, backup, restore and verify."""

import json
import os
import select
import subprocess
import threading

import pytest
from commands import PIPELINE, lines, upsert
from engine_samples import rows


@pytest.fixture
def filled(steward):
    steward.ingest(*PIPELINE, upsert("hop", "m", attrs={"stream": "s", "stage": "a"}))
    steward.run("query", "CREATE TABLE t (n BIGINT); INSERT INTO t VALUES (1), (2)")
    return steward


def test_init_writes_what_doctor_accepts_and_overwrites_nothing(steward, tmp_path, free_port):
    program, file = steward.command()[0], tmp_path / "new/steward.yaml"
    subprocess.run([program, "init", tmp_path / "new"], check=True)
    file.write_text(file.read_text().replace("7420", str(free_port())))
    assert json.loads(subprocess.check_output([program, "doctor", "--json", "--config", file]))["ok"]
    assert json.loads(subprocess.check_output([program, "check", "--json", "--config", file]))["policies"] == 1
    again = subprocess.run([program, "init"], cwd=file.parent, capture_output=True, text=True)
    assert (again.returncode, "exists already" in again.stderr) == (1, True)


def test_doctor_names_each_fault_with_its_remedy(steward, webhook, free_port):
    agents = [
        {"name": "up", "kind": "flink", "target": webhook.url},
        {"name": "down", "kind": "postgres", "target": f"postgres://u:hunter2@127.0.0.1:{free_port()}/db"},
        {"name": "secretless", "kind": "flink", "target": webhook.url, "with": {"password": "env:NO_SUCH_SECRET"}},
        {"name": "misplaced", "kind": "sql", "target": "absent"},
    ]
    tls = {"certificate": "absent.pem", "key": "absent.pem"}
    steward.configure(agents=agents, tls=tls, listen=f":{webhook.server_port}")
    result = steward.run("doctor", "--json", status=1)
    failed = {each["subject"] for each in json.loads(result.stdout)["checks"] if each["problem"] and each["remedy"]}
    assert failed == {"agent down", "agent secretless", "agent misplaced", "certificate", f"port {webhook.server_port}"}
    assert "hunter2" not in result.stdout


def test_a_restored_state_is_the_same_and_acts_on_nothing(filled, tmp_path):
    filled.run("backup", tmp_path / "backup")
    other = filled.another()
    other.run("restore", tmp_path / "backup")
    assert other.export() == filled.export()
    assert rows(other, "SELECT sum(n) FROM t") == [[3]]
    assert (other.state / "HALT").exists()
    assert "is not empty" in other.run("restore", tmp_path / "backup", status=1).stderr
    assert "is not empty" in filled.run("backup", tmp_path / "backup", status=1).stderr


def test_a_backup_under_load_has_all_that_was_acknowledged_before(filled, tmp_path, wait_until):
    daemon, acknowledged, done = filled.serve(), [], threading.Event()

    def write():
        while not done.is_set():
            assert daemon.request("/api/v1/commands", lines(upsert("pool", f"p{len(acknowledged)}")))[0] == 200
            filled.run("query", "INSERT INTO t VALUES (0)")
            acknowledged.append(True)

    writer = threading.Thread(target=write)
    writer.start()
    try:
        wait_until(lambda: len(acknowledged) > 3)
        before = len(acknowledged)
        filled.run("backup", tmp_path / "backup")
        filled.run("verify")
    finally:
        done.set()
        writer.join()
    other = filled.another()
    other.run("restore", tmp_path / "backup")
    assert len(other.json("list", "pool")) >= before
    assert rows(other, "SELECT count(*) FROM t WHERE n = 0")[0][0] >= before


@pytest.mark.parametrize("pattern", ["lineage.db", "*.parquet", "backup.json"])
def test_a_damaged_backup_is_not_restored(filled, tmp_path, pattern):
    filled.run("backup", tmp_path / "backup")
    file = next((tmp_path / "backup").rglob(pattern))
    file.write_bytes(b"x" + file.read_bytes()[1:])
    filled.run("verify", tmp_path / "backup", status=1)
    other = filled.another()
    assert file.name in other.run("restore", tmp_path / "backup", status=1).stderr
    assert not other.state.exists()


def test_verify_finds_a_missing_file_and_a_damaged_database(filled):
    assert filled.json("verify") == {"ok": True, "damage": []}
    file = next(filled.state.rglob("*.parquet"))
    file.unlink()
    assert file.name in filled.run("verify", status=1).stdout
    with (filled.state / "lineage.db").open("r+b") as database:
        database.seek(4096)
        database.write(b"\xff" * 65536)
    assert "lineage.db" in filled.run("verify", status=1).stdout


def test_long_work_shows_progress_on_a_terminal_and_leaves_no_trace(steward):
    ours, theirs = os.openpty()
    source, feed = os.pipe()
    command = ["setsid", "--ctty", "--wait", *steward.command("ingest", f"/dev/fd/{source}")]
    streams = {"stdin": theirs, "stderr": theirs, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, pass_fds=[source], env=os.environ | {"TERM": "xterm"}, **streams) as process:
        os.write(feed, lines(upsert("table", "t")).encode())
        shown = b""
        while f" s  /dev/fd/{source}:1".encode() not in shown:
            assert select.select([ours], [], [], 60)[0]
            shown += os.read(ours, 4096)
        os.close(feed)
        assert process.stdout.read() == b"1 accepted, 0 rejected\n"
    assert (shown + os.read(ours, 4096)).endswith(b"\r\x1b[K")
    for descriptor in (ours, theirs, source):
        os.close(descriptor)
