"""How good decisions are, apart from their fairness: the other axis of a trade-off."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairdash.notions import Counts, Outcomes
from fairdash.notions.counts import ACCURACY, FPR, TPR
from fairdash.notions.curves import cost_per_hundred, score_curves
from fairdash.notions.intervals import wilson
from fairdash.words import percent

QUALITIES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "auc": "AUC",
    "cost": "Cost per 100 people",
}
AGREEMENT = "agreement"
"""Without a true outcome: accuracy, with the decisions that were made as the truth."""
Z = 1.96


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Quality:
    key: str = "accuracy"
    miss_cost: float = 1.0
    """What a miss costs when a false alarm costs 1."""

    @property
    def name(self) -> str:
        return QUALITIES.get(self.key, "Decisions unchanged")

    @property
    def is_share(self) -> bool:
        return self.key not in ("auc", "cost")

    def merit(self, value: float) -> float:
        """The value on a scale where more is better."""
        return -value if self.key == "cost" else value

    def written(self, value: float) -> str:
        return percent(value) if self.is_share else f"{value:.{3 if self.key == 'auc' else 1}f}"

    def of(self, outcomes: Outcomes) -> Estimate:
        """Over all rows, whatever their group, with a 95% interval."""
        if self.key == "auc":
            everyone = pd.Categorical.from_codes(np.zeros(len(outcomes.groups), np.int8), ["all"])
            auc = score_curves(replace(outcomes, groups=everyone, compared=None)).auc
            assert auc is not None
            return Estimate(float(auc.value[0]), float(auc.low[0]), float(auc.high[0]))
        counts = _totals(outcomes)
        if self.key == "cost":
            value = float(cost_per_hundred(counts, 1, self.miss_cost))
            square = 100 * cost_per_hundred(counts, 1, self.miss_cost**2)
            reach = Z * float(np.sqrt(max(square - value**2, 0) / counts.n))
            return Estimate(value, max(value - reach, 0), value + reach)
        if self.key == "balanced_accuracy":
            value = float(TPR(counts) + 1 - FPR(counts)) / 2
            rates = np.array([TPR(counts), 1 - FPR(counts)])
            sizes = np.array([counts.tp + counts.fn, counts.fp + counts.tn])
            below, above = (np.hypot(*(end - rates)) / 2 for end in wilson(rates * sizes, sizes))
            return Estimate(value, float(value - below), float(value + above))
        low, high = wilson(ACCURACY.numerator(counts), counts.n)
        return Estimate(float(ACCURACY(counts)), float(low), float(high))

    def of_one_answer(self, outcomes: Outcomes) -> float:
        """The better of saying yes to all and saying no to all."""
        nothing = np.zeros(len(outcomes.groups))
        answers = (replace(outcomes, decision=nothing + yes, score=nothing) for yes in (0, 1))
        return max((self.of(answer).value for answer in answers), key=self.merit)


def _totals(outcomes: Outcomes) -> Counts:
    assert outcomes.label is not None
    weight = np.ones(len(outcomes.label)) if outcomes.weight is None else outcomes.weight
    positive, selected = weight * outcomes.label, weight * outcomes.decision
    tp = float((positive * outcomes.decision).sum())
    fp, fn = selected.sum() - tp, positive.sum() - tp
    return Counts(tp, fp, fn, weight.sum() - tp - fp - fn)


def collapsed(acceptance: float, baseline: float) -> bool:
    """Whether the rarer decision has all but gone. That closes any gap, and helps nobody."""
    return bool(min(acceptance, 1 - acceptance) < 0.2 * min(baseline, 1 - baseline))
