"""Nightly batches for the sandbox to learn from, played by a plain scheduler that shares no code with steward's."""

import heapq
import math
import random
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from commands import upsert

FIRST_NIGHT = datetime(2026, 1, 5, tzinfo=UTC)
DECLARED = "2025-06-01T00:00:00Z"
MARKS = ("50", "90", "100")


@dataclass
class Task:
    name: str
    seconds: float
    waits: list = field(default_factory=list)
    start: float = 0
    priority: int = 1
    slots: int = 1
    reads: list | None = None  # Tasks whose tables it reads; by default those that it waits for.
    attrs: dict = field(default_factory=dict)

    @property
    def sources(self):
        return self.waits if self.reads is None else self.reads


def stamp(night, seconds=0):
    return (FIRST_NIGHT + timedelta(days=night, seconds=seconds)).isoformat(timespec="milliseconds")


def label(night):
    return stamp(night)[:10]


def play(tasks, slots, delay=0):
    """Each task's start and end: the highest priority first, then the longest wait, passing over what does not fit."""
    waiters = defaultdict(list)
    for number, task in enumerate(tasks):
        for name in task.waits:
            waiters[name].append(number)
    left = [len(task.waits) for task in tasks]
    events = [(task.start, "ready", number) for number, task in enumerate(tasks) if not task.waits]
    heapq.heapify(events)
    queue, times = [], {}
    while events:
        now = events[0][0]
        while events and events[0][0] == now:
            _, what, number = heapq.heappop(events)
            if what == "ready":
                heapq.heappush(queue, (-tasks[number].priority, now, number))
                continue
            slots += tasks[number].slots
            for waiter in waiters[tasks[number].name]:
                left[waiter] -= 1
                if not left[waiter]:
                    heapq.heappush(events, (max(now, tasks[waiter].start), "ready", waiter))
        passed_over = []
        while queue and slots:
            ticket = heapq.heappop(queue)
            task = tasks[ticket[2]]
            if task.slots > slots:
                passed_over.append(ticket)
                continue
            slots -= task.slots
            times[task.name] = (now + delay, round(now + delay + task.seconds, 3))
            heapq.heappush(events, (times[task.name][1], "end", ticket[2]))
        for ticket in passed_over:
            heapq.heappush(queue, ticket)
    return times


def marks_of(times):
    ends = sorted(end for _, end in times.values())
    return {mark: ends[math.ceil(len(ends) * int(mark) / 100) - 1] for mark in MARKS}


def declarations(tasks, slots):
    yield upsert("pool", "default", DECLARED, attrs={"slots": slots})
    for task in tasks:
        yield upsert(
            "task",
            task.name,
            DECLARED,
            attrs={"priority": task.priority, "slots": task.slots, **task.attrs},
            inputs=[f"t.{name}" for name in task.sources],
            outputs=[f"t.{task.name}"],
            depends_on=task.waits,
        )


def runs(tasks, times, night, **metrics):
    for task in tasks:
        started, ended = (stamp(night, seconds) for seconds in times[task.name])
        attrs = {"task": task.name, "batch": label(night), "scheduled": stamp(night, task.start), "state": "success"}
        yield upsert(
            "run", f"{task.name}/{night}", ended, attrs={**attrs, "started": started, "ended": ended, **metrics}
        )


def history(tasks, slots, nights, noise=0, delay=0, pace=lambda night, task: 1, **metrics):
    """`pace` says how many times its usual duration a task takes on a night."""
    dice = random.Random(nights)
    yield from declarations(tasks, slots)
    for night in range(nights):
        tonight = [
            replace(each, seconds=each.seconds * pace(night, each) * dice.lognormvariate(0, noise)) for each in tasks
        ]
        yield from runs(tasks, play(tonight, slots, delay), night, **metrics)


def warehouse(size, seed=1, padded=True):
    """Five layers, and the slots that they take. Most tasks start at a time that was chosen with a wide margin, and
    one in ten of those relies on it for a dependency that it does not declare."""
    dice = random.Random(seed)
    tasks, above, ends = [], [], {}
    for layer, share in zip(("ods", "dwd", "dws", "dm", "ads"), (0.25, 0.25, 0.2, 0.15, 0.15), strict=True):
        level = []
        for number in range(round(size * share)):
            task = Task(
                f"{layer}.{number}", round(dice.lognormvariate(math.log(420), 0.6)), priority=dice.randint(1, 3)
            )
            task.slots = dice.choice((1, 1, 1, 2))
            task.waits = [each.name for each in dice.sample(above, min(len(above), dice.randint(1, 3)))]
            ready = max((ends[name] for name in task.waits), default=0)
            if padded and not above:
                task.start = 600 * dice.randint(0, 3) if number else 0
            elif padded and dice.random() < 0.7:
                task.start = 600 * math.ceil((ready + dice.uniform(600, 3000)) / 600)
                if dice.random() < 0.1:
                    task.reads, task.waits = task.waits, task.waits[1:]
            ends[task.name] = max(ready, task.start) + task.seconds
            level.append(task)
        tasks += level
        above = level
    return tasks, max(4, size // 14)
