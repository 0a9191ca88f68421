"""Two daemons on the same topics, of which one acts."""

import json
import signal
import subprocess
import threading
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from cable import Cable
from real_kafka import Broker, free_port, wait_until
from streams import numbered, table, tables


def ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).isoformat()


class Member:
    def __init__(self, steward, name, brokers, topic, **settings):
        self.steward, self.run, self.json = steward, steward.run, steward.json
        standby = {"name": name, "topic": f"{topic}.standby", "timeout": "3s"}
        kafka = {"brokers": brokers, "topic": topic}
        steward.configure(kafka=kafka, standby=standby, evaluate_every="200ms", **settings)

    def start(self):
        self.daemon = self.steward.serve()
        return self

    def acts(self):
        return self.daemon.metric("steward_acting") == 1

    def stands_by_for(self, name):
        return self.json("standby")["reason"] == f"this daemon stands by; {name} acts"

    def steps(self, *states):
        return [step for step in self.json("actions") if step["state"] in states]


@pytest.fixture(scope="module")
def cable():
    return Cable()


@pytest.fixture(scope="module")
def far_broker(cable, tmp_path_factory):
    port = free_port()
    with Broker(tmp_path_factory.mktemp("kafka"), *cable.broker_properties(port), port=port) as broker:
        yield broker.wait_until_ready()


@pytest.fixture
def topic(far_broker):
    name = f"commands-{uuid.uuid4().hex[:8]}"
    far_broker.create_topic(name)
    return name


@pytest.fixture
def pair(steward, far_broker, cable, topic):
    """Starts oslo, which acts and reaches Kafka through the cable, and then bergen."""

    def start(**settings):
        oslo = Member(steward, "oslo", cable.address, topic, **settings).start()
        wait_until(oslo.acts, "the first to act")
        bergen = Member(steward.another(), "bergen", far_broker.address, topic, **settings).start()
        wait_until(lambda: bergen.stands_by_for("oslo"), "the second to stand by")
        return oslo, bergen

    yield start
    cable.mend()
    for each in (steward, *steward.others):
        print(*(daemon.log.read_text() for daemon in each.daemons[-1:]))


def notifying(webhook, **more):
    policy = {"name": "tell", "finding": "cold_table", "action": "notify", "mode": "auto", "with": {"url": webhook.url}}
    return {"policies": [policy | more]}


def cold(name):
    watch = {"type": "watch", "name": "*", "time": ago(0), "attrs": {"observes": ["reads", "runs"], "since": ago(365)}}
    return [json.dumps({"op": "UPSERT", **each}) for each in (watch, {"type": "table", "name": name, "time": ago(365)})]


def blocked(webhook):
    """Gives two events: a post has arrived, and it may be answered."""
    arrived, may_answer = threading.Event(), threading.Event()
    webhook.on_post = lambda: webhook.received[1:] or (arrived.set(), may_answer.wait(60))
    return arrived, may_answer


def two_owners():
    """Each is told by a call of its own."""
    owned = [json.dumps(json.loads(cold(name)[1]) | {"attrs": {"owner": name}}) for name in ("a", "b")]
    return "\n".join([cold("a")[0], *owned])


def told(webhook):
    return sorted(finding["subject"] for _, body in webhook.received for finding in body["findings"])


def test_the_standby_takes_over_and_repeats_nothing(pair, far_broker, topic, webhook):
    oslo, bergen = pair(**notifying(webhook))
    far_broker.publish(topic, cold("first"))
    wait_until(lambda: bergen.steps("done"), "the journal to reach the standby")
    assert bergen.json("actions") == oslo.json("actions")
    assert "oslo acts" in bergen.run("apply", status=1).stderr

    oslo.daemon.kill()
    far_broker.publish(topic, cold("second"))
    wait_until(lambda: len(bergen.steps("done")) == 2, "the standby to act")
    assert [step["daemon"] for step in bergen.json("actions")] == ["oslo", "bergen"]

    assert "only a running daemon acts" in oslo.run("apply", status=1).stderr
    oslo.start()
    wait_until(lambda: oslo.json("actions") == bergen.json("actions"), "the old one to catch up")
    assert oslo.stands_by_for("bergen")
    assert told(webhook) == ["first", "second"]


def test_one_that_is_cut_off_does_not_act_on_what_it_knows(pair, cable, far_broker, topic, webhook):
    oslo, bergen = pair(**notifying(webhook))
    cable.cut()
    assert oslo.daemon.request("/api/v1/commands", "\n".join(cold("t")))[0] == 503
    far_broker.publish(topic, cold("t"))
    wait_until(lambda: bergen.steps("done"), "the standby to act")
    assert [each["subject"] for each in oslo.json("findings")] == ["t"]
    assert not oslo.acts()

    cable.mend()
    wait_until(lambda: oslo.steps("done"), "the old one to catch up")
    assert oslo.stands_by_for("bergen")
    assert told(webhook) == ["t"]


def test_one_that_was_frozen_in_mid_action_ends_it_and_begins_no_other(pair, far_broker, topic, webhook):
    arrived, may_answer = blocked(webhook)
    oslo, bergen = pair(**notifying(webhook))
    oslo.daemon.request("/api/v1/commands", two_owners())
    assert arrived.wait(60)
    oslo.daemon.process.send_signal(signal.SIGSTOP)
    may_answer.set()
    wait_until(lambda: bergen.steps("done"), "the standby to do the other")
    assert [step["daemon"] for step in bergen.steps("running")] == ["oslo"]

    oslo.daemon.process.send_signal(signal.SIGCONT)
    wait_until(lambda: len(bergen.steps("done")) == 2, "the old one to tell how it ended")
    wait_until(lambda: oslo.stands_by_for("bergen"), "the old one to stand by")
    assert told(webhook) == ["a", "b"]


def test_a_person_settles_what_a_dead_daemon_left_unfinished(pair, far_broker, topic, webhook):
    oslo, bergen = pair(**notifying(webhook))
    webhook.on_post = oslo.daemon.kill
    far_broker.publish(topic, cold("t"))
    wait_until(bergen.acts, "the standby to take over")
    (step,) = bergen.steps("running")
    assert [each["state"] for each in bergen.json("undo", step["id"])] == ["failed"]


def test_holds_vetoes_and_the_kill_switch_pass_on(pair, webhook):
    oslo, bergen = pair(**notifying(webhook, grace="1d"))
    oslo.run("ingest", "-", input="\n".join(cold("t")))
    oslo.run("hold", "place", "t", "--reason", "a lawsuit")
    wait_until(lambda: bergen.steward.export() == oslo.steward.export(), "the standby to learn it")
    (step,) = bergen.json("plan")
    bergen.run("veto", step["id"])
    wait_until(lambda: oslo.steps("vetoed"), "the veto to reach the one that acts")

    bergen.run("halt", "--reason", "an audit")
    wait_until((oslo.steward.state / "HALT").exists, "the halt to reach the one that acts")
    assert (oslo.steward.state / "HALT").read_text() == "an audit\n"
    oslo.run("resume")
    wait_until(lambda: not (bergen.steward.state / "HALT").exists(), "the standby to resume")


def test_the_standby_undoes_what_the_other_did(pair, steward, tree):
    warehouse = steward.folder / "warehouse"
    clicks = Path(steward.command()[0]).with_name("shop_clicks")
    subprocess.run([clicks, warehouse / "ods.db/t", "40"], check=True)
    before = tree(warehouse)
    policy = {"name": "merge", "finding": "small_files", "action": "compact", "mode": "auto"}
    oslo, bergen = pair(roots=[warehouse], policies=[policy | {"with": {"quiet_for": "0s"}}])
    bergen.run("scan", "warehouse", warehouse)
    (step,) = wait_until(lambda: bergen.steps("done"), "the compaction")
    assert "oslo acts" in bergen.run("undo", step["id"], status=1).stderr
    assert tree(warehouse) != before

    assert oslo.daemon.stop() == 0
    wait_until(bergen.acts, "the handover")
    bergen.run("undo", step["id"])
    assert tree(warehouse) == before


def test_a_restart_of_the_broker_leaves_one_that_acts(pair, far_broker, topic, webhook):
    members = pair(**notifying(webhook))
    far_broker.kill()
    wait_until(lambda: not any(member.acts() for member in members), "both to stop acting")
    far_broker.restart()
    far_broker.publish(topic, cold("t"))
    wait_until(lambda: all(member.steps("done") for member in members), "the action")
    assert sum(member.acts() for member in members) == 1
    assert told(webhook) == ["t"]


def test_a_standby_that_lacks_the_past_says_so_and_a_backup_mends_that(steward, pair, far_broker, topic, tmp_path):
    steward.run("ingest", "-", input=table("older"))
    oslo, bergen = pair()
    (gap,) = bergen.json("gaps")
    assert "oslo knows things from before it had a standby" in gap["cause"]

    oslo.run("backup", tmp_path / "backup")
    tromso = Member(steward.another(), "tromso", far_broker.address, topic)
    tromso.run("restore", tmp_path / "backup")
    bergen.daemon.stop()
    tromso.start()
    oslo.daemon.stop()
    wait_until(tromso.acts, "the handover")
    assert tromso.json("gaps") == []
    assert [each["name"] for each in tromso.json("list", "table")] == ["older"]


def test_records_that_expired_unread_hold_all_actions(steward, far_broker, topic):
    far_broker.create_topic(f"{topic}.standby")
    far_broker.publish(f"{topic}.standby", ["a veto, perhaps"])
    far_broker.delete_records(f"{topic}.standby", 1)
    oslo = Member(steward, "oslo", far_broker.address, topic).start()
    checks = json.loads(subprocess.run(steward.command("doctor", "--json"), capture_output=True).stdout)["checks"]
    assert [each["ok"] for each in checks if each["subject"] == "standby"] == [True]
    wait_until(oslo.acts, "its claim")
    assert oslo.daemon.metric("steward_open_gaps") == 1


def test_one_that_regains_its_turn_drops_its_old_plan(pair, webhook):
    arrived, may_answer = blocked(webhook)
    oslo, bergen = pair(**notifying(webhook))
    oslo.daemon.request("/api/v1/commands", two_owners())
    assert arrived.wait(60)
    oslo.daemon.process.send_signal(signal.SIGSTOP)
    wait_until(lambda: bergen.steps("done"), "the standby to do the other")
    bergen.daemon.stop()
    oslo.daemon.process.send_signal(signal.SIGCONT)
    wait_until(lambda: oslo.steps("done") and oslo.acts(), "its next turn")
    may_answer.set()
    wait_until(lambda: len(oslo.steps("done")) == 2, "the first to end")
    oslo.run("apply")
    assert told(webhook) == ["a", "b"]


def test_a_namesake_leaves_the_action_under_way_alone(pair, steward, far_broker, topic, webhook):
    arrived, may_answer = blocked(webhook)
    oslo, _ = pair(**notifying(webhook))
    far_broker.publish(topic, cold("t"))
    assert arrived.wait(60)
    namesake = Member(steward.another(), "oslo", far_broker.address, topic, **notifying(webhook)).start()
    wait_until(lambda: namesake.steps("running"), "the namesake to read the journal")
    namesake.run("undo", "none", status=1)  # Like any act, it first rolls back what is its own and unfinished.
    may_answer.set()
    wait_until(lambda: namesake.steps("done"), "the action to end")
    assert oslo.acts()


def test_one_that_takes_over_first_reads_what_is_waiting(pair, far_broker, topic, webhook):
    oslo, bergen = pair(**notifying(webhook))
    bergen.daemon.process.send_signal(signal.SIGSTOP)
    oslo.daemon.stop()
    far_broker.publish(topic, [*tables(numbered("t", 30_000)), table("last")])
    bergen.daemon.process.send_signal(signal.SIGCONT)
    wait_until(lambda: bergen.json("standby")["acts"], "the takeover")
    assert bergen.daemon.request("/api/v1/entity?name=last")[0] == 200


def test_a_halt_is_shared_before_it_is_confirmed(pair):
    oslo, bergen = pair()
    oslo.run("halt")
    oslo.daemon.kill()
    wait_until(bergen.acts, "the takeover")
    assert (bergen.steward.state / "HALT").exists()
    assert "have not been told" in oslo.run("resume", status=1).stderr


def test_a_state_with_a_standby_takes_no_change_without_it(pair):
    oslo, _ = pair()
    oslo.run("ingest", "-", input=table("t"))
    oslo.daemon.stop()
    oslo.steward.configure()
    for command in (["hold", "place", "t", "--reason", "a lawsuit"], ["apply"], ["serve", "--listen", ":0"]):
        assert "this state has a standby" in oslo.run(*command, status=2).stderr
    (oslo.steward.state / "standby.db").unlink()
    oslo.run("hold", "place", "t", "--reason", "a lawsuit")
