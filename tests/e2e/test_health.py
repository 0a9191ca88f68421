"""Findings as people meet them. tests/cases/models has the rules, and test_model_accuracy.py their accuracy."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from batches import DECLARED, Task, history, label, stamp
from commands import upsert

# sync 0-600 and audit 0-1200 fill the pool; export queues 0-600; report needlessly waits for audit.
NIGHT = [
    Task("sync", 600, priority=3, attrs={"owner": "trade"}),
    Task("audit", 1200, priority=2),
    Task("export", 300),
    Task("report", 4000, ["sync", "audit"], reads=["sync"], attrs={"owner": "<b>bi</b> | x"}),
    Task("early", 60, start=900, reads=["audit", "report"], attrs={"owner": "trade"}),
]


@pytest.fixture
def platform(steward):
    steward.ingest(*history(NIGHT, 2, 6, cpu_seconds=3600))
    return steward


def one(steward, kind, *options):
    (finding,) = steward.json("findings", "--kind", kind, *options)
    return finding


def test_findings_have_a_cost_an_owner_and_a_remedy_and_the_dearest_come_first(platform):
    wrong = one(platform, "wrong_dependency")
    assert (wrong["subject"], wrong["owner"], wrong["evidence"]["other"]) == ("report", "<b>bi</b> | x", "audit")
    assert (wrong["evidence"]["minutes"], wrong["cost"]["delay_minutes"]) == (10, 60)
    assert wrong["remedy"] == "remove its dependency on audit"
    assert "money" not in wrong["cost"]

    platform.configure(models={"prices": {"currency": "EUR", "cpu_hour": 100, "delay_minute": 0.5}})
    findings = platform.json("findings")
    assert [each["kind"] for each in findings] == ["missing_dependency"] * 2 + ["wrong_dependency", "slow_task"]
    assert (findings[2]["cost"]["money"], findings[2]["cost"]["currency"]) == (30, "EUR")
    nights = [each["batch"] for each in findings[0]["evidence"]["early_nights"]]
    assert nights == [label(night) for night in range(6)]
    assert len(platform.json("findings", "--owner", "trade")) == 2


def test_thresholds_come_from_the_configuration(platform):
    platform.configure(models={"slow_after": "2h"})
    assert platform.json("findings", "--kind", "slow_task") == []
    platform.configure("models:\n  slow_ratio: 0.5\n")
    assert "steward.yaml:2:" in platform.run("findings", status=2).stderr


@pytest.mark.parametrize(("figure", "problems"), [(0, []), (100, ["tiny_files", "idle_executors"])])
def test_no_work_and_no_bytes_at_all_count_as_not_measured(steward, figure, problems):
    metrics = {"core_seconds": 20000, "task_seconds": figure, "files_written": 500, "bytes_written": figure}
    steward.ingest(*history([Task("load", 600)], 2, 6, **metrics))
    findings = steward.json("findings", "--kind", "misconfigured_task")
    assert [problem for each in findings for problem in each["evidence"]["problems"]] == problems


def test_acknowledging_muting_and_the_history(platform):
    slow = one(platform, "slow_task")["id"]
    platform.run("findings", "acknowledge", slow, "--by", "data-team", "--note", "a rewrite is planned")
    assert one(platform, "slow_task")["status"] == "acknowledged"

    platform.run("findings", "mute", slow, "--until", "30d")
    assert platform.json("findings", "--kind", "slow_task") == []
    assert one(platform, "slow_task", "--all")["status"] == "muted"
    assert one(platform, "slow_task", "--now", (datetime.now(UTC) + timedelta(days=31)).isoformat())["status"] == "open"
    copy = platform.another()
    copy.run("ingest", "-", input=platform.export())
    assert one(copy, "slow_task", "--all")["status"] == "muted"

    platform.run("findings", "reopen", slow)
    platform.ingest(upsert("task", "report", stamp(9), attrs={"slow_after": "3h"}))
    events = platform.json("findings", "history", slow)
    assert [each["status"] for each in events] == ["open", "acknowledged", "muted", "open", "resolved"]
    assert (events[1]["by"], events[1]["note"]) == ("data-team", "a rewrite is planned")


def test_a_remark_needs_a_finding_and_a_date_to_come(platform):
    assert "no finding has the id" in platform.run("findings", "acknowledge", "nope", status=1).stderr
    slow = one(platform, "slow_task")["id"]
    assert "has passed" in platform.run("findings", "mute", slow, "--until", "2020-01-01", status=2).stderr


def test_each_finding_on_one_task_is_its_own_step_until_it_is_acknowledged(platform):
    policy = {"name": "tell", "finding": "missing_dependency", "action": "notify", "mode": "approve"}
    platform.configure(policies=[{**policy, "with": {"url": "http://127.0.0.1:1"}}])
    assert len({step["id"] for step in platform.json("apply")}) == len(platform.json("actions")) == 2
    platform.run("findings", "acknowledge", platform.json("findings", "--kind", "missing_dependency")[0]["id"])
    assert len(platform.json("plan")) == 1


def test_a_night_is_taken_apart(platform):
    assert [each["batch"] for each in platform.json("nights")] == [label(night) for night in range(6)]
    night = platform.json("night", label(2))
    assert night["marks"] == {"50": 960, "90": 5200, "100": 5200}
    assert [each["task"] for each in night["critical_path"]] == ["audit", "report"]
    tasks = {each["task"]: each for each in night["tasks"]}
    assert tasks["export"]["lateness"] == {"clock": 0, "upstream": 0, "slot": 600, "running": 300}
    assert tasks["report"]["lateness"] == {"clock": 0, "upstream": 1200, "slot": 0, "running": 4000}
    assert tasks["early"]["lateness"] == {"clock": 900, "upstream": 0, "slot": 0, "running": 60}
    assert (tasks["sync"]["slack"], tasks["audit"]["slack"]) == (600, 0)
    (pool,) = night["bottlenecks"]
    assert (pool["pool"], pool["waited_seconds"], pool["periods"][0]["clock"]) == ("default", 600, "00:00–00:10")
    assert night["levers"] == [{"task": "report", "gain_seconds": 2000}, {"task": "audit", "gain_seconds": 600}]
    assert "no batch" in platform.run("night", "nope", status=1).stderr


def test_a_night_claims_no_queue_or_end_that_its_runs_do_not_show(steward):
    def run(task, **attrs):
        return upsert("run", task, stamp(0, 1000), attrs={"task": task, "batch": label(0), **attrs})

    first = run("first", started=stamp(0), ended=stamp(0, 60), state="success")
    steward.ingest(first, run("later", started=stamp(0, 900), state="running"))
    night = steward.json("night")
    assert night["marks"] == {"50": 60, "90": None, "100": None}
    (later,) = (each["lateness"] for each in night["tasks"] if each["task"] == "later")
    assert (later["clock"], later["slot"]) == (900, 0)


def test_explain_takes_a_name_or_an_id(platform):
    text = platform.run("explain", "report").stdout
    for part in ("Runs in 30 days: 6", "on the critical path", "remove its dependency on audit", "slow_task"):
        assert part in text
    assert platform.json("explain", one(platform, "slow_task")["id"])["name"] == "report"
    assert "It is warm" in platform.run("explain", "t.sync", "--now", stamp(6)).stdout


def test_the_report_is_by_owner_and_keeps_text_as_text(platform, tmp_path):
    markdown = platform.run("report").stdout
    assert "## trade\n" in markdown
    assert "## \\<b\\>bi\\</b\\> \\| x\n" in markdown
    platform.run("report", "--output", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "<h2>&#60;b&#62;bi&#60;/b&#62; | x</h2>" in page
    assert "src=" not in page
    assert "trade" not in platform.run("report", "--owner", "nobody").stdout


def test_old_partitions_of_a_table_in_use_are_cold(steward):
    days = ["2025-03-01", "2025-04-01", "2026-02-28"]
    partitions = [{"name": f"dt={day}", "bytes": 100, "files": 1} for day in days]
    now = "2026-03-01T00:00:00Z"
    steward.ingest(
        upsert("table", "events", DECLARED, attrs={"partitions": partitions}),
        upsert("watch", "*", now, attrs={"observes": ["reads", "runs"], "since": DECLARED}),
        upsert("task", "daily", DECLARED, attrs={"lookback": "7d", "schedule": "@daily"}, inputs=["events"]),
        upsert("access", "audit", "2026-02-01T00:00:00Z", attrs={"table": "events", "partitions": ["dt=2025-04-*"]}),
    )
    finding = one(steward, "cold_partitions", "--now", now)
    assert (finding["evidence"]["partitions"], finding["cost"]["bytes"]) == (["dt=2025-03-01"], 100)
    (table,) = steward.json("lifecycle", "--partitions", "--now", now)
    assert [each["heat"] for each in table["partitions"]] == ["cold", "warm", "warm"]
    steward.ingest(upsert("access", "unknown-extent", "2026-02-02T00:00:00Z", attrs={"table": "events"}))
    assert steward.json("findings", "--now", now) == []


POLICY_TEST = """
tests:
  - name: an unread table is reported, and one in use is not
    given:
      - {type: table, name: tmp.export}
      - {type: table, name: mart.sales}
      - {type: access, name: query, ago: 3d, attrs: {table: mart.sales}}
    expect:
      - {action: notify, subject: tmp.export, policy: tell, state: planned}
  - name: nothing is cold after a short watch
    watched: 30d
    given: [{type: table, name: tmp.export}]
    expect: []
  - name: a slow task
    given:
      - {type: run, name: load, ago: 5d, every: 1d, takes: 2h, attrs: {task: load}}
    expect: [{action: notify, subject: load, state: held}]
"""


def test_policies_are_tested_on_small_estates(steward, tmp_path):
    notify = {"action": "notify", "with": {"url": "http://127.0.0.1:1"}}
    slow = {"name": "ask", "finding": "slow_task", "mode": "approve", **notify}
    steward.configure(policies=[{"name": "tell", "finding": "cold_table", "mode": "auto", **notify}, slow])
    file = tmp_path / "tests.yaml"
    file.write_text(POLICY_TEST)
    assert "3 passed, 0 failed" in steward.run("policy", "test", file).stdout
    assert not steward.state.exists()

    file.write_text(POLICY_TEST.replace("subject: tmp.export", "subject: mart.sales"))
    first, *others = steward.json("policy", "test", file, status=1)
    assert first["missing"] == [f"{file}:9: missing: notify mart.sales, planned"]
    assert first["unexpected"] == ["notify tmp.export, planned by the policy 'tell'"]
    assert all(each["passed"] for each in others)

    file.write_text(POLICY_TEST.replace("type: access", "type: acess"))
    assert f"{file}:7:" in steward.run("policy", "test", file, status=2).stderr


def test_skew_and_spill_in_real_spark_logs(steward, shared_data):
    steward.configure(models={"min_task_seconds": 0, "min_spill_bytes": 1})
    steward.run("scan", "spark-logs", shared_data / "spark/logs")
    truth = json.loads((shared_data / "spark/truth.json").read_text())
    findings = steward.json("findings")
    skewed = {each["subject"] for each in findings if each["kind"] == "skewed_task"}
    spilling = {each["subject"] for each in findings if "spill" in each["evidence"].get("problems", [])}
    assert skewed == {each["app"] for each in truth if each["skew"]} != set()
    assert spilling == {each["app"] for each in truth if each["spill"]} != set()
