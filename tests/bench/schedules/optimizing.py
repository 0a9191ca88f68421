"""`sandbox optimize` on PSPLIB's instances, beside OR-Tools CP-SAT with the same time and all cores."""

import argparse
import os
from collections import defaultdict
from pathlib import Path
from statistics import mean

import psplib
from ortools.sat.python import cp_model
from program import Steward


def steward_starts(instance, seconds):
    return Steward(psplib.commands(instance)).json("sandbox", "optimize", "--seconds", str(seconds))["starts"]


def cp_sat_starts(instance, seconds):
    model = cp_model.CpModel()
    horizon = sum(instance.durations)
    starts = [model.new_int_var(0, horizon, f"j{job}") for job in range(len(instance.durations))]
    spans = [
        model.new_fixed_size_interval_var(start, length, "")
        for start, length in zip(starts, instance.durations, strict=True)
    ]
    for job, successors in enumerate(instance.successors):
        for later in successors:
            model.add(starts[job] + instance.durations[job] <= starts[later])
    for resource, capacity in enumerate(instance.capacities):
        model.add_cumulative(spans, [needs[resource] for needs in instance.needs], capacity)
    # The last job is a dummy that follows all others.
    model.minimize(starts[-1])
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = seconds
    solver.parameters.num_workers = os.cpu_count()
    assert solver.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    return {start.name: solver.value(start) for start in starts}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of .sm files, with a best_known.csv (instance, best_known)")
    parser.add_argument("--seconds", type=float, default=2)
    parser.add_argument("--without-peer", action="store_true")
    options = parser.parse_args()
    solvers = {"steward": steward_starts} | ({} if options.without_peer else {"CP-SAT": cp_sat_starts})

    gaps = defaultdict(list)
    for name, best in psplib.best_known(options.folder).items():
        instance = psplib.read(options.folder / name)
        lengths = {who: psplib.makespan(instance, solve(instance, options.seconds)) for who, solve in solvers.items()}
        print(f"{name:12} best known {best:4}", *(f"{who} {length:4.0f}" for who, length in lengths.items()), sep="  ")
        for who, length in lengths.items():
            for group in (f"{len(instance.durations) - 2} jobs", "all"):
                gaps[group, who].append(length / best - 1)
    for (group, who), each in sorted(gaps.items()):
        print(f"{group:9} {who:8} {mean(each):.2%} above the best known")


if __name__ == "__main__":
    main()
