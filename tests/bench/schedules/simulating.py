"""One simulated night of a generated warehouse, beside the same model in SimPy; then the optimiser on it."""

import gc
import heapq
import random
import time

import simpy
from batches import history, marks_of, warehouse
from program import Steward

NOISE = 0.05
DELAY = 2
NO_SCENARIOS = "scenarios: []"


class SimPyNight:
    """A process for each task. The queue is a heap, since SimPy's own resources sort theirs at every request."""

    def __init__(self, tasks, slots, seed):
        self.world = simpy.Environment()
        self.dice = random.Random(seed)
        self.free = slots
        self.queue = []
        self.times = {}
        self.processes = {}
        for rank, task in enumerate(tasks):
            self.processes[task.name] = self.world.process(self.live(rank, task))
        self.world.run()

    def live(self, rank, task):
        for name in task.waits:
            yield self.processes[name]
        if task.start > self.world.now:
            yield self.world.timeout(task.start - self.world.now)
        admitted = self.world.event()
        heapq.heappush(self.queue, (-task.priority, self.world.now, rank, task.slots, admitted))
        self.dispatch()
        yield admitted
        started = self.world.now + DELAY
        yield self.world.timeout(DELAY + task.seconds * self.dice.lognormvariate(0, NOISE))
        self.times[task.name] = (started, self.world.now)
        self.free += task.slots
        self.dispatch()

    def dispatch(self):
        passed_over = []
        while self.queue and self.free:
            *_, slots, admitted = ticket = heapq.heappop(self.queue)
            if slots > self.free:
                passed_over.append(ticket)
                continue
            self.free -= slots
            admitted.succeed()
        for ticket in passed_over:
            heapq.heappush(self.queue, ticket)


def simpy_night(tasks, slots):
    """The best of three, without the garbage collector."""
    lengths = []
    for seed in range(3):
        gc.collect()
        gc.disable()
        began = time.process_time()
        night = SimPyNight(tasks, slots, seed)
        lengths.append(time.process_time() - began)
        gc.enable()
    return min(lengths), marks_of(night.times)


def steward_night(steward, nights):
    """What more nights add to the whole command, the best of three. That includes working out each night's marks."""

    def cpu_seconds(runs):
        lengths = []
        for _ in range(3):
            result = steward.json("sandbox", "run", "-", "--runs", str(runs), text=NO_SCENARIOS)
            lengths.append(steward.cpu_seconds)
        return min(lengths), result["baseline"]["marks"]

    (fixed, _), (whole, marks) = cpu_seconds(1), cpu_seconds(1 + nights)
    return (whole - fixed) / nights, marks


def main():
    for size in (10_000, 100_000):
        tasks, slots = warehouse(size)
        steward = Steward(history(tasks, slots, 5, noise=NOISE, delay=DELAY))
        (ours, our_marks), (theirs, their_marks) = steward_night(steward, 5_000_000 // size), simpy_night(tasks, slots)
        apart = max(abs(our_marks[mark] / their_marks[mark] - 1) for mark in our_marks)
        assert apart < 0.03, (our_marks, their_marks)
        print(
            f"{size:7} tasks: steward {ours * 1000:.1f} ms, SimPy {theirs * 1000:.0f} ms, {theirs / ours:.0f} times;",
            f"their marks are {apart:.1%} apart",
        )
        if size == 10_000:
            result = steward.json("sandbox", "optimize", "--mark", "90")
            gain = result["baseline"]["marks"]["90"] - result["expected"]["marks"]["90"]
            print(f"optimising: {steward.seconds:.1f} s, for {gain / 60:.0f} minutes with {result['changes']} changes")


if __name__ == "__main__":
    main()
