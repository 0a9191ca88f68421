"""The agent `azkaban`, on a mock of its AJAX API."""

import pytest
from scheduler_mocks import AzkabanMock, Scanner

NIGHT = 1_740_846_600_000  # 2025-03-01T16:30:00Z
DAY = 86_400_000


def job(name, *awaited, **fields):
    return {"id": name, "type": "command", **({"in": list(awaited)} if awaited else {}), **fields}


def ran(name, status="SUCCEEDED", start=1, end=61, day=0, **fields):
    times = [-1 if each is None else NIGHT + day * DAY + each * 1000 for each in (start, end)]
    return {"id": name, "status": status, "startTime": times[0], "endTime": times[1], "attempt": 0, **fields}


def execute(azkaban, *nodes, day=0, status="SUCCEEDED"):
    execution = {"execid": len(azkaban.executions) + 1, "project": "shop", "flow": "night", "status": status}
    execution |= {"submitTime": NIGHT + day * DAY, "nodes": list(nodes) or [ran("load", day=day)]}
    azkaban.executions.append(execution)
    return execution


@pytest.fixture
def azkaban():
    mock = AzkabanMock()
    embedded = job("clean", "load", type="flow", flowId="clean", nodes=[job("a"), job("b", "a"), job("c", "a")])
    mock.projects = {"shop": {"night": [job("load"), embedded, job("mail", "clean")]}, "R&D": {"a b": [job("x")]}}
    mock.schedules["shop", "night"] = {"cronExpression": "0 30 1 ? * *", "period": "null", "submitUser": "trade"}
    yield mock
    mock.close()


@pytest.fixture
def scan(steward, azkaban):
    return Scanner(steward, "azkaban", azkaban)


def test_jobs_of_flows_and_embedded_flows(azkaban, scan):
    azkaban.schedules["shop", "night"]["executionOptions"] = {"disabledJobs": [{"id": "clean", "children": ["b"]}]}
    scan("--time-zone", "Asia/Tokyo")
    assert scan.dependencies() == {
        "R&D.a b.x": [],
        "shop.night.load": [],
        "shop.night.clean:a": ["shop.night.load"],
        "shop.night.clean:b": ["shop.night.clean:a"],
        "shop.night.clean:c": ["shop.night.clean:a"],
        "shop.night.mail": ["shop.night.clean:b", "shop.night.clean:c"],
    }
    tasks = scan.attrs("task")
    wanted = {"schedule": "30 1 * * *", "timezone": "Asia/Tokyo", "owner": "trade", "whole": True}
    assert tasks["shop.night.load"].items() >= wanted.items()
    assert [name for name, attrs in tasks.items() if attrs["paused"]] == ["shop.night.clean:b"]
    assert tasks["R&D.a b.x"]["owner"] == "uploader" and "schedule" not in tasks["R&D.a b.x"]
    assert scan.watched_scopes() == ["*"]


@pytest.mark.parametrize(
    ("cron", "period", "schedule"),
    [
        ("0 0/15 8-17 ? * 2-6,1", "null", "0/15 8-17 * * 1-5,0"),
        ("0 0 3 ? * 6#2 *", "null", "0 3 * * 5#2"),
        ("0 0 3 L * ?", "null", "0 3 L * *"),
        ("0 0 3 1 1 ? 2030", "null", "@custom"),
        (None, "6 hour(s)", "@every 6h"),
        (None, "1 month(s)", "@custom"),
        (None, "null", None),
    ],
)
def test_schedules(azkaban, scan, cron, period, schedule):
    azkaban.schedules["shop", "night"] = {"cronExpression": cron, "period": period}
    scan()
    assert scan.attrs("task")["shop.night.load"].get("schedule") == schedule


def test_each_attempt_is_a_run(azkaban, scan):
    retried = ran("load", start=100, end=160, attempt=1, pastAttempts=[ran("load", "FAILED")])
    inner = [ran("a", "KILLED", 170, 180), ran("b", "CANCELLED", 180, 180), ran("c", "READY", None, None)]
    execute(azkaban, retried, ran("clean", "KILLED", nodes=inner), ran("since_removed"), status="KILLED")
    scan("--time-zone", "Asia/Tokyo")
    runs = scan.attrs("run")
    assert {name: (run["state"], run.get("started"), run["ended"]) for name, run in runs.items()} == {
        "shop.night.load/1/1": ("failed", "2025-03-01T16:30:01Z", "2025-03-01T16:31:01Z"),
        "shop.night.load/1/2": ("success", "2025-03-01T16:31:40Z", "2025-03-01T16:32:40Z"),
        "shop.night.clean:a/1/1": ("killed", "2025-03-01T16:32:50Z", "2025-03-01T16:33:00Z"),
        "shop.night.clean:b/1/1": ("cancelled", None, "2025-03-01T16:33:00Z"),
    }
    assert set(scan.runs("batch", "scheduled")) == {("2025-03-02", "2025-03-01T16:30:00Z")}


def test_history_is_bounded_and_then_read_incrementally(azkaban, scan):
    def fetched():
        return [int(each.rpartition("=")[2]) for each in azkaban.requests if "fetchexecflow" in each]

    azkaban.page_limit = 3
    for day in range(-20, 1):
        execute(azkaban, day=day)
    stuck = azkaban.executions[-3]
    stuck.update(status="RUNNING", nodes=[ran("load", "RUNNING", end=None, day=-2)])
    scan("--history", "5d")
    assert fetched() == [16, 17, 18, 19, 20, 21]
    stuck.update(status="FAILED", nodes=[ran("load", "FAILED", day=1)])
    execute(azkaban, day=1)
    assert scan("--history", "5d")["changed"] == 2
    assert fetched() == [19, 22]
    assert scan.runs("state") == [("failed",), *[("success",)] * 6]
    assert scan("--history", "5d")["accepted"] == 1
    assert fetched() == []


def test_an_execution_that_starts_between_pages_hides_none(azkaban, scan):
    azkaban.page_limit = 3
    for day in range(8):
        execute(azkaban, day=day)

    def submit_once(path, query):
        if query.get("start", "0") != "0" and len(azkaban.executions) == 8:
            execute(azkaban, day=8)

    azkaban.interfere = submit_once
    scan()
    assert len(scan.attrs("run")) == 9


def test_a_broken_execution_costs_only_itself_and_is_asked_for_again(azkaban, scan):
    for day in range(3):
        execute(azkaban, day=day)
    azkaban.interfere = lambda path, query: (200, {"error": "Cannot find it"}) if query.get("execid") == "2" else None
    assert scan(status=1)["problems"] == ["execution 2 of the flow shop.night: Cannot find it"]
    assert len(scan.attrs("run")) == 2
    azkaban.interfere = lambda path, query: None
    assert scan()["changed"] == 1


def test_what_is_gone_is_deleted_and_what_is_unreadable_is_kept(azkaban, scan):
    scan()
    del azkaban.projects["R&D"]
    azkaban.interfere = lambda path, query: (200, {"error": "No access"}) if query.get("flow") == "night" else None
    report = scan(status=1)
    assert (report["problems"], report["deleted"]) == (["the jobs of the flow shop.night: No access"], 1)
    assert len(scan.attrs("task")) == 5
    assert scan.watched_scopes() == []


def test_chosen_projects_are_all_that_is_watched(scan):
    assert scan("--projects", "shop, ")["found"]["task"] == 5
    assert scan.watched_scopes() == ["shop.*"]
    assert "Project shoe doesn't exist" in scan("--projects", "shoe", status=1)["problems"][0]


def test_a_session_that_expires_is_replaced(steward, azkaban, scan):
    def expire(path, query):
        if len(azkaban.requests) == 5:
            azkaban.session = None

    azkaban.interfere = expire
    assert scan()["found"]["task"] == 6
    assert azkaban.sign_ins == 2
    assert "issued-session" not in steward.export() + "".join(azkaban.requests)


def test_wrong_credentials_and_options(steward, azkaban, scan):
    assert "Incorrect Login" in scan("--projects", "a,b,c,d", password="not this one", status=1)["problems"][0]
    assert azkaban.sign_ins == 1
    assert "needs 'user' and 'password'" in steward.run("scan", "azkaban", azkaban.url, status=2).stderr
    assert "Europe/Oslo" in steward.run("scan", "azkaban", azkaban.url, "--time-zone", "Mars", status=2).stderr
