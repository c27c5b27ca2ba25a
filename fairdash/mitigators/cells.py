"""The rows that each group's rate is taken over, for methods that constrain such rates."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from fairdash.mitigators.rows import Rows, trust
from fairdash.notions import NOTIONS, Counts

LEAST_TRUST = 0.05


@dataclass(frozen=True, eq=False)
class Band:
    """How far each cell's mean may lie from the overall mean."""

    lower: np.ndarray
    upper: np.ndarray

    def excess(self, deviations: np.ndarray) -> np.ndarray:
        """How far above the band, or negative below it; 0 inside."""
        return deviations - np.clip(deviations, self.lower, self.upper)


@dataclass(frozen=True, eq=False)
class Cells:
    """A cell is one group's rows for one rate. Arrays over cells have shape (rates, groups)."""

    members: sparse.csr_array
    """One line for each cell, with a 1 at each of its rows."""
    sizes: np.ndarray

    @classmethod
    def of(cls, rows: Rows, notion: str) -> Self:
        rates = NOTIONS[notion].rates if notion in NOTIONS else ()
        keys = {rate.key for rate in rates}
        if not keys or not keys <= {"selection", "tpr", "fpr", "accuracy"}:
            raise ValueError(f"This method cannot aim at {notion}.")
        all_selected = Counts(tp=rows.y, fp=1 - rows.y, fn=0, tn=0)
        blocks = []
        for rate in rates:
            at = np.flatnonzero((rate.denominator(all_selected) > 0) & (rows.groups >= 0))
            shape = len(rows.group_names), len(rows)
            blocks.append(sparse.csr_array((np.ones(len(at)), (rows.groups[at], at)), shape))
        members = sparse.vstack(blocks, format="csr")
        return cls(members, members.sum(axis=1).reshape(len(rates), len(rows.group_names)))

    @property
    def totals(self) -> np.ndarray:
        """Each rate's rows in all groups, as a column that is safe to divide by."""
        return np.maximum(self.sizes.sum(axis=1, keepdims=True), 1)

    @property
    def trusted(self) -> np.ndarray:
        """From 0 to 1. The two largest groups always count in full, if they have rows."""
        own = trust(self.sizes)
        second = np.sort(own, axis=1)[:, -2:].min(axis=1, keepdims=True, initial=1.0)
        return np.minimum(own / np.where(second > 0, second, 1.0), 1.0)

    def sums(self, values: np.ndarray) -> np.ndarray:
        return (self.members @ values).reshape(self.sizes.shape)

    def spread(self, by_cell: np.ndarray) -> np.ndarray:
        """Each row's sum over the cells that it is in."""
        return by_cell.ravel() @ self.members

    def deviations(self, values: np.ndarray) -> np.ndarray:
        """Each cell's mean minus that of its rate over all groups; 0 for an empty cell."""
        sums = self.sums(values)
        overall = sums.sum(axis=1, keepdims=True) / self.totals
        return np.where(self.sizes > 0, sums / np.maximum(self.sizes, 1) - overall, 0.0)

    def slopes(self, multipliers: np.ndarray) -> np.ndarray:
        """How Σ multipliers × deviations grows with each row's value."""
        used = multipliers * (self.sizes > 0)
        overall = used.sum(axis=1, keepdims=True) / self.totals
        return self.spread(used / np.maximum(self.sizes, 1) - overall)

    def _extremes(self, deviations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        leading = deviations * (self.trusted == 1)
        low = leading.min(axis=1, keepdims=True, initial=0)
        return low, leading.max(axis=1, keepdims=True, initial=0)

    def gap(self, deviations: np.ndarray) -> float:
        """Largest minus smallest, for the worst rate, leaving out tiny groups."""
        low, high = self._extremes(deviations)
        return float((high - low).max())

    def band(self, deviations: np.ndarray, strength: float) -> Band:
        """A band (1 − strength) × as wide as these deviations' gap, and wider for tiny groups."""
        low, high = self._extremes(deviations)
        gap = self.gap(deviations)
        above = np.divide(high, high - low, out=np.full_like(high, 0.5), where=high > low)
        allowed = (1 - strength) * gap
        slack = gap * (1 / np.maximum(self.trusted, LEAST_TRUST) - 1)
        return Band(-allowed * (1 - above) - slack, allowed * above + slack)
