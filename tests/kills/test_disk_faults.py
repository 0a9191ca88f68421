"""A daemon under load whose disk fails, and then works again."""

import subprocess
from pathlib import Path

import pytest
from load import Load


def wait_for_writes(load, wait_until):
    runs, inserts = len(load.runs), len(load.inserts)
    wait_until(lambda: len(load.runs) > runs + 20 and len(load.inserts) > inserts + 2)


def wait_for_refusals(load, wait_until):
    before = load.statuses.count(503)
    wait_until(lambda: load.statuses.count(503) > before + 50)


def assert_whole_after_a_kill(load, daemon):
    assert set(load.statuses) == {200, 503}
    daemon.kill()
    load.assert_nothing_is_lost()


@pytest.mark.parametrize("fault", ["full", "broken"])
def test_nothing_is_acknowledged_while_writes_or_syncs_fail(steward, preloadable, wait_until, tmp_path, fault):
    load, mark = Load(steward), tmp_path / "mark"
    library = preloadable(Path(__file__).with_name("faults.cc"))
    daemon = steward.serve({"LD_PRELOAD": str(library), "FAULT": fault, "FAULT_STEP": "-1", "FAULT_MARK": str(mark)})
    with load.running_on(daemon):
        for _ in range(5):
            wait_for_writes(load, wait_until)
            mark.touch()
            wait_for_refusals(load, wait_until)
            acknowledged = len(load.runs)
            wait_for_refusals(load, wait_until)
            assert len(load.runs) == acknowledged
            assert daemon.request("/readyz")[0] == 503
            steward.run("query", "INSERT INTO halves VALUES (-1, 1), (-1, 2)", status=1)
            mark.unlink()
        wait_for_writes(load, wait_until)
    assert_whole_after_a_kill(load, daemon)


@pytest.fixture
def small_disk(steward):
    steward.state.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=256m", "steward-test", steward.state]).returncode != 0:
        pytest.skip("this user may not mount a filesystem")
    yield steward.state
    steward.close()
    subprocess.run(["umount", steward.state], check=True)


def test_a_filesystem_that_really_fills(steward, small_disk, wait_until):
    load = Load(steward)
    daemon = steward.serve()
    with load.running_on(daemon):
        wait_for_writes(load, wait_until)
        subprocess.run(["dd", "if=/dev/zero", f"of={small_disk}/ballast", "bs=4k"], capture_output=True)
        wait_for_refusals(load, wait_until)
        assert daemon.request("/api/v1/entity?name=source")[0] == 200
        (small_disk / "ballast").unlink()
        wait_for_writes(load, wait_until)
    assert_whole_after_a_kill(load, daemon)
