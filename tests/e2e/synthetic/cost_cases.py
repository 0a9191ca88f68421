"""Tasks with an outsized share of the platform. Shares add up to one, so their number does not grow with its size."""

from dataclasses import replace

from .clock import MINUTE, NIGHTS, WATCHED_DAYS, until
from .spark import Job, cpu_seconds, memory_mb_seconds

# What `plant` adds.
TASKS = 32
# The big tasks bring the platform to about this many times what the others use.
GROWTH = 2.2


def plant(estate):
    sizer = Sizer(estate)
    for case, count in (
        (hogs_cpu, 12),
        (hogs_memory, 8),
        (big_and_marked_p0, 2),
        (big_behind_a_p0_service, 2),
        (one_backfill, 3),
        (was_big_weeks_ago, 3),
    ):
        estate.plant(case, count, sizer.job_with_share, scaled=False)


class Sizer:
    def __init__(self, estate):
        self.random = estate.random
        jobs = [task.job for task in estate.tasks if task.metrics != "none"]
        self.cpu = GROWTH * sum(cpu_seconds(job, job.seconds) for job in jobs)
        self.memory = GROWTH * sum(memory_mb_seconds(job, job.seconds) for job in jobs)

    def job_with_share(self, least, most, of="cpu"):
        share = self.random.uniform(least, most)
        job = Job(seconds=self.random.randint(35, 50) * MINUTE, busy=0.85, heap_mb=8192 if of == "cpu" else 131072)
        if of == "cpu":
            return replace(job, executors=round(share * self.cpu / cpu_seconds(job, job.seconds)))
        return replace(job, executors=max(1, round(share * self.memory / memory_mb_seconds(job, job.seconds))))


def minor_task(estate, job):
    """In use, but nothing important rests on it."""
    task = estate.task([estate.shared()], job=job, metrics="full")
    if estate.random.random() < 0.5:
        estate.serve(task.output, "P3")
    else:
        estate.read(task.output, range(2, WATCHED_DAYS, 7))
    return task


def hogs_cpu(estate, job_with_share):
    estate.truth.expect("costly_task", minor_task(estate, job_with_share(0.022, 0.045)))


def hogs_memory(estate, job_with_share):
    estate.truth.expect("costly_task", minor_task(estate, job_with_share(0.025, 0.045, of="memory")))


def big_and_marked_p0(estate, job_with_share):
    estate.big_by_right.add(estate.used_task(job=job_with_share(0.015, 0.025), metrics="full", attrs={"grade": "P0"}))


def big_behind_a_p0_service(estate, job_with_share):
    task = estate.task(job=job_with_share(0.015, 0.025), metrics="full")
    estate.serve(estate.task(task.outputs).output, "P0")
    estate.big_by_right.add(task)


def big_on(estate, job, nights):
    task = minor_task(estate, replace(job, executors=4))
    task.run_instead(job, nights)


def one_backfill(estate, job_with_share):
    big_on(estate, job_with_share(0.02, 0.04), [estate.random.randint(1, 12)])


def was_big_weeks_ago(estate, job_with_share):
    big_on(estate, job_with_share(0.02, 0.03), until(NIGHTS - 12))
