import json
from dataclasses import replace

import psplib
import pytest
from batches import DECLARED, Task, history, marks_of, play, warehouse
from commands import upsert


def optimize(steward, *options):
    return steward.json("sandbox", "optimize", "--seconds", "1", *options)


def as_planned(tasks, result):
    plan = {each["task"]: each for each in result["plan"]}
    for task in tasks:
        change = plan.get(task.name, {})
        start = change.get("start", task.start)
        yield replace(
            task,
            start=0 if start == "when_ready" else start,
            priority=change.get("priority", task.priority),
            waits=task.waits + change.get("add_dependencies", []),
        )


def test_padding_goes_but_data_is_waited_for_and_little_else_changes(steward):
    tasks = [
        Task("early", 60),
        Task("sync", 600, start=1800),
        Task("report", 300, start=7200, reads=["sync"]),
        Task("tidy", 60, ["early"], start=600),
    ]
    steward.ingest(*history(tasks, 4, 3))
    result = optimize(steward)
    assert result["marks"]["100"] == 2700
    assert result["starts"] == {"early": 0, "sync": 1800, "report": 2400, "tidy": 600}
    (change,) = result["plan"]
    assert (change["task"], change["start"], change["add_dependencies"]) == ("report", "when_ready", ["sync"])
    gains = [each["gain_seconds"] for each in result["strategies"]]
    assert gains == sorted(gains, reverse=True)
    assert gains[0] == 4800


def test_a_source_is_not_read_before_it_arrives(steward):
    tasks = [Task("first", 60), Task("load", 600, ["first"], start=7200, reads=["first", "feed"])]
    steward.ingest(*history(tasks, 4, 3))
    assert optimize(steward)["starts"]["load"] == 7200
    steward.ingest(upsert("table", "t.feed", DECLARED, attrs={"arrives": "00:45"}))
    assert optimize(steward)["starts"]["load"] == 2700


def test_deadlines_put_the_higher_grade_first(steward):
    tasks = [Task("bulk", 3000, priority=9), Task("vital", 600), Task("nice", 600, priority=5)]
    services = [
        upsert("service", name, DECLARED, attrs={"grade": grade}, inputs=[f"t.{table}"])
        for name, grade, table in (("board", "P0", "vital"), ("wall", "P2", "nice"))
    ]
    steward.ingest(*history(tasks, 1, 3), *services)
    assert "deadline" in steward.run("sandbox", "optimize", "--deadlines", status=2).stderr
    steward.configure(models={"deadlines": {"P0": "00:10", "P2": "00:10"}})
    assert optimize(steward, "--deadlines")["starts"] == {"vital": 0, "nice": 600, "bulk": 1200}


def test_a_lower_mark_leaves_the_long_task_for_last(steward):
    steward.ingest(*history([Task("long", 3000, priority=9), *(Task(f"t{n}", 60) for n in range(9))], 1, 3))
    assert optimize(steward, "--mark", "90")["marks"]["90"] == 540


@pytest.mark.parametrize("seed", range(3))
def test_the_plan_does_on_another_scheduler_what_it_promises(steward, seed):
    tasks, slots = warehouse(200, seed)
    tasks = [replace(task, priority=number * 37 % 211) for number, task in enumerate(tasks)]
    steward.ingest(*history(tasks, slots, 3))
    result = optimize(steward)
    times = play(list(as_planned(tasks, result)), slots)
    assert marks_of(times) == result["marks"]
    assert result["marks"]["100"] < 0.9 * result["baseline"]["marks"]["100"]
    for task in tasks:
        assert all(times[source][1] <= times[task.name][0] for source in task.sources)
        assert task.sources or times[task.name][0] >= task.start


def test_rescheduling_beats_halving_every_task_and_both_beat_either(steward):
    tasks, slots = warehouse(10_000)
    steward.ingest(*history(tasks, slots, 4, noise=0.05, delay=2))
    halve, reschedule = {"scale_duration": 0.5}, {"start": "when_ready"}
    scenarios = [
        {"name": str(n), "changes": each} for n, each in enumerate(([halve], [reschedule], [halve, reschedule]))
    ]
    result = steward.json("sandbox", "run", "-", "--runs", "10", input=json.dumps({"scenarios": scenarios}))
    baseline = result["baseline"]["marks"]["90"]
    halved, rescheduled, both = (baseline - each["marks"]["90"] for each in result["scenarios"])
    assert halved < 0.05 * baseline
    assert rescheduled > 3000
    assert both > 1.7 * rescheduled


@pytest.mark.parametrize("name", ["j301_1.sm", "j3021_1.sm", "j601_1.sm", "j1201_1.sm"])
def test_psplib_schedules_are_feasible(steward, shared_data, name):
    """How good they are depends on the time, so tests/bench/schedules measures that."""
    instance = psplib.read(shared_data / "psplib" / name)
    steward.ingest(*psplib.commands(instance))
    result = optimize(steward)
    assert psplib.makespan(instance, result["starts"]) == result["marks"]["100"] < sum(instance.durations) / 2
