"""Tables that are read often, or seem to be. `verdicts.judge_heat` counts the reads of these and of all others."""

from .clock import MINUTE


def plant(estate):
    estate.plant(read_all_day, 60)
    estate.plant(newly_popular, 30)
    estate.plant(read_by_an_hourly_task, 5)
    for case in (read_a_few_times_a_day, popular_last_month, polled_by_steward):
        estate.plant(case, 35)
    estate.plant(merged_into_hourly, 8)


def used_table(estate):
    table = estate.table("ads")
    estate.read(table, [50])
    return table


def hourly_task(estate, inputs=None):
    job = estate.usual_job(seconds=120, executors=1)
    return estate.used_task(inputs, job=job, due=20 * MINUTE, hourly=True)


def read_all_day(estate):
    estate.read(used_table(estate), range(21), times=estate.random.randint(6, 25))


def newly_popular(estate):
    estate.read(used_table(estate), range(estate.random.randint(3, 6)), times=estate.random.randint(15, 40))


def read_by_an_hourly_task(estate):
    hourly_task(estate, [used_table(estate)])


def read_a_few_times_a_day(estate):
    estate.read(used_table(estate), range(60), times=estate.random.randint(3, 4))


def popular_last_month(estate):
    last = estate.random.randint(21, 40)
    estate.read(used_table(estate), range(last, last + 7), times=20)


def polled_by_steward(estate):
    estate.read(used_table(estate), range(10), times=12, user="steward")


def merged_into_hourly(estate):
    task = hourly_task(estate)
    task.inputs.append(task.output)
