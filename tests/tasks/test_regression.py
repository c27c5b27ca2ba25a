from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.optimize import minimize_scalar
from scipy.stats import ks_2samp
from sklearn.linear_model import LinearRegression

import fairdash
from fairdash.data.samples import SAMPLES
from fairdash.mitigators.inproc.bounded_group_loss import BoundedGroupLoss
from fairdash.mitigators.inproc.fair_regression import FairRegression
from fairdash.mitigators.post.quantile_matching import QuantileMatching
from fairdash.mitigators.rows import Rows


def staff(count=900, seed=0, raise_for_a=2_000):
    rng = np.random.default_rng(seed)
    group = rng.choice(list("abc"), count, p=[0.5, 0.3, 0.2])
    grade = (rng.integers(1, 6, count) + (group == "a")).astype(float)
    pay = 30_000 + 4_000 * grade + raise_for_a * (group == "a") + rng.normal(0, 2_500, count)
    return pd.DataFrame({"group": group, "grade": grade, "pay": pay.round(-2)})


def on_law_school(method):
    options = {"task": "regression", "label": "first_year_grade", "sensitive": "race"}
    return fairdash.train(SAMPLES["law"].path, mitigate=method, drop="passed_bar", **options)


def black_white_distance(result):
    rows = result.decisions()
    black, white = (rows["fairdash_prediction"][rows["race"] == r] for r in ("Black", "White"))
    return ks_2samp(black, white, method="asymp").statistic


@pytest.mark.parametrize("method", ["fair_regression", "quantile_matching", "adversarial"])
def test_law_school_s_gap_is_halved_on_unseen_rows_and_a_constant_is_beaten(method):
    result = on_law_school(method)
    assert black_white_distance(result) < black_white_distance(on_law_school(None)) / 2
    rows, figures = result.decisions(), result.to_dict()
    assert not set(result.analysis.evaluated) & set(result.analysis.folds[0].seen)
    errors = rows["fairdash_prediction"] - rows["first_year_grade"]
    assert figures["rmse"] == pytest.approx(np.sqrt((errors**2).mean()))
    assert figures["rmse"] < 0.99 * rows["first_year_grade"].std()
    assert "accuracy" not in figures


@pytest.mark.parametrize("method", ["convex_pairs", "fair_tree"])
def test_the_classifiers_that_also_regress_narrow_the_gap_in_means(method):
    options = {"task": "regression", "label": "pay", "sensitive": "group"}
    figures = fairdash.train(staff(), mitigate={method: 0.8}, **options).to_dict()
    assert figures["mean_gap"] < 0.8 * figures["baseline"]["mean_gap"]
    assert figures["rmse"] < figures["constant_rmse"]


def test_an_audit_agrees_with_scipy_and_statsmodels():
    frame = staff()
    figures = fairdash.audit(
        frame, task="regression", score="pay", sensitive="group", legitimate="grade"
    ).to_dict()
    pays = dict(list(frame.groupby("group")["pay"]))
    distance = max(ks_2samp(*two).statistic for two in combinations(pays.values(), 2))
    assert figures["notions"]["statistical_parity"]["gap"] == pytest.approx(distance)
    assert figures["groups"]["b"] == pytest.approx(
        {"n": len(pays["b"]), "mean_prediction": pays["b"].mean()}
    )
    terms = smf.ols("pay ~ 0 + group + grade", frame).fit().params.filter(like="group")
    adjusted = figures["notions"]["conditional_statistical_parity"]
    assert adjusted["gap"] == pytest.approx(np.ptp(terms), rel=1e-4)
    assert adjusted["low"] < 2_000 < adjusted["high"]
    assert "rmse" not in figures


def test_chance_alone_seldom_shows_a_gap():
    def verdicts(seed):
        frame = staff(150, seed).assign(group=np.resize(list("xyz"), 150))
        options = {"score": "pay", "sensitive": "group", "legitimate": "grade", "tolerance": 0}
        notions = fairdash.audit(frame, task="regression", **options).to_dict()["notions"]
        return [found["verdict"] == "gap" for found in notions.values()]

    assert np.mean([verdicts(seed) for seed in range(40)], axis=0).max() <= 0.125


def test_a_factor_that_gives_the_group_away_explains_nothing():
    frame = staff().assign(unit=lambda f: f["group"] + " unit")
    options = {"score": "pay", "sensitive": "group", "legitimate": "unit"}
    notions = fairdash.audit(frame, task="regression", **options).to_dict()["notions"]
    assert notions["conditional_statistical_parity"]["verdict"] == "undefined"


def test_quantile_matching_moves_to_the_weighted_mean_quantile():
    base = np.linspace(0, 1, 300)
    scores, groups = np.r_[base, base, 9 + 4 * base], np.repeat(["a", "b"], [600, 300])
    method = QuantileMatching().fit_scores(scores, scores, sensitive_features=groups)
    moved = method.adjusted(scores, Rows.of(scores, None, groups))
    np.testing.assert_allclose(moved, np.tile(3 + 2 * base, 3), atol=0.01)


def test_quantile_matching_adjusts_amounts_in_a_file_and_new_people():
    options = {"task": "regression", "decision": "pay", "sensitive": "group"}
    result = fairdash.audit(staff(), mitigate="quantile_matching", **options)
    figures = result.to_dict()
    assert figures["distance"] < figures["baseline"]["distance"] / 4
    assert figures["baseline"]["moved"] == 0 < figures["moved"]
    new = result.decide(pd.DataFrame({"group": ["a", "b"], "pay": [45_000.0] * 2}))
    assert new["fairdash_prediction"][0] < 45_000 < new["fairdash_prediction"][1]
    with pytest.raises(fairdash.InputError, match="already set"):
        fairdash.audit(staff(), **options).decide(staff())


@pytest.mark.parametrize("strength", [0.3, 0.8, 1])
def test_fair_regression_s_lottery_keeps_its_bound_at_every_threshold(strength):
    frame = staff()
    X, groups = frame[["group", "grade"]], frame["group"]
    method = FairRegression(strength=strength).fit(X, frame["pay"], sensitive_features=groups)
    levels = method.levels_
    nearest = [np.abs(m.predict(X)[:, None] - levels).argmin(1) for m in method.members_]
    passes = sum(
        chance * (level[:, None] >= np.arange(len(levels)))
        for chance, level in zip(method.chances_, nearest, strict=True)
    )
    shares = pd.DataFrame(passes).groupby(groups).mean()
    assert (shares.max() - shares.min()).max() <= method.allowed_ + 1e-6
    assert method.allowed_ <= 1 - strength


def test_bounded_group_loss_reaches_the_slope_that_is_best_for_the_worst_group():
    x = np.tile(np.linspace(-1, 1, 100), 5)
    groups = np.repeat(["many", "few"], [400, 100])
    y = np.where(groups == "many", x, 3 * x)

    def worst(predicted):
        return pd.Series((predicted - y) ** 2).groupby(groups).mean().max()

    method = BoundedGroupLoss(estimator=LinearRegression())
    found = worst(method.fit(x[:, None], y, sensitive_features=groups).predict(x[:, None]))
    assert found <= method.bound_ + 1e-6
    assert found <= 1.1 * minimize_scalar(lambda slope: worst(slope * x)).fun
