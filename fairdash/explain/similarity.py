"""How alike two people are: Gower's distance, with numbers compared by their percentiles."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from fairdash.data.kinds import as_numbers, is_quantity
from fairdash.errors import InputError
from fairdash.explain.pool import value_codes

BLOCK_CELLS = 100_000
"""Distances are taken in blocks that fit the processor's cache; there is no all-pairs matrix."""

TIE_BREAK = np.float32(1e-6)


def percentiles(values: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Where each value lies in the reference: 0 at its lowest, 1 at its highest, NaN if missing."""
    known, counts = np.unique(reference[np.isfinite(reference)], return_counts=True)
    if len(known) < 2:
        return np.where(np.isnan(values), np.nan, 0.0)
    middles = counts.cumsum() - counts / 2
    return np.interp(values, known, (middles - middles[0]) / np.ptp(middles))


class Distance:
    """The weighted mean, over columns, of how far two rows differ: 0 is alike and 1 is opposite.

    Categories differ by 0 or 1 and numbers by the difference of their percentiles. A missing value
    differs by 1 from any other and by 0 from a missing one.
    """

    def __init__(self, people: pd.DataFrame, weights: Mapping[str, float]) -> None:
        weights = {name: weight for name, weight in weights.items() if weight > 0}
        if not weights:
            raise InputError(
                "Telling who is alike needs a column that is not sensitive, with a weight above 0."
            )
        self._weights = np.array(list(weights.values()), dtype=np.float32) / sum(weights.values())
        self._places = np.empty((len(weights), len(people)), dtype=np.float32)
        for place, name in zip(self._places, weights, strict=True):
            # Codes, and the stand-in for a missing number, lie 1 or more from everything else.
            if is_quantity(people[name]):
                values = as_numbers(people[name])
                place[:] = np.nan_to_num(percentiles(values, values), nan=-1)
            else:
                place[:] = value_codes(people[name])

    def between(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        """Rows × others, both given by position."""
        return self._between(self._places[:, rows], self._places[:, others])

    def nearest(
        self, rows: np.ndarray, others: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each row, the nearest of the others and the distance to it. Ties fall by chance."""
        candidates = np.ascontiguousarray(self._places[:, others])
        found, distances = np.empty(len(rows), dtype=int), np.empty(len(rows))
        size = max(BLOCK_CELLS // len(others), 1)
        for start in range(0, len(rows), size):
            block = slice(start, start + size)
            apart = self._between(self._places[:, rows[block]], candidates)
            best = (apart + TIE_BREAK * rng.random(apart.shape, dtype=np.float32)).argmin(axis=1)
            found[block], distances[block] = others[best], apart[np.arange(len(best)), best]
        return found, distances

    def _between(self, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
        total = np.zeros((rows.shape[1], others.shape[1]), dtype=np.float32)
        part = np.empty_like(total)
        for weight, own, theirs in zip(self._weights, rows, others, strict=True):
            np.abs(np.subtract(own[:, None], theirs, out=part), out=part)
            total += np.multiply(part.clip(0, 1, out=part), weight, out=part)
        return total
