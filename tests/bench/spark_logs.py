"""Times `steward scan spark-logs` on one large log, beside Python's json over the same lines."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

BINARY = os.environ.get("STEWARD", str(Path(__file__).resolve().parents[2] / "build/steward"))
START = 1_772_323_200_000
STAGES = 400 // int(os.environ.get("BENCH_SHRINK", "1"))
TASKS = 500
SQL = "org.apache.spark.sql.execution.ui.SparkListenerSQLExecution"
Event = dict[str, Any]


def as_text(event: Event) -> str:
    return json.dumps(event, separators=(",", ":"))


def task_end(stage: int, task: int) -> Event:
    """As large as Spark's, and as dense: most of it is small members that repeat the metrics."""
    flags = {"Internal": True, "Count Failed Values": True}
    counters = [
        {"ID": index, "Name": f"internal.metrics.counter{index}", "Update": task * index, "Value": task, **flags}
        for index in range(24)
    ]
    return {
        "Event": "SparkListenerTaskEnd",
        "Stage ID": stage,
        "Stage Attempt ID": 0,
        "Task End Reason": {"Reason": "Success"},
        "Task Info": {"Task ID": task, "Executor ID": "1", "Finish Time": START + task, "Accumulables": counters},
        "Task Executor Metrics": {f"MemoryOfKind{index}": index for index in range(22)} | {"JVMHeapMemory": task},
        "Task Metrics": {
            **{f"Other Metric {index}": task for index in range(25)},
            "Executor Run Time": 1000 + task,
            "Executor CPU Time": 700_000_000 + task,
            "Shuffle Read Metrics": {"Local Bytes Read": 4096 * task, "Total Records Read": 100 + task},
        },
    }


def plan(stage: int) -> Event:
    metrics = [{"name": "number of output rows", "accumulatorId": index} for index in range(4)]
    tree: Event = {"nodeName": f"Scan hive db.in_{stage}", "simpleString": "Scan hive"}
    for _ in range(30):
        tree = {
            "nodeName": "Project",
            "simpleString": "Project " + "id#1, " * 25,
            "children": [tree],
            "metrics": metrics,
        }
    name = "Execute InsertIntoHiveTable"
    return {"nodeName": name, "simpleString": f"{name} `db`.`out_{stage}`, true", "children": [tree]}


def events() -> Iterator[Event]:
    yield {"Event": "SparkListenerApplicationStart", "App Name": "large", "App ID": "app-1", "Timestamp": START}
    for stage in range(STAGES):
        yield {"Event": SQL + "Start", "executionId": stage, "sparkPlanInfo": plan(stage)}
        for task in range(TASKS):
            yield {"Event": "SparkListenerTaskStart", "Stage ID": stage, "Task Info": {"Task ID": task}}
            yield task_end(stage, task)
        yield {"Event": "SparkListenerStageCompleted", "Stage Info": {"Stage ID": stage}}
        yield {"Event": SQL + "End", "executionId": stage, "errorMessage": ""}
    yield {"Event": "SparkListenerApplicationEnd", "Timestamp": START + 3_600_000}


def write_large_event(log: Path, megabytes: int) -> None:
    """A plan of small operators costs the parser most. It is written in pieces, since a child inherits our peak."""
    metrics = [{"name": "number of output rows", "accumulatorId": 1234, "metricType": "sum"}] * 4
    operator = as_text({"nodeName": "Project", "simpleString": "Project [id#1]", "children": [], "metrics": metrics})
    start = {"Event": SQL + "Start", "executionId": 0, "sparkPlanInfo": {"nodeName": "Union", "children": ["HERE"]}}
    before, after = as_text(start).split('"HERE"')
    with log.open("w") as output:
        output.write(as_text(next(events())) + "\n" + before)
        output.writelines(operator + "," for _ in range(megabytes * 1_000_000 // (len(operator) + 1)))
        output.write(operator + after + "\n")
        output.write(as_text({"Event": "SparkListenerApplicationEnd", "Timestamp": START + 1}) + "\n")


def time_steward(log: Path, megabytes: float, tasks: int = STAGES * TASKS) -> None:
    with tempfile.TemporaryDirectory() as state:
        process = subprocess.Popen([BINARY, "scan", "spark-logs", log, "--state", state], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        listing = subprocess.check_output([BINARY, "list", "run", "--json", "--state", state])
    if status != 0 or json.loads(listing)[0]["attrs"].get("tasks", 0) != tasks:
        sys.exit("steward did not read the whole log")
    speed = megabytes / (usage.ru_utime + usage.ru_stime)
    print(f"steward, {log.name}: {speed:.0f} MB a CPU second, {usage.ru_maxrss * 1024 / 1e6:.0f} MB of memory")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "app-1"
        with log.open("w") as output:
            output.writelines(as_text(event) + "\n" for event in events())
        megabytes = log.stat().st_size / 1e6
        print(f"{megabytes:.0f} MB, {STAGES * TASKS} tasks")
        time_steward(log, megabytes)
        subprocess.run(["zstd", "-q", "-1", log], check=True)
        time_steward(log.with_suffix(".zst"), megabytes)
        for size in (35, 55, 67):
            write_large_event(large := Path(folder) / f"event-of-{size}-MB", size)
            time_steward(large, size, tasks=0)
        began = time.process_time()
        with log.open("rb") as lines:
            for line in lines:
                json.loads(line)
        print(f"Python's json, parsing only: {megabytes / (time.process_time() - began):.0f} MB a CPU second")


if __name__ == "__main__":
    main()
