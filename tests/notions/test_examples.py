"""Published tables, and second opinions from other libraries."""

import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from fairdash.notions import NOTIONS, Outcomes, assess, intervals
from fairdash.notions.curves import at_thresholds, score_curves
from fairdash.notions.pooling import split_by


def random_outcomes(seed, rows=400, groups=3):
    rng = np.random.default_rng(seed)
    group = rng.integers(0, groups, rows)
    score = rng.beta(2 + group, 3)
    label = 1 * (rng.random(rows) < score)
    given = pd.Categorical(rng.integers(0, 3, rows))
    return Outcomes(
        pd.Categorical(group.astype(str)), 1.0 * (score > 0.5), label, score, None, given
    )


def test_hiring(sample):
    table = sample("hiring")
    decision, label = ((table[name] == "yes").to_numpy(float) for name in ("selected", "hired"))
    result = assess(Outcomes(pd.Categorical(table.gender), decision, label, table.score.to_numpy()))
    assert result.to_dict()["groups"] == {
        "Female": {"n": 5, "selected": 2, "tp": 1, "fp": 1, "fn": 2, "tn": 1},
        "Male": {"n": 7, "selected": 4, "tp": 3, "fp": 1, "fn": 2, "tn": 1},
    }
    expected = {
        "statistical_parity": (2 / 5, 4 / 7),
        "equal_opportunity": (1 / 3, 3 / 5),
        "predictive_equality": (1 / 2, 1 / 2),
        "predictive_parity": (1 / 2, 3 / 4),
        "negative_predictive_parity": (1 / 3, 1 / 3),
        "overall_accuracy_equality": (2 / 5, 4 / 7),
        "treatment_equality": (2 / 3, 2 / 3),
        "equalizing_disincentives": (-1 / 6, 1 / 10),
        "balance_positive": (0.3, 0.5),
        "balance_negative": (0.35, 0.3),
    }
    for key, (female, male) in expected.items():
        finding = result.findings[key]
        assert finding.rates[finding.rate].value == approx([female, male]), key
        assert (finding.gap, finding.verdict) == (approx(abs(female - male)), "unsure"), key
    assert result.findings["treatment_equality"].figures["fn_over_fp"] == {"Female": 2, "Male": 2}
    assert result.findings["rawlsian_max_min"].figures["worst"] == approx(2 / 5)
    assert result.findings["total_fairness"].gap == approx(3 / 5 - 1 / 3)
    smoothed = np.log((4.5 / 8) / (2.5 / 6))
    assert result.findings["differential_fairness"].gap == approx(smoothed)


def test_compas(sample):
    table, pair = sample("compas"), ("African-American", "Caucasian")
    score, label = table.decile_score.to_numpy(float), table.two_year_recid.to_numpy()
    result = assess(
        Outcomes(pd.Categorical(table.race), 1.0 * (score >= 5), label, score, compared=pair)
    )
    groups = result.to_dict()["groups"]
    cells = [[groups[name][cell] for cell in ("tn", "fp", "fn", "tp")] for name in pair]
    assert cells == [[990, 805, 532, 1369], [1139, 349, 461, 505]]
    alarms = result.findings["predictive_equality"]
    assert (alarms.highest, alarms.lowest, alarms.verdict) == (*pair, "gap")
    assert (alarms.gap, alarms.ratio) == approx((0.4485 - 0.2345, 0.2345 / 0.4485), abs=2e-4)
    assert result.findings["equal_opportunity"].gap == approx(0.4772 - 0.2799, abs=1e-4)
    assert result.findings["predictive_parity"].gap == approx(1369 / 2174 - 505 / 854)
    assert list(result.findings["calibration"].rates) == [str(value) for value in range(1, 11)]
    assert result.findings["calibration"].verdict != "gap"
    assert "not a probability" in result.findings["well_calibration"].reason


def test_berkeley(sample):
    table = sample("berkeley")
    outcomes = Outcomes(pd.Categorical(table.gender), (table.admitted == "yes").to_numpy(float))
    split = split_by(outcomes, table.department)
    assert (split.pooled.highest, split.pooled.gap) == ("Male", approx(0.1416, abs=5e-5))
    assert (split.within.highest, split.within.gap) == ("Female", approx(0.0426, abs=5e-5))
    assert split.effect == "reverses"
    assert "gap at A (Female 20.3 points above Male)" in split.within.basis
    assert split.pooled.basis is None
    assert [name for name, part in split.within.parts.items() if part.verdict == "gap"] == ["A"]


@pytest.mark.parametrize("seed", [0, 2])
def test_agrees_with_fairlearn_and_scikit_learn(seed):
    from fairlearn import metrics
    from sklearn.metrics import mutual_info_score, normalized_mutual_info_score

    outcomes = random_outcomes(seed, rows=700, groups=2 + seed)
    found = assess(outcomes).findings
    groups, decision = np.asarray(outcomes.groups), outcomes.decision.astype(int)
    for ours, theirs in [
        (found["statistical_parity"].gap, metrics.demographic_parity_difference),
        (found["statistical_parity"].ratio, metrics.demographic_parity_ratio),
        (found["equal_opportunity"].gap, metrics.equal_opportunity_difference),
        (found["predictive_equality"].gap, metrics.false_positive_rate_difference),
        (found["equalized_odds"].gap, metrics.equalized_odds_difference),
        (found["overall_accuracy_equality"].gap, metrics.accuracy_score_difference),
    ]:
        assert ours == approx(theirs(outcomes.label, decision, sensitive_features=groups))
    assert found["prejudice_index"].gap == approx(mutual_info_score(groups, decision))
    normalised = normalized_mutual_info_score(groups, decision, average_method="geometric")
    assert found["prejudice_index"].figures["normalised"] == approx(normalised)


def test_intervals_agree_with_statsmodels(selected):
    from statsmodels.stats.proportion import confint_proportions_2indep

    finding = assess(selected({"a": (56, 70), "b": (48, 80), "c": (60, 90)})).findings
    expected = confint_proportions_2indep(56, 70, 48, 80, method="newcomb", alpha=0.05 / 3)
    assert finding["statistical_parity"].low == approx(expected[0])
    assert finding["statistical_parity"].high == approx(expected[1])


def test_fisher_agrees_with_scipy():
    from scipy.stats import fisher_exact

    rng = np.random.default_rng(0)
    cells = rng.integers(0, rng.choice([3, 12, 90, 5000], (300, 4)))
    cells[np.arange(300), rng.integers(0, 4, 300)] = rng.integers(0, 5, 300)
    a, b, c, d = cells.T
    expected = [fisher_exact(table.reshape(2, 2)).pvalue for table in cells]
    assert intervals.fisher(a, a + b, c, c + d) == approx(expected, rel=1e-6, abs=1e-20)


def test_counted_rows_equal_repeated_rows_in_any_order():
    outcomes = random_outcomes(1)
    outcomes = replace(outcomes, score=100 * outcomes.score)
    rng = np.random.default_rng(0)
    times = rng.integers(1, 4, len(outcomes.decision))
    rows = rng.permutation(np.repeat(np.arange(len(times)), times))
    columns = ("groups", "decision", "label", "score", "given")
    repeated = assess(Outcomes(**{name: getattr(outcomes, name)[rows] for name in columns}))
    for key, finding in assess(replace(outcomes, weight=1.0 * times)).findings.items():
        other = repeated.findings[key]
        expected = approx((other.gap, other.low, other.high), nan_ok=True)
        assert (finding.gap, finding.low, finding.high) == expected, key


@pytest.mark.parametrize("rows", [1, 2, 3, 5, 9, 30])
def test_tiny_tables_give_ordered_bounds_and_valid_json(rows):
    for seed in range(6):
        result = assess(random_outcomes(seed, rows), tolerance=0.05 * (seed > 0))
        json.dumps(result.to_dict(), allow_nan=False)
        assert result.findings.keys() == NOTIONS.keys()
        for key, finding in result.findings.items():
            if finding.verdict == "undefined":
                assert finding.reason and np.isnan(finding.gap), key
            else:
                assert 0 <= finding.low <= finding.gap + 1e-12 <= finding.high + 2e-12, key


def test_curves_agree_with_deciding_at_each_threshold():
    outcomes = random_outcomes(2)
    curves = score_curves(outcomes)
    for step in (0, 70, -1):
        direct = assess(at_thresholds(outcomes, curves.thresholds[step], {}), notions=()).counts
        for name, array in direct.arrays().items():
            assert getattr(curves.counts, name)[step] == approx(array)
    assert curves.histogram.sum() == 400
    first = outcomes.groups == "0"
    positive, negative = (outcomes.score[first & (outcomes.label == y)] for y in (1, 0))
    assert curves.auc.value[0] == approx((positive[:, None] > negative).mean())
    assert not at_thresholds(outcomes, 0.5, {"0": 2}).decision[first].any()


def test_importing_is_light():
    heavy = "{'sklearn', 'statsmodels', 'scipy.stats'} & sys.modules.keys()"
    code = f"import sys, fairdash.notions; sys.exit(bool({heavy}))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
