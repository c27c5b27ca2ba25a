"""Regression with a bound on every group's loss (Agarwal et al. 2019)."""

import numpy as np
from scipy.optimize import linprog

from fairdash.mitigators.base import Wrapper
from fairdash.mitigators.rows import Rows, fit_on, scores_of, trust
from fairdash.progress import steps

ROUNDS = 15
BUDGET = 20.0
"""The most that the multipliers add up to."""


class BoundedGroupLoss(Wrapper):
    """Refits with more weight on the groups served worst, and averages the best mixture."""

    task: str = "regression"

    def _fit(self, rows: Rows) -> None:
        self._fit_inner(rows)
        self.members_, self.shares_ = [self.estimator_], np.ones(1)
        if not self.strength or len(rows.group_names) < 2 or not np.ptp(rows.y):
            return
        sizes = rows.sum_by_group()
        trusted = trust(sizes)

        def losses() -> tuple[float, np.ndarray]:
            squares = (scores_of(self.members_[-1], rows) - rows.y) ** 2 / rows.y.var()
            mean = squares.mean()
            return mean, mean + trusted * (rows.sum_by_group(squares) / sizes - mean)

        found, theta = [losses()], np.log(sizes / sizes.sum() / BUDGET)
        for _ in steps(range(ROUNDS), "Fitting regressors"):
            overall, by_group = found[-1]
            excess = by_group - overall
            theta += excess / (np.abs(excess).max() or 1)
            multipliers = BUDGET * np.exp(theta) / (1 + np.exp(theta).sum())
            weights = 1 + np.append(multipliers * trusted * len(rows) / sizes, 0)[rows.groups]
            self.members_.append(fit_on(self._inner(), rows, weights / weights.mean()))
            found.append(losses())
        overalls, by_groups = map(np.array, zip(*found, strict=True))
        shares, bound = _best_mixture(overalls, by_groups, self.strength)
        used = np.flatnonzero(shares > 1e-9)
        self.members_, self.shares_ = [self.members_[i] for i in used], shares[used]
        self.bound_ = bound * rows.y.var()
        """No group's mean squared error on the training rows is above this."""

    def _score(self, rows: Rows) -> np.ndarray:
        # Squared error is convex, so the average does at least as well as the lottery.
        parts = zip(self.shares_, self.members_, strict=True)
        return np.sum([share * scores_of(member, rows) for share, member in parts], axis=0)


def _best_mixture(
    overall: np.ndarray, by_group: np.ndarray, strength: float
) -> tuple[np.ndarray, float]:
    """The strength moves the bound from the plain model's worst loss to the lowest in reach."""
    count, groups = by_group.shape
    program = {
        "A_ub": np.column_stack([by_group.T, -np.ones(groups)]),
        "b_ub": np.zeros(groups),
        "A_eq": [[1] * count + [0]],
        "b_eq": [1],
    }
    lowest = linprog([0] * count + [1], **program).fun
    bound = lowest + (1 - strength) * (by_group[0].max() - lowest) + 1e-7
    best = linprog([*overall, 0], bounds=[(0, 1)] * count + [(0, bound)], **program)
    return best.x[:-1], bound
