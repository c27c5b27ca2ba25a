"""Counterfactual fairness: would a person's twin in another group get the same decision?"""

from dataclasses import dataclass

import numpy as np

from fairdash.causal.effects import Estimate
from fairdash.notions.intervals import wilson


@dataclass(frozen=True)
class Flips:
    """Of `people`, how many have a twin with the other decision (expected, if it is drawn)."""

    people: int
    to_positive: float
    to_negative: float

    @property
    def flipped(self) -> float:
        return self.to_positive + self.to_negative

    @property
    def share(self) -> Estimate:
        if not self.people:
            return Estimate()
        low, high = wilson(self.flipped, self.people)
        return Estimate(self.flipped / self.people, float(low), float(high))


def count_flips(own: np.ndarray, twins: np.ndarray) -> Flips:
    """A person and their twin draw the same lot, so equal chances never count as a flip."""
    change = twins - own
    return Flips(len(own), float(change.clip(min=0).sum()), float(abs(change.clip(max=0).sum())))
