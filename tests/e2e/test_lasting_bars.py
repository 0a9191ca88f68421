"""A person's hold or veto stands, whatever agents say and whenever it comes."""

import subprocess
from pathlib import Path

import pytest
from cold_tables import ago, govern, only
from commands import upsert


@pytest.fixture
def add_files(steward):
    def add(folder):
        clicks = Path(steward.command()[0]).with_name("shop_clicks")
        subprocess.run([clicks, steward.folder / "warehouse/ods.db" / folder, "30"], check=True)
        steward.run("scan", "warehouse", steward.folder / "warehouse", "--full")

    add("t/dt=1")
    govern(steward, "compact", "small_files", {"quiet_for": "0s"}, roots=["warehouse"], undo_retention="0s")
    return add


def delete(name):
    return upsert("table", name, ago(0), op="DELETE", agent="crawler")


@pytest.mark.parametrize("is_held", [True, False])
def test_the_originals_of_a_held_table_stay_when_an_agent_deletes_it(steward, add_files, is_held):
    steward.run("apply")
    if is_held:
        steward.run("hold", "place", "ods.t", "--reason", "a lawsuit")
    steward.ingest(delete("ods.t"))
    steward.run("apply")
    assert only(steward.json("actions"))["undoable"] == is_held


def test_a_rename_by_an_agent_lifts_no_hold(steward, add_files):
    steward.run("hold", "place", "ods.t", "--reason", "a lawsuit")
    steward.ingest(upsert("table", "junk", ago(0), renamed_from="ods.t", agent="crawler"))
    steward.ingest(delete("junk"))
    add_files("t/dt=2")
    assert "a lawsuit" in only(steward.json("apply"))["reason"]
    steward.run("hold", "lift", "ods.t")
    assert only(steward.json("apply"))["state"] == "done"


def test_a_veto_in_mid_run_bars_the_step_under_its_earlier_id(steward, add_files, webhook, wait_until):
    def veto_the_changed_step():
        webhook.on_post = lambda: None
        add_files("t/dt=2")
        steward.run("veto", only([step for step in steward.json("plan") if step["action"] == "compact"])["id"])

    webhook.on_post = veto_the_changed_step
    tell = {"name": "tell", "finding": "small_files", "action": "notify", "mode": "auto", "with": {"url": webhook.url}}
    merge = {"name": "merge", "finding": "small_files", "action": "compact", "mode": "auto"}
    steward.configure(roots=["warehouse"], policies=[tell, merge | {"with": {"quiet_for": "0s"}}])
    steward.serve()
    wait_until(lambda: [step for step in steward.json("actions") if step["state"] == "vetoed"])
    steward.run("apply")
    assert "done" not in {step["state"] for step in steward.json("actions") if step["action"] == "compact"}
