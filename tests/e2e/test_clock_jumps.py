"""A clock that is set while the daemon runs."""

import struct
from datetime import timedelta
from pathlib import Path

import pytest
from cold_tables import ago, govern, only, watch_for_a_year
from commands import lines, upsert
from engine_samples import rows


@pytest.fixture
def clock(steward, preloadable):
    class Clock:
        file = steward.folder / "clock"
        library = preloadable(Path(__file__).with_name("moved_clock.cc"))
        environment = {"LD_PRELOAD": str(library), "CLOCK_AHEAD": str(file), "CLOCK_JUMPS": "1"}

        def set_ahead(self, **amount):
            with self.file.open("r+b") as file:
                file.write(struct.pack("q", int(timedelta(**amount).total_seconds())))

    Clock.file.write_bytes(bytes(8))
    return Clock()


def test_a_jump_ahead_empties_no_trash_and_forgets_no_history(steward, clock, wait_until):
    steward.run("query", "CREATE TABLE t (n INT); INSERT INTO t VALUES (1); CREATE TABLE other (n INT)")
    watch_for_a_year(steward, "t")
    govern(
        steward,
        "drop",
        "cold_table",
        {"quiet_for": "0s"},
        evaluate_every="100ms",
        safety={"protect": {"name": "other"}},
    )
    (step,) = (each for each in steward.json("apply") if each["state"] == "done")
    daemon = steward.serve(clock.environment)
    assert daemon.request("/api/v1/commands", lines(upsert("run", "r", ago(1), attrs={"task": "load"})))[0] == 200

    clock.set_ahead(days=1000)
    wait_until((steward.state / "HALT").exists)
    assert "the clock jumped ahead by 1000d" in (steward.state / "HALT").read_text()
    steward.run("query", "INSERT INTO other VALUES (1)")
    steward.run("apply")
    assert "r" in {each["name"] for each in steward.json("list", "run")}
    assert daemon.request("/api/v1/commands", lines(upsert("run", "s", ago(0), attrs={"task": "load"})))[0] == 200

    clock.set_ahead(days=0)
    steward.run("undo", step["id"])
    assert rows(steward, "SELECT n FROM t") == [[1]]


def test_resuming_accepts_the_new_time(steward, clock, wait_until):
    daemon = steward.serve(clock.environment)
    clock.set_ahead(days=30)
    wait_until((steward.state / "HALT").exists)
    late = lines(upsert("table", "t", ago(-30)))
    assert daemon.request("/api/v1/commands", late)[0] == 400
    steward.run("resume")
    wait_until(lambda: daemon.request("/api/v1/commands", late)[0] == 200)
    assert not (steward.state / "HALT").exists()


def test_small_corrections_halt_nothing(steward, clock):
    govern(steward, "drop", "cold_table")
    steward.serve(clock.environment)
    for minutes in range(0, 200, 40):
        clock.set_ahead(minutes=minutes)
        steward.run("plan")
    assert not (steward.state / "HALT").exists()


def test_a_hold_is_never_lost_in_silence_to_a_clock_set_back(steward, clock):
    steward.ingest(upsert("table", "t"))
    daemon = steward.serve(clock.environment)
    steward.run("hold", "lift", "t")
    clock.set_ahead(hours=-5)
    steward.run("hold", "place", "t", "--reason", "a lawsuit")
    assert only(steward.json("list", "table"))["attrs"]["legal_hold"] == "a lawsuit"

    daemon.stop()
    steward.serve(clock.environment)
    assert "was the clock set back?" in steward.run("hold", "lift", "t", status=1).stderr


def test_ending_another_halt_does_not_accept_a_jump(steward, clock, wait_until):
    steward.serve(clock.environment)
    steward.run("halt", "--reason", "maintenance")
    clock.set_ahead(days=30)
    steward.run("plan")
    steward.run("resume")
    wait_until((steward.state / "HALT").exists)
    assert "the clock jumped" in (steward.state / "HALT").read_text()
