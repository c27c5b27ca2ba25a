"""Levelling up by a minimum rate (Mittelstadt, Wachter and Russell 2023)."""

import numpy as np

from fairdash.mitigators.post.shifted_boundary import ShiftedBoundary

ROUNDING = 1e-9


class LevellingUp(ShiftedBoundary):
    """Puts a floor under every group's share of favourable decisions. Nobody loses one."""

    floor: float = 0.0
    """The floor at full strength. 0 takes the best-treated group's share."""

    def _goal(self, best: float) -> float:
        return self.floor or best

    def _misses(self, rates: np.ndarray, target: float) -> np.ndarray:
        # A floor is a promise, so tied scores are passed rather than stopped short of.
        beyond = (rates - target) if self.favourable else (target - rates)
        return np.where(beyond >= -ROUNDING, beyond, np.inf)
