"""The promises of the repairs and the post-processors."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import ks_2samp

from fairdash.mitigators.post.calibrated_equalized_odds import CalibratedEqualizedOdds
from fairdash.mitigators.post.levelling_up import LevellingUp
from fairdash.mitigators.post.reject_option import RejectOption
from fairdash.mitigators.post.shifted_boundary import ShiftedBoundary
from fairdash.mitigators.pre.correlation_remover import CorrelationRemover
from fairdash.mitigators.pre.disparate_impact_remover import DisparateImpactRemover
from fairdash.mitigators.pre.massaging import Massaging


def scored(groups, rows=3000, apart=1.5):
    """Calibrated scores, highest in the last group."""
    rng = np.random.default_rng(0)
    group = np.arange(rows) % groups
    scores = expit(rng.normal(apart * (group / (groups - 1) - 0.5), 1.5))
    return scores, (rng.random(rows) < scores).astype(int), group


def table(groups=3):
    scores, y, group = scored(groups)
    job = np.where(np.random.default_rng(1).random(len(y)) < 0.2 + 0.1 * group, "a", "b")
    X = pd.DataFrame({"pay": scores, "job": job, "group": group})
    return X, y, X[["group"]]


def means(values, group, among=slice(None)):
    return pd.Series(values[among]).groupby(group[among]).mean().to_numpy()


def decide(method, scores, y, group):
    method.fit_scores(scores, y, sensitive_features=group)
    return method.decide_scores(scores, sensitive_features=group)


@pytest.mark.parametrize("strength", [0.4, 1.0])
def test_correlation_remover_agrees_with_fairlearn(strength):
    from fairlearn.preprocessing import CorrelationRemover as Theirs

    X, y, sensitive = table()
    ours = CorrelationRemover(strength=strength).fit(X, y, sensitive_features=sensitive)
    encoded = ours.encoder_.transform(X).toarray()
    theirs = Theirs(sensitive_feature_ids=[0, 1], alpha=strength)
    expected = theirs.fit_transform(np.c_[X["group"] == 1, X["group"] == 2, encoded])
    assert np.allclose(ours.transform(X, sensitive_features=sensitive), expected)


def test_disparate_impact_remover_matches_distributions_and_keeps_order():
    X, y, sensitive = table()
    distances = []
    for strength in 0, 0.5, 1:
        fitted = DisparateImpactRemover(strength=strength).fit(X, y, sensitive_features=sensitive)
        repaired = fitted.transform(X, sensitive_features=sensitive)
        pay = [repaired["pay"][X["group"] == group] for group in (0, 2)]
        distances.append(ks_2samp(*pay, method="asymp").statistic)
        assert pay[0].reindex(X["pay"][pay[0].index].sort_values().index).is_monotonic_increasing
    assert distances[0] > 1.5 * distances[1] > 0.02 > distances[2]
    assert list(repaired) == ["pay", "job"]


def test_disparate_impact_remover_on_a_worked_example():
    X = pd.DataFrame({"score": [1, 2, 3, 4] * 10 + [11, 12, 13, 14] * 10})
    fitted = DisparateImpactRemover().fit(X, [0, 1] * 40, sensitive_features=[0] * 40 + [1] * 40)
    new = pd.DataFrame({"score": [2, 12, 20, 2, None]})
    repaired = fitted.transform(new, sensitive_features=[0, 1, 1, 7, 0])
    np.testing.assert_array_equal(repaired["score"], [7, 7, 15, 2, np.nan])


def test_massaging_equalises_outcome_rates_with_the_most_doubtful_labels():
    class Recorder(Massaging):
        def _fit_inner(self, rows, weights=None):
            self.labels_ = rows.y

    X, y, sensitive = table()
    given = y.copy()
    labels = Recorder().fit(X[["pay"]], y, sensitive_features=sensitive).labels_
    group = X["group"].to_numpy()
    assert means(labels, group) == pytest.approx(y.mean(), abs=0.001)
    negative = (group == 0) & (y == 0)
    assert X["pay"][negative & (labels == 1)].min() > X["pay"][negative & (labels == 0)].max()
    assert (y == given).all()


@pytest.mark.parametrize("method", [RejectOption, ShiftedBoundary, LevellingUp])
@pytest.mark.parametrize("groups", [2, 5])
@pytest.mark.parametrize("favourable", [0, 1])
@pytest.mark.parametrize(
    ("notion", "labels"),
    [("statistical_parity", (0, 1)), ("equal_opportunity", (1,)), ("predictive_equality", (0,))],
)
def test_the_gap_follows_the_strength(method, groups, favourable, notion, labels):
    scores, y, group = scored(groups)
    among = np.isin(y, labels)
    before = np.ptp(means(scores >= 0.5, group, among))
    for strength in 0.5, 1:
        fitted = method(strength=strength, notion=notion, favourable=favourable)
        after = np.ptp(means(decide(fitted, scores, y, group), group, among))
        assert after == pytest.approx((1 - strength) * before, abs=0.008)


def test_reject_option_uses_one_band_on_both_sides():
    scores, y, group = scored(2)
    fitted = RejectOption().fit_scores(scores, y, sensitive_features=group)
    (lowered,), (raised,) = fitted.rules_
    assert 0.5 - lowered == pytest.approx(raised - 0.5, abs=0.003)
    assert raised > 0.6


@pytest.mark.parametrize("method", [ShiftedBoundary, LevellingUp])
@pytest.mark.parametrize("favourable", [0, 1])
def test_nobody_loses_a_favourable_decision(method, favourable):
    scores, y, group = scored(5)
    had = (scores >= 0.5) == favourable
    has = decide(method(favourable=favourable), scores, y, group) == favourable
    assert has[had].all()
    assert has.sum() > had.sum()
    best = group == 4 * favourable
    assert (has == had)[best].all()


@pytest.mark.parametrize("favourable", [0, 1])
def test_a_floor_holds_on_tied_scores_with_their_own_threshold(favourable):
    scores, y, group = scored(5)
    fitted = LevellingUp(floor=0.8, threshold=5, favourable=favourable)
    shares = means(decide(fitted, np.ceil(10 * scores), y, group) == favourable, group)
    assert 0.8 <= shares.min() <= shares.max() < 1


@pytest.mark.parametrize("method", [RejectOption, ShiftedBoundary, LevellingUp])
def test_a_tiny_group_does_not_set_the_aim(method):
    scores, y, group = scored(2)
    alone = decide(method(), scores, y, group)
    joined = decide(method(), np.r_[scores, [0.99] * 3], np.r_[y, [1] * 3], np.r_[group, [2] * 3])
    assert (joined[:-3] == alone).all()


@pytest.mark.parametrize(
    ("options", "labels"),
    [
        ({"notion": "balance_positive", "favourable": 0}, (1,)),
        ({"notion": "balance_negative"}, (0,)),
        ({"favourable": 0}, (0,)),
    ],
)
def test_calibrated_odds_evens_out_one_error_and_keeps_each_groups_mean(options, labels):
    scores, y, group = scored(2, 20_000, apart=0.6)
    fitted = CalibratedEqualizedOdds(**options).fit_scores(scores, y, sensitive_features=group)
    adjusted = fitted.adjusted(scores, fitted._rows(scores, group))
    among = np.isin(y, labels)
    assert np.ptp(means(scores, group, among)) > 0.05
    assert np.ptp(means(adjusted, group, among)) < 1e-9
    assert means(adjusted, group) == pytest.approx(means(y, group), abs=0.01)


def test_calibrated_odds_says_when_the_gap_cannot_close():
    scores, y, group = scored(2, apart=5)
    fitted = CalibratedEqualizedOdds().fit_scores(scores, y, sensitive_features=group)
    assert fitted.shares_.max() == 1
    assert "cannot close" in fitted.notes_[-1]
