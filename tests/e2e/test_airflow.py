"""The agent `airflow`, on a mock of Airflow 2 and 3 and on recorded replies."""

import json
import time
from datetime import datetime, timedelta

import pytest
from airflow_rows import add_asset, add_dag, add_instance, add_run, at, hide, task
from scheduler_mocks import PASSWORD, AirflowMock, Scanner

only_3 = pytest.mark.parametrize("airflow", [3], indirect=True)
SENSOR = {"operator": "ExternalTaskSensor", "template_fields": ["external_dag_id", "external_task_ids"]}
TRIGGER = {"operator": "TriggerDagRunOperator", "template_fields": ["trigger_dag_id"]}


@pytest.fixture(params=[2, 3])
def airflow(request):
    mock = AirflowMock(request.param)
    yield mock
    mock.close()


@pytest.fixture
def scan(steward, airflow):
    return Scanner(steward, "airflow", airflow)


def failing(suffix, reply=(403, {"detail": "Forbidden"})):
    return lambda path, query: reply if path.endswith(suffix) else None


def test_tasks_and_pools(airflow, scan):
    airflow.pools += [{"name": "etl", "slots": 4}, {"name": "endless", "slots": -1}]
    first = task("a", "b", "c", pool="etl", pool_slots=2.0, owner="ann, bo")
    tasks = (first, task("b", "d"), task("c", "d", weight_rule="absolute"), task("d", priority_weight=5.0))
    add_dag(airflow, "load", *tasks, is_paused=True, owners=["airflow", "trade"], tags=[{"name": "shop"}])
    scan()
    assert scan.attrs("pool") == {"etl": {"slots": 4}, "endless": {}}
    assert scan.dependencies()["load.d"] == ["load.b", "load.c"]
    found = scan.attrs("task")
    wanted = {"schedule": "30 1 * * *", "timezone": "Asia/Tokyo", "pool": "etl", "slots": 2, "owners": ["ann", "bo"]}
    assert found["load.a"].items() >= {**wanted, "paused": True, "whole": True, "tags": ["shop"]}.items()
    assert [found[f"load.{name}"]["priority"] for name in "abcd"] == [8, 6, 1, 5]
    assert found["load.b"]["owner"] == "trade"


def test_schedules(airflow, scan):
    wanted = {
        "@weekly": "0 0 * * 0",
        timedelta(days=1, hours=6): "@every 1d6h",
        "Dataset or 5 4 * * *": "5 4 * * *",
        "After each working day": "@custom",
        "Asset": None,
        "@once": None,
        None: None,
    }
    for number, schedule in enumerate(wanted):
        add_dag(airflow, f"d{number}", schedule=schedule)
    scan()
    assert [each.get("schedule") for _, each in sorted(scan.attrs("task").items())] == list(wanted.values())


def test_a_zone_that_the_runs_contradict_gives_way_to_their_offset(airflow, scan):
    next_run = "next_dagrun_run_after" if airflow.major == 3 else "next_dagrun_create_after"
    add_dag(airflow, "east", zone="UTC")
    add_instance(airflow, add_run(airflow, "east"), "only")
    add_dag(airflow, "west", zone="UTC", schedule="0 22 * * *", **{next_run: "2025-03-01T01:30:00Z"})
    add_dag(airflow, "right", zone="Europe/Oslo", **{next_run: "2025-07-01T23:30:00Z"})
    scan()
    zones = {name: attrs["timezone"] for name, attrs in scan.attrs("task").items()}
    assert zones == {"east.only": "+09:00", "west.only": "-03:30", "right.only": "Europe/Oslo"}
    assert scan.runs("batch") == [("2025-03-02",)]


def test_a_run_is_due_at_the_end_of_its_interval_and_belongs_to_its_local_day(airflow, scan):
    add_dag(airflow, "load")
    add_instance(airflow, add_run(airflow, "load"), "only")
    scan()
    assert scan.runs("task", "batch", "scheduled", "queued", "started", "ended", "state", "tries") == [
        ("load.only", "2025-03-02", at(), at(5), at(10), at(70), "success", 1)
    ]


def test_each_try_of_each_mapped_instance_is_a_run(airflow, scan):
    add_dag(airflow, "load", task("part", is_mapped=True), task("cleared"), task("waiting"), task("unborn"))
    run = add_run(airflow, "load", state="running")
    add_instance(airflow, run, "part", map_index=0)
    for name, index, now in (("part", 1, "success"), ("waiting", -1, "queued"), ("cleared", -1, None)):
        last = add_instance(airflow, run, name, 200, 300, map_index=index, try_number=2 if now else 1, state=now)
        airflow.earlier_tries.append(last | {"try_number": 1, "state": "failed", "end_date": at(210)})
    add_instance(airflow, run, "unborn", try_number=0, state=None)
    add_instance(airflow, run, "since_removed")
    scan()
    assert set(scan.runs("task", "map_index", "tries", "state", "ended")) == {
        ("load.part", 0, 1, "success", at(70)),
        ("load.part", 1, 1, "failed", at(210)),
        ("load.part", 1, 2, "success", at(300)),
        ("load.waiting", None, 1, "failed", at(210)),
        ("load.waiting", None, 2, "queued", None),
        ("load.cleared", None, 1, "failed", at(210)),
    }
    assert "load.since_removed" not in scan.attrs("task")


@only_3
@pytest.mark.parametrize(
    ("logical_date", "name"),  # The names are what openlineage-python's generate_static_uuid gave.
    [("2025-02-28T16:30:00Z", "01954d64-b340-7410-b15c-3fcdc6a60dc4"), (None, "0195528b-0fb8-74a5-bef2-e6ba236ca61c")],
)
def test_a_run_has_the_id_that_openlineage_gives_it(airflow, scan, logical_date, name):
    add_dag(airflow, "load")
    run = add_run(airflow, "load")
    run.update(logical_date=logical_date, run_after="2025-03-01T16:30:00.120000Z")
    add_instance(airflow, run, "only")
    scan("--namespace", "shop")
    assert list(scan.attrs("run")) == [name]


def test_the_due_time_outlasts_the_providers_nominal_time(steward, airflow, scan):
    add_dag(airflow, "load")
    add_instance(airflow, add_run(airflow, "load"), "only")
    scan()
    (name,) = scan.attrs("run")
    run = {"runId": name, "facets": {"nominalTime": {"nominalStartTime": at(day=-1)}}}
    job = {"namespace": "default", "name": "load.only"}
    steward.ingest({"eventType": "COMPLETE", "eventTime": at(71), "run": run, "job": job})
    assert scan.runs("scheduled") == [(at(),)]


def test_a_waiting_try_of_a_run_that_catches_up_is_not_too_old(airflow, scan):
    add_dag(airflow, "load", task("done"), task("waiting"))
    run = add_run(airflow, "load", day=-500, state="running")
    run.update(start_date=at(1), last_scheduling_decision=at(80))
    add_instance(airflow, run, "done", queued_when=at(5), start_date=at(10), end_date=at(70))
    add_instance(airflow, run, "waiting", state="scheduled", queued_when=None, start_date=None, end_date=None)
    assert scan()["rejected"] == 0
    assert scan.runs("state") == [("queued",), ("success",)]


@pytest.fixture
def linked(airflow):
    add_dag(airflow, "load", task("g.a", "g.b"), task("g.b", "end"), task("end"))
    sensors = {
        "one": {"external_task_ids": ["g.a", "no_such_task"]},
        "tuple": {"external_task_ids": "('g.a', 'end')"},
        "group": {"external_task_group_id": "g"},
        "all": {},
    }
    add_dag(airflow, "report", *(task(name, **SENSOR) for name in sensors), task("go", "then", **TRIGGER), task("then"))
    add_dag(airflow, "mail")
    add_dag(airflow, "consumer", task("first", "second"), task("second"), schedule="Asset")
    add_asset(airflow, "s3://lake/orders", "load.end", "consumer")
    run = add_run(airflow, "report")
    for name, fields in sensors.items():
        add_instance(airflow, run, name, rendered_fields={"external_dag_id": "load", **fields})
    add_instance(airflow, run, "go", rendered_fields={"trigger_dag_id": "mail", "wait_for_completion": True})
    return {
        "report.one": ["load.g.a"],
        "report.tuple": ["load.end", "load.g.a"],
        "report.group": ["load.g.a", "load.g.b"],
        "report.all": ["load.end"],
        "report.then": ["mail.only", "report.go"],
        "mail.only": ["report.go"],
        "consumer.first": ["load.end"],
        "consumer.second": ["consumer.first"],
    }


def test_dependencies_across_dags(scan, linked):
    scan()
    assert scan.dependencies().items() >= linked.items()
    again = scan()
    assert (again["changed"], again["deleted"], again["accepted"]) == (0, 0, 1)


@pytest.mark.parametrize("part", ["/load/tasks", "/report/tasks", "/report/dagRuns", "sets", "/pools", "/dags"])
@pytest.mark.parametrize("reply", [(400, {"detail": "no"}), (200, {"renamed": []}), (200, "<html>")])
@only_3
def test_a_part_that_cannot_be_read_loses_nothing(airflow, scan, linked, part, reply):
    airflow.pools.append({"name": "etl", "slots": 4})
    scan()
    before = scan.dependencies(), scan.attrs("pool")
    airflow.interfere = failing(part, reply)
    assert len(scan(status=1)["problems"]) == 1
    assert (scan.dependencies(), scan.attrs("pool")) == before
    assert scan.watched_scopes() == []


def test_a_dag_with_an_import_error_stays_until_its_file_is_gone(airflow, scan):
    add_dag(airflow, "sound")
    broken, gone = add_dag(airflow, "broken"), add_dag(airflow, "gone")
    scan()
    for dag in (broken, gone):
        hide(airflow, dag)
        del airflow.tasks[dag["dag_id"]]
    broken["has_import_errors"] = True
    filename = "broken.py" if airflow.major == 3 else "/dags/broken.py"
    airflow.import_errors.append({"import_error_id": 1, "filename": filename})
    assert "the DAG broken has an import error" in scan()["warnings"][0]
    assert set(scan.attrs("task")) == {"sound.only", "broken.only"}
    airflow.import_errors.clear()
    scan()
    assert set(scan.attrs("task")) == {"sound.only"}


@only_3
def test_an_airflow_that_suddenly_has_no_dag_deletes_nothing(airflow, scan):
    airflow.pools.append({"name": "default_pool", "slots": 128})
    add_dag(airflow, "load")
    scan()
    airflow.dags.clear()
    assert "allow_empty" in scan(status=1)["problems"][0]
    assert "allow_empty" in scan("--full", status=1)["problems"][0]
    assert scan("--allow-empty", "true")["deleted"] == 1


def test_a_dag_that_the_user_may_no_longer_see_is_kept(airflow, scan):
    add_dag(airflow, "open")
    add_dag(airflow, "closed")
    scan()
    airflow.dags.pop()
    airflow.interfere = lambda path, query: (403, {"title": "Forbidden"}) if path.endswith("/closed") else None
    for options in ([], ["--full"]):
        assert "may no longer see the DAG closed" in scan(*options)["warnings"][0]
        assert set(scan.attrs("task")) == {"open.only", "closed.only"}
    airflow.interfere = lambda path, query: None
    scan()
    assert set(scan.attrs("task")) == {"open.only"}


@pytest.mark.parametrize("cap", [1, 2, 5])
def test_pages_that_the_server_caps(airflow, scan, cap):
    airflow.page_limit = cap
    for number in range(7):
        add_dag(airflow, f"d{number}")
        add_instance(airflow, add_run(airflow, "d0", day=number), "only")
    scan()
    assert len(scan.attrs("task")) == len(scan.attrs("run")) == 7


@only_3
def test_a_list_that_shifts_between_pages_hides_nothing(airflow, scan):
    airflow.page_limit = 3
    for number in range(8):
        add_dag(airflow, f"d{number}")
    scan()

    def swap_once(path, query):  # The total stays the same, so it cannot give the shift away.
        if path.endswith("/dags") and query["offset"] != "0" and airflow.dags[0]["dag_id"] == "d0":
            del airflow.dags[:2]
            add_dag(airflow, "e0")
            add_dag(airflow, "e1")

    airflow.interfere = swap_once
    scan()
    assert set(scan.attrs("task")) >= {f"{dag['dag_id']}.only" for dag in airflow.dags}


@only_3
def test_a_list_that_ends_before_its_total_deletes_nothing(airflow, scan):
    first = add_dag(airflow, "a")
    add_dag(airflow, "b")
    scan()
    airflow.interfere = failing("/dags", (200, {"dags": [first], "total_entries": 2}))
    assert "1 of 2 entries came" in scan(status=1)["problems"][0]
    assert len(scan.attrs("task")) == 2


@only_3
def test_a_slow_pass_shows_its_progress(steward, airflow):
    airflow.is_open = True
    add_dag(airflow, "a")
    add_dag(airflow, "b")
    # Progress is told every two seconds.
    airflow.interfere = lambda path, query: time.sleep(2.1) if path.endswith("/dags/a/tasks") else None
    assert "1 of 2 DAGs" in steward.run("scan", "airflow", airflow.url).stderr


def test_history_is_counted_back_from_the_newest_run_of_any_dag(steward, airflow, scan):
    for dag, days in (("old", (-395, -380)), ("new", (-20, 0))):
        add_dag(airflow, dag)
        for day in days:
            add_instance(airflow, add_run(airflow, dag, day), "only")
    scan()
    assert scan.runs("scheduled") == [(at(day=-380),), (at(day=-20),), (at(),)]
    brief = Scanner(steward.another(), "airflow", airflow)
    brief("--history", "7d")
    assert brief.runs("scheduled") == [(at(),)]


def test_later_passes_read_only_new_open_and_cleared_runs(airflow, scan):
    add_dag(airflow, "load")
    runs = [add_run(airflow, "load", day, "running" if day == 5 else "success") for day in range(6)]
    instances = [add_instance(airflow, run, "only") for run in runs]
    instances[5].update(state="running", end_date=None)
    scan()
    instances[5].update(state="failed", end_date=at(2000, 5))
    runs[5].update(state="failed", end_date=at(2001, 5), last_scheduling_decision=at(2001, 5))
    airflow.earlier_tries.append(dict(instances[1]))
    instances[1].update(try_number=2, start_date=at(3000, 5), end_date=at(3100, 5))
    runs[1].update(end_date=at(3101, 5), last_scheduling_decision=at(3101, 5))
    add_instance(airflow, add_run(airflow, "load", 6), "only")
    assert scan()["changed"] == 3
    assert sum("~/taskInstances" in each for each in airflow.requests) == 3
    assert scan.runs("state", "tries") == [("failed", 1), *[("success", 1)] * 6, ("success", 2)]
    assert scan()["changed"] == 0
    assert not any("taskInstances" in each for each in airflow.requests)


@only_3
def test_a_first_reading_goes_on_where_it_failed(airflow, scan):
    add_dag(airflow, "wide", *(task(f"t{number}") for number in range(1000)))
    for day in range(6):
        add_instance(airflow, add_run(airflow, "wide", day), "t0")
    airflow.interfere = lambda path, query: (400, "no") if query.get("run_after_gte") == at(day=4) else None
    scan(status=1)
    assert len(scan.attrs("run")) == 4
    airflow.interfere = failing("nothing")
    assert scan()["found"]["run"] == 2
    assert len(scan.attrs("run")) == 6


def test_runs_are_watched_only_while_the_scheduler_lives(airflow, scan):
    scan()
    assert scan.watched_scopes() == []
    add_dag(airflow, "load")
    scan()
    assert scan.watched_scopes() == ["*"]
    airflow.scheduler = "unhealthy"
    assert "scheduler is not running" in scan()["warnings"][0]
    assert scan.watched_scopes() == []


@only_3
def test_a_token_that_expires_is_replaced(steward, airflow, scan, linked):
    airflow.token_uses = 3
    scan()
    assert airflow.sign_ins > 3
    assert scan.dependencies().items() >= linked.items()
    assert "issued-token" not in steward.export() and PASSWORD not in steward.export()


@only_3
def test_a_given_token(airflow, scan):
    add_dag(airflow, "load")
    airflow.tokens["given-token"] = 100
    assert scan("--token", scan.secret("given-token"), password=None)["found"]["task"] == 1
    assert airflow.sign_ins == 0


def test_missing_and_wrong_credentials(airflow, scan):
    add_dag(airflow, "load")
    assert "'user' and 'password'" in scan(password=None, status=1)["problems"][0]
    airflow.sign_ins = 0
    assert "status 401" in scan(password="not this one", status=1)["problems"][0]
    assert airflow.sign_ins <= 1
    airflow.is_open = True
    assert scan(password=None)["found"]["task"] == 1


@only_3
def test_a_busy_server_is_asked_again(airflow, scan):
    add_dag(airflow, "load")
    replies = [(503, "busy")]
    airflow.interfere = lambda path, query: replies.pop() if replies and path.endswith("/tasks") else None
    assert scan()["found"]["task"] == 1


@only_3
def test_wrong_targets_and_options(steward, airflow, scan):
    assert "such as 90d" in steward.run("scan", "airflow", airflow.url, "--history", "long", status=2).stderr
    airflow.interfere = failing("", (200, "<html>Welcome</html>"))
    assert "no Airflow gave its version" in scan(status=1)["problems"][0]


@only_3
def test_the_recorded_airflow_gives_its_history(airflow, scan, shared_data):
    def rows(pattern, key):
        files = sorted((shared_data / "airflow/rest").glob(pattern))
        return [row for file in files for row in json.loads(file.read_text())[key]]

    airflow.page_limit = 50
    airflow.dags, airflow.pools = rows("dags.page1.json", "dags")[:1], rows("pools.page*", "pools")
    airflow.tasks["warehouse"] = rows("tasks.json", "tasks")
    airflow.runs = rows("dagRuns.page*", "dag_runs")
    airflow.instances = rows("taskInstances.page*", "task_instances")
    scan()
    tasks, dependencies = scan.attrs("task"), scan.dependencies()
    runs = {(run["task"], run["batch"]): run for run in scan.attrs("run").values()}
    assert len(runs) == len(airflow.instances)
    for instance in airflow.instances:
        assert tasks[f"warehouse.{instance['task_id']}"]["priority"] == instance["priority_weight"]
    for line in (shared_data / "airflow/history.jsonl").read_text().splitlines():
        truth = json.loads(line)
        wanted = truth["attrs"]
        if truth["type"] == "pool":
            assert scan.attrs("pool")[truth["name"]] == wanted
        elif truth["type"] == "task":
            name = f"warehouse.{truth['name']}"
            assert tasks[name].items() >= wanted.items()
            awaited = [each.removeprefix("warehouse.") for each in dependencies[name] if "sensor" not in tasks[each]]
            assert awaited == sorted(truth["depends_on"])
        else:
            run = runs[f"warehouse.{wanted['task']}", wanted["batch"]]
            assert run["state"] == wanted["state"]
            # A sensor ends a little after its target time, which REST no longer shows.
            for key, seconds in (("started", 0.001), ("ended", 0.001), ("scheduled", 2)):
                error = datetime.fromisoformat(run[key]) - datetime.fromisoformat(wanted[key])
                assert abs(error.total_seconds()) <= seconds
