"""A seeded data platform with planted faults, healthy look-alikes, and the findings that it should give."""

from . import cold_cases, cost_cases, dependency_cases, heat_cases, run_cases, warehouse
from .declarations import declarations
from .estate import Estate
from .history import History
from .verdicts import judge_heat, leave_middling_costs_open

# The cases are written for this size, and are planted in proportion at any other.
FULL_SIZE = 10_000
SMALLEST_SIZE = 2_000


def generate(output, tasks=FULL_SIZE, seed=1):
    """Writes the commands to a text file, one a line, and gives the estate with its `truth`."""
    if tasks < SMALLEST_SIZE:
        raise ValueError(f"a platform needs at least {SMALLEST_SIZE} tasks to hold every case")
    estate = Estate(seed, scale=tasks / FULL_SIZE)
    warehouse.build_layers(estate, tasks // 2)
    for cases in (dependency_cases, cold_cases, heat_cases, run_cases):
        cases.plant(estate)
    warehouse.add_reports(estate, tasks - len(estate.tasks) - cost_cases.TASKS)
    cost_cases.plant(estate)

    history = History(estate)
    output.writelines(declarations(estate))
    output.writelines(history.commands())
    judge_heat(estate, history)
    leave_middling_costs_open(estate, history)
    return estate
