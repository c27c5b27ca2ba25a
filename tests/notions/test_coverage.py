"""Coverage and false alarms by simulation. `RUNS=2000 pytest -s` prints the full figures."""

import os

import numpy as np
import pandas as pd
import pytest

from fairdash.notions import NOTIONS, Counts, Outcomes, assess, assess_counts

RUNS = int(os.environ.get("RUNS", 100))
SCORES = np.array([0.1, 0.3, 0.45, 0.7, 0.9])


def population(sizes, unfairness):
    """A function from each group's people per kind to outcomes, and each kind's chance."""
    group, stratum, level, label = np.indices((len(sizes), 2, len(SCORES), 2)).reshape(4, -1)
    score = SCORES[level]
    outcome = score + unfairness * group * 0.04
    chance = np.exp(level * (0.3 * stratum - 0.5 + 0.3 * unfairness * group))
    chance = (chance * np.where(label, outcome, 1 - outcome)).reshape(len(sizes), -1)

    def outcomes(people):
        kept = people.ravel() > 0
        groups, given = pd.Categorical(group[kept]), pd.Categorical(stratum[kept])
        decision, weight = 1.0 * (score[kept] > 0.5), 1.0 * people.ravel()[kept]
        return Outcomes(groups, decision, label[kept], score[kept], weight, given)

    return outcomes, chance / chance.sum(1, keepdims=True)


def allowance(share):
    """Two standard errors of the simulation itself."""
    return 2 * np.sqrt(share * (1 - share) / RUNS)


@pytest.mark.parametrize(
    ("sizes", "unfairness"),
    [((4000, 500, 150, 50, 30), 0), ((60, 40), 0), ((2000, 400, 150), 1), ((80, 40), 1)],
)
def test_every_notion_covers_the_truth(sizes, unfairness):
    outcomes, chance = population(sizes, unfairness)
    truth = assess(outcomes(chance * np.array(sizes)[:, None] * 1e9)).findings
    rng = np.random.default_rng(0)
    runs = [assess(outcomes(rng.multinomial(sizes, chance))).findings for _ in range(RUNS)]
    for key in NOTIONS:
        found = [run[key] for run in runs if run[key].verdict != "undefined"]
        covered = np.mean([f.low - 1e-9 <= truth[key].gap <= f.high + 1e-9 for f in found])
        gaps = np.mean([f.verdict == "gap" for f in found])
        print(f"{sizes} {key}: covered {covered:.1%}, gap verdict {gaps:.1%}")
        assert covered >= 0.95 - allowance(0.95), key
        assert unfairness or gaps <= 0.05 + allowance(0.05), key


@pytest.mark.parametrize("rate", [0.3, 0.02])
def test_a_fair_model_with_small_groups_is_rarely_accused(rate):
    sizes, rng = np.array([4000, 500, 150, 50, 30]), np.random.default_rng(0)
    found = [
        assess_counts("abcde", Counts(n=sizes, selected=selected), notions=["statistical_parity"])
        for selected in rng.binomial(sizes, rate, (6 * RUNS, 5))
    ]
    findings = [result.findings["statistical_parity"] for result in found]
    accused = np.mean([finding.verdict == "gap" for finding in findings])
    covered = np.mean([finding.low == 0 for finding in findings])
    print(f"Selecting {rate:.0%}: accused {accused:.1%}, covered {covered:.1%}")
    assert accused <= 0.05
    assert covered >= 0.93
