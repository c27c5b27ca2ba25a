"""Every threshold that a group could be given, with its counts, from one sort of the scores."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fairdash.mitigators.rows import Rows
from fairdash.notions import Counts, Rate


@dataclass(frozen=True, eq=False)
class Curve:
    """One group's thresholds, from selecting nobody to selecting everybody."""

    thresholds: np.ndarray
    tp: np.ndarray
    fp: np.ndarray
    start: int
    """The position of the unmitigated threshold."""

    @classmethod
    def of(cls, scores: np.ndarray, y: np.ndarray, threshold: float) -> Self:
        order = np.argsort(-scores)
        scores, y = scores[order], y[order]
        selected = np.flatnonzero(np.r_[True, scores[1:] < scores[:-1], True])
        lowest_in, highest_out = scores[selected[1:-1] - 1], scores[selected[1:-1]]
        # Between neighbouring floats the midpoint can round down onto the score to be left out.
        halfway = np.maximum((lowest_in + highest_out) / 2, np.nextafter(highest_out, np.inf))
        thresholds = np.r_[np.inf, halfway, -np.inf]
        start = int(np.searchsorted(selected, (scores >= threshold).sum()))
        thresholds[start] = threshold
        tp = np.r_[0, np.cumsum(y, dtype=float)][selected]
        return cls(thresholds, tp, selected - tp, start)

    @property
    def counts(self) -> Counts:
        return Counts(self.tp, self.fp, self.tp[-1] - self.tp, self.fp[-1] - self.fp)

    def size(self, rate: Rate) -> float:
        """How many of the group's rows the rate is taken over, at the unmitigated threshold."""
        return float(rate.denominator(self.counts)[self.start])

    def rates(self, rate: Rate) -> np.ndarray:
        """The rate at each threshold; 0 where it has no rows, which `size` tells."""
        counts = self.counts
        return rate.numerator(counts) / np.maximum(rate.denominator(counts), 1)


def group_curves(scores: np.ndarray, rows: Rows, threshold: float) -> list[Curve]:
    members = (rows.groups == group for group in range(len(rows.group_names)))
    return [Curve.of(scores[member], rows.y[member], threshold) for member in members]
