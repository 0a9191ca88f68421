"""The commands that say what exists."""

import json

from .clock import ESTATE_AGE, HOUR, MINUTE, midnight, stamp
from .estate import TEAMS


def command(kind, name, time, op="UPSERT", **fields):
    return json.dumps({"op": op, "type": kind, "name": name, "time": stamp(time), **fields}) + "\n"


def references(tables):
    return [
        table.name if table.namespace == "default" else {"namespace": table.namespace, "name": table.name}
        for table in tables
    ]


def declarations(estate):
    yield from map(declare_table, estate.tables)
    for team in TEAMS:
        tables = [table for table in estate.source_tables if table.owner == team]
        yield command("source", f"{team}_database", midnight(ESTATE_AGE), outputs=references(tables))
    for task in estate.tasks:
        yield declare_task(task)
        if task.streams:
            attrs = {"stages": ["collected", "kafka", "flink"], "max_delay_seconds": 60}
            yield command("stream", f"{task.name}_events", midnight(task.age), attrs=attrs)
    for service in estate.services:
        fields = {"attrs": {"grade": service.grade}, "inputs": references(service.inputs)}
        yield command("service", service.name, midnight(ESTATE_AGE), **fields)
        if service.deleted_age is not None:
            yield command("service", service.name, midnight(service.deleted_age), op="DELETE")


def declare_table(table):
    fields = {"namespace": table.namespace, "attrs": {"owner": table.owner}}
    if table.view_of:
        fields["inputs"] = references(table.view_of)
    return command("table", table.name, midnight(table.age), **fields)


def declare_task(task):
    attrs = {"owner": task.owner, "pool": task.owner, "slots": 1, **task.attrs}
    if task.days:
        hour = "*" if task.hourly else task.due // HOUR
        attrs["schedule"] = f"{task.due % HOUR // MINUTE} {hour} {task.days}"
    return command(
        "task",
        task.name,
        midnight(task.age),
        attrs=attrs,
        inputs=references(task.inputs),
        outputs=references(task.outputs),
        depends_on=[upstream.name for upstream in task.depends_on],
    )
