"""States of earlier formats, made by taking back what each later format added."""

import sqlite3
from contextlib import closing

import pytest
from batches import Task, history
from commands import upsert


def take_back(file, statement, to_format):
    with closing(sqlite3.connect(file)) as database:
        database.executescript(f"{statement}; PRAGMA user_version = {to_format}")


def test_runs_of_lineage_format_1_reach_the_models(steward):
    steward.ingest(*history([Task("slow", 5000)], 1, 6, spill_bytes=2**32))
    before = steward.export(), steward.json("findings"), steward.json("nights")
    assert {each["kind"] for each in before[1]} == {"slow_task", "misconfigured_task"}
    take_back(steward.state / "lineage.db", "DROP TABLE summary; DROP TABLE edit", 1)
    assert (steward.export(), steward.json("findings"), steward.json("nights")) == before


def test_what_people_wrote_in_lineage_format_2_begins_the_history(steward):
    steward.ingest(upsert("table", "orders", agent="user:ops", attrs={"description": "Orders"}))
    before = steward.export()
    take_back(steward.state / "lineage.db", "DROP TABLE edit", 2)
    assert steward.export() == before
    assert [(each["by"], each["value"]) for each in steward.json("history", "orders")] == [("ops", "Orders")]


@pytest.mark.parametrize("format", [1, 2, 3])
def test_a_held_step_of_an_earlier_journal_keeps_its_id(steward, format):
    added = [["other"], ["predicted", "measured", "bytes", "attempt", "noticed"], ["actor"]]
    later = [column for columns in added[format - 1 :] for column in columns]
    steward.ingest(*history([Task("slow", 5000)], 1, 6))
    policy = {"name": "ask", "finding": "slow_task", "action": "notify", "mode": "approve"}
    steward.configure(policies=[{**policy, "with": {"url": "http://127.0.0.1:1"}}])
    steward.run("apply")
    (step,) = steward.json("actions")
    take_back(steward.state / "actions.db", ";".join(f"ALTER TABLE step DROP COLUMN {each}" for each in later), format)
    assert steward.json("actions") == [step]
    assert [each["id"] for each in steward.json("plan")] == [step["id"]]
