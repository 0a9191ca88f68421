"""The metrics that a Spark job of a given shape reports. They are derived from one another, so they agree."""

import json
import math
from dataclasses import dataclass

KIB = 1024
MIB = 1024 * KIB
GIB = 1024 * MIB
EXECUTOR_CORES = 4
CPU_PER_TASK_SECOND = 0.85
RECORD_BYTES = 200
# The shares of a run that its two stages take. The rest is the driver's.
SCAN_SHARE = 0.35
SHUFFLE_SHARE = 0.6
BRIEF_STAGE_FIELDS = ("tasks", "median_seconds", "max_seconds", "median_records", "max_records")
DAMAGES = ("absent", "null", "negative", "zero", "text", "nested", "untimed", "backwards")


@dataclass(frozen=True)
class Job:
    seconds: float
    executors: int = 1
    heap_mb: int = 8192
    heap_use: float = 0.7
    # The share of the cores held that are at work.
    busy: float = 0.75
    # Under dynamic allocation: the executors held for a moment. `executors` is then their mean.
    burst_executors: int = 0
    spill_bytes: int = 0
    # The shuffle stage has tasks of this length that keep the cores busy, unless `partitions` fixes their number.
    partition_seconds: float = 20
    partitions: int = 0
    partition_bytes: int = 128 * MIB
    # With fixed partitions: the shares of the stage that its slowest and its largest task hold. 0 is even.
    time_share: float = 0
    record_share: float = 0
    largest_is_slowest: bool = True
    skew_split: bool = False
    files: int = 0
    file_bytes: int = 200 * MIB

    @property
    def cores(self):
        return self.executors * EXECUTOR_CORES


def even_stage(job, seconds, task_seconds):
    total = seconds * job.cores * job.busy
    # Whole waves, and enough of them that the stage outlasts its longest task.
    tasks = job.cores * max(1, math.ceil(seconds * job.busy / task_seconds))
    median = total / tasks
    return timed_stage(tasks, seconds, total, median, min(seconds, median * 1.4))


def fixed_stage(job, seconds):
    if not job.time_share:
        median = seconds * 0.95 if job.partitions > 1 else seconds
        return timed_stage(job.partitions, seconds, median * job.partitions, median, seconds)
    slowest = seconds * 0.97
    total = slowest / job.time_share
    return timed_stage(job.partitions, seconds, total, (total - slowest) / (job.partitions - 1), slowest)


def timed_stage(tasks, seconds, total, median, slowest):
    return {
        "tasks": tasks,
        "seconds": round(seconds, 2),
        "total_seconds": round(total, 2),
        "median_seconds": round(median, 3),
        "max_seconds": round(slowest, 3),
    }


def shuffle_stage(job, seconds):
    stage = fixed_stage(job, seconds) if job.partitions else even_stage(job, seconds, job.partition_seconds)
    median = job.partition_bytes // RECORD_BYTES
    others = median * (stage["tasks"] - 1)
    largest = int(median * 1.2) if others else median
    if job.record_share:
        largest = int(others * job.record_share / (1 - job.record_share))
    stage |= {
        "id": 1,
        "input_bytes": 0,
        "shuffle_read_bytes": (others + largest) * RECORD_BYTES,
        "spill_bytes": job.spill_bytes,
        "total_records": others + largest,
        "median_records": median,
        "max_records": largest,
        "largest_task_seconds": stage["max_seconds" if job.largest_is_slowest else "median_seconds"],
    }
    if job.skew_split:
        stage["skew_split"] = True
    return stage


def scan_stage(job, seconds):
    stage = even_stage(job, seconds, 15)
    return stage | {"id": 0, "input_bytes": stage["tasks"] * 128 * MIB, "shuffle_read_bytes": 0, "spill_bytes": 0}


def settings(job, partitions):
    chosen = {
        "spark.executor.memory": f"{job.heap_mb}m",
        "spark.executor.cores": str(EXECUTOR_CORES),
        "spark.sql.shuffle.partitions": str(partitions),
    }
    if not job.burst_executors:
        return chosen | {"spark.executor.instances": str(job.executors)}
    return chosen | {
        "spark.dynamicAllocation.enabled": "true",
        "spark.dynamicAllocation.maxExecutors": str(job.burst_executors),
    }


def full_metrics(job, seconds, noise, table):
    scan = scan_stage(job, seconds * SCAN_SHARE)
    shuffle = shuffle_stage(job, seconds * SHUFFLE_SHARE)
    task_seconds = scan["total_seconds"] + shuffle["total_seconds"]
    executor_seconds = job.executors * seconds
    if job.burst_executors and job.partitions:
        # The idle executors are given back while the last tasks run.
        shuffling = max(shuffle["seconds"], shuffle["total_seconds"] / job.busy / EXECUTOR_CORES)
        executor_seconds = executor_seconds * (1 - SHUFFLE_SHARE) + shuffling
    files = job.files or max(1, scan["tasks"] // 8)
    written = int(files * job.file_bytes * noise)
    return {
        "tasks": scan["tasks"] + shuffle["tasks"],
        "task_seconds": round(task_seconds),
        "cpu_seconds": round(task_seconds * CPU_PER_TASK_SECOND),
        "executors_peak": job.burst_executors or job.executors,
        "executor_seconds": round(executor_seconds),
        "core_seconds": round(executor_seconds * EXECUTOR_CORES),
        "memory_mb_seconds": round(executor_seconds * job.heap_mb),
        "memory_requested_mb": job.heap_mb,
        "memory_peak_mb": int(job.heap_mb * job.heap_use * noise),
        "spill_bytes": job.spill_bytes,
        "memory_spill_bytes": job.spill_bytes * 5,
        "input_bytes": scan["input_bytes"],
        "shuffle_read_bytes": shuffle["shuffle_read_bytes"],
        "files_written": files,
        "bytes_written": written,
        "writes": [{"table": table, "files": files, "bytes": written}],
        "stage_count": 2,
        "stages": [shuffle, scan],
        "settings": settings(job, shuffle["tasks"]),
    }


def brief_metrics(full):
    """What a small agent of the user's own might send."""
    metrics = {key: full[key] for key in ("cpu_seconds", "memory_requested_mb", "memory_peak_mb", "spill_bytes")}
    return metrics | {"stages": [{key: full["stages"][0][key] for key in BRIEF_STAGE_FIELDS}]}


def damaged(metrics, damage, random):
    """Spoils about half of the figures, so that sound ones stand beside unsound ones."""
    spoilt = {"null": None, "negative": -1, "zero": 0, "text": "n/a", "nested": [{"value": True}]}.get(damage)
    result = {}
    for key, value in metrics.items():
        if random.random() < 0.5:
            is_list = isinstance(value, list)
            result[key] = [damaged(each, damage, random) for each in value] if is_list else value
        elif damage != "absent":
            result[key] = spoilt
    return result


def cpu_seconds(job, seconds):
    return seconds * job.cores * job.busy * (SCAN_SHARE + SHUFFLE_SHARE) * CPU_PER_TASK_SECOND


def memory_mb_seconds(job, seconds):
    return seconds * job.executors * job.heap_mb


def metrics_text(task, job, seconds, noise, random):
    """The members to append to a run's `attrs`, each after a comma."""
    if task.metrics in ("none", "untimed", "backwards"):
        return ""
    if task.metrics == "lean":
        return (
            f',"cpu_seconds":{int(cpu_seconds(job, seconds))}'
            f',"memory_mb_seconds":{int(memory_mb_seconds(job, seconds))}'
            f',"memory_requested_mb":{job.heap_mb},"memory_peak_mb":{int(job.heap_mb * job.heap_use * noise)}'
        )
    metrics = full_metrics(job, seconds, noise, task.output.name)
    if task.metrics == "brief":
        metrics = brief_metrics(metrics)
    elif task.metrics != "full":
        metrics = damaged(metrics, task.metrics, random)
    return "," + json.dumps(metrics, separators=(",", ":"))[1:-1] if metrics else ""
