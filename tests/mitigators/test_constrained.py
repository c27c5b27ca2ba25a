"""The promises of the methods that train under a constraint or by boosting."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import LinearConstraint, minimize
from scipy.special import expit
from sklearn.ensemble import AdaBoostClassifier
from sklearn.neighbors import KNeighborsClassifier

from fairdash.charts.tree import TREE_TABLE, tree_chart
from fairdash.errors import InputError
from fairdash.mitigators.hybrid.fae import FairnessAwareEnsemble
from fairdash.mitigators.inproc.adafair import AdaFair
from fairdash.mitigators.inproc.covariance_constraint import CovarianceConstraint
from fairdash.mitigators.inproc.disparate_mistreatment import DisparateMistreatment
from fairdash.mitigators.inproc.exponentiated_gradient import ExponentiatedGradient
from fairdash.mitigators.inproc.fair_tree import FairTree
from fairdash.mitigators.inproc.gerryfair import GerryFair
from fairdash.mitigators.inproc.grid_search import GridSearch
from fairdash.mitigators.inproc.proxy_fairness import ProxyFairness
from fairdash.mitigators.inproc.questions import Questions
from fairdash.mitigators.inproc.stumps import adaboost
from fairdash.models.model import Model

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:fairlearn")

LABELS = {
    "statistical_parity": [(0, 1)],
    "equal_opportunity": [(1,)],
    "predictive_equality": [(0,)],
    "equalized_odds": [(0,), (1,)],
}


def biased(groups=2, rows=2000, seed=0):
    """The label follows `skill`, which is alike in all groups, and `contacts`, which is not."""
    rng = np.random.default_rng(seed)
    group = np.arange(rows) % groups
    X = pd.DataFrame(
        {
            "skill": rng.normal(size=rows),
            "contacts": rng.normal(2 * group / (groups - 1) - 1),
            "area": np.where(rng.random(rows) < 0.1 + 0.8 * group / (groups - 1), "east", "west"),
            "group": group.astype(str),
        }
    )
    y = (rng.random(rows) < expit(2 * X["skill"] + X["contacts"])).to_numpy(int)
    return X, y, X[["group"]]


def fitted(method, data):
    X, y, sensitive = data
    return method.fit(X, y, sensitive_features=sensitive)


def chances(method, data):
    return method.decision_chance(data[0], sensitive_features=data[2])


def gap(method, data, notion="statistical_parity"):
    decided, y, group = pd.Series(chances(method, data)), data[1], data[2]["group"]
    return max(np.ptp(decided[np.isin(y, among)].groupby(group).mean()) for among in LABELS[notion])


def accuracy(method, data):
    return 1 - np.abs(chances(method, data) - data[1]).mean()


@pytest.mark.parametrize(("method", "slack"), [(ExponentiatedGradient, 0.002), (GridSearch, 0.04)])
@pytest.mark.parametrize(
    ("notion", "groups"), [*product(LABELS, [2]), ("statistical_parity", 5), ("equalized_odds", 3)]
)
def test_a_reduction_keeps_the_allowed_gap(method, slack, notion, groups):
    data = biased(groups)
    before = gap(fitted(method(strength=0), data), data, notion)
    mitigated = fitted(method(strength=0.7, notion=notion), data)
    assert 0.1 * before < gap(mitigated, data, notion) <= 0.3 * before + slack
    assert accuracy(mitigated, data) > 0.75


def test_exponentiated_gradient_is_as_accurate_as_plain_fairlearn():
    from fairlearn import reductions
    from sklearn.linear_model import LogisticRegression

    X, y, sensitive = data = biased()
    matrix = pd.get_dummies(X, dtype=float)
    constraint = reductions.DemographicParity(difference_bound=0)
    theirs = reductions.ExponentiatedGradient(LogisticRegression(), constraint)
    decided = theirs.fit(matrix, y, sensitive_features=sensitive)._pmf_predict(matrix)[:, 1]
    ours = fitted(ExponentiatedGradient(), data)
    assert accuracy(ours, data) >= 1 - np.abs(decided - y).mean() - 0.005


@pytest.mark.parametrize(
    "estimator", [Model("boosting", {"max_iter": 10}), KNeighborsClassifier(60)], ids=str
)
def test_a_reduction_wraps_other_learners_even_without_weights(estimator):
    X, y, sensitive = biased(rows=600)
    data = X.drop(columns="area").astype(float), y, sensitive
    before = gap(fitted(GridSearch(estimator=estimator, strength=0), data), data)
    assert gap(fitted(GridSearch(estimator=estimator, grids=2), data), data) < before / 3


def test_a_tiny_group_does_not_bend_the_reduction():
    X, y, sensitive = data = biased()
    renamed = sensitive.copy()
    renamed.iloc[np.argsort(-X["skill"].to_numpy())[:3]] = "tiny"
    alone = fitted(ExponentiatedGradient(), data)
    joined = fitted(ExponentiatedGradient(), (X, y, renamed))
    assert accuracy(joined, data) == pytest.approx(accuracy(alone, data), abs=0.01)


def test_proxy_fairness_helps_the_real_groups_without_seeing_them():
    X, y, _ = data = biased()
    plain = fitted(ProxyFairness(), data)
    assert "No proxy column is named" in plain.notes_[0]
    seeing = fitted(ProxyFairness(proxy="area"), data)
    blind = ProxyFairness(proxy="area").fit(X.drop(columns="group"), y)
    assert gap(seeing, data) < gap(plain, data) * 2 / 3
    assert (chances(seeing, data) == blind.decision_chance(X)).all()
    assert "4 groups" in fitted(ProxyFairness(proxy="contacts", strength=0), data).notes_[0]
    with pytest.raises(InputError, match="not a sensitive column"):
        fitted(ProxyFairness(proxy="group"), data)


def margins(method, X):
    return method.model_.learner_.decision_function(method.model_.encoder_.transform(X))


def log_loss(margin, y):
    return np.mean(np.logaddexp(0, margin) - y * margin)


@pytest.mark.parametrize("groups", [2, 5])
def test_the_covariance_bound_holds(groups):
    X, _, _ = data = biased(groups)
    spreads = [
        np.ptp(pd.Series(margins(fitted(method, data), X)).groupby(X["group"]).mean())
        for method in (CovarianceConstraint(strength=strength) for strength in (0, 0.5, 1))
    ]
    assert np.divide(spreads, spreads[0]) == pytest.approx([1, 0.5, 0], abs=0.01)


def test_the_covariance_constraint_finds_the_optimum_of_slsqp():
    X, y, _ = data = biased()
    ours = fitted(CovarianceConstraint(), data)
    matrix = np.c_[ours.model_.encoder_.transform(X).toarray(), np.ones(len(X))]
    centred = (X["group"] == "1").to_numpy() - 0.5
    best = minimize(
        lambda w: log_loss(matrix @ w, y) + w[:-1] @ w[:-1] / (2 * len(y)),
        np.zeros(matrix.shape[1]),
        method="SLSQP",
        constraints=LinearConstraint(centred @ matrix / len(y), 0, 0),
        tol=1e-12,
    )
    assert margins(ours, X) == pytest.approx(matrix @ best.x, abs=0.02)


def test_the_second_form_spends_the_allowed_loss_and_no_more():
    X, y, _ = data = biased()
    plain = fitted(CovarianceConstraint(strength=0), data)
    bounded = fitted(CovarianceConstraint(bound="loss", extra_loss=0.04), data)
    assert 1.035 < log_loss(margins(bounded, X), y) / log_loss(margins(plain, X), y) < 1.042
    assert gap(bounded, data) < gap(plain, data) * 2 / 3


@pytest.mark.parametrize(
    ("method", "notion"),
    [
        *product([DisparateMistreatment], list(LABELS)[1:]),
        *product([AdaFair], LABELS),
        (FairnessAwareEnsemble, "equal_opportunity"),
        (GerryFair, "predictive_equality"),
    ],
)
@pytest.mark.parametrize(("groups", "favourable"), [(2, 1), (3, 0)])
def test_the_gap_falls_on_unseen_rows(method, notion, groups, favourable):
    seen, unseen = biased(groups, 3000), biased(groups, 6000, seed=1)
    plain, mitigated = (
        fitted(method(strength=strength, notion=notion, favourable=favourable), seen)
        for strength in (0, 1)
    )
    assert gap(mitigated, unseen, notion) < gap(plain, unseen, notion) * 2 / 3
    assert accuracy(mitigated, unseen) - 0.5 > (accuracy(plain, unseen) - 0.5) / 2


def test_boosted_stumps_agree_with_scikit_learn():
    X, y, _ = biased()
    X = (X[["skill", "contacts"]] * 4).round()
    questions = Questions(X, cuts=64)
    bins = questions.bins(X)
    ours = adaboost(questions, bins, y, 15).margins(bins)
    theirs = AdaBoostClassifier(n_estimators=15).fit(X, y)
    expected = theirs.decision_function(X) * theirs.estimator_weights_.sum() / 2
    assert ours == pytest.approx(expected)


def test_gerryfair_mends_what_parity_for_each_column_misses():
    rng = np.random.default_rng(0)
    sensitive = pd.DataFrame({"sex": np.arange(2000) % 2, "race": np.arange(2000) // 2 % 2})
    favoured = (sensitive["sex"] == sensitive["race"]).to_numpy()
    X = pd.DataFrame({"skill": rng.normal(size=2000), "club": rng.normal(2 * favoured - 1, 0.5)})
    data = X, (rng.random(2000) < expit(2 * X["skill"] + X["club"])).to_numpy(int), sensitive
    decided = [pd.Series(chances(fitted(GerryFair(strength=s), data), data)) for s in (0, 0.5, 1)]
    assert max(np.ptp(decided[0].groupby(sensitive[name]).mean()) for name in sensitive) < 0.05
    gaps = np.array([np.ptp(own.groupby(favoured).mean()) for own in decided])
    assert gaps[0] > 0.3
    assert gaps / gaps[0] == pytest.approx([1, 0.5, 0], abs=0.1)
    assert np.abs(decided[2] - data[1]).mean() < 0.3


@pytest.mark.parametrize(("groups", "strength"), [(2, 0.3), (2, 0.7), (3, 0.5)])
def test_the_exact_tree_is_the_best_of_all_trees(groups, strength):
    X, y, sensitive = biased(groups, 150)
    X = pd.DataFrame({"a": X["skill"] > 0, "b": X["contacts"] > 0, "c": X["skill"] > 0.7})
    columns, group = X.to_numpy().T, sensitive["group"].to_numpy()
    trees = np.array(
        [
            np.where(root, np.where(left, a, b), np.where(right, c, d))
            for root, left, right in product(columns, repeat=3)
            for a, b, c, d in product((0, 1), repeat=4)
        ]
    )
    index = sum(np.abs(trees[:, group == g].mean(axis=1) - trees.mean(axis=1)) for g in set(group))
    errors = np.abs(trees - y).mean(axis=1)
    data = X, y, sensitive
    plain, fair = (fitted(FairTree(strength=s), data) for s in (0, strength))
    allowed = (1 - strength) * plain.index_
    assert 1 - accuracy(plain, data) == pytest.approx(errors.min())
    assert 1 - accuracy(fair, data) == pytest.approx(errors[index <= allowed + 1e-9].min())
    assert fair.proven_
    assert not fair.notes_


@pytest.mark.parametrize("index", ["impact", "treatment"])
@pytest.mark.parametrize("search", ["exact", "greedy"])
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_a_tree_keeps_its_index_within_the_bound(index, search, task):
    X, y, sensitive = biased(rows=600)
    data = X, 1000 * (X["skill"] + X["contacts"]) if task == "regression" else y, sensitive
    options = {"index": index, "search": search, "task": task}
    plain, fair = (fitted(FairTree(strength=s, **options), data) for s in (0, 0.5))
    assert 0 < fair.index_ <= plain.index_ / 2 + 1e-6
    assert ("greedily" in " ".join(fair.notes_)) == (search == "greedy")
    if index == "impact":
        assert fair.index_ == pytest.approx(
            np.ptp(pd.Series(fair.predict(X)).groupby(X["group"]).mean())
        )


def test_a_search_cut_short_says_so_and_repeats():
    data = biased(rows=600)
    first, second = (fitted(FairTree(depth=3, seconds=0.2, strength=0.5), data) for _ in range(2))
    assert "reached its limit" in first.notes_[0]
    assert first.tree_ == second.tree_
    with pytest.raises(InputError, match="greedy"):
        fitted(FairTree(depth=4), data)


def test_the_tree_is_written_and_drawn_in_the_users_words():
    X = pd.DataFrame(
        {"<b>job": ["Nurse", "Nurse", "Cook", "Pilot"] * 5, "age": [20, 60, 20, 60] * 5}
    )
    tree = FairTree(strength=0).fit(X, [0, 1, 0, 0] * 5, sensitive_features=[0, 1] * 10)
    leaves = tree.tables_[TREE_TABLE]
    (positive,) = leaves[leaves["Prediction"] == "Positive"].to_numpy()
    assert set(positive) == {"<b>job is Nurse", "age > 20", "Positive", 5}
    chart = tree_chart(leaves)
    assert "&lt;b&gt;job is Nurse" in [box.text for box in chart.figure.layout.annotations]
    assert "3 rules" in chart.sentence
