"""Learning without disparate mistreatment (Zafar et al. 2017)."""

import numpy as np

from fairdash.mitigators.cells import Cells
from fairdash.mitigators.inproc.bounded_logistic import BoundedLogistic, Problem
from fairdash.mitigators.rows import Rows

TIGHTNESS = (0.5, 0.8, 1.0)
"""The bounds to try, as the share that each takes off the plain model's difference."""
STEPS_BETWEEN = 8


class DisparateMistreatment(BoundedLogistic):
    """Bounds how the groups differ in their mean distance on the wrong side of the boundary.

    That distance only stands in for the error rate, and the tightest bound can overshoot. So the
    bound is tightened until the rates' own gap is (1 − strength) × the plain model's.
    """

    notion: str = "predictive_equality"

    def _problem(self, rows: Rows) -> Problem:
        if self.notion == "statistical_parity":
            raise ValueError("Disparate mistreatment aims at error rates, not statistical parity.")
        wrong_way = 1.0 - 2 * rows.y

        def slope(margins: np.ndarray) -> np.ndarray:
            return wrong_way * (wrong_way * margins > 0)

        return Problem(self.model_, rows, Cells.of(rows, self.notion), slope)

    def _solve(self, problem: Problem) -> np.ndarray:
        def gap(coefficients: np.ndarray) -> float:
            wrong = (problem.matrix @ coefficients >= 0) != problem.y
            return problem.cells.gap(problem.cells.deviations(wrong))

        best = looser = problem.plain
        least = gap(best)
        allowed = (1 - self.strength) * least
        for tightness in TIGHTNESS:
            tighter = problem.solve(tightness)
            for coefficients in np.linspace(looser, tighter, STEPS_BETWEEN + 1)[1:]:
                if (reached := gap(coefficients)) < least:
                    best, least = coefficients, reached
                if least <= allowed:
                    return best
            looser = tighter
        return best
