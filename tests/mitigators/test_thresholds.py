from itertools import product

import numpy as np
import pandas as pd
import pytest
from fairlearn.postprocessing import ThresholdOptimizer as FairlearnOptimizer
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from fairdash.mitigators.post.threshold_optimizer import ThresholdOptimizer
from fairdash.notions import Outcomes, assess

NOTIONS = ["statistical_parity", "equal_opportunity", "predictive_equality", "equalized_odds"]


def scored(rows, groups, seed=0):
    rng = np.random.default_rng(seed)
    group = rng.integers(groups, size=rows)
    score = expit(rng.normal(1 - 2 * group / (groups - 1), 1.5))
    return score, (rng.random(rows) < score).astype(int), group


def measure(chances, y, group, notion):
    result = assess(Outcomes(pd.Categorical(group.astype(str)), chances, y), notions=[notion])
    return result.findings[notion].gap, result.accuracy


@pytest.mark.parametrize(
    ("notion", "groups", "strength", "tied"),
    list(product(NOTIONS, [2, 5], [0.5, 1], [False, True])),
)
def test_the_constraint_holds(notion, groups, strength, tied):
    score, y, group = scored(6000, groups)
    score = score.round(1) if tied else score
    optimizer = ThresholdOptimizer(notion=notion, strength=strength)
    chances = optimizer.fit_scores(score, y, sensitive_features=group).decide_scores(
        score, sensitive_features=group
    )
    before, _ = measure(score >= 0.5, y, group, notion)
    assert measure(chances, y, group, notion)[0] <= (1 - strength) * before + 0.008


@pytest.mark.parametrize(
    ("notion", "theirs"),
    list(
        zip(
            NOTIONS,
            [
                "demographic_parity",
                "true_positive_rate_parity",
                "false_positive_rate_parity",
                "equalized_odds",
            ],
            strict=True,
        )
    ),
)
def test_as_accurate_as_fairlearn(notion, theirs):
    score, y, group = scored(5000, 3)
    model = LogisticRegression().fit(score[:, None], y)
    score, X = model.predict_proba(score[:, None])[:, 1], score[:, None]
    peer = FairlearnOptimizer(estimator=model, constraints=theirs, prefit=True)
    expected = peer.fit(X, y, sensitive_features=group)._pmf_predict(X, sensitive_features=group)
    ours = ThresholdOptimizer(notion=notion).fit_scores(score, y, sensitive_features=group)
    accuracy = measure(ours.decide_scores(score, sensitive_features=group), y, group, notion)[1]
    assert accuracy == pytest.approx(measure(expected[:, 1], y, group, notion)[1], abs=0.004)


@pytest.mark.parametrize("notion", NOTIONS)
def test_a_tiny_group_does_not_move_the_others(notion):
    score, y, group = scored(4000, 2)
    alone = ThresholdOptimizer(notion=notion, strength=0.7)
    alone.fit_scores(score, y, sensitive_features=group)
    joined = ThresholdOptimizer(notion=notion, strength=0.7).fit_scores(
        np.r_[score, 0.01, 0.02, 0.03], np.r_[y, 1, 0, 0], sensitive_features=np.r_[group, 7, 7, 7]
    )
    one, other = (o.decide_scores(score, sensitive_features=group) for o in (alone, joined))
    assert np.abs(one - other).mean() < 0.005


def test_an_unseen_group_gets_the_overall_threshold():
    score, y, group = scored(1000, 2)
    fitted = ThresholdOptimizer().fit_scores(score, y, sensitive_features=group)
    decided = fitted.decide_scores([0.49, 0.5, 0.9], sensitive_features=["new", "new", None])
    assert decided.tolist() == [0, 1, 1]


@pytest.mark.parametrize("notion", NOTIONS)
def test_a_strict_threshold_stays_strict(notion):
    score, y, group = scored(20_000, 2)
    fitted = ThresholdOptimizer(notion=notion, threshold=0.9)
    fitted.fit_scores(score, y, sensitive_features=group)
    assert fitted.decide_scores(score, sensitive_features=group).mean() < 0.15


def test_parity_holds_where_people_fall_into_few_kinds():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"sex": rng.choice(["f", "m"], 4000), "job": rng.choice(list("abc"), 4000)})
    chance = X["job"].map({"a": 0.2, "b": 0.4, "c": 0.6}) + 0.2 * (X["sex"] == "m")
    fitted = ThresholdOptimizer().fit(X, rng.random(4000) < chance, sensitive_features=X["sex"])
    rates = (
        pd.Series(fitted.decision_chance(X, sensitive_features=X["sex"])).groupby(X["sex"]).mean()
    )
    assert np.ptp(rates) < 0.01
