"""Counts of people, and the rates that are one division away from them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, SupportsIndex

import numpy as np


@dataclass(frozen=True, eq=False)
class Counts:
    """Arrays of one shape, whatever it is. They are expected counts, so they may be fractional.

    Give the four cells, or without a label only `n` and `selected`; the cells are then None.

    >>> float(TPR(Counts(tp=3, fp=1, fn=2, tn=1)))
    0.6
    """

    tp: Any = None
    fp: Any = None
    fn: Any = None
    tn: Any = None
    n: Any = None
    selected: Any = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, list | tuple):  # Adding lists would join them.
                object.__setattr__(self, name, np.array(value, dtype=float))
        if self.n is None:
            object.__setattr__(self, "n", self.tp + self.fp + self.fn + self.tn)
        if self.selected is None:
            object.__setattr__(self, "selected", self.tp + self.fp)

    @property
    def labelled(self) -> bool:
        return self.tp is not None

    def arrays(self) -> dict[str, Any]:
        """The counts that are present, by name."""
        names = ("n", "selected", "tp", "fp", "fn", "tn") if self.labelled else ("n", "selected")
        return {name: getattr(self, name) for name in names}

    def map(self, change: Callable[[Any], Any]) -> "Counts":
        """Apply one change to every array, as in `counts.map(np.sum)`."""
        return Counts(**{name: change(array) for name, array in self.arrays().items()})

    def __getitem__(self, index: Any) -> "Counts":
        return self.map(lambda array: array[index])


def divide(numerator: Any, denominator: Any) -> np.ndarray:
    """The quotient, and NaN where the denominator is zero: 0/0 is undefined, never 0."""
    return np.asarray(numerator / np.where(denominator > 1e-12, denominator, np.nan))


@dataclass(frozen=True)
class Rate:
    """A share of people. `rate(counts)` has the shape of the counts, with NaN where undefined."""

    key: str
    name: str
    numerator: Callable[[Counts], Any]
    denominator: Callable[[Counts], Any]
    among: str
    """Who or what the denominator counts."""

    def __call__(self, counts: Counts) -> np.ndarray:
        return divide(self.numerator(counts), self.denominator(counts))

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        # Lambdas do not pickle, so a declared rate travels as its name in this module.
        return self.key.upper() if RATES.get(self.key) is self else super().__reduce_ex__(protocol)

    def more_is_worse(self, harmful: bool) -> bool:
        """For the person: being selected is bad if the decision harms; being judged right never."""
        return harmful and self in (SELECTION, TPR, FPR)


_POSITIVE, _NEGATIVE = "people with a positive outcome", "people with a negative outcome"

SELECTION = Rate("selection", "selection rate", lambda c: c.selected, lambda c: c.n, "people")
TPR = Rate("tpr", "true positive rate", lambda c: c.tp, lambda c: c.tp + c.fn, _POSITIVE)
FPR = Rate("fpr", "false positive rate", lambda c: c.fp, lambda c: c.fp + c.tn, _NEGATIVE)
PPV = Rate(
    "ppv", "positive predictive value", lambda c: c.tp, lambda c: c.selected, "positive decisions"
)
NPV = Rate(
    "npv", "negative predictive value", lambda c: c.tn, lambda c: c.tn + c.fn, "negative decisions"
)
ACCURACY = Rate("accuracy", "accuracy", lambda c: c.tp + c.tn, lambda c: c.n, "people")
MISS_SHARE = Rate(
    "miss_share", "share of errors that are misses", lambda c: c.fn, lambda c: c.fn + c.fp, "errors"
)
BASE_RATE = Rate("base_rate", "outcome rate", lambda c: c.tp + c.fn, lambda c: c.n, "people")

RATES = {r.key: r for r in (SELECTION, TPR, FPR, PPV, NPV, ACCURACY, MISS_SHARE, BASE_RATE)}
