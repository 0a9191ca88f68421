"""Cold tasks and tables, and those that are only quiet or cannot be judged."""

from .clock import HOUR, WATCHED_DAYS, date_of

# Namespaces in which reads were not watched for the whole window, and the days on which they were.
POORLY_WATCHED = {
    "hive://unwatched:9083": [],
    "hive://newly-watched:9083": range(50),
    "hive://interrupted:9083": [age for age in range(WATCHED_DAYS) if not 40 <= age < 46],
    "hive://no-longer-watched:9083": range(10, WATCHED_DAYS),
}


def plant(estate):
    for case in (never_read, last_read_before_the_window, dead_chain):
        estate.plant(case, 15)
    for case in (read_only_by_itself, read_only_by_steward, dead_loop, service_was_retired, dead_with_its_own_input):
        estate.plant(case, 6)
    estate.plant(feeds_an_unread_view, 3)
    for case in (orphan_table, one_output_unread, stopped_long_ago):
        estate.plant(case, 12)
    for case in (
        read_once_early_in_the_window,
        service_far_downstream,
        reader_far_downstream,
        read_through_a_view,
        exported_by_a_task_without_outputs,
        feeds_a_stream_job,
        young_pipeline,
        young_table,
        task_without_outputs,
        static_table_behind_a_service,
    ):
        estate.plant(case, 10)
    for audience in ("service", "export", "people"):
        estate.plant(yearly_report, 5, audience)
    for namespace in POORLY_WATCHED:
        estate.plant(poorly_watched, 6, namespace)


def old_task(estate, *arguments, **fields):
    """Has runs for longer than the window, so that its age is beyond doubt."""
    return estate.task(*arguments, nights=range(WATCHED_DAYS), **fields)


def old_chain(estate, length):
    tasks = [old_task(estate)]
    while len(tasks) < length:
        tasks.append(old_task(estate, tasks[-1].outputs))
    return tasks


def expect_cold(estate, *tasks):
    for task in tasks:
        estate.truth.expect("cold_task", task)
        estate.truth.expect("cold_table", task.output)


# Faults.


def never_read(estate):
    expect_cold(estate, old_task(estate))


def last_read_before_the_window(estate):
    task = old_task(estate)
    estate.read(task.output, range(estate.random.randint(100, 112), WATCHED_DAYS))
    expect_cold(estate, task)


def dead_chain(estate):
    expect_cold(estate, *old_chain(estate, estate.random.randint(2, 5)))


def read_only_by_itself(estate):
    task = old_task(estate)
    task.inputs.append(task.output)
    expect_cold(estate, task)


def read_only_by_steward(estate):
    task = old_task(estate)
    estate.read(task.output, range(WATCHED_DAYS), user="steward")
    expect_cold(estate, task)


def dead_loop(estate):
    first, second = old_chain(estate, 2)
    first.inputs.append(second.output)
    expect_cold(estate, first, second)


def service_was_retired(estate):
    task = old_task(estate)
    estate.serve(task.output, deleted_age=estate.random.randint(100, 200))
    expect_cold(estate, task)


def dead_with_its_own_input(estate):
    table = estate.table("ods")
    expect_cold(estate, old_task(estate, [table]))
    estate.truth.expect("cold_table", table)


def feeds_an_unread_view(estate):
    task = old_task(estate)
    estate.truth.expect("cold_task", task)
    # Removing the table would break the view, which itself holds no data.
    estate.truth.leave_open("cold_table", task.output)
    estate.truth.leave_open("cold_table", estate.view(task.output))


def orphan_table(estate):
    estate.truth.expect("cold_table", estate.table(age=estate.random.randint(105, 300)))


def one_output_unread(estate):
    task = old_task(estate, outputs=[estate.table(), estate.table()])
    estate.use(task.outputs[0])
    estate.truth.expect("cold_table", task.outputs[1])


def stopped_long_ago(estate):
    """The table is cold, but a task that no longer runs is not."""
    last = estate.random.randint(60, 110)
    task = estate.task(nights=range(last, WATCHED_DAYS), attrs={"paused": True})
    estate.truth.expect("cold_table", task.output)


# Look-alikes.


def read_once_early_in_the_window(estate):
    estate.read(old_task(estate).output, [estate.random.randint(70, 88)])


def service_far_downstream(estate):
    estate.serve(old_chain(estate, 4)[-1].output, "P3")


def reader_far_downstream(estate):
    estate.read(old_chain(estate, 4)[-1].output, [estate.random.randint(30, 85)])


def read_through_a_view(estate):
    estate.read(estate.view(old_task(estate).output), [estate.random.randint(1, 85)])


def exported_by_a_task_without_outputs(estate):
    old_task(estate, old_task(estate).outputs, [])


def feeds_a_stream_job(estate):
    lookup = old_task(estate).output
    estate.used_task([estate.table("topics"), lookup], depends_on=[], days=None, attrs={"processing": "streaming"})


def young_pipeline(estate):
    age = estate.random.randint(5, 80)
    estate.task(outputs=[estate.table(age=age)], age=age, nights=range(age))


def young_table(estate):
    estate.table(age=estate.random.randint(1, 85))


def task_without_outputs(estate):
    old_task(estate, outputs=[])


def static_table_behind_a_service(estate):
    estate.serve(estate.view(estate.table("dim")))


def yearly_report(estate, audience):
    """It last ran before the window, and will want both a daily table and a static one again."""
    last = estate.random.randint(125, 280)
    day = date_of(last)
    inputs = [old_task(estate).output, estate.table("dim")]
    outputs = [] if audience == "export" else None
    report = estate.task(inputs, outputs, due=8 * HOUR, days=f"{day.day} {day.month} *", nights=[last])
    if audience == "service":
        estate.serve(report.output)
    elif audience == "people":
        estate.read(report.output, [last - 1, last - 3])
        # Unread for the whole window, yet wanted next year.
        estate.truth.leave_open("cold_table", report.output)


def poorly_watched(estate, namespace):
    estate.table(namespace=namespace)
    upstream = old_task(estate)
    old_task(estate, upstream.outputs, [estate.table(namespace=namespace)])
