"""Shapley values by sampling orders of the columns (Štrumbelj and Kononenko 2014).

They estimate the same interventional values as shap's permutation explainer. That tries every
order against every background row; here each order meets one, which a ranking needs no more than.
"""

from collections.abc import Collection

import numpy as np
import pandas as pd

from fairdash.explain.explanation import Explanation
from fairdash.explain.pool import at_most, stacked, used_mask
from fairdash.explain.walks import Walks

WALKS = 24
CELLS_PER_ROW = 40_000
MOST_CELLS = 12_000_000
MOST_BACKGROUND = 1000


class ShapProbe:
    """`samples` holds the explained rows, the background and the people in between."""

    def __init__(self, background: pd.DataFrame, rows: pd.DataFrame, seed: int) -> None:
        rng = np.random.default_rng(seed)
        count, width = rows.shape
        samples_per_row = max(min(CELLS_PER_ROW, MOST_CELLS // count) // width, 2)
        walks = int(np.clip(samples_per_row // width, 1, WALKS))
        background = at_most(background, min(MOST_BACKGROUND, count * walks), rng)
        # Going round the background uses each of its rows equally often.
        self._starts = count + np.resize(rng.permutation(len(background)), (count, walks))
        ends = np.repeat(np.arange(count), walks)
        pool = stacked(rows, background)
        self._walks = Walks(pool, self._starts.ravel(), ends, samples_per_row // walks, rng)
        self.rows = rows
        self.samples = self._walks.samples

    def explain(self, outputs: np.ndarray, used: Collection[str] | None = None) -> Explanation:
        """Shapley values, from a pipeline's outputs on `samples`."""
        outputs = np.asarray(outputs, dtype=float)
        credits = self._walks.credits(outputs, used_mask(self.rows.columns, used))
        return Explanation(
            self.rows,
            credits.reshape(*self._starts.shape, -1).mean(axis=1),
            outputs[self._starts].mean(axis=1),
            outputs[: len(self.rows)].copy(),
        )
