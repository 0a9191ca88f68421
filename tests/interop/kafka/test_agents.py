"""`steward agent` on a host of its own, publishing over Kafka."""

import random
import subprocess
from contextlib import contextmanager

import pytest
from real_kafka import Broker, wait_until


@pytest.fixture
def scripts(tmp_path):
    folder = tmp_path / "scripts"
    folder.mkdir()
    for name in ("a", "b"):
        write_script(folder, name)
    return folder


def write_script(folder, name, comment=""):
    (folder / f"{name}.sql").write_text(f"INSERT INTO out_{name} SELECT x FROM in_{name} -- {comment}")


def task_names(steward):
    return sorted(task["name"] for task in steward.json("list", "task"))


@contextmanager
def running_agent(remote):
    """Gives its log, and kills it at the end."""
    log = remote.folder / "agent.log"
    with log.open("w") as output:
        agent = subprocess.Popen(remote.command("agent"), stderr=output)
    try:
        yield log
    finally:
        agent.kill()
        agent.wait()
        print(log.read_text())  # Shown if the test failed.


def test_changes_wait_in_the_spool_while_the_broker_is_down(steward, scripts, tmp_path):
    with Broker(tmp_path / "kafka") as broker:
        broker.wait_until_ready().create_topic("commands", partitions=3)
        kafka = {"brokers": broker.address, "topic": "commands"}
        steward.configure(kafka=kafka)
        steward.serve()
        remote = steward.another()
        remote.configure(kafka=kafka, publish="kafka", agents=[{"kind": "sql", "target": scripts, "every": "200ms"}])

        def take_down_and_change(log, gone, new):
            outages = log.read_text().count("commands are kept")
            broker.kill()
            (scripts / f"{gone}.sql").unlink()
            write_script(scripts, new)
            # The first pass to fail may have begun before the change.
            wait_until(lambda: log.read_text().count("commands are kept") >= outages + 2, "passes that spool")
            assert f"no Kafka broker at {broker.address} answers" in log.read_text()

        with running_agent(remote) as log:
            wait_until(lambda: task_names(steward) == ["a", "b"], "the first pass")
            take_down_and_change(log, "a", "c")
            broker.restart()
            wait_until(lambda: task_names(steward) == ["b", "c"], "the spool of an agent that kept running")
            take_down_and_change(log, "b", "d")

        scripts.rename(tmp_path / "unreadable")  # So only the spool knows of the changes.
        broker.restart()
        with running_agent(remote):
            wait_until(lambda: task_names(steward) == ["c", "d"], "the spool of an agent that was killed")


def test_a_command_that_is_too_large_for_the_topic_holds_up_no_other(site, broker, scripts):
    broker.create_topic(site.topic, config={"max.message.bytes": "20000"})
    write_script(scripts, "a", random.Random(1).randbytes(600_000).hex())
    report = site.json("scan", "sql", scripts, "--to", "kafka", status=1)
    assert (report["rejected"], report["spooled"]) == (1, 0)
    assert "raise max.message.bytes" in report["warnings"][0]
    write_script(scripts, "c")
    assert site.json("scan", "sql", scripts, "--to", "kafka")["accepted"] == 2
    site.start()
    wait_until(lambda: task_names(site) == ["b", "c"], "the other tasks")
