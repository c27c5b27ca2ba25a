import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from fairdash.mitigators.pre.reweighing import Reweighing
from fairdash.mitigators.rows import resampled
from tests.people import people

FRAME = people(3000, groups=3)
Y = (FRAME["hired"] == "yes").to_numpy()


def test_weighted_base_rates_are_equal():
    fitted = Reweighing().fit(FRAME[["skill"]], Y, sensitive_features=FRAME["group"])
    for name, weights in zip(fitted.group_names_, fitted.weights_, strict=True):
        own = Y[FRAME["group"] == name]
        assert np.average(own, weights=weights[own.astype(int)]) == pytest.approx(Y.mean())


def test_resampling_gives_each_row_its_weight_rounded():
    weights = np.repeat([0.25, 1.75], 200)
    copies = np.bincount(resampled(weights, seed=0), minlength=400)
    assert (np.abs(copies - weights) < 1).all()
    assert copies[:200].sum() == 50


def test_a_learner_without_weights_gets_resampled_rows():
    X = FRAME[["skill"]].assign(group=FRAME["group"].map({"a": 0, "b": 5, "c": 10}))

    def gap(strength):
        fitted = Reweighing(estimator=KNeighborsClassifier(25), strength=strength)
        decisions = fitted.fit(X, Y, sensitive_features=FRAME["group"]).predict(X)
        return np.ptp(FRAME.assign(decision=decisions).groupby("group")["decision"].mean())

    assert gap(1) < gap(0) / 3
