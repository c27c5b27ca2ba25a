"""Post-processors that give each group one cut-off, to bring one rate to a target."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from fairdash.mitigators.post.curves import Curve
from fairdash.mitigators.post.cutoffs import GroupCutoffs, Rule
from fairdash.mitigators.rows import trust
from fairdash.notions import NOTIONS, Rate

_NOTIONS = ("statistical_parity", "equal_opportunity", "predictive_equality")


class OneRate(GroupCutoffs):
    """A subclass only says which rate each group should have. No lots are drawn."""

    @abstractmethod
    def _targets(
        self, start: np.ndarray, leading: np.ndarray, curves: Sequence[Curve]
    ) -> np.ndarray:
        """From the unmitigated rates. Only the `leading` groups are large enough to set the aim."""

    @property
    def _rate(self) -> Rate:
        if self.notion not in _NOTIONS:
            raise ValueError(f"{type(self).__name__} cannot aim at {self.notion}.")
        return NOTIONS[self.notion].rates[0]

    def _rules(self, curves: Sequence[Curve]) -> list[Rule]:
        trusted = trust(np.array([curve.size(self._rate) for curve in curves]))
        second = np.sort(trusted)[-2]
        if second == 0:
            return [{self.threshold: 1.0} for _ in curves]
        rates = [curve.rates(self._rate) for curve in curves]
        start = np.array([own[curve.start] for own, curve in zip(rates, curves, strict=True)])
        targets = start + trusted * (self._targets(start, trusted >= second, curves) - start)
        rules = []
        for curve, own, target in zip(curves, rates, targets, strict=True):
            # Of the thresholds that give the same rate, take the one that changes fewest people.
            best = np.flatnonzero(own == own[self._misses(own, target).argmin()])
            rules.append({float(curve.thresholds[np.clip(curve.start, best[0], best[-1])]): 1.0})
        return rules

    def _misses(self, rates: np.ndarray, target: float) -> np.ndarray:
        """How badly each rate that a group can have misses its target."""
        return np.abs(rates - target)
