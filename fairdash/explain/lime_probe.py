"""Tabular LIME (Ribeiro et al. 2016) for many rows at once.

lime's samples do not depend on the row explained, so one set and one run of the pipeline serve
every row. What is left for each row is a small weighted ridge fit, whose normal matrix does not
depend on the pipeline either.
"""

from collections.abc import Collection

import numpy as np
import pandas as pd
from scipy import sparse, special

from fairdash.data.kinds import as_numbers, is_quantity
from fairdash.explain.explanation import Explanation
from fairdash.explain.pool import assembled, at_most, bin_codes, stacked, used_mask

# These three are lime's defaults. The kernel's width is this times the root of the column count.
SAMPLES = 5000
KERNEL_WIDTH = 0.75
RIDGE = 1.0

MOST_CELLS = 10_000_000
MOST_COLUMNS_FITTED = 128
SHORTLIST = 48
"""In a wider table, each fit takes only this many columns, much as lime takes its best ten."""


class LimeProbe:
    """`samples` holds the explained rows and then the synthetic people."""

    def __init__(self, background: pd.DataFrame, rows: pd.DataFrame, seed: int) -> None:
        rng = np.random.default_rng(seed)
        count, width = rows.shape
        draws = min(SAMPLES, MOST_CELLS // width)
        pool = stacked(rows, at_most(background, 2 * draws, rng))
        donors = np.empty((width, count + draws), dtype=np.int32)
        donors[:, :count] = np.arange(count)
        bins = np.empty(donors.shape, dtype=np.int16)
        for j, (_, column) in enumerate(pool.items()):
            binned = bin_codes(column, column.iloc[count:])
            donors[j, count:] = count + _draw(column.iloc[count:], binned[count:], draws, rng)
            bins[j] = binned[donors[j]]

        self.rows = rows
        self.samples = assembled(pool, lambda j: donors[j])
        self._row_bins, self._drawn_bins = bins[:, :count], bins[:, count:]
        self._weights = self._kernel()
        self._normal = self._normals(np.arange(width)) if width <= MOST_COLUMNS_FITTED else None

    def explain(self, outputs: np.ndarray, used: Collection[str] | None = None) -> Explanation:
        """LIME's weights, from a pipeline's outputs on `samples`."""
        own, drawn = np.split(np.asarray(outputs, dtype=float), [len(self.rows)])
        # Centring keeps single precision enough, and gives a constant pipeline exact zeros.
        centre = np.median(drawn)
        drawn = drawn - centre
        fitted = np.flatnonzero(used_mask(self.rows.columns, used))
        if self._normal is None:
            fitted = self._shortlist(fitted, drawn)
            normal = self._normals(fitted)
        else:
            kept = np.append(fitted, -1)
            normal = self._normal[:, kept[:, None], kept]
        moments = self._moments(fitted, drawn) + (own - centre)[:, None]
        solution = np.linalg.solve(normal, moments[..., None])[..., 0]
        contributions = np.zeros(self.rows.shape)
        contributions[:, fitted] = solution[:, :-1]
        return Explanation(self.rows, contributions, solution[:, -1] + centre, own)

    def _kernel(self) -> np.ndarray:
        """Rows × draws: lime's exponential kernel on the number of columns whose bins differ."""
        width = len(self._row_bins)
        differing = np.zeros((len(self.rows), self._drawn_bins.shape[1]), dtype=np.uint16)
        for own, drawn in zip(self._row_bins, self._drawn_bins, strict=True):
            differing += own[:, None] != drawn
        return np.exp(differing * np.float32(-0.5 / (KERNEL_WIDTH**2 * width)))

    def _normals(self, columns: np.ndarray) -> np.ndarray:
        """Each row's ridge matrix over these columns and, last, the unpenalised intercept."""
        size = len(columns) + 1
        own, drawn = self._row_bins[columns], self._drawn_bins[columns]
        normal = np.empty((len(self.rows), size, size))
        design = np.empty((size, drawn.shape[1]), dtype=np.float32)
        for row, root in enumerate(np.sqrt(self._weights)):
            np.multiply(drawn == own[:, row, None], root, out=design[:-1])
            design[-1] = root
            normal[row] = design @ design.T
        # The row itself is a sample too: it matches in every column and has weight 1.
        return normal + 1 + np.diag([RIDGE] * len(columns) + [0])

    def _moments(self, columns: np.ndarray, drawn: np.ndarray) -> np.ndarray:
        """For each row and column, the weighted sum of outputs over the draws in the row's bin."""
        weighted = np.ascontiguousarray(self._weights.T) * drawn.astype(np.float32)[:, None]
        moments = np.empty((len(self.rows), len(columns) + 1))
        every_row, every_draw = np.arange(len(self.rows)), np.arange(len(drawn) + 1)
        ones = np.ones(len(drawn), dtype=np.float32)
        for place, column in enumerate(columns):
            own, bins = self._row_bins[column], self._drawn_bins[column]
            shape = (max(own.max(), bins.max()) + 1, len(drawn))
            by_bin = sparse.csc_array((ones, bins, every_draw), shape=shape) @ weighted
            moments[:, place] = by_bin[own, every_row]
        moments[:, -1] = weighted.sum(axis=0, dtype=float)
        return moments

    def _shortlist(self, columns: np.ndarray, drawn: np.ndarray) -> np.ndarray:
        """The columns whose bins explain most of the outputs' variance, beyond chance."""
        drawn = drawn - drawn.mean()
        variance = drawn.var()
        explained = np.empty(len(columns))
        for place, bins in enumerate(self._drawn_bins[columns]):
            sizes = np.bincount(bins)
            between = np.bincount(bins, drawn) ** 2 / np.maximum(sizes, 1)
            explained[place] = between.sum() - (np.count_nonzero(sizes) - 1) * variance
        return np.sort(columns[np.argsort(-explained, kind="stable")[:SHORTLIST]])


def _draw(column: pd.Series, bins: np.ndarray, draws: int, rng: np.random.Generator) -> np.ndarray:
    """Positions in the column: bins by their frequency, and within a bin as lime draws.

    lime draws a number from a normal curve fitted to its bin and cut off at the bin's edges.
    Here the nearest real value stands in for it, so that nobody gets 2.4 children.
    """
    if not is_quantity(column):
        return rng.integers(len(column), size=draws)
    values, positions, counts = np.unique(as_numbers(column), return_index=True, return_counts=True)
    chances = counts / len(column)
    finite = np.isfinite(values)
    edge = values[finite].min(initial=np.inf)
    for number in np.unique(bins[positions[finite]]):
        inside = finite & (bins[positions] == number)
        known, shares = values[inside], chances[inside]
        if len(known) > 1:
            mean = np.average(known, weights=shares)
            spread = np.sqrt(np.average((known - mean) ** 2, weights=shares))
            cuts = np.concatenate([[edge], (known[1:] + known[:-1]) / 2, known[-1:]])
            mass = np.diff(special.ndtr((cuts - mean) / spread)).clip(0)
            chances[inside] = mass * shares.sum() / mass.sum()
        edge = known[-1]
    return rng.choice(positions, draws, p=chances)
