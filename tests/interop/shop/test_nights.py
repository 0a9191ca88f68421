"""Two daemons run the example shop for a run of nights, one of them with its policies in auto mode.

All is real but the clock, which is moved on whenever nothing is due.
"""

import json
import shutil
import struct
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

SHOP = Path(__file__).resolve().parents[3] / "examples/shop"
NIGHTS = 12
SERVED = ["ads.revenue", "ads.restock", "ads.recommendations", "ads.customer_value"]
DAILY_READS = ["ads.revenue"] * 6 + ["ads.conversion", "ads.carriers"]
FIRST = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=2)


class Shop:
    def __init__(self, steward, wait_until, clock_library, is_governed):
        self.steward, self.wait_until = steward, wait_until
        for part in ("tasks", "sql"):
            shutil.copytree(SHOP / part, steward.folder / part)
        (steward.folder / "landing").mkdir()
        more = {
            "agents": [{"kind": "warehouse", "target": "landing", "every": "2s"}],
            "models": {"cold_after": "5d"},
            "evaluate_every": "1s",
            "policy_files": [str(SHOP / "autopilot.yaml")] if is_governed else [],
            "tiers": {"cold": "cold"},
            "safety": {"windows": ["09:00-21:00"]},
        }
        own = (SHOP / "steward.yaml").read_text().replace("mode: auto", "mode: auto" if is_governed else "mode: report")
        steward.configure(own + "".join(f"{key}: {json.dumps(value)}\n" for key, value in more.items()))
        self.clock = steward.folder / "clock"
        self.clock.touch()
        self.move_to(FIRST)
        self.daemon = steward.serve({"LD_PRELOAD": str(clock_library), "CLOCK_AHEAD": str(self.clock)})
        steward.run("ingest", SHOP / "services.jsonl")

    def now(self):
        return datetime.now(UTC) + self.ahead

    def move_to(self, moment):
        self.ahead = timedelta(seconds=round((moment - datetime.now(UTC)).total_seconds()))
        with self.clock.open("r+b") as clock:
            clock.write(struct.pack("q", int(self.ahead.total_seconds())))

    def slots(self, day):
        return self.steward.json("tasks", "slots", "--from", day.date(), "--to", day.date())

    def run_night(self, day):
        """Gives the time from midnight to its end."""
        self.move_to(max(day, self.now()))
        for _ in range(400):
            time.sleep(0.3)
            tasks = [task for task in self.steward.json("tasks") if not task["paused"]]
            slots = {slot["task"]: slot for slot in self.slots(day)}
            states = [slots.get(task["name"], {}).get("state") for task in tasks]
            if set(states) == {"success"}:
                return max(datetime.fromisoformat(slots[task["name"]]["ended"]) for task in tasks) - day
            assert "failed" not in states, slots
            due = min(datetime.fromisoformat(task["next"]) for task in tasks if task["next"])
            if "running" not in states and self.now() + timedelta(seconds=5) < due < day + timedelta(hours=9):
                self.move_to(due - timedelta(seconds=2))
        raise AssertionError(slots)

    def pass_day(self, day):
        self.move_to(day + timedelta(hours=12))
        time.sleep(1.2)
        self.steward.run("query", "".join(f"SELECT count(*) FROM {table};" for table in DAILY_READS))
        time.sleep(3)
        self.wait_until(
            lambda: all(step["state"] != "planned" or "reason" in step for step in self.steward.json("plan"))
        )

    def figures(self):
        days = [FIRST + timedelta(days=night) for night in range(NIGHTS)]
        ends = []
        for day in days:
            ends.append(self.run_night(day))
            self.pass_day(day)
        tables = [table["attrs"] for table in self.steward.json("list", "table")]
        return {
            "files": sum(table.get("files", 0) for table in tables),
            "hot bytes": sum(table.get("bytes", 0) - table.get("archived_bytes", 0) for table in tables),
            "dead tasks": sum(finding["kind"] == "cold_task" for finding in self.steward.json("findings")),
            "last night's end": ends[-1],
        }

    def rows(self, table):
        return self.steward.json("query", f"SELECT * FROM {table} ORDER BY ALL")[0]["rows"]


def test_left_alone_it_gets_better_and_serves_the_same_rows(steward, wait_until, preloadable):
    clock = preloadable(Path(__file__).parents[2] / "e2e/moved_clock.cc")
    governed, ungoverned = Shop(steward, wait_until, clock, True), Shop(steward.another(), wait_until, clock, False)
    with ThreadPoolExecutor() as pool:
        after, without = pool.map(Shop.figures, [governed, ungoverned])
    for name in after:
        print(f"{name}: {after[name]}, and ungoverned {without[name]}")
    for step in steward.json("actions"):
        print(*(step.get(key, "") for key in ("action", "subject", "state", "predicted", "measured", "reason")))
    assert [name for name in after if not after[name] < without[name]] == []
    assert after["dead tasks"] == 0
    assert not [step for step in steward.json("actions") if step["state"] == "failed"]
    # Ungoverned, its missing dependency makes this task race its input, so there it runs once more.
    ungoverned.steward.run("tasks", "run", "ads_customer_value")
    for table in SERVED:
        assert governed.rows(table) == ungoverned.rows(table) != [], table
