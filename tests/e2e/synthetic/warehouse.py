"""The healthy bulk of the platform: sources, then the ods, dwd, dws and ads layers."""

from .clock import HOUR, MINUTE

# A layer's share of the tasks, its most inputs, and the hour from which it is due.
LAYERS = (("ods", 0.3, 1, 0), ("dwd", 0.3, 3, 1), ("dws", 0.25, 4, 2), ("ads", 0.15, 4, 3))


def build_layers(estate, tasks):
    below = []
    for layer, share, most_inputs, hour in LAYERS:
        made = []
        for _ in range(int(tasks * share)):
            inputs = pick(estate, below, most_inputs) if below else [new_source(estate)]
            made += add_task(estate, layer, inputs, hour).outputs
        if layer != "ods":
            made += [estate.view(table) for table in estate.random.sample(made, len(made) // 30)]
        estate.shared_tables += made
        below = made + estate.random.sample(below, len(below) // 5)
        estate.random.shuffle(below)
    use_the_leaves(estate)


def add_reports(estate, tasks):
    for _ in range(tasks):
        for table in add_task(estate, "ads", pick(estate, estate.shared_tables, 3), 4).outputs:
            estate.use(table)


def new_source(estate):
    estate.source_tables.append(estate.table("raw"))
    return estate.source_tables[-1]


def pick(estate, tables, most):
    """Favours the first tables, since a few are read by very many tasks."""
    count = estate.random.randint(1, most)
    picked = [tables[int(len(tables) * estate.random.random() ** 3)] for _ in range(count)]
    return list(dict.fromkeys(picked))


def add_task(estate, layer, inputs, hour):
    outputs = [estate.table(layer) for _ in range(estate.random.choices((1, 2), (15, 1))[0])]
    metrics = estate.random.choices(("lean", "full", "brief", "none"), (85, 5, 3, 7))[0]
    due = hour * HOUR + estate.random.randrange(0, HOUR, 5 * MINUTE)
    task = estate.task(inputs, outputs, due=due, metrics=metrics)
    if estate.random.random() < 0.5:
        implied = {further for upstream in task.depends_on for further in upstream.depends_on}
        task.depends_on = [upstream for upstream in task.depends_on if upstream not in implied]
    return task


def use_the_leaves(estate):
    read = {table for task in estate.tasks for table in task.inputs}
    for table in estate.shared_tables:
        if table not in read:
            estate.use(table)
