"""The commands that say what happened: runs that obey the dependencies, accesses and heartbeats."""

from collections import Counter, defaultdict
from itertools import accumulate

from .clock import DAY, ESTATE_AGE, HOUR, MINUTE, NIGHTS, NOW, WATCHED_DAYS, day_name, midnight, stamp
from .cold_cases import POORLY_WATCHED
from .declarations import command
from .spark import metrics_text

NOISE = 0.06


class History:
    def __init__(self, estate):
        self.estate = estate
        self.random = estate.random
        # For each task, by age.
        self.ends = defaultdict(dict)
        self.failures = defaultdict(set)
        self.successes = defaultdict(Counter)
        self.tries = defaultdict(Counter)
        # For each pool, how the number of running tasks changes at each time.
        self.load_changes = defaultdict(lambda: defaultdict(int))

    def commands(self):
        for task in self.estate.tasks:
            yield from self.runs(task)
        yield from self.pools()
        yield from self.accesses()
        yield from self.heartbeats()

    def runs(self, task):
        if task.streams:
            started = midnight(NIGHTS)
            attrs = {"task": task.name, "state": "running", "started": stamp(started)}
            self.tries[task].update(range(NIGHTS))
            yield command("run", f"{task.name}/stream", started, attrs=attrs)
            return
        for age in sorted(task.nights, reverse=True):
            due = midnight(age) + task.due
            if task.hourly:
                for time in range(due, min(midnight(age) + DAY, NOW - HOUR), HOUR):
                    yield from self.batch(task, age, stamp(time)[:16], time)
            else:
                yield from self.batch(task, age, day_name(age), due)

    def batch(self, task, age, batch, due):
        ready = due
        blocked = False
        for upstream in task.depends_on:
            ready = max(ready, self.ends[upstream].get(age, due))
            blocked = blocked or age in self.failures[upstream]
        if blocked or age in task.skipped_on:
            self.ends[task][age] = ready
            self.tries[task][age] += 1
            yield run_line(task, batch, 0, due, ready, "upstream_failed" if blocked else "skipped", "")
            return

        states = ["failed"] * task.failed_tries.get(age, 0)
        if states and task.gives_up:
            self.failures[task].add(age)
        else:
            states.append("success")
            self.successes[task][age] += 1
        self.tries[task][age] += len(states)
        started = ready + 1 + int(self.random.random() * task.queue_seconds)
        for number, state in enumerate(states, 1):
            ended, details = self.attempt(task, age, started, state)
            self.ends[task][age] = ended
            yield run_line(task, batch, number, due, ended, state, details)
            started = ended + MINUTE

    def attempt(self, task, age, started, state):
        job = task.other_jobs.get(age, task.job)
        noise = 1 + NOISE * (2 * self.random.random() - 1)
        seconds = max(1, int(job.seconds * noise * (1 if state == "success" else 0.4)))
        ended = started + seconds
        if task.polls:
            ended = max(ended, self.ends[task.polls][age] + 30)
        changes = self.load_changes[task.owner]
        changes[started] += 1
        changes[ended] -= 1

        if task.metrics == "untimed":
            return ended, self.random.choice(("", f',"started":"{stamp(started)}"', f',"ended":"{stamp(ended)}"'))
        if task.metrics == "backwards":
            return ended, f',"started":"{stamp(ended)}","ended":"{stamp(started)}"'
        metrics = metrics_text(task, job, seconds, noise, self.random) if state == "success" else ""
        return ended, f',"started":"{stamp(started)}","ended":"{stamp(ended)}"{metrics}'

    def pools(self):
        """Each is just large enough for the runs that it held."""
        for pool, changes in self.load_changes.items():
            slots = max(accumulate(changes[time] for time in sorted(changes)))
            yield command("pool", pool, midnight(ESTATE_AGE), attrs={"slots": slots})

    def accesses(self):
        for table in self.estate.tables:
            for number, (age, user) in enumerate(table.accesses):
                time = stamp(midnight(age) + self.random.randrange(9 * HOUR, 19 * HOUR))
                yield (
                    f'{{"op":"UPSERT","type":"access","namespace":"{table.namespace}","name":"{table.name}/{number}",'
                    f'"time":"{time}","attrs":{{"table":"{table.name}","user":"{user}"}}}}\n'
                )

    def heartbeats(self):
        attrs = {"observes": ["reads", "runs"], "scope": "*"}
        for namespace, ages in {"default": range(WATCHED_DAYS + 1), **POORLY_WATCHED}.items():
            for age in sorted(ages, reverse=True):
                for hour in (11, 23):
                    yield command("heartbeat", "audit", midnight(age) + hour * HOUR, namespace=namespace, attrs=attrs)


def run_line(task, batch, number, due, time, state, details):
    # Formatted as text, which is several times as fast as json.dumps.
    return (
        f'{{"op":"UPSERT","type":"run","name":"{task.name}/{batch}/{number}","time":"{stamp(time)}",'
        f'"attrs":{{"task":"{task.name}","batch":"{batch}","tries":{number},"scheduled":"{stamp(due)}",'
        f'"state":"{state}"{details}}}}}\n'
    )
