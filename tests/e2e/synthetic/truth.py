"""What the models should find, and how well they did."""

from dataclasses import dataclass

KINDS = (
    "cold_task",
    "missing_dependency",
    "wrong_dependency",
    "misconfigured_task",
    "slow_task",
    "costly_task",
    "skewed_task",
    "cold_table",
    "hot_table",
)
PAIRED_KINDS = ("missing_dependency", "wrong_dependency")


@dataclass
class Score:
    hits: int
    false_alarms: list
    misses: list

    @property
    def precision(self):
        return self.hits / (self.hits + len(self.false_alarms)) if self.false_alarms else 1.0

    @property
    def recall(self):
        return self.hits / (self.hits + len(self.misses)) if self.misses else 1.0


class Truth:
    """A finding's key is its subject's name and, for a dependency, the other task's."""

    def __init__(self):
        self.expected = {kind: set() for kind in KINDS}
        self.open = {kind: set() for kind in KINDS}

    def expect(self, kind, *entities):
        self.expected[kind].add(tuple(each.name for each in entities))

    def leave_open(self, kind, *entities):
        """For what engineers could fairly disagree on. It counts neither way."""
        self.open[kind].add(tuple(each.name for each in entities))

    def score(self, kind, findings):
        found = {key_of(each) for each in findings if each["kind"] == kind} - self.open[kind]
        expected = self.expected[kind]
        return Score(len(found & expected), sorted(found - expected), sorted(expected - found))


def key_of(finding):
    if finding["kind"] in PAIRED_KINDS:
        return (finding["subject"], finding["evidence"]["other"])
    return (finding["subject"],)
