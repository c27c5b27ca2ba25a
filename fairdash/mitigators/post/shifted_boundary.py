"""The shifted decision boundary (Fish, Kun and Lelkes 2016)."""

from collections.abc import Sequence

import numpy as np

from fairdash.mitigators.post.curves import Curve
from fairdash.mitigators.post.one_rate import OneRate


class ShiftedBoundary(OneRate):
    """Moves the disadvantaged groups' thresholds, and leaves the best-treated group's alone."""

    def _goal(self, best: float) -> float:
        """The share of favourable decisions that every group is to have at full strength."""
        return best

    def _targets(
        self, start: np.ndarray, leading: np.ndarray, curves: Sequence[Curve]
    ) -> np.ndarray:
        favoured = start if self.favourable else 1 - start
        worst = favoured[leading].min()
        floor = worst + self.strength * (self._goal(favoured[leading].max()) - worst)
        gains = np.maximum(floor - favoured, 0)
        return start + gains if self.favourable else start - gains
