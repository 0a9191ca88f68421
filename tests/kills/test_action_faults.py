"""Every action and its undo, through the binary, with a fault just before each of its syncs and renames."""

import itertools
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "e2e"))

from cold_tables import ago, govern, only, read, watch_for_a_year  # noqa: E402
from test_task_actions import Shop  # noqa: E402

FINDINGS = {"compact": "small_files", "archive": "cold_table", "drop": "cold_table", "cache": "hot_table"}
TASK_POLICIES = [
    {"action": "pause_task", "finding": "cold_task"},
    {"action": "add_dependency", "finding": "missing_dependency"},
    {"action": "remove_dependency", "finding": "wrong_dependency"},
    {"action": "tune_task", "finding": "skewed_task", "with": {"retries": 3}},
    {"action": "set_priority"},
    {"action": "reschedule"},
    {"action": "degrade", "with": {"peaks": [{"from": ago(1), "until": ago(-1)}]}},
]


@pytest.fixture
def each_fault(steward, preloadable, tmp_path):
    """From the same files each time, brings the fault at each step of `apply`, and then of `undo`. Yields each time
    that steward has recovered, with the steps that are done."""

    library = preloadable(HERE / "faults.cc")

    def done():
        return [step["id"] for step in steward.json("actions") if step["state"] == "done"]

    def copy(source, target):
        shutil.rmtree(target, ignore_errors=True)
        subprocess.run(["cp", "-a", source, target], check=True)

    def steps_of(fault, *command):
        saved, mark = tmp_path / "saved", tmp_path / "mark"
        copy(steward.folder, saved)
        for step in itertools.count():
            mark.unlink(missing_ok=True)
            settings = {"LD_PRELOAD": library, "FAULT": fault, "FAULT_STEP": str(step), "FAULT_MARK": mark}
            ended = subprocess.run(steward.command(*command), env=os.environ | settings, capture_output=True)
            if not mark.exists():
                assert (ended.returncode, step > 3) == (0, True), ended.stderr
                return
            assert ended.returncode in ((-9,) if fault == "kill" else (0, 1)), ended.stderr
            steward.run("undo", "none", status=1)  # Like any act, it first rolls back what is unfinished.
            assert not {step["state"] for step in steward.json("actions")} & {"running", "undoing"}
            yield done()
            copy(saved, steward.folder)

    def run(fault):
        yield from steps_of(fault, "apply")
        yield from steps_of(fault, "undo", done()[0])

    return run


def make_due(steward, action, table, **settings):
    if action == "cache":
        read(steward, table, times=3)
    watch_for_a_year(steward, table)
    tiers = {"cold": "tier", "fast": "tier"}
    govern(steward, action, FINDINGS[action], {"quiet_for": "0s"}, tiers=tiers, models={"hot_reads": 3}, **settings)


@pytest.mark.parametrize("fault", ["kill", "full", "blip"])
@pytest.mark.parametrize("action", FINDINGS)
def test_on_an_engine_table(steward, each_fault, action, fault):
    inserts = "".join(f"INSERT INTO t VALUES ({number}, {number % 2});" for number in range(10))
    steward.run("query", "CREATE TABLE t (id INT, day INT) PARTITIONED BY (day);" + inserts)
    make_due(steward, action, "t")
    rows = [[number] for number in range(10)]
    for done in each_fault(fault):
        if action != "drop" or not done:
            assert only(steward.json("query", "SELECT id FROM t ORDER BY id"))["rows"] == rows
        for step in done:
            steward.run("undo", step)
            assert only(steward.json("query", "SELECT id FROM t ORDER BY id"))["rows"] == rows


@pytest.mark.parametrize("fault", ["kill", "full", "blip", "writer"])
@pytest.mark.parametrize("action", FINDINGS)
def test_on_a_folder(steward, each_fault, tmp_path, action, fault):
    warehouse = steward.folder / "warehouse"
    partition = warehouse / "ods.db/t/dt=1"
    subprocess.run([Path(steward.command()[0]).with_name("shop_clicks"), partition, "4"], check=True)
    steward.run("scan", "warehouse", warehouse)
    make_due(steward, action, "ods.t", roots=[warehouse])
    files = {file.name: file.read_bytes() for file in partition.iterdir()}
    if fault == "writer":
        files["late.parquet"] = next(iter(files.values()))
        (tmp_path / "late.parquet").write_bytes(files["late.parquet"])
        place = shlex.quote(str(partition))
        fault = f"mkdir -p {place} && cp {shlex.quote(str(tmp_path / 'late.parquet'))} {place}"
    for done in each_fault(fault):
        for step in done:
            if (
                "holds new files"
                in subprocess.run(steward.command("undo", step), capture_output=True, text=True).stderr
            ):
                # Steward cannot know whether the writer meant to replace the old rows, so a person decides.
                (partition / "late.parquet").rename(tmp_path / "aside")
                shutil.rmtree(partition.parent)
                steward.run("undo", step)
                (tmp_path / "aside").rename(partition / "late.parquet")
        assert {file.name: file.read_bytes() for file in partition.iterdir()} == files
        assert steward.json("show", "ods.t")["attrs"]["location"] == str(partition.parent)


@pytest.mark.parametrize("fault", ["kill", "full", "blip"])
@pytest.mark.parametrize("policy", TASK_POLICIES, ids=lambda policy: policy["action"])
def test_on_the_runners_tasks(steward, each_fault, policy, fault):
    Shop(steward).govern(policy)
    for done in each_fault(fault):
        assert sorted(change["id"] for change in steward.json("tasks", "changes")) == sorted(done)
