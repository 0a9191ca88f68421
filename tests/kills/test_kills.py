"""SIGKILL at seeded random moments."""

import os
import random
import subprocess
import time

from load import Load

KILLS_UNDER_LOAD = int(os.environ.get("KILLS", "1000"))
ROUNDS = 60


def test_nothing_acknowledged_is_lost_or_doubled(steward):
    rng = random.Random(1)
    load = Load(steward)
    for _ in range(KILLS_UNDER_LOAD):
        daemon = steward.serve()
        with load.running_on(daemon):
            time.sleep(rng.uniform(0.02, 0.2))
            daemon.kill()
    print(f"acknowledged: {len(load.runs)} runs and {len(load.inserts)} inserts")
    assert min(len(load.runs), len(load.inserts)) > KILLS_UNDER_LOAD / 10
    load.assert_nothing_is_lost()


def test_every_row_stays_readable_through_compaction_and_undo(steward, shop, tree):
    rng = random.Random(2)
    before = tree(shop)
    observer = steward.another()

    def kill_during(*arguments):
        process = subprocess.Popen(steward.command(*arguments), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        time.sleep(rng.uniform(0, longest))
        process.kill()
        process.wait()
        observer.run("scan", "warehouse", shop)
        assert observer.json("show", "dwd.orders")["attrs"]["rows"] == 6000

    def undoable():
        return [step["id"] for step in steward.json("actions") if step["undoable"]]

    began = time.monotonic()
    steward.run("apply")
    longest = 1.3 * (time.monotonic() - began)
    for _ in range(ROUNDS):
        for action in undoable():
            kill_during("undo", action)
            steward.run("undo", action)
        assert tree(shop) == before
        kill_during("apply")
    assert "failed" in {step["state"] for step in steward.json("actions")}, "no kill hit a compaction"
