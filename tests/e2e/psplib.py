"""PSPLIB's project scheduling instances, as a batch that has run once."""

import csv
from dataclasses import dataclass

from batches import DECLARED, label, stamp
from commands import upsert


@dataclass
class Instance:
    durations: list
    successors: list
    needs: list
    capacities: list


def read(file):
    sections = [part.strip().splitlines() for part in file.read_text().split("*" * 72)]

    def rows(title):
        (section,) = (lines for lines in sections if lines and lines[0].startswith(title))
        return [[int(word) for word in line.split()] for line in section if line.split()[0].isdigit()]

    requests = rows("REQUESTS")
    successors = [[job - 1 for job in row[3:]] for row in rows("PRECEDENCE")]
    return Instance([row[2] for row in requests], successors, [row[3:] for row in requests], rows("RESOURCEAVAIL")[0])


def best_known(folder):
    with (folder / "best_known.csv").open() as file:
        return {row["instance"]: int(row["best_known"]) for row in csv.DictReader(file)}


def commands(instance):
    """In its one night the jobs ran one after another."""

    def named(amounts):
        return {f"r{number}": amount for number, amount in enumerate(amounts)}

    yield upsert("pool", "default", DECLARED, attrs={"resources": named(instance.capacities)})
    clock = 0
    for job, seconds in enumerate(instance.durations):
        waits = [f"j{other}" for other, successors in enumerate(instance.successors) if job in successors]
        yield upsert("task", f"j{job}", DECLARED, attrs={"resources": named(instance.needs[job])}, depends_on=waits)
        times = {"scheduled": stamp(0), "started": stamp(0, clock), "ended": stamp(0, clock + seconds)}
        yield upsert(
            "run", f"j{job}", times["ended"], attrs={"task": f"j{job}", "batch": label(0), "state": "success", **times}
        )
        clock += seconds


def makespan(instance, named_starts):
    """Fails unless the schedule is feasible."""
    starts = [named_starts[f"j{job}"] for job in range(len(instance.durations))]
    ends = [start + seconds for start, seconds in zip(starts, instance.durations, strict=True)]
    assert min(starts) >= 0
    for job, successors in enumerate(instance.successors):
        assert all(ends[job] <= starts[later] for later in successors)
    for moment in set(starts):
        running = [needs for job, needs in enumerate(instance.needs) if starts[job] <= moment < ends[job]]
        for resource, capacity in enumerate(instance.capacities):
            assert sum(needs[resource] for needs in running) <= capacity
    return max(ends)
