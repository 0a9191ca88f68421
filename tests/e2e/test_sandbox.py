"""Test runs, capacity, forecasts and backtests, beside a scheduler that shares no code with the simulator."""

import json
from dataclasses import replace
from itertools import accumulate

import pytest
from batches import DECLARED, MARKS, Task, history, label, marks_of, play, runs, stamp, warehouse
from commands import upsert

# sync 0-600, clean 600-900, and after its fixed start, report 3600-3900; audit 0-1200.
CHAIN = [
    Task("sync", 600),
    Task("audit", 1200),
    Task("clean", 300, ["sync"]),
    Task("report", 300, ["clean"], start=3600),
]


def board(deadline="01:10", table="t.report"):
    return upsert("service", "board", DECLARED, attrs={"grade": "P0", "deadline": deadline}, inputs=[table])


def rehearse(steward, *changes, options=(), status=0):
    text = json.dumps({"scenarios": [{"name": "trial", "changes": changes}]})
    result = steward.run("sandbox", "run", "-", "--json", *options, input=text, status=status)
    return json.loads(result.stdout)["scenarios"][0] if status == 0 else result.stderr


def predicted(steward, *options):
    return rehearse(steward, options=options)["marks"]


@pytest.fixture
def chain(steward):
    steward.ingest(*history(CHAIN, 2, 5, cpu_seconds=3600), board())
    return steward


@pytest.mark.parametrize("seed", range(4))
def test_scenarios_match_another_scheduler_exactly(steward, seed):
    tasks, slots = warehouse(120, seed)
    # With priorities that all differ there is only one right order.
    tasks = [replace(task, priority=number * 37 % 127, reads=None) for number, task in enumerate(tasks)]
    steward.ingest(*history(tasks, slots, 3, delay=2))
    assert predicted(steward) == marks_of(play(tasks, slots, 2))
    halved = [replace(task, seconds=task.seconds / 2) for task in tasks]
    assert rehearse(steward, {"scale_duration": 0.5})["marks"] == marks_of(play(halved, slots, 2))
    unpinned = [replace(task, start=0) for task in tasks]
    assert rehearse(steward, {"start": "when_ready"})["marks"] == marks_of(play(unpinned, slots, 2))
    assert rehearse(steward, {"pool": "default", "slots": 3})["marks"] == marks_of(play(tasks, 3, 2))


@pytest.mark.parametrize(
    ("changes", "end"),
    [
        ([{"scale_duration": 2, "tasks": "rep*"}], 4200),
        ([{"scale_volume": 3, "tasks": ["report"]}], 4500),
        ([{"start": "00:30", "tasks": "report"}], 2100),
        ([{"start": "20m", "tasks": "report"}], 1500),
        ([{"shift_start": "-1h"}], 300),
        ([{"start": "when_ready"}], 1200),
        ([{"start": "when_ready"}, {"pool": "default", "slots": 1}], 2400),
        ([{"pause": True, "tasks": ["report", "audit"]}], 900),
        ([{"start": "when_ready"}, {"pause": True, "tasks": ["clean", "audit"]}], 900),
        ([{"start": "when_ready"}, {"tasks": "clean", "add_dependency": "audit"}], 1800),
        (
            [
                {"start": "when_ready"},
                {"tasks": "report", "remove_dependency": "clean"},
                {"pause": True, "tasks": "audit"},
            ],
            900,
        ),
        ([{"add_task": {"name": "new", "duration": "1h", "depends_on": "clean", "before": "report"}}], 4800),
        ([{"degrade": "P3"}], 5100),
    ],
)
def test_each_change(chain, changes, end):
    assert rehearse(chain, *changes)["marks"]["100"] == end


def test_the_report_has_deadlines_costs_and_capacity_and_changes_nothing(chain, tmp_path):
    before = chain.export()
    page = tmp_path / "run.html"
    result = rehearse(chain, {"scale_duration": 3}, {"pool": "default", "slots": 1}, options=("--html", page))
    (deadline,) = result["deadlines"]
    assert (deadline["name"], deadline["deadline"], deadline["miss_chance"]) == ("board", 4200, 1)
    assert result["cpu_hours"] == 12
    (pool,) = result["pools"]
    assert (pool["peak"], pool["wanted"], pool["suffices"]) == (1, 2, False)
    assert page.read_text().count("<polyline") == 2
    assert chain.export() == before


def test_names_stay_text_in_the_page(chain, tmp_path):
    page = tmp_path / "run.html"
    text = json.dumps({"scenarios": [{"name": "<script>x</script>\u001b[2J", "changes": []}]})
    shown = chain.run("sandbox", "run", "-", "--html", page, input=text).stdout
    assert "\x1b" not in shown
    assert "100% |" in shown
    assert "<script" not in page.read_text()


def test_a_start_that_is_removed_still_waits_for_its_data(steward):
    tasks = [Task("sync", 600), Task("report", 300, start=3600, reads=["sync"])]
    steward.ingest(*history(tasks, 2, 3))
    assert rehearse(steward, {"start": "when_ready"})["marks"]["100"] == 900


def test_a_policy_or_a_fix_can_be_rehearsed(steward):
    tasks = [Task("sync", 600), Task("audit", 1200), Task("report", 300, ["sync", "audit"], reads=["sync"])]
    steward.ingest(*history(tasks, 2, 3))
    policy = {
        "name": "rewire",
        "finding": "wrong_dependency",
        "action": "notify",
        "with": {"url": "http://127.0.0.1:1"},
    }
    steward.configure(policies=[policy, {**policy, "name": "others", "where": {"name": "x*"}}])
    assert rehearse(steward, {"fix": "wrong_dependency"})["marks"]["100"] == 1200
    assert rehearse(steward, {"policy": "rewire"})["marks"]["100"] == 1200
    assert rehearse(steward, {"policy": "others"})["marks"]["100"] == 1500


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        ({"scale_duration": 2, "tasks": "nope.*"}, 2, "-:1: 'nope.*' matches no task"),
        ({"scale_durations": 2}, 2, "did you mean 'scale_duration'"),
        ({"scale_duration": 0}, 2, "-:1:"),
        ({"pool": "defualt", "slots": 2}, 2, "did you mean 'default'"),
        ({"slots": 2}, 2, "'pool' goes together with"),
        (
            {"tasks": "sync", "add_dependency": "report"},
            1,
            "cycle: sync waits for report waits for clean waits for sync",
        ),
        ({"pool": "default", "slots": 0.5}, 1, "needs 1 slots, but the pool 'default' has only 0.5"),
        ({"pause": True}, 1, "every task is paused"),
    ],
)
def test_a_bad_scenario_names_its_cause(chain, change, status, message):
    assert message in rehearse(chain, change, status=status)


@pytest.mark.parametrize("command", ["backtest", "forecast", "capacity", "optimize"])
def test_without_history_each_command_says_so(steward, command):
    steward.ingest(upsert("task", "lonely"))
    assert "history" in steward.run("sandbox", command, status=1).stderr


@pytest.mark.parametrize(
    ("pace", "nights"),
    [
        pytest.param(lambda night, _: 9 if night == 19 else 1, 20, id="last night stalled"),
        pytest.param(lambda night, _: 9 if night == 1 else 1, 2, id="one of two stalled"),
        pytest.param(lambda night, _: 1.01**night, 40, id="trend"),
        pytest.param(lambda night, _: 1.5 if night >= 36 else 1, 40, id="lasting step"),
        pytest.param(lambda night, _: 1.6 if night % 7 == 0 else 1, 35, id="mondays"),
        pytest.param(lambda night, _: 1.6 if night % 7 == 0 else 1, 36, id="the day after"),
        pytest.param(lambda night, task: 2 if night % 7 == 0 and task.name == "b" else 1, 35, id="one task's mondays"),
        pytest.param(lambda night, _: 2 if label(night + 1).endswith("-01") else 1, 85, id="month ends"),
    ],
)
def test_durations_are_learned(steward, pace, nights):
    tasks = [Task("a", 1000), Task("b", 2000, ["a"]), Task("c", 1000, ["b"])]
    steward.ingest(*history(tasks, 2, nights, noise=0.015, pace=pace))
    expected = sum(task.seconds * pace(nights, task) for task in tasks)
    assert predicted(steward)["100"] == pytest.approx(expected, rel=0.03)


def test_new_weekly_and_rescheduled_tasks(steward):
    steward.ingest(*history(CHAIN, 2, 5))
    later = stamp(4, 7200)
    steward.ingest(upsert("task", "report", later, attrs={"schedule": "0 2 * * *"}))
    assert predicted(steward)["100"] == 7500
    steward.ingest(upsert("task", "sundays", later, attrs={"schedule": "0 5 * * SUN", "expected_duration": "10m"}))
    assert predicted(steward)["100"] == 7500
    sunday = rehearse(steward, options=("--night", label(6)))
    assert sunday["marks"]["100"] == pytest.approx(5 * 3600 + 600, abs=10)


def test_cron_is_read_in_the_configured_zone(steward):
    steward.configure(timezone="Asia/Tokyo")
    steward.ingest(*history(CHAIN, 2, 3), upsert("task", "report", stamp(2, 7200), attrs={"schedule": "0 11 * * *"}))
    result = rehearse(steward)
    assert (result["marks"]["100"], result["clock"]["100"]) == (7500, "11:05")


def test_retries_widen_the_interval(steward):
    steward.ingest(*history([Task("flaky", 600)], 1, 20))
    for night in range(0, 20, 4):
        (failed,) = runs([Task("flaky", 0)], {"flaky": (0, 500)}, night, state="failed")
        (retried,) = runs([Task("flaky", 0)], {"flaky": (800, 1400)}, night)
        steward.ingest({**failed, "name": f"failed/{night}"}, retried)
    result = rehearse(steward)
    assert result["marks"]["100"] == 600
    assert result["intervals"]["100"]["high"] >= 1400


def test_a_task_that_always_fails_once_does_so_tonight(steward):
    steward.ingest(*history([Task("flaky", 600)], 1, 0))
    for night in range(6):
        (failed,) = runs([Task("flaky", 0)], {"flaky": (0, 500)}, night, state="failed")
        steward.ingest({**failed, "name": f"failed/{night}"}, *runs([Task("flaky", 0)], {"flaky": (800, 1400)}, night))
    assert rehearse(steward)["intervals"]["100"] == {"low": 1400, "high": 1400}


@pytest.mark.parametrize("nights", [1, 2, 10])
def test_each_task_keeps_its_own_delay(steward, nights):
    delays = [5, 30, 10, 20, 5, 30]
    tasks = [Task(f"t{number}", 30, [f"t{number - 1}"] if number else []) for number in range(6)]
    ends = list(accumulate(delay + 30 for delay in delays))
    times = {task.name: (end - 30, end) for task, end in zip(tasks, ends, strict=True)}
    steward.ingest(*history(tasks, 2, 0), *(run for night in range(nights) for run in runs(tasks, times, night)))
    assert predicted(steward)["100"] == pytest.approx(280, rel=0.02 if nights > 2 else 0)


def test_a_cron_holds_on_the_night_when_clocks_change(steward):
    # Berlin skips from 02:00 to 03:00 on night 83, 29 March. Until then, a night starts at 01:00 there.
    tasks = [Task("first", 60), Task("late", 600, start=3.5 * 3600, attrs={"schedule": "30 4 * * *"})]
    steward.configure(timezone="Europe/Berlin")
    steward.ingest(*history(tasks, 2, 83))
    assert predicted(steward)["100"] == 2.5 * 3600 + 600


def test_a_night_that_does_not_start_puts_its_deadline_at_risk(steward):
    tasks = [Task("sync", 600), Task("report", 1200, ["sync"])]
    steward.ingest(*history(tasks, 2, 6), board("01:00"))

    def at_risk(seconds):
        return steward.json("findings", "--kind", "deadline_at_risk", "--now", stamp(6, seconds))

    assert at_risk(600) == at_risk(1700) == at_risk(20 * 3600) == []
    (finding,) = at_risk(2400)
    assert finding["cost"]["delay_minutes"] == 10
    assert "scheduler" in finding["remedy"]


def test_capacity_is_the_least_that_meets_the_deadline(steward):
    steward.ingest(*history([Task(f"t{number}", 600) for number in range(12)], 2, 3))
    assert steward.json("sandbox", "capacity", "--deadline", "30m")["capacity"] == 4
    assert steward.json("sandbox", "capacity", "--deadline", "00:30", "--load", "1.5")["capacity"] == 6
    assert steward.json("sandbox", "capacity", "--deadline", "30m", "--mark", "50")["capacity"] == 2
    assert "No number of slots is enough" in steward.run("sandbox", "capacity", "--deadline", "5m").stdout
    assert "deadline" in steward.run("sandbox", "capacity", status=2).stderr


def test_a_night_in_progress_is_forecast_and_a_miss_is_found_early(steward):
    tasks = [Task("sync", 600), Task("clean", 1800, ["sync"]), Task("report", 1200, ["clean"])]
    steward.ingest(*history(tasks, 2, 6), board("01:10"))
    usual = ("--now", stamp(5, 900))
    assert steward.json("sandbox", "forecast", *usual)["marks"]["100"] == 3600
    assert steward.json("findings", "--kind", "deadline_at_risk", *usual) == []

    steward.ingest(*runs(tasks, {"sync": (0, 1500), "clean": (1500, 3300), "report": (3300, 4500)}, 6))
    late = ("--now", stamp(6, 1600))
    forecast = steward.json("sandbox", "forecast", *late)
    assert (forecast["ended"], forecast["running"], forecast["marks"]["100"]) == (1, 1, 4500)
    (finding,) = steward.json("findings", "--kind", "deadline_at_risk", *late)
    assert (finding["subject"], finding["evidence"]["path"]) == ("board", ["clean", "report"])
    assert finding["cost"]["delay_minutes"] == 5


def test_a_backtest_does_not_look_ahead(steward):
    other = steward.another()
    steward.ingest(*history(CHAIN, 2, 6))
    other.ingest(*history(CHAIN, 2, 6, pace=lambda night, _: 2 if night >= 4 else 1))
    plain, slowed = (each.json("sandbox", "backtest")["batches"] for each in (steward, other))
    assert [each["batch"] for each in slowed] == [label(night) for night in range(1, 6)]
    assert slowed[3]["marks"]["100"]["predicted"] == plain[3]["marks"]["100"]["predicted"] == 3900
    assert (slowed[3]["marks"]["100"]["actual"], slowed[3]["marks"]["100"]["naive"]) == (4200, 3900)


def test_the_daemon_checks_each_night_and_serves_test_runs(steward, wait_until):
    steward.ingest(*history(CHAIN, 2, 6, pace=lambda night, _: 2 if night == 5 else 1))
    daemon = steward.serve()
    error = wait_until(lambda: daemon.metric('steward_night_prediction_error_ratio{mark="100",model="sandbox"}'))
    assert error == pytest.approx((3900 - 4200) / 4200)
    status, body = daemon.request("/api/v1/sandbox/run", "scenarios: [{name: x, changes: [{start: when_ready}]}]")
    assert (status, json.loads(body)["scenarios"][0]["marks"]["100"]) == (200, 1200)
    assert daemon.request("/api/v1/sandbox/run", "scenarios: 5")[0] == 400


def test_real_airflow(steward, shared_data):
    steward.run("ingest", shared_data / "airflow/history.jsonl")
    for batch in steward.json("sandbox", "backtest")["batches"]:
        assert all(abs(mark["error"]) < 0.04 for mark in batch["marks"].values()), batch
    real = {}
    for each in json.loads((shared_data / "airflow/interventions.json").read_text())["interventions"]:
        key = (each["duration_factor"], each["pool_slots"], each["fixed_starts_removed"])
        real.setdefault(key, []).append(each["marks_seconds"])
    for (factor, slots, unpinned), measured in real.items():
        changes = [{"scale_duration": factor}, {"pool": "warehouse_pool", "slots": slots}]
        result = rehearse(steward, *changes, *[{"start": "when_ready"}] * unpinned)
        for mark in MARKS:
            actual = sum(each[mark] for each in measured) / len(measured)
            assert result["marks"][mark] == pytest.approx(actual, rel=0.10 if unpinned else 0.04), (changes, mark)
            if unpinned:
                interval = result["intervals"][mark]
                assert all(interval["low"] <= each[mark] <= interval["high"] for each in measured)


@pytest.mark.parametrize("workflow", ["somospie", "pycbc_inference"])
def test_steady_flowbench_workflows(steward, shared_data, workflow):
    steward.run("ingest", shared_data / f"flowbench/{workflow}.jsonl")
    result = steward.json("sandbox", "backtest")
    assert len(result["batches"]) == 29
    assert result["mean_error"] < 0.025


def test_a_stalled_flowbench_run_spoils_nothing_after_it(steward, shared_data):
    steward.run("ingest", shared_data / "flowbench/eht_difmap.jsonl")
    stalled, *later = (each["marks"]["100"] for each in steward.json("sandbox", "backtest")["batches"])
    assert stalled["actual"] > 2000
    usual = sorted(each["actual"] for each in later)[len(later) // 2]
    assert all(each["predicted"] == pytest.approx(usual, rel=0.08) for each in later)
