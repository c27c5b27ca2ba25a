"""The grid search reduction (Agarwal et al. 2018), run by Fairlearn on ever finer grids."""

from typing import Any

import numpy as np
import pandas as pd
from fairlearn import reductions

from fairdash.mitigators.inproc.reduction import Oracle, Reduction, WithinBand

POINTS = 3
FIRST_STEP = 0.3
"""By how much the first grid's points differ in a row's weight, which starts at 1."""
CLOSE_ENOUGH = 0.003


class GridSearch(Reduction):
    """The most accurate single model found whose gap is (1 − strength) × the plain model's.

    A full grid has a dimension for each group and rate. Each of these grids is a line instead,
    from the best multipliers so far in the direction that narrows their gap.
    """

    grids: int = 4

    def _reduce(
        self, oracle: Oracle, constraint: WithinBand, data: dict[str, np.ndarray]
    ) -> list[tuple[Any, float]]:
        cells, band = constraint.cells, constraint.band

        def excess_of(predictor: Any) -> np.ndarray:
            return band.excess(cells.deviations(predictor.predict(data["X"])))

        def cost(predictor: Any) -> float:
            # Error and excess count alike, as in Fairlearn's own choice.
            excess = excess_of(predictor)
            width = excess.max(axis=1, initial=0) - excess.min(axis=1, initial=0)
            return np.mean(predictor.predict(data["X"]) != data["y"]) + width.sum()

        best, centre, step = oracle, np.zeros(cells.sizes.shape), FIRST_STEP
        for _ in range(self.grids):
            excess = excess_of(best)
            # Inside the band, weaker multipliers may win accuracy back.
            direction = excess * cells.sizes if np.abs(excess).max() > CLOSE_ENOUGH else -centre
            pull = np.abs(cells.slopes(direction)).max() * len(data["y"])
            if pull == 0:
                break
            line = [centre + direction * step * point / pull for point in range(1, POINTS + 1)]
            grid = pd.concat(map(constraint.multipliers, line), axis=1)
            search = reductions.GridSearch(oracle, constraint, grid=grid).fit(**data)
            tried = [best, *search.predictors_]
            winner = int(np.argmin([cost(predictor) for predictor in tried]))
            best, centre = tried[winner], [centre, *line][winner]
            if winner < POINTS:
                step /= POINTS
        return [(best, 1.0)]
