"""Regression under statistical parity, by reduction to plain regression (Agarwal et al. 2019)."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from fairdash.mitigators.base import Wrapper
from fairdash.mitigators.post.quantile_matching import QuantileMatching
from fairdash.mitigators.rows import Rows, draw, fit_on, scores_of, trust
from fairdash.progress import steps
from fairdash.words import counted

LEVELS = 24
"""Amounts are rounded to this many evenly spaced levels and as many quantiles."""
ROUNDS = 10


class FairRegression(Wrapper):
    """A lottery over regressors under which the groups pass every threshold about as often."""

    strength: float = 0.8
    task: str = "regression"

    def _fit(self, rows: Rows) -> None:
        self._fit_inner(rows)
        self.members_: list[Any] = []
        plain = scores_of(self.estimator_, rows)
        if not self.strength or len(rows.group_names) < 2 or not np.ptp(plain):
            return
        shares = np.linspace(0, 1, LEVELS)
        both = [np.quantile(plain, shares), plain.min() + shares * np.ptp(plain), [rows.y.mean()]]
        self.levels_ = np.unique(np.concatenate(both))
        found = [self._tried(self.estimator_, rows)]
        trusted = trust(rows.sum_by_group())
        passing, slack = found[0][2], 1 - trusted[:, None]
        gap = ((passing - slack).max(0) - (passing + slack).min(0)).max()
        self.allowed_ = (1 - self.strength) * max(gap, 0)

        def refit(targets: np.ndarray) -> None:
            fitted = fit_on(self._inner(), replace(rows, y=targets))
            found.append(self._tried(fitted, rows))

        # One amount for all meets any bound, so the program always has a solution.
        refit(np.full(len(rows), rows.y.mean()))
        matcher = QuantileMatching().fit_scores(plain, rows.y, sensitive_features=rows.sensitive)
        move = matcher.adjusted(plain, rows) - plain
        refit(rows.y + move)
        refit(rows.y + self.strength * move)
        prices = np.zeros_like(passing)
        for _ in steps(range(ROUNDS), "Fitting regressors"):
            # The program's multipliers jump about, and a smoothed path finds better regressors.
            prices += (_best_mixture(found, trusted, self.allowed_)[1] - prices) / 3
            refit(self._cheapest_levels(rows, prices))
        chances = _best_mixture(found, trusted, self.allowed_)[0]
        used = np.flatnonzero(chances > 1e-9)
        self.members_, self.chances_ = [found[i][0] for i in used], chances[used]
        if len(used) > 1:
            self.notes_.append(
                f"Each person's amount comes from one of {counted(len(used), 'model')}, drawn by "
                "lot. The figures are those of this draw."
            )

    def _level_of(self, amounts: np.ndarray) -> np.ndarray:
        return np.searchsorted((self.levels_[1:] + self.levels_[:-1]) / 2, amounts)

    def _tried(self, fitted: Any, rows: Rows) -> tuple[Any, float, np.ndarray]:
        """The regressor, its loss, and each group's share at or above each level but the first."""
        level, width = self._level_of(scores_of(fitted, rows)), len(self.levels_)
        cells = np.bincount(
            (rows.groups + 1) * width + level, None, (len(rows.group_names) + 1) * width
        )
        below = cells.reshape(-1, width)[1:].cumsum(1)
        loss = np.mean((self.levels_[level] - rows.y) ** 2) / rows.y.var()
        return fitted, loss, 1 - below[:, :-1] / below[:, -1:]

    def _cheapest_levels(self, rows: Rows, prices: np.ndarray) -> np.ndarray:
        """For each row, the amount that costs least in loss and in priced constraints."""
        tolls = np.pad(
            prices.cumsum(1) * (len(rows) / rows.sum_by_group())[:, None], ((0, 1), (1, 0))
        )
        # An outcome beyond the levels keeps its excess, or the refitted model would be too flat.
        inside = np.clip(rows.y, self.levels_[0], self.levels_[-1])
        cost = np.subtract.outer(rows.y, self.levels_) ** 2 / rows.y.var() + tolls[rows.groups]
        return self.levels_[cost.argmin(1)] + rows.y - inside

    def _score(self, rows: Rows) -> np.ndarray:
        if not self.members_:
            return super()._score(rows)
        drawn = np.zeros(len(rows), int)
        for edge in self.chances_.cumsum()[:-1]:
            drawn += ~draw(np.full(len(rows), edge), rows.X, self.random_state)
        amounts = np.empty(len(rows))
        for member in np.unique(drawn):
            mine = np.flatnonzero(drawn == member)
            amounts[mine] = scores_of(self.members_[member], rows.take(mine))
        return self.levels_[self._level_of(amounts)]


def _best_mixture(
    found: list[tuple[Any, float, np.ndarray]], trusted: np.ndarray, allowed: float
) -> tuple[np.ndarray, np.ndarray]:
    """The chances of least loss, and the price of each group's passing each threshold.

    At each threshold all groups' shares must fit in one window, whose foot is a variable.
    """
    _, losses, passing = zip(*found, strict=True)
    groups, thresholds = passing[0].shape
    feet = sparse.vstack([sparse.eye_array(thresholds)] * groups)
    above_foot = sparse.hstack([np.reshape(passing, (len(found), -1)).T, -feet])
    slack = np.repeat(1 - trusted, thresholds)
    result = linprog(
        np.pad(losses, (0, thresholds)),
        A_ub=sparse.vstack([above_foot, -above_foot]),
        b_ub=np.concatenate([allowed + slack, slack]),
        A_eq=[np.pad(np.ones(len(found)), (0, thresholds))],
        b_eq=[1],
    )
    upper, lower = result.ineqlin.marginals.reshape(2, groups, thresholds)
    return result.x[: len(found)], lower - upper
