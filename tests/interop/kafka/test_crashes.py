"""Kills, partitions and a lost state lose and double nothing."""

import shutil

import pytest
from cable import Cable
from real_kafka import Broker, free_port, wait_until
from streams import run_event

PARTITIONS = 3
BAD_EVERY = 1000


class Stream:
    """Run events with a bad record now and then, and a note of all that was published."""

    def __init__(self, broker, topic):
        self.broker, self.topic = broker, topic
        self.events, self.bad_places = [], []
        self.next_offsets = [0] * PARTITIONS
        broker.create_topic(topic, PARTITIONS)

    def publish(self, events_per_partition):
        for partition in range(PARTITIONS):
            records = []
            for index in range(events_per_partition):
                if index % BAD_EVERY == 0:
                    offset = self.next_offsets[partition] + len(records)
                    self.bad_places.append(f"topic {self.topic} partition {partition} offset {offset}")
                    records.append('{"op": "SHRUG"}')
                self.events.append(run_event(len(self.events)))
                records.append(self.events[-1])
            self.broker.publish(self.topic, records, partition)
            self.next_offsets[partition] += len(records)


def assert_state_is_exact(site, stream):
    assert sorted(record["place"] for record in site.json("rejected")) == sorted(stream.bad_places)
    assert site.json("gaps") == []
    assert site.export() == site.export_of_file_ingest(stream.events)


def test_killing_the_daemon(site, broker):
    # A restart that waited for the dead member's session would outlast the tests' patience.
    site.configure(properties={"session.timeout.ms": "280000"})
    stream = Stream(broker, site.topic)
    stored = 0
    for _ in range(3):
        stream.publish((45_000 - (len(stream.events) - stored)) // PARTITIONS)
        site.start()
        wait_until(site.accepted, "the first batch")
        site.daemon.kill()
        before, stored = stored, len(site.json("list", "run"))
        assert before < stored < len(stream.events), "the kill was not in mid-stream"

    site.start()
    site.wait_for_accepted(len(stream.events) - stored)
    assert_state_is_exact(site, stream)
    assert site.accepted() == len(stream.events) - stored


@pytest.fixture
def durable_broker(tmp_path):
    with Broker(tmp_path / "kafka") as broker:
        yield broker.wait_until_ready()


def test_killing_the_broker(site, durable_broker):
    site.configure(brokers=durable_broker.address)
    stream = Stream(durable_broker, site.topic)
    stream.publish(20_000)
    site.start()
    wait_until(site.accepted, "the first batch")
    durable_broker.kill()
    wait_until(lambda: site.daemon.metric("steward_kafka_connected") == 0, "the outage to show")
    assert site.accepted() < len(stream.events), "the kill was not in mid-stream"
    assert site.daemon.metric("steward_kafka_lag_messages") > 0

    durable_broker.restart()
    stream.publish(100)
    site.wait_for_accepted(len(stream.events))
    assert_state_is_exact(site, stream)
    assert site.accepted() == len(stream.events)
    wait_until(lambda: site.daemon.metric("steward_kafka_lag_messages") == 0, "the lag to go")
    assert site.daemon.metric("steward_kafka_connected") == 1

    durable_broker.kill()
    assert site.daemon.stop() == 0


@pytest.mark.parametrize("from_backup", [False, True])
def test_a_lost_state_is_rebuilt_from_the_topics(site, broker, tmp_path, from_backup):
    stream = Stream(broker, site.topic)
    stream.publish(500)
    site.start()
    site.wait_for_accepted(len(stream.events))
    site.run("backup", tmp_path / "backup")
    backed_up = len(stream.events)
    stream.publish(500)
    site.daemon.kill()
    shutil.rmtree(site.steward.state)

    if from_backup:
        site.run("restore", tmp_path / "backup")
    site.start()
    site.wait_for_accepted(len(stream.events) - (backed_up if from_backup else 0))
    assert_state_is_exact(site, stream)


def test_a_network_partition_in_mid_stream(site):
    cable, port = Cable(), free_port()
    with Broker(*cable.broker_properties(port), port=port) as broker:
        site.configure(brokers=cable.address, properties={"session.timeout.ms": "6000"})
        stream = Stream(broker.wait_until_ready(), site.topic)
        stream.publish(1000)
        site.start()
        wait_until(site.accepted, "the first batch")
        cable.cut()
        stream.publish(1000)
        wait_until(lambda: site.daemon.metric("steward_kafka_connected") == 0, "the outage to show")
        assert site.accepted() < len(stream.events)

        cable.mend()
        site.wait_for_accepted(len(stream.events))
        assert_state_is_exact(site, stream)
