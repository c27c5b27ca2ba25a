"""Bounds on the covariance of group and distance to the boundary (Zafar et al. 2017)."""

import numpy as np
from scipy.optimize import brentq

from fairdash.mitigators.cells import Cells
from fairdash.mitigators.inproc.bounded_logistic import BoundedLogistic, Problem
from fairdash.mitigators.rows import Rows

STRENGTH_PRECISION = 0.005


class CovarianceConstraint(BoundedLogistic):
    """Least loss for a bounded covariance, or least covariance for a bounded loss."""

    bound: str = "covariance"
    """Or "loss", for the paper's second form."""
    extra_loss: float = 0.1
    """With a bound on the loss: by what share it may grow at full strength."""

    def _problem(self, rows: Rows) -> Problem:
        # A group's covariance with the margin is its share times its deviation from the mean.
        return Problem(self.model_, rows, Cells.of(rows, "statistical_parity"), np.ones_like)

    def _solve(self, problem: Problem) -> np.ndarray:
        if self.bound == "covariance":
            return problem.solve(self.strength)
        if self.bound != "loss":
            raise ValueError(f"bound must be covariance or loss, not {self.bound}.")
        allowed = (1 + self.strength * self.extra_loss) * problem.loss(problem.plain)
        within = {0.0: problem.plain}

        def excess(cut: float) -> float:
            coefficients = problem.solve(cut) if cut else problem.plain
            if (over := problem.loss(coefficients) - allowed) <= 0:
                within[cut] = coefficients
            return over

        # Both forms trace the same path, along which the loss only rises.
        if excess(1.0) > 0:
            brentq(excess, 0.0, 1.0, xtol=STRENGTH_PRECISION)
        return within[max(within)]
