"""Split a comparison by job, branch or product, and notice when the pooled figure misleads."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.notions.counts import SELECTION, Rate
from fairdash.notions.differences import equal_rates
from fairdash.notions.findings import Finding
from fairdash.notions.outcomes import Outcomes
from fairdash.notions.strata import mean_differences, within_strata
from fairdash.notions.tally import tally
from fairdash.words import listed, points

MOST_VALUES = 60
Effect = Literal["reverses", "hides", "carries"]


@dataclass(frozen=True, eq=False)
class Split:
    column: str
    pooled: Finding
    within: Finding
    """With each value of the column in `rates` and `parts`."""
    effect: Effect | None
    """What pooling does to the gap, if it misleads."""
    sentence: str


def split_by(
    outcomes: Outcomes, column: pd.Series, rate: Rate = SELECTION, tolerance: float = 0.05
) -> Split:
    name, values = str(column.name), column.nunique()
    if values > MOST_VALUES:
        raise InputError(
            f'"{name}" has {values:,} different values. Split by a column with at most '
            f"{MOST_VALUES}."
        )
    totals = tally(replace(outcomes, given=pd.Categorical(column)), needs=("given",))
    assert totals.strata is not None
    pooled = equal_rates((rate,), totals, tolerance)
    within = within_strata(rate, totals.strata, totals, tolerance)
    if pooled.highest is None or pooled.lowest is None or within.verdict == "undefined":
        return Split(name, pooled, within, None, pooled.reason or within.reason or "")
    pair = high, low = pooled.highest, pooled.lowest
    counts = totals.strata.counts.map(lambda array: array * totals.compared)
    signed, error = (
        float(array[totals.groups.index(high), totals.groups.index(low)])
        for array in mean_differences(rate.numerator(counts), rate.denominator(counts))
    )
    gaps = {value: part for value, part in within.parts.items() if part.verdict == "gap"}
    against = any((part.lowest, part.highest) == pair for part in gaps.values())
    overall = (
        f"Pooled, the {rate.name} is {points(pooled.gap)} higher for “{high}” than for “{low}”."
    )
    like_for_like = (
        f"Within each {name}, weighted by size, it is {points(abs(signed))} "
        f"{'lower' if signed < 0 else 'higher'}."
        if np.isfinite(signed)
        else f"The two never share a {name}."
    )
    where = f" There is a clear gap at {name} {listed(gaps, most=4)}." if gaps else ""
    effect: Effect | None = None
    if pooled.low > 0 and signed < 0 and (against or signed < -1.96 * error):
        effect = "reverses"
    elif within.verdict == "gap" and (pooled.verdict != "gap" or against):
        effect = "hides"
    elif pooled.verdict == "gap" and signed + 1.96 * error < pooled.gap > 2 * signed:
        effect = "carries"
    opening = {
        "reverses": "Pooling reverses the gap. ",
        "hides": "Pooling hides a gap. ",
        "carries": "Most of the gap runs through this column. ",
        None: "",
    }[effect]
    return Split(name, pooled, within, effect, f"{opening}{overall} {like_for_like}{where}")
