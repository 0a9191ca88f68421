"""Misconfigured, slow and skewed tasks. The nights on which a faulty shape shows decide whether it is a finding."""

from dataclasses import replace

from . import shapes
from .clock import HOUR, MINUTE, NIGHTS, month_ends, since, until, weekly
from .spark import DAMAGES, Job

MISCONFIGURED = "misconfigured_task"
SLOW = "slow_task"
SKEWED = "skewed_task"


def plant(estate):
    plant_misconfigured(estate)
    plant_slow(estate)
    plant_skewed(estate)
    for damage in DAMAGES:
        estate.plant(damaged_metrics, 10, damage)


def plant_misconfigured(estate):
    for fault in (
        shapes.idle_memory,
        shapes.idle_executors,
        shapes.spill,
        shapes.too_many_partitions,
        shapes.too_few_partitions,
        shapes.tiny_files,
    ):
        estate.plant(always, 15, fault, MISCONFIGURED)
        estate.plant(fixed, 6, fault)
        estate.plant(one_night, 5, fault)
    estate.plant(lately, 5, shapes.spill, MISCONFIGURED)
    estate.plant(briefly_reported, 3, shapes.spill, MISCONFIGURED)
    estate.plant(briefly_reported, 3, shapes.idle_memory, MISCONFIGURED)
    for case in (fails_most_first_tries, fails_every_few_nights, fails_and_blocks_others):
        estate.plant(case, 5)
    for shape in (
        shapes.small_heap,
        shapes.dynamic_allocation,
        shapes.slight_spill,
        shapes.many_full_partitions,
        shapes.small_job,
        shapes.few_small_files,
    ):
        estate.plant(always, 10, shape)
    estate.plant(always, 10, shapes.many_large_files)
    for case in (weekly_memory_peak, month_end_memory_peak, failed_one_night, used_to_fail, skipped_at_weekends):
        estate.plant(case, 10)


def plant_slow(estate):
    estate.plant(always, 45, shapes.over_an_hour, SLOW)
    estate.plant(lately, 15, shapes.over_an_hour, SLOW)
    estate.plant(lately, 30, shapes.several_times_longer, SLOW)
    estate.plant(creeps_past_an_hour, 10)
    for fault in (shapes.over_an_hour, shapes.several_times_longer):
        estate.plant(fixed, 10, fault)
        estate.plant(one_night, 10, fault)
    estate.plant(always, 15, shapes.just_under_an_hour)
    estate.plant(lately, 15, shapes.slightly_longer)
    for case in (weekly_long_run, month_end_long_run, long_in_the_queue, patient_sensor, seconds_longer, erratic):
        estate.plant(case, 14)


def plant_skewed(estate):
    estate.plant(always, 65, shapes.skew, SKEWED)
    estate.plant(lately, 15, shapes.skew, SKEWED)
    estate.plant(briefly_reported, 10, shapes.skew, SKEWED)
    estate.plant(always, 10, shapes.skew_for_hours, SKEWED, SLOW)
    estate.plant(fixed, 12, shapes.skew)
    estate.plant(one_night, 12, shapes.skew)
    for shape in (
        shapes.straggler,
        shapes.large_but_quick,
        shapes.large_and_slow_apart,
        shapes.split_skew,
        shapes.short_skew,
        shapes.one_task,
        shapes.two_even_tasks,
    ):
        estate.plant(always, 14, shape)
    estate.plant(always, 14, shapes.mildly_uneven)


# When a shape shows.


def spark_task(estate, *kinds, metrics="full", **fields):
    random = estate.random
    job = estate.usual_job(seconds=random.randint(420, 660), executors=random.randint(4, 8), heap_mb=8192)
    task = estate.used_task([estate.shared()], job=job, metrics=metrics, **fields)
    for kind in kinds:
        estate.truth.expect(kind, task)
    return task


def always(estate, shape, *kinds, metrics="full"):
    task = spark_task(estate, *kinds, metrics=metrics)
    task.job = shape(task.job, estate.random)


def briefly_reported(estate, shape, *kinds):
    always(estate, shape, *kinds, metrics="brief")


def on_nights(estate, shape, nights, *kinds):
    task = spark_task(estate, *kinds)
    task.run_instead(shape(task.job, estate.random), nights)


def lately(estate, shape, *kinds):
    on_nights(estate, shape, since(estate.random.randint(7, 12)), *kinds)


def fixed(estate, shape):
    on_nights(estate, shape, until(estate.random.randint(10, 20)))


def one_night(estate, shape):
    on_nights(estate, shape, [estate.random.randint(1, 8)])


# Cases that are more than a shape.


def fails_most_first_tries(estate):
    task = spark_task(estate, MISCONFIGURED)
    task.failed_tries = {age: estate.random.randint(1, 2) for age in range(NIGHTS) if age % 5 != 4}


def fails_every_few_nights(estate):
    task = spark_task(estate, MISCONFIGURED)
    task.failed_tries = {age: 1 for age in range(NIGHTS) if age % 7 in (0, 2, 5)}


def fails_and_blocks_others(estate):
    """The task that it blocks is not at fault."""
    task = spark_task(estate, MISCONFIGURED, gives_up=True)
    task.failed_tries = {age: 1 for age in range(NIGHTS) if age % 2 == 0 or age < 3}
    estate.used_task(task.outputs)


def failed_one_night(estate):
    spark_task(estate).failed_tries = {estate.random.randrange(7): estate.random.randint(1, 3)}


def used_to_fail(estate):
    spark_task(estate).failed_tries = dict.fromkeys(until(estate.random.randint(15, 22)), 1)


def skipped_at_weekends(estate):
    spark_task(estate, skipped_on=frozenset(weekly(5) | weekly(6)))


def memory_peak(estate, nights):
    task = spark_task(estate)
    task.job = shapes.idle_memory(task.job, estate.random)
    task.run_instead(replace(task.job, heap_use=0.85), nights)


def weekly_memory_peak(estate):
    memory_peak(estate, weekly(estate.random.randrange(7)))


def month_end_memory_peak(estate):
    memory_peak(estate, month_ends())


def creeps_past_an_hour(estate):
    task = spark_task(estate, SLOW)
    for age in range(NIGHTS):
        task.run_instead(replace(task.job, seconds=(80 - age) * MINUTE, executors=2), [age])


def weekly_long_run(estate):
    on_nights(estate, shapes.several_times_longer, weekly(estate.random.randrange(7)))


def month_end_long_run(estate):
    on_nights(estate, shapes.several_times_longer, month_ends())


def long_in_the_queue(estate):
    spark_task(estate, queue_seconds=4 * HOUR)


def patient_sensor(estate):
    sensor = estate.control_task([], attrs={"sensor": estate.random.choice(("time", "other"))})
    sensor.job = Job(seconds=estate.random.randint(80, 200) * MINUTE)
    estate.used_task(depends_on=[sensor])


def seconds_longer(estate):
    task = estate.used_task(job=Job(seconds=estate.random.randint(4, 10)))
    task.run_instead(Job(seconds=task.job.seconds * 4), since(8))


def erratic(estate):
    """It has always taken between one and three times its best."""
    task = spark_task(estate)
    for age in range(NIGHTS):
        factor = (1, 3, 1.5, 2.5, 2)[age % 5] * estate.random.uniform(0.9, 1.1)
        task.run_instead(replace(task.job, seconds=task.job.seconds * factor), [age])


def damaged_metrics(estate, damage):
    spark_task(estate, metrics=damage)
