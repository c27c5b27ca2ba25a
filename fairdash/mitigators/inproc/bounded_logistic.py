"""Logistic regression with bounds on how each group's distances to the boundary may differ."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from fairdash.mitigators.base import Mitigator
from fairdash.mitigators.cells import Band, Cells
from fairdash.mitigators.rows import Rows, fit_on, scores_of
from fairdash.models.model import Model
from fairdash.progress import steps

ROUNDS = 15
STIFFNESS = 10.0
"""The penalty's curvature, as a multiple of the loss's along the same direction."""
STIFFENING = 1.3
"""The penalty's growth in each round."""
TOLERANCE = 0.002
"""As a share of the plain model's gap."""

Slope = Callable[[np.ndarray], np.ndarray]
"""From the rows' margins to what each is multiplied by to give the distance that counts."""


class Problem:
    """Bounds each cell's mean distance minus the overall mean, by an augmented Lagrangian.

    The distance is convex in the coefficients, so each bound is a difference of convex sums.
    Every round replaces the subtracted sum by its tangent: the convex-concave procedure. Where
    the distance is the margin itself, the tangent is exact and the problem is convex.
    """

    def __init__(self, model: Model, rows: Rows, cells: Cells, slope: Slope) -> None:
        encoded = model.encoder_.transform(rows.X)
        self.matrix = sparse.hstack([encoded, np.ones((len(rows), 1))], format="csr")
        self.y, self.cells, self.slope = rows.y, cells, slope
        self.plain = np.r_[model.learner_.coef_[0], model.learner_.intercept_]
        self.ridge = np.r_[np.ones(encoded.shape[1]), 0] / (model.learner_.C * len(rows))
        margins = self.matrix @ self.plain
        self.plain_deviations = cells.deviations(slope(margins) * margins)

        # In coordinates where the plain loss is round, L-BFGS needs only a few steps.
        curvature = expit(margins) * expit(-margins) / len(rows)
        hessian = (self.matrix.T @ self.matrix.multiply(curvature[:, None])).toarray()
        root = linalg.cholesky(hessian + np.diag(self.ridge + 1e-9))
        self.basis = linalg.solve_triangular(root, np.eye(len(root)))
        sums = (cells.members.multiply(slope(margins)) @ self.matrix).toarray() @ self.basis
        sums = sums.reshape(*cells.sizes.shape, -1)
        means = sums / np.maximum(cells.sizes, 1)[..., None]
        gradients = means - sums.sum(axis=1, keepdims=True) / cells.totals[..., None]
        self.first_penalties = STIFFNESS / np.maximum((gradients**2).sum(axis=2), 1e-3)
        self.last = np.zeros(len(self.plain)), np.zeros((2, *cells.sizes.shape))
        """Where the last solve ended, and the next one starts."""

    def loss(self, coefficients: np.ndarray, margins: np.ndarray | None = None) -> float:
        margins = self.matrix @ coefficients if margins is None else margins
        softplus = np.maximum(margins, 0) + np.log1p(np.exp(-np.abs(margins)))
        return float(np.mean(softplus - self.y * margins) + self.ridge @ coefficients**2 / 2)

    def _parts(self, sums: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A cell's deviation is the first of these minus the second. The map is symmetric."""
        sizes, totals = self.cells.sizes, self.cells.totals
        own = sums * (1 / np.maximum(sizes, 1) - 1 / totals)
        return own, (sums.sum(axis=1, keepdims=True) - sums) / totals

    def _pressures(
        self, margins: np.ndarray, frozen: np.ndarray, band: Band, multipliers: np.ndarray
    ) -> np.ndarray:
        """The multipliers of the upper and the lower bounds, raised by their violation."""
        own, others = self._parts(self.cells.sums(self.slope(margins) * margins))
        own_tangent, others_tangent = self._parts(self.cells.sums(frozen * margins))
        excess = np.array([own - others_tangent - band.upper, others - own_tangent + band.lower])
        return np.maximum(multipliers + self.penalties * excess, 0) * (self.cells.sizes > 0)

    def _objective(
        self, point: np.ndarray, frozen: np.ndarray, band: Band, multipliers: np.ndarray
    ) -> tuple[float, np.ndarray]:
        coefficients = self.plain + self.basis @ point
        margins = self.matrix @ coefficients
        pressures = self._pressures(margins, frozen, band, multipliers)
        (down_own, down_others), (up_own, up_others) = map(self._parts, pressures)
        by_row = (expit(margins) - self.y) / len(margins)
        by_row += self.slope(margins) * self.cells.spread(down_own + up_others)
        by_row -= frozen * self.cells.spread(up_own + down_others)
        value = self.loss(coefficients, margins) + (pressures**2 / self.penalties).sum() / 2
        return value, (by_row @ self.matrix + self.ridge * coefficients) @ self.basis

    def solve(self, strength: float) -> np.ndarray:
        """The coefficients of least loss whose gap is (1 − strength) × the plain model's."""
        band = self.cells.band(self.plain_deviations, strength)
        tolerance = TOLERANCE * self.cells.gap(self.plain_deviations)
        point, multipliers = self.last
        margins = self.matrix @ (self.plain + self.basis @ point)
        for done in steps(range(ROUNDS), "Fitting within the bound"):
            self.penalties = self.first_penalties * STIFFENING**done
            fixed: Any = self.slope(margins), band, multipliers
            options = {"maxiter": 30, "ftol": 1e-7}
            point = minimize(self._objective, point, fixed, "L-BFGS-B", True, options=options).x
            margins = self.matrix @ (self.plain + self.basis @ point)
            before, multipliers = multipliers, self._pressures(margins, *fixed)
            if (np.abs(multipliers - before) / self.penalties).max() <= tolerance:
                break
        self.last = point, multipliers
        return self.plain + self.basis @ point


class BoundedLogistic(Mitigator):
    """Logistic regression that never reads a sensitive column, refitted under a bound."""

    @abstractmethod
    def _problem(self, rows: Rows) -> Problem: ...

    def _solve(self, problem: Problem) -> np.ndarray:
        return problem.solve(self.strength)

    def _fit(self, rows: Rows) -> None:
        self.dropped_ = [name for name in rows.sensitive if name in rows.X]
        self.model_ = fit_on(Model("logistic"), rows.without(self.dropped_))
        learner = self.model_.learner_
        if self.strength and len(rows.group_names) > 1 and isinstance(learner, LogisticRegression):
            coefficients = self._solve(self._problem(rows))
            learner.coef_, learner.intercept_ = coefficients[None, :-1], coefficients[-1:]

    def _score(self, rows: Rows) -> np.ndarray:
        return scores_of(self.model_, rows)
