"""Impact ratios: each group's rate of the favourable decision over a reference group's."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from fairdash.errors import InputError
from fairdash.notions import intervals
from fairdash.notions.counts import SELECTION, divide
from fairdash.notions.differences import equal_rates
from fairdash.notions.findings import plain, plain_count
from fairdash.notions.outcomes import Outcomes
from fairdash.notions.pairs import LARGE_GROUP
from fairdash.notions.tally import Tally, coded, tally
from fairdash.words import listed


@dataclass(frozen=True, eq=False)
class Impact:
    reference: str | None
    """None when no group can be compared."""
    table: pd.DataFrame
    """One row for each group. A group that is not compared has only its counts and rate.

    `n`, `favourable`, `rate`; `ratio` with `ratio_low` and `ratio_high`; `below_four_fifths`,
    which is bare arithmetic; `p_value`, `exact` (whether by Fisher's test) and `significant`
    (corrected for the number of groups); `shortfall`, in people, against the reference's rate;
    and with scores `smd`, the standardised mean difference, with `smd_low` and `smd_high`.
    """
    notes: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, dict[str, Any]]:
        def written(name: str, value: Any) -> Any:
            if value is None or isinstance(value, bool):
                return value
            return plain_count(value) if name in ("n", "favourable") else plain(value)

        return {
            str(group): {str(name): written(str(name), value) for name, value in row.items()}
            | {"reference": group == self.reference}
            for group, row in self.table.to_dict("index").items()
        }


def impact(outcomes: Outcomes, reference: str | None = None, tolerance: float = 0.05) -> Impact:
    """Ratios against `reference`, or by default against the group with the highest rate.

    When a positive decision harms, the favourable decision is the negative one.
    """
    totals = tally(outcomes, needs=())
    n = totals.counts.n
    favourable = n - totals.counts.selected if outcomes.harmful else totals.counts.selected
    rate, compared, others = divide(favourable, n), totals.compared, totals.compared.sum() - 1
    if reference is None:
        base, notes = _highest(rate, totals, tolerance)
        tests = others * (others + 1) / 2  # Picking the highest has looked at every pair.
    elif reference in totals.groups:
        base, notes, tests = totals.groups.index(reference), (), others
    else:
        raise InputError(
            f'No evaluated row is in the reference group "{reference}". '
            f"Choose {listed(totals.groups, last='or')}."
        )
    estimate = np.array([rate, *intervals.wilson(favourable, n)])
    ratio, low, high = intervals.ratio(tuple(estimate), tuple(estimate[:, base]))
    table = np.broadcast_arrays(favourable, n, favourable[base], n[base])
    p_value, exact = _p_values(*table)
    figures = {
        "ratio": ratio,
        "ratio_low": np.where(np.isnan(ratio), np.nan, low),
        "ratio_high": np.where(np.isnan(ratio), np.nan, high),
        "p_value": p_value,
        "shortfall": np.maximum(rate[base] - rate, 0) * n,
    }
    if outcomes.score is not None:
        figures |= _standardised(outcomes.score, outcomes, n, base)
    for name in figures.keys() - {"ratio", "shortfall", "smd"}:
        figures[name][base] = np.nan
    flags = {
        "below_four_fifths": intervals.below_four_fifths(*table),
        "exact": exact,
        "significant": p_value < intervals.ALPHA / max(tests, 1),
    }
    columns = {"n": n, "favourable": favourable, "rate": rate}
    columns |= {name: np.where(compared, values, np.nan) for name, values in figures.items()}
    columns |= {name: np.where(compared, values, np.array(None)) for name, values in flags.items()}
    frame = pd.DataFrame(columns, index=list(totals.groups))
    return Impact(totals.groups[base] if compared.any() else None, frame, notes)


def _highest(rate: np.ndarray, totals: Tally, tolerance: float) -> tuple[int, tuple[str, ...]]:
    too_small = equal_rates((SELECTION,), totals, tolerance).too_small
    rate = np.where(totals.compared, np.nan_to_num(rate, nan=-1), -1)
    small = np.isin(totals.groups, too_small)
    base = int(np.lexsort((-totals.counts.n, -np.where(small, -1, rate)))[0])
    above = [totals.groups[i] for i in np.flatnonzero(rate > rate[base])]
    note = (
        f"Not taken as the reference despite a higher rate, having fewer than {LARGE_GROUP} rows "
        f"and no clear gap: {listed(above)}."
    )
    return base, (note,) if above else ()


def _p_values(*table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fisher's exact test where a cell is small, and otherwise the pooled two-sample z-test."""
    count, total, other_count, other_total = table
    pooled = divide(count + other_count, total + other_total)
    error = np.sqrt(pooled * (1 - pooled) * (divide(1, total) + divide(1, other_total)))
    distance = divide(np.abs(divide(count, total) - divide(other_count, other_total)), error)
    p_value, exact = 2 * special.ndtr(-distance), intervals.has_small_cell(*table)
    if exact.any():
        p_value[exact] = intervals.fisher(*(array[exact] for array in table))
    return p_value, exact


def _standardised(
    score: np.ndarray, outcomes: Outcomes, n: np.ndarray, base: int
) -> dict[str, np.ndarray]:
    """Cohen's d against the reference, with its large-sample interval."""
    index, _ = coded(outcomes.groups)
    weight = 1.0 if outcomes.weight is None else outcomes.weight
    means = divide(np.bincount(index, weight * score), n)
    squares = np.bincount(index, weight * (score - means[index]) ** 2)
    smd = divide(means - means[base], np.sqrt(divide(squares + squares[base], n + n[base] - 2)))
    variance = divide(1, n) + divide(1, n[base]) + divide(smd**2, 2 * (n + n[base]))
    reach = -special.stdtrit(n + n[base] - 2, intervals.ALPHA / 2) * np.sqrt(variance)
    return {"smd": smd, "smd_low": smd - reach, "smd_high": smd + reach}
