"""Missing and wrong dependencies. Each case makes its own writers, so no path outside it can change its verdict."""

from .clock import ESTATE_AGE, HOUR, MINUTE, NIGHTS, date_of, weekly

MISSING = "missing_dependency"
WRONG = "wrong_dependency"


def plant(estate):
    for case in (races_its_writer, starts_while_its_writer_runs, relies_on_the_clock):
        estate.plant(case, 20)
    for case in (waits_only_for_the_writers_upstream, gate_omits_a_writer, view_hides_the_writer, second_writer):
        estate.plant(case, 10)
    estate.plant(leftover_dependency, 45)
    for case in (waits_for_a_sibling, waits_for_a_user_of_its_input, waits_for_the_wrong_writer):
        estate.plant(case, 20)
    for case in (
        waits_through_others,
        waits_through_control_tasks,
        waits_through_a_task_sensor,
        waits_through_a_table_sensor,
        reads_its_own_output,
        reads_yesterdays_from_downstream,
        reads_last_evenings_output,
        reads_an_hourly_table,
        reads_a_weekly_table,
        reads_a_streams_table,
        reads_a_retired_writers_table,
        waits_for_a_far_upstream,
        uses_data_through_views,
        uses_a_second_output,
        waits_with_unknown_inputs,
        notifies_when_all_is_done,
    ):
        estate.plant(case, 12)


def long_writer(estate):
    return estate.task(job=estate.usual_job(seconds=estate.random.randint(900, 2400), executors=2))


def chain(estate, length):
    tasks = [estate.task()]
    while len(tasks) < length:
        tasks.append(estate.task(tasks[-1].outputs))
    return tasks


def read_without_waiting(estate, writer, table, delay, depends_on=()):
    due = writer.due + int(delay) // MINUTE * MINUTE
    reader = estate.used_task([table], depends_on=depends_on, due=due)
    estate.truth.expect(MISSING, reader, writer)
    return reader


# Faults.


def races_its_writer(estate):
    writer = long_writer(estate)
    read_without_waiting(estate, writer, writer.output, writer.job.seconds + MINUTE)


def starts_while_its_writer_runs(estate):
    writer = long_writer(estate)
    read_without_waiting(estate, writer, writer.output, estate.random.choice((0, 5, 10)) * MINUTE)


def relies_on_the_clock(estate):
    """It has never yet been too early, but nothing stops it."""
    writer = long_writer(estate)
    read_without_waiting(estate, writer, writer.output, estate.random.uniform(1, 3) * HOUR)


def waits_only_for_the_writers_upstream(estate):
    first = estate.task()
    writer = estate.task(first.outputs, due=first.due)
    read_without_waiting(estate, writer, writer.output, 5 * MINUTE, [first]).inputs.append(first.output)


def gate_omits_a_writer(estate):
    writer, listed = long_writer(estate), estate.task()
    gate = estate.control_task([listed])
    read_without_waiting(estate, writer, writer.output, 20 * MINUTE, [gate]).inputs.append(listed.output)


def view_hides_the_writer(estate):
    writer = long_writer(estate)
    read_without_waiting(estate, writer, estate.view(writer.output), writer.job.seconds)


def second_writer(estate):
    writer = long_writer(estate)
    awaited = estate.task(outputs=writer.outputs, due=writer.due)
    read_without_waiting(estate, writer, writer.output, 15 * MINUTE, [awaited])


def wait_in_vain(estate, inputs, other):
    waiter = estate.used_task(inputs)
    waiter.depends_on.append(other)
    estate.truth.expect(WRONG, waiter, other)


def leftover_dependency(estate):
    wait_in_vain(estate, [estate.shared()], estate.used_task([estate.shared()]))


def waits_for_a_sibling(estate):
    source = estate.source()
    wait_in_vain(estate, [source], estate.used_task([source]))


def waits_for_a_user_of_its_input(estate):
    writer = estate.task()
    wait_in_vain(estate, writer.outputs, estate.used_task(writer.outputs))


def waits_for_the_wrong_writer(estate):
    writer, other = long_writer(estate), estate.used_task()
    reader = read_without_waiting(estate, writer, writer.output, 10 * MINUTE, [other])
    estate.truth.expect(WRONG, reader, other)


# Look-alikes.


def waits_through_others(estate):
    tasks = chain(estate, estate.random.randint(2, 7))
    estate.used_task([tasks[0].output, tasks[-1].output], depends_on=tasks[-1:])


def waits_through_control_tasks(estate):
    writers = [estate.task(), estate.task()]
    # A layer's gate also holds tasks whose data this reader has no use for.
    gate = estate.control_task([*writers, estate.used_task()])
    for _ in range(estate.random.randint(0, 2)):
        gate = estate.control_task([gate])
    estate.used_task([each.output for each in writers], depends_on=[gate])


def waits_through_a_task_sensor(estate):
    writer = estate.task()
    sensor = estate.control_task([writer], attrs={"sensor": "task"})
    estate.used_task(writer.outputs, depends_on=[sensor])


def waits_through_a_table_sensor(estate):
    writer = long_writer(estate)
    sensor = estate.control_task([], due=writer.due, attrs={"sensor": "other"}, polls=writer)
    sensor.inputs.append(writer.output)
    estate.used_task(writer.outputs, depends_on=[sensor], due=writer.due)


def reads_its_own_output(estate):
    task = estate.used_task()
    task.inputs.append(task.output)


def reads_yesterdays_from_downstream(estate):
    tasks = chain(estate, estate.random.randint(2, 4))
    tasks[0].inputs.append(tasks[-1].output)
    estate.use(tasks[-1].output)


def reads_last_evenings_output(estate):
    writer = estate.task(due=estate.random.randint(18, 21) * HOUR)
    estate.used_task(writer.outputs, depends_on=[])


def reads_an_hourly_table(estate):
    writer = estate.task(job=estate.usual_job(seconds=600, executors=1), due=5 * MINUTE, hourly=True)
    estate.used_task(writer.outputs, depends_on=[])


def reads_a_weekly_table(estate):
    latest = estate.random.randrange(7)
    weekday = date_of(latest).isoweekday() % 7
    writer = estate.task(due=15 * HOUR, days=f"* * {weekday}", nights=weekly(latest))
    estate.used_task(writer.outputs, depends_on=[])


def reads_a_streams_table(estate):
    writer = estate.task([estate.table("topics")], days=None, attrs={"processing": "streaming"})
    estate.used_task(writer.outputs, depends_on=[])


def reads_a_retired_writers_table(estate):
    last = estate.random.randrange(NIGHTS + 10, ESTATE_AGE // 2)
    writer = estate.task(nights=range(last, last + 10), attrs={"paused": True})
    estate.used_task(writer.outputs, depends_on=[])


def waits_for_a_far_upstream(estate):
    tasks = chain(estate, estate.random.randint(2, 6))
    estate.used_task(tasks[-1].outputs, depends_on=[tasks[0], tasks[-1]])


def uses_data_through_views(estate):
    estate.used_task([estate.view(estate.view(estate.task().output))])


def uses_a_second_output(estate):
    writer = estate.used_task(outputs=[estate.table(), estate.table()])
    estate.used_task(writer.outputs[1:])


def waits_with_unknown_inputs(estate):
    """A script whose lineage nobody reports may well read what it waits for."""
    estate.used_task([], estate.random.choice(([], None)), [estate.used_task()])


def notifies_when_all_is_done(estate):
    estate.control_task([estate.used_task(), *estate.shared().writers])
