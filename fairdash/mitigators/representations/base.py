"""An encoder is trained and frozen; then a logistic regression is fitted on its code."""

from typing import Any, ClassVar

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from fairdash.mitigators.gradient.base import BLOCK, GradientMitigator
from fairdash.mitigators.gradient.networks import forward
from fairdash.mitigators.gradient.trainer import ROUND, Params, Sampler, Schedule
from fairdash.mitigators.rows import Rows

HIDDEN = 24
RAREST_SHARE = 0.05
LEAST_VARIANCE = 0.03
HEAD_RIDGE = 0.002
"""For each row, so that a large table does not revive what the encoder has all but erased."""


def balancing(codes: np.ndarray) -> np.ndarray:
    """Weights with a mean of 1 that make the groups count alike, and are 0 for a code of -1.

    A rare group is raised only so far, or a few of its rows would steer every batch.
    """
    known = codes >= 0
    shares = np.bincount(codes + 1, known) / max(known.sum(), 1)
    weights = known / np.maximum(shares[codes + 1], RAREST_SHARE)
    return (weights / (weights.mean() or 1)).astype(np.float32)


def _live_axes(code: np.ndarray) -> np.ndarray:
    """The principal axes that rise above the noise of training, and at least the first.

    An adversary cannot see what is left along the others, but a new model could magnify it.
    """
    variances, axes = np.linalg.eigh(np.cov(code.T, bias=True))
    return axes[:, variances >= min(LEAST_VARIANCE, variances[-1])][:, ::-1]


class Representation(GradientMitigator):
    """`transform` gives the code that all decisions are made from."""

    schedule = Schedule(steps=300, batch=256, rate=0.01, adversary_rate=0.04)
    noise_width: ClassVar[int] = 0
    """How many standard normal draws the loss finds for each row, in `batch.noise`."""
    reads_sensitive: ClassVar[bool] = False
    """An encoder that reads the group fools its adversary with offsets that a new probe sees."""

    def _training_rows(self, X: Any, y: Any, sensitive_features: Any) -> Rows:
        rows = super()._training_rows(X, y, sensitive_features)
        hides = self.strength > 0 and not self.reads_sensitive
        self.dropped_ = [name for name in rows.sensitive.columns if hides and name in rows.X]
        return rows.without(self.dropped_)

    def _code(self, x: Any) -> np.ndarray:
        """The code of sparse encoded rows. Uses numpy alone."""
        return forward(self.params_["encoder"], x)

    def _per_row(self, rows: Rows, x: Any) -> dict[str, Any]:
        return super()._per_row(rows, x) | {"weight": balancing(rows.groups)}

    def _sampler(self, rows: Rows, per_row: dict[str, Any], rng: np.random.Generator) -> Sampler:
        batches = super()._sampler(rows, per_row, rng)
        shape = ROUND, self.schedule.batch, self.noise_width
        return lambda params: {**batches(params), "noise": rng.standard_normal(shape, np.float32)}

    def _trained(self, rows: Rows) -> Params:
        super()._fit(rows)
        return self.params_

    def _fit(self, rows: Rows) -> None:
        self.params_ = self._trained(rows)
        code = self._codes(rows)
        self.axes_ = _live_axes(code)
        if np.ptp(rows.y):
            head = LogisticRegression(C=1 / (1 + HEAD_RIDGE * len(rows)), solver="newton-cholesky")
            head.fit(code @ self.axes_, rows.y)
            self.head_ = self.axes_ @ head.coef_[0], head.intercept_[0]
        else:
            self.head_ = np.zeros(code.shape[1]), logit((rows.y.sum() + 0.5) / (len(rows) + 1))

    def _output(self, x: Any, groups: np.ndarray) -> np.ndarray:
        weights, intercept = self.head_
        return self._code(x) @ weights + intercept

    def _codes(self, rows: Rows) -> np.ndarray:
        x = self._encoded(rows)
        return np.vstack([self._code(x[at : at + BLOCK]) for at in range(0, len(rows) or 1, BLOCK)])

    def transform(self, X: Any) -> np.ndarray:
        """Each row's code."""
        return self._codes(self._rows(X, None)) @ self.axes_
