"""Gaps between groups in figures that are not rates, judged by the same rules as the rates."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import special

from fairdash.notions import Counts, Finding
from fairdash.notions.counts import divide
from fairdash.notions.intervals import ALPHA, Bounds
from fairdash.notions.pairs import Measures, Pairs, compare, conclude
from fairdash.notions.tally import Tally, coded, compared_mask

SPREAD = 4
"""As for scores, the tolerance of an amount is a share of this many standard deviations."""


@dataclass(frozen=True, eq=False)
class Grouped:
    """People in groups. "(missing)" is listed, and never compared."""

    index: np.ndarray
    tally: Tally

    @classmethod
    def of(cls, groups: pd.Categorical, compared: tuple[str, ...]) -> Self:
        index, names = coded(groups)
        sizes = np.bincount(index).astype(float)
        counts = Counts(n=sizes, selected=0 * sizes)
        return cls(index, Tally(names, counts, compared_mask(names, compared)))

    @property
    def names(self) -> tuple[str, ...]:
        return self.tally.groups

    @property
    def sizes(self) -> np.ndarray:
        return self.tally.counts.n

    @property
    def codes(self) -> np.ndarray:
        """Each person's position among the compared groups, or -1."""
        compared = self.tally.compared
        return np.where(compared, compared.cumsum() - 1, -1)[self.index]

    @property
    def compared_sizes(self) -> dict[str, int]:
        listed = zip(self.names, self.sizes, self.tally.compared, strict=True)
        return {name: int(size) for name, size, compared in listed if compared}

    def sums(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.index, values, len(self.names))

    def table(self, **columns: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(
            {"n": self.sizes.astype(int), **columns}, pd.Index(self.names, name="group")
        )

    def errors(self, values: np.ndarray) -> np.ndarray:
        """Each group's standard error of the mean."""
        squares = self.sums((values - (self.sums(values) / self.sizes)[self.index]) ** 2)
        # One far-off extra value keeps a tiny or constant group from looking certain.
        return np.sqrt(squares + 4 * values.var()) / self.sizes

    def means(self, key: str, name: str, values: np.ndarray) -> Measures:
        return self.estimates(key, name, self.sums(values) / self.sizes, self.errors(values))

    def estimates(self, key: str, name: str, value: np.ndarray, error: np.ndarray) -> Measures:
        def bounds(alpha: float) -> Bounds:
            reach = -special.stdtrit(np.maximum(self.sizes - 1, 1), alpha / 2) * error
            return (value - reach)[None], (value + reach)[None]

        return Measures([key], [name], value[None], self.sizes[None], bounds)

    def gap(self, measures: Measures, tolerance: float, unit: str = "points") -> Finding:
        pairs, _ = compare(measures, self.tally.compared, tolerance)
        return self.concluded(measures, pairs, tolerance, unit)

    def concluded(self, measures: Measures, pairs: Pairs, tolerance: float, unit: str) -> Finding:
        finding = replace(conclude(measures, pairs, self.tally, tolerance), unit=unit)
        if measures.count is not None:
            return finding
        return replace(finding, ratio=np.nan, ratio_low=np.nan, ratio_high=np.nan)

    def ordered_pairs(self, value: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        """Every two compared groups, the higher first, and the error rate that each pair gets."""
        order = np.argsort(-value, kind="stable")
        order = order[(self.tally.compared & ~np.isnan(value))[order]]
        upper, lower = order[np.array(np.triu_indices(len(order), 1))]
        return upper, lower, ALPHA / max(len(upper), 1)


def ratio_of(part: float, whole: float) -> float:
    return float(divide(part, whole))
