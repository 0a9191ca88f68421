"""The health models on a generated platform whose faults are known. STEWARD_SEEDS="2 3" tries other platforms."""

import os

import pytest
from synthetic import FULL_SIZE, generate
from synthetic.clock import NOW, stamp
from synthetic.truth import KINDS

SEEDS = [int(seed) for seed in os.environ.get("STEWARD_SEEDS", "1").replace(",", " ").split()]
LEAST_PRECISION = 0.99
LEAST_RECALL = 0.98


def score_table(scores, truth):
    rows = [f"{'kind':20}{'expected':>9}{'open':>6}{'false':>7}{'missed':>8}{'precision':>11}{'recall':>9}"]
    for kind, score in scores.items():
        rows.append(
            f"{kind:20}{len(truth.expected[kind]):9}{len(truth.open[kind]):6}{len(score.false_alarms):7}"
            f"{len(score.misses):8}{score.precision:11.1%}{score.recall:9.1%}"
        )
    return "\n".join(rows)


def mistakes(kind, score, estate):
    return sorted(
        f"{kind}: {what} [{estate.case_of.get(key[0], 'unknown')}] {' -> '.join(key)}"
        for what, keys in (("false alarm", score.false_alarms), ("miss", score.misses))
        for key in keys
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_planted_faults_are_found_and_look_alikes_are_not(steward, tmp_path, capsys, seed):
    commands = tmp_path / "platform.jsonl"
    with commands.open("w") as output:
        estate = generate(output, FULL_SIZE, seed)
    assert len(estate.tasks) == FULL_SIZE
    assert steward.json("ingest", commands)["rejected"] == 0
    commands.unlink()

    findings = steward.json("findings", "--now", stamp(NOW))
    scores = {kind: estate.truth.score(kind, findings) for kind in KINDS}
    with capsys.disabled():
        print(f"\nseed {seed}\n{score_table(scores, estate.truth)}")

    problems = []
    for kind, score in scores.items():
        assert estate.truth.expected[kind], f"no {kind} was planted"
        # Unsound metrics must give no finding at all, whatever room the precision leaves.
        trusts_damage = any(estate.case_of.get(key[0], "").startswith("damaged") for key in score.false_alarms)
        if score.precision < LEAST_PRECISION or score.recall < LEAST_RECALL or trusts_damage:
            problems += mistakes(kind, score, estate)
    if problems:
        pytest.fail("\n".join(problems), pytrace=False)
