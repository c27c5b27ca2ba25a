"""Our solver reaches scikit-learn's optimum."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from fairdash.models.logistic import NewtonLogistic


@pytest.mark.parametrize("seed", range(24))
def test_the_same_chances_as_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    rows, levels = (30, 400, 12_000)[seed % 3], rng.choice([2, 10, 100])
    numbers = rng.standard_t(2, (rows, 2))
    codes = np.minimum(rng.geometric(min(5 / levels, 0.5), rows), levels) - 1
    X = np.column_stack([numbers / numbers.std(axis=0), np.eye(levels)[codes]])
    # The steepest of these separate the classes, and the lowest intercept makes one class rare.
    odds = X @ rng.normal(0, rng.choice([1, 30]), X.shape[1]) - rng.choice([0, 6])
    y = np.r_[0, 1, rng.random(rows - 2) < expit(odds[2:])].astype(np.int8)
    weights, C = rng.exponential(size=rows) * (rng.random(rows) < 0.9), rng.choice([0.01, 1, 100])
    weights[:2] = 1
    theirs = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-10).fit(X, y, weights)
    ours = NewtonLogistic(C=C).fit(sparse.csr_array(X) if seed % 2 else X, y, weights)
    difference = np.abs(ours.predict_proba(X) - theirs.predict_proba(X))
    assert difference.mean() < 1e-4
    assert difference.max() < 0.02
