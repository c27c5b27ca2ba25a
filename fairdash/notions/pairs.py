"""Compare every pair of groups on every part of a notion, and draw the verdict."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fairdash.lazy import lazy
from fairdash.notions import intervals
from fairdash.notions.counts import divide
from fairdash.notions.findings import Finding, GroupRates, Verdict
from fairdash.notions.intervals import ALPHA, Bounds, Estimate
from fairdash.notions.tally import Tally
from fairdash.words import counted, listed

LARGE_GROUP = 100
ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Measures:
    """Values with one row for each part of a notion and one column for each group."""

    keys: Sequence[str]
    names: Sequence[str]
    value: np.ndarray
    total: np.ndarray
    bounds: Callable[[float], Bounds]
    """Each value's own interval, at a given error rate."""
    count: np.ndarray | None = None

    @classmethod
    def of_shares(
        cls, keys: Sequence[str], names: Sequence[str], count: np.ndarray, total: np.ndarray
    ) -> "Measures":
        def bounds(alpha: float) -> Bounds:
            return intervals.wilson(count, total, alpha)

        return cls(keys, names, divide(count, total), total, bounds, count)

    @lazy
    def rates(self) -> dict[str, GroupRates]:
        low, high = self.bounds(ALPHA)
        counts = [None] * len(self.keys) if self.count is None else self.count
        rows = zip(self.names, self.value, low, high, self.total, counts, strict=True)
        return {key: GroupRates(*row) for key, row in zip(self.keys, rows, strict=True)}


@dataclass(frozen=True, eq=False)
class Pairs:
    """One entry for each comparison. `upper` is the group with the higher value."""

    part: np.ndarray
    upper: np.ndarray
    lower: np.ndarray
    size: np.ndarray
    low: np.ndarray
    high: np.ndarray
    """With `low`, bounds on the absolute difference."""
    real: np.ndarray
    """The interval excludes zero, and an exact test agrees where a cell is small."""
    exceeds: np.ndarray
    inside: np.ndarray
    to_show: np.ndarray
    """How many times the rows it would take for the interval to exclude zero."""
    to_clear: np.ndarray
    """Likewise, for it to lie inside the tolerance."""

    @classmethod
    def of(
        cls, where: Sequence[np.ndarray], difference: Estimate, tolerance: float | np.ndarray
    ) -> "Pairs":
        """From the part, upper and lower group of each comparison and its difference."""
        size, below, above = difference
        low, high = intervals.absolute(below, above)
        to_show = divide(size - below, size) ** 2
        to_clear = np.maximum(
            divide(above - size, tolerance - size), divide(size - below, tolerance + size)
        )
        exceeds, inside = size > tolerance + ROUNDING, high <= tolerance + ROUNDING
        part, upper, lower = where
        return cls(
            part, upper, lower, size, low, high, low > 0, exceeds, inside, to_show, to_clear**2
        )

    @property
    def shown(self) -> np.ndarray:
        return self.real & self.exceeds

    def __getitem__(self, kept: np.ndarray | slice) -> "Pairs":
        return Pairs(*(array[kept] for array in vars(self).values()))

    def __add__(self, other: "Pairs") -> "Pairs":
        return Pairs(*map(np.append, vars(self).values(), vars(other).values()))


def compare(
    measures: Measures,
    compared: np.ndarray,
    tolerance: float,
    *,
    other_tests: int = 0,
    four_fifths: bool = False,
) -> tuple[Pairs, float]:
    """All pairs with Bonferroni's correction, and the error rate that each was given.

    `four_fifths` also holds the first part to the ratio between the rates of the rarer outcome.
    """
    value = measures.value
    part, upper, lower = _pair_up(~np.isnan(value) & compared)
    swap = value[part, upper] < value[part, lower]
    upper, lower = np.where(swap, lower, upper), np.where(swap, upper, lower)
    alpha = ALPHA / max(len(part) + other_tests, 1)
    estimate = np.array([value, *measures.bounds(alpha)])
    difference = intervals.difference(
        tuple(estimate[:, part, upper]), tuple(estimate[:, part, lower])
    )
    pairs = Pairs.of((part, upper, lower), difference, tolerance)
    if measures.count is not None:
        count, total = measures.count, measures.total
        if four_fifths and len(part):
            _hold_to_four_fifths(pairs, count[0], total[0], compared, alpha)
        table = [array[part, side] for side in (upper, lower) for array in (count, total)]
        pairs = confirmed_exactly(pairs, table, alpha)
    return pairs, alpha


def confirmed_exactly(pairs: Pairs, table: Sequence[np.ndarray], alpha: float) -> Pairs:
    """Keep a difference as real only if Fisher's test agrees, where a cell is small."""
    doubtful = pairs.real & intervals.has_small_cell(*table)
    if not doubtful.any():
        return pairs
    real = pairs.real.copy()
    real[doubtful] = intervals.fisher(*(array[doubtful] for array in table)) < alpha
    return replace(pairs, real=real)


def _pair_up(defined: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each defined cell with every later one in its row; absent cells cost nothing."""
    part, group = np.nonzero(defined)
    later = np.cumsum(defined.sum(1))[part] - np.arange(len(part)) - 1
    first = np.repeat(np.arange(len(part)), later)
    second = first + 1 + np.arange(len(first)) - (np.cumsum(later) - later)[first]
    return part[first], group[first], group[second]


def _hold_to_four_fifths(
    pairs: Pairs, count: np.ndarray, total: np.ndarray, compared: np.ndarray, alpha: float
) -> None:
    here = np.flatnonzero(pairs.part == 0)
    few, many = pairs.lower[here], pairs.upper[here]
    if 2 * count[compared].sum() > total[compared].sum():
        count, few, many = total - count, many, few
    estimate = np.array([divide(count, total), *intervals.wilson(count, total, alpha)])
    slack, least, _ = intervals.difference(tuple(estimate[:, few]), tuple(0.8 * estimate[:, many]))
    has_ratio = count[many] > 0
    pairs.exceeds[here] |= intervals.below_four_fifths(
        count[few], total[few], count[many], total[many]
    )
    pairs.inside[here] &= (least >= 0) | ~has_ratio
    to_clear = np.where(has_ratio, divide(slack - least, slack) ** 2, 0)
    pairs.to_clear[here] = np.maximum(pairs.to_clear[here], to_clear)


def entering(pairs: Pairs, tally: Tally) -> np.ndarray:
    """Which pairs enter the gap: beside two large groups, a small one must show its own."""
    large = tally.counts.n >= LARGE_GROUP
    both_large = large[pairs.upper] & large[pairs.lower]
    enters = np.ones((pairs.part.max(initial=0) + 1, len(large)), dtype=bool)
    enters[np.flatnonzero(np.bincount(pairs.part[both_large]))] = large
    shown = pairs.shown
    enters[pairs.part[shown], pairs.upper[shown]] = True
    enters[pairs.part[shown], pairs.lower[shown]] = True
    return enters[pairs.part, pairs.upper] & enters[pairs.part, pairs.lower]


def verdict_of(pairs: Pairs) -> Verdict:
    return "gap" if pairs.shown.any() else "within" if pairs.inside.all() else "unsure"


def rows_needed(pairs: Pairs, tally: Tally) -> int | None:
    """Intervals shrink with the root of the rows. None if the gap sits on the tolerance."""
    times = pairs.to_show[pairs.exceeds].min() if pairs.exceeds.any() else pairs.to_clear.max()
    if not math.isfinite(times):
        return None
    rows = max(times, 1.2) * tally.counts.n.sum()
    step = 10 ** max(int(math.log10(rows)) - 1, 0)
    return math.ceil(rows / step) * step


def headline(pairs: Pairs, groups: Sequence[str]) -> Finding:
    """The gap, its bounds, the worst pair and the verdict of some comparisons."""
    worst = pairs.size.argmax()
    return Finding(
        verdict=verdict_of(pairs),
        gap=float(pairs.size[worst]),
        low=float(pairs.low.max()),
        high=float(pairs.high.max()),
        highest=groups[pairs.upper[worst]],
        lowest=groups[pairs.lower[worst]],
    )


def kept_out(tested: Pairs, entered: Pairs, groups: tuple[str, ...]) -> tuple[str, ...]:
    out = np.zeros(len(groups), dtype=bool)
    out[tested.upper] = out[tested.lower] = True
    out[entered.upper] = out[entered.lower] = False
    return tuple(groups[i] for i in np.flatnonzero(out))


def conclude(measures: Measures, tested: Pairs, tally: Tally, tolerance: float) -> Finding:
    """The finding of a notion whose gap is the largest difference on any of its parts."""
    groups = tally.groups
    undefined = np.isnan(measures.value) & tally.compared
    lacking = tuple(groups[i] for i in np.flatnonzero(undefined.any(0)))
    notes = [
        f"The {name} is undefined for {listed(groups[i] for i in np.flatnonzero(row))}: "
        "there is nobody to count it among."
        for name, row in zip(measures.names, undefined, strict=True)
        if row.any()
    ]
    known = Finding(tolerance=tolerance, groups=groups, rates=measures.rates, lacking=lacking)
    if not len(tested.part):
        reason = " ".join(["Fewer than two groups can be compared.", *notes])
        return replace(known, reason=reason)
    pairs = tested[entering(tested, tally)]
    found, worst = headline(pairs, groups), pairs.size.argmax()
    verdict = found.verdict
    needed = rows_needed(pairs, tally) if verdict == "unsure" else None
    if verdict == "within" and len(np.unique(pairs.part)) < len(measures.keys):
        verdict = "unsure"
    if verdict == "gap" and not pairs.shown[worst]:
        clear = np.where(pairs.shown, pairs.size, -1).argmax()
        notes.append(
            f"The verdict rests on the {measures.names[pairs.part[clear]]} of "
            f"{groups[pairs.upper[clear]]} against {groups[pairs.lower[clear]]}."
        )
    too_small = kept_out(tested, pairs, groups)
    key = measures.keys[pairs.part[worst]]
    rates = known.rates[key]
    estimate = np.array([rates.value, rates.low, rates.high])
    ends = tuple(estimate[:, pairs.lower[worst]]), tuple(estimate[:, pairs.upper[worst]])
    ratio = intervals.ratio(*ends) if ends[0][1] >= 0 < ends[1][0] else (math.nan,) * 3
    return replace(
        known,
        verdict=verdict,
        gap=found.gap,
        low=found.low,
        high=found.high,
        highest=found.highest,
        lowest=found.lowest,
        rate=key,
        ratio=float(ratio[0]),
        ratio_low=float(ratio[1]),
        ratio_high=float(ratio[2]),
        too_small=too_small,
        rows_needed=needed,
        notes=(*notes, *small_group_notes(too_small)),
    )


def small_group_notes(too_small: tuple[str, ...]) -> tuple[str, ...]:
    if not too_small:
        return ()
    return (
        f"Tested but kept out of the gap, having fewer than {counted(LARGE_GROUP, 'row')} "
        f"and no clear gap of their own: {listed(too_small)}.",
    )
