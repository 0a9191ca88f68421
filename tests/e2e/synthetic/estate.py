"""The entities of a generated platform, and the means to add them."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

from .clock import ESTATE_AGE, HOUR, MINUTE, NIGHTS, WATCHED_DAYS
from .spark import Job
from .truth import Truth

TEAMS = ("trade", "growth", "finance", "logistics", "search", "risk", "content", "support")


@dataclass(eq=False)
class Table:
    name: str
    owner: str
    namespace: str = "default"
    age: int = ESTATE_AGE
    view_of: list = field(default_factory=list)
    writers: list = field(default_factory=list)
    # Pairs of an age and a user.
    accesses: list = field(default_factory=list)


@dataclass(eq=False)
class Task:
    name: str
    owner: str
    inputs: list
    outputs: list
    depends_on: list
    job: Job
    # Seconds after midnight.
    due: int
    age: int = ESTATE_AGE
    nights: Sequence = range(NIGHTS)
    # Cron's day of the month, month and weekday; None if no clock starts it.
    days: str | None = "* * *"
    hourly: bool = False
    attrs: dict = field(default_factory=dict)
    # Takes the place of `job` on some nights.
    other_jobs: dict = field(default_factory=dict)
    # "none", "lean", "brief", "full", or one of spark.DAMAGES.
    metrics: str = "lean"
    queue_seconds: int = 20
    failed_tries: dict = field(default_factory=dict)
    gives_up: bool = False
    skipped_on: frozenset = frozenset()
    # A sensor ends only after this task has, although no dependency says so.
    polls: "Task | None" = None

    @property
    def output(self):
        return self.outputs[0]

    @property
    def streams(self):
        return self.attrs.get("processing") == "streaming"

    def run_instead(self, job, nights):
        self.other_jobs.update(dict.fromkeys(nights, job))


@dataclass
class Service:
    name: str
    grade: str
    inputs: list
    deleted_age: int | None = None


class Estate:
    def __init__(self, seed, scale):
        self.random = random.Random(seed)
        self.scale = scale
        self.truth = Truth()
        # A task comes after all that it waits for.
        self.tasks = []
        self.tables = []
        self.services = []
        self.source_tables = []
        self.shared_tables = []
        self.big_by_right = set()
        # Names say nothing of the case, so that a model cannot go by them.
        self.case_of = {}
        self.case = "ordinary"

    def plant(self, case, count, *arguments, scaled=True):
        """Calls `case` `count` times at full size, and notes that what it adds is its own."""
        label = " ".join(each.__name__ if callable(each) else str(each) for each in (case, *arguments))
        self.case = label.replace("_", " ")
        for _ in range(max(1, round(count * self.scale)) if scaled else count):
            case(self, *arguments)
        self.case = "ordinary"

    def new_name(self, pattern):
        team = self.random.choice(TEAMS)
        name = pattern.format(f"{team}_{len(self.case_of)}")
        self.case_of[name] = self.case
        return name, team

    def table(self, layer="dws", **fields):
        self.tables.append(Table(*self.new_name(layer + ".{}"), **fields))
        return self.tables[-1]

    def view(self, *tables):
        return self.table("views", view_of=list(tables))

    def task(self, inputs=None, outputs=None, depends_on=None, job=None, due=None, **fields):
        """By default it reads a source, writes a new table, and waits for the writers of what it reads."""
        inputs = [self.source()] if inputs is None else list(inputs)
        outputs = [self.table()] if outputs is None else list(outputs)
        depends_on = writers_of(inputs) if depends_on is None else list(depends_on)
        due = self.random.randrange(HOUR, 4 * HOUR, 5 * MINUTE) if due is None else due
        task = Task(*self.new_name("job_{}"), inputs, outputs, depends_on, job or self.usual_job(), due, **fields)
        for table in outputs:
            table.writers.append(task)
        self.tasks.append(task)
        return task

    def used_task(self, *arguments, **fields):
        task = self.task(*arguments, **fields)
        for table in task.outputs:
            self.use(table)
        return task

    def control_task(self, depends_on, **fields):
        return self.task([], [], depends_on, Job(seconds=2), metrics="none", **fields)

    def usual_job(self, **fields):
        """Heavy-tailed in time and size, and well set up."""
        usual = {
            "seconds": min(2400, 20 + self.random.lognormvariate(5.4, 1.0)),
            "executors": min(16, int(self.random.paretovariate(1.1))),
            "heap_mb": self.random.choice((4096, 8192, 8192, 16384)),
            "heap_use": self.random.uniform(0.55, 0.85),
            "busy": self.random.uniform(0.6, 0.9),
        }
        return Job(**usual | fields)

    def source(self):
        return self.random.choice(self.source_tables)

    def shared(self):
        """A table of the warehouse that is in use whoever else reads it."""
        return self.random.choice(self.shared_tables)

    def serve(self, table, grade=None, **fields):
        grade = grade or self.random.choices(("P0", "P1", "P2", "P3"), (1, 4, 10, 15))[0]
        self.services.append(Service(self.new_name("board_{}")[0], grade, [table], **fields))

    def read(self, table, ages, times=1, user=None):
        user = user or f"{self.random.choice(TEAMS)}-analysts"
        table.accesses += [(age, user) for age in ages] * times

    def use(self, table):
        if self.random.random() < 0.4:
            self.serve(table)
        else:
            self.read(table, range(self.random.randrange(14), WATCHED_DAYS, self.random.randint(10, 30)))


def writers_of(tables):
    writers = []
    for table in tables:
        writers += table.writers + writers_of(table.view_of)
    return list(dict.fromkeys(writers))
