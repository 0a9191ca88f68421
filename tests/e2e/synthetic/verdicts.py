"""The part of the truth that follows from the whole platform, and not from one case."""

from collections import Counter, defaultdict

from .spark import cpu_seconds, memory_mb_seconds

HOT_DAYS = 7
HOT_READS = 35
# Under this share a task is plainly not costly. The planted ones have several times as much.
PLAINLY_SMALL_SHARE = 0.005


def judge_heat(estate, history):
    """A table is hot if its sure reads suffice, and open if doubtful ones or last week's could make it so."""
    sure, possible = count_reads(estate, history)
    for table in estate.tables:
        if sum(sure[table][age] for age in range(HOT_DAYS)) >= HOT_READS:
            estate.truth.expect("hot_table", table)
            continue
        reads = [possible[table][age] for age in range(2 * HOT_DAYS + 1)]
        # Seven days touch eight dates.
        if any(sum(reads[first : first + HOT_DAYS + 1]) >= HOT_READS for first in range(HOT_DAYS)):
            estate.truth.leave_open("hot_table", table)


def count_reads(estate, history):
    """By table and age. Reads through a view, by a cold task, or by a run that did not succeed are doubtful."""
    sure, possible = defaultdict(Counter), defaultdict(Counter)

    def add_possible(table, reads):
        possible[table].update(reads)
        for base in table.view_of:
            add_possible(base, reads)

    for table in estate.tables:
        reads = Counter(age for age, user in table.accesses if user != "steward")
        sure[table].update(reads)
        add_possible(table, reads)
    for task in estate.tasks:
        is_cold = (task.name,) in estate.truth.expected["cold_task"]
        for table in task.inputs:
            if table not in task.outputs:
                add_possible(table, history.tries[task])
                if not is_cold:
                    sure[table].update(history.successes[task])
    return sure, possible


def leave_middling_costs_open(estate, history):
    """Mostly for small platforms, where an ordinary task can be a large part of the whole."""
    measured = [task for task in estate.tasks if task.metrics != "none"]
    for measure in (cpu_seconds, memory_mb_seconds):
        used = {task: usual_use(task, history, measure) for task in measured}
        limit = PLAINLY_SMALL_SHARE * sum(used.values())
        for task, amount in used.items():
            is_settled = task in estate.big_by_right or (task.name,) in estate.truth.expected["costly_task"]
            if amount > limit and not is_settled:
                estate.truth.leave_open("costly_task", task)


def usual_use(task, history, measure):
    runs = sum(history.successes[task][age] for age in range(HOT_DAYS))
    return runs * measure(task.job, task.job.seconds)
