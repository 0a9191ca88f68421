"""From tests/e2e: python -m synthetic FILE [--tasks N] [--seed N]"""

import argparse

from . import FULL_SIZE, generate
from .clock import NOW, stamp
from .truth import KINDS


def main():
    parser = argparse.ArgumentParser(description="Writes a generated platform as commands.")
    parser.add_argument("file")
    parser.add_argument("--tasks", type=int, default=FULL_SIZE)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with open(options.file, "w") as output:
        estate = generate(output, options.tasks, options.seed)
    print(f"{len(estate.tasks)} tasks and {len(estate.tables)} tables; judge them with --now {stamp(NOW)}")
    for kind in KINDS:
        print(f"{kind:20} {len(estate.truth.expected[kind]):5} expected {len(estate.truth.open[kind]):4} open")


if __name__ == "__main__":
    main()
