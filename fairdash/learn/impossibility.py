"""Which notions can hold together, exactly, between groups whose outcome rates differ.

A group's four cells are fixed, up to its size, by three numbers. So any three of the five rates
below fix its outcome rate, unless a cell is empty or the decision ignores the outcome.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from fairdash.notions import NOTIONS, Counts, Rate
from fairdash.notions.counts import BASE_RATE, FPR, NPV, PPV, SELECTION, TPR

FAMILIES = {
    "statistical_parity": "independence",
    "equalized_odds": "separation",
    "conditional_use_accuracy_equality": "sufficiency",
    "equal_opportunity": "half of separation",
    "predictive_equality": "half of separation",
    "predictive_parity": "half of sufficiency",
    "negative_predictive_parity": "half of sufficiency",
}
ORDER = (TPR, FPR, SELECTION, PPV, NPV)

EXCEPTIONS = {
    "useless": "is no better than a coin toss",
    "no_fp": "never says yes by mistake",
    "no_fn": "never says no by mistake",
    "no_tp": "is wrong whenever it says yes",
    "no_tn": "is wrong whenever it says no",
    "perfect": "is never wrong",
    "inverted": "is always wrong",
}
_WAYS_OUT = {
    (TPR, FPR, SELECTION): ("useless",),
    (TPR, FPR, PPV): ("no_fp", "no_tp"),
    (TPR, FPR, NPV): ("no_fn", "no_tn"),
    (TPR, SELECTION, PPV): ("no_tp",),
    (TPR, SELECTION, NPV): ("no_fn",),
    (TPR, PPV, NPV): ("no_fn", "no_tp"),
    (FPR, SELECTION, PPV): ("no_fp",),
    (FPR, SELECTION, NPV): ("no_tn",),
    (FPR, PPV, NPV): ("no_fp", "no_tn"),
    (TPR, FPR, PPV, NPV): ("perfect", "inverted"),
}


def rates_of(notions: Sequence[str]) -> tuple[Rate, ...]:
    return tuple(rate for rate in ORDER if any(rate in NOTIONS[key].rates for key in notions))


def conflicting(rates: Sequence[Rate]) -> bool:
    return len(rates) >= 3


def ways_out(rates: tuple[Rate, ...]) -> tuple[str, ...]:
    """Keys of `EXCEPTIONS`: the only rules that equalise these conflicting rates."""
    return _WAYS_OUT.get(rates, ())


def table_with(given: dict[Rate, float]) -> Counts | None:
    """The shares of a group that has these three rates, or None if no group can."""
    cells = Counts(*np.eye(4))
    lines = [rate.numerator(cells) - v * rate.denominator(cells) for rate, v in given.items()]
    system = np.array([*lines, cells.n])
    if not np.isfinite(system).all() or np.linalg.matrix_rank(system) < 4:
        return None
    shares = np.linalg.solve(system, [0, 0, 0, 1])
    return Counts(*shares) if (shares > 0).all() else None


def forced(rates: Sequence[Rate], counts: Counts) -> tuple[dict[Rate, float], Rate, list] | None:
    """Two rates at the two groups' joint level, and a third as it then must be in each group."""
    together = counts.map(np.sum)
    for pair in combinations(rates, 2) if conflicting(rates) else ():
        shared = {rate: float(rate(together)) for rate in pair}
        third = next(rate for rate in rates if rate not in pair)
        tables = [table_with(shared | {BASE_RATE: base}) for base in BASE_RATE(counts)]
        if all(tables):
            return shared, third, [float(third(table)) for table in tables if table]
    return None
