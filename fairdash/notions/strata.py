"""Notions that compare like with like: within a resolving column, or within a score bin."""

from dataclasses import replace

import numpy as np
from scipy import special

from fairdash.notions import intervals
from fairdash.notions.counts import BASE_RATE, SELECTION, Rate, divide
from fairdash.notions.findings import Finding, plain
from fairdash.notions.pairs import (
    Measures,
    Pairs,
    compare,
    entering,
    headline,
    kept_out,
    rows_needed,
    small_group_notes,
    verdict_of,
)
from fairdash.notions.tally import Strata, Tally
from fairdash.words import listed

MOST_COMPARISONS = 1_000_000


def conditional_parity(tally: Tally, tolerance: float) -> Finding:
    assert tally.strata is not None
    return within_strata(SELECTION, tally.strata, tally, tolerance)


def calibration(tally: Tally, tolerance: float) -> Finding:
    assert tally.scores is not None
    finding = within_strata(BASE_RATE, tally.scores.bins, tally, tolerance)
    means = [[plain(mean) for mean in row] for row in tally.scores.bin_means]
    return replace(finding, figures={"bin_means": means})


def within_strata(
    rate: Rate, strata: Strata, tally: Tally, tolerance: float, other_tests: int = 0
) -> Finding:
    """The gap is the size-weighted mean difference; the verdict also looks at each stratum."""
    count, total = rate.numerator(strata.counts), rate.denominator(strata.counts)
    present = (total > 0) & tally.compared
    known = Finding(tolerance=tolerance, groups=tally.groups)
    if (present.sum(1) ** 2).sum() > 2 * MOST_COMPARISONS:
        reason = f"This takes over {MOST_COMPARISONS:,} comparisons. Merge some groups or values."
        return replace(known, reason=reason)
    names = [f"{rate.name} in {name}" for name in strata.names]
    measures = Measures.of_shares(strata.names, names, count, total)
    known = replace(known, rates=measures.rates)
    meet = np.triu(present.T.astype(float) @ present, 1) > 0
    if not meet.any():
        return replace(known, reason="No two groups are found at the same value.")
    each, alpha = compare(measures, tally.compared, tolerance, other_tests=meet.sum() + other_tests)
    means = _mean_differences(count * present, total * present, meet, alpha, tolerance)
    tested = each + means
    pairs = tested[entering(tested, tally)]
    starts = np.searchsorted(pairs.part, np.arange(len(names) + 1))
    parts = {
        name: replace(headline(pairs[start:end], tally.groups), tolerance=tolerance)
        for name, start, end in zip(strata.names, starts[:-1], starts[1:], strict=True)
        if end > start
    }
    found, verdict = headline(pairs[starts[-1] :], tally.groups), verdict_of(pairs)
    too_small = kept_out(tested, pairs, tally.groups)
    alone = tally.compared & ~(meet.any(0) | meet.any(1))
    lacking = tuple(tally.groups[i] for i in np.flatnonzero(alone))
    notes = list(small_group_notes(too_small))
    if lacking:
        notes.append(f"Never found at the same value as another group: {listed(lacking)}.")
    if gaps := [(name, part) for name, part in parts.items() if part.verdict == "gap"]:
        each_gap = (
            f"{name} ({part.highest} {part.written(part.gap)} above {part.lowest})"
            for name, part in gaps
        )
        notes.insert(0, f"Whatever the average, there is a gap at {listed(each_gap, most=3)}.")
    return replace(
        found,
        verdict=verdict,
        tolerance=tolerance,
        groups=tally.groups,
        rates=known.rates,
        parts=parts,
        too_small=too_small,
        lacking=lacking,
        rows_needed=rows_needed(pairs, tally) if verdict == "unsure" else None,
        notes=tuple(notes),
    )


def mean_differences(count: np.ndarray, total: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each two groups, the difference in rate over the strata they share, and its error."""
    present, weight = 1.0 * (total > 0), total.sum(1, keepdims=True)
    shared = (weight * present).T @ present
    sums = (weight * np.nan_to_num(divide(count, total))).T @ present
    # Pulled towards a half, so that a cell with one answer for all does not count as certain.
    pulled = (count + 2) / (total + 4)
    variances = (weight**2 * np.nan_to_num(divide(pulled * (1 - pulled), total))).T @ present
    return divide(sums - sums.T, shared), divide(np.sqrt(variances + variances.T), shared)


def _mean_differences(
    count: np.ndarray, total: np.ndarray, meet: np.ndarray, alpha: float, tolerance: float
) -> Pairs:
    first, second = np.nonzero(meet)
    signed, error = (array[meet] for array in mean_differences(count, total))
    size, reach = np.abs(signed), -special.ndtri(alpha / 2) * error
    upper, lower = np.where(signed < 0, second, first), np.where(signed < 0, first, second)
    where = np.full(len(size), len(count)), upper, lower
    bounds = np.maximum(size - reach, -1), np.minimum(size + reach, 1)
    return Pairs.of(where, (size, *bounds), tolerance)


def well_calibration(tally: Tally, tolerance: float) -> Finding:
    """Calibration, and each group's outcomes against the chances that its scores promise."""
    scores = tally.scores
    assert scores is not None
    if not scores.is_probability:
        reason = "The score is not a probability: it has values outside 0 to 1."
        return Finding(tolerance=tolerance, groups=tally.groups, reason=reason)
    total = scores.bins.counts.n * tally.compared
    part, group = np.nonzero(total)
    # Half of the error rate goes to the cells and half to the comparisons between groups.
    between = int((np.square((total > 0).sum(1)).sum() + tally.compared.sum() ** 2) // 2)
    finding = within_strata(BASE_RATE, scores.bins, tally, tolerance, other_tests=between)
    if finding.verdict == "undefined":
        return finding
    count, n = BASE_RATE.numerator(scores.bins.counts)[part, group], total[part, group]
    bounds = intervals.clopper_pearson(count, n, intervals.ALPHA / 2 / len(n))
    off, below, above = np.array([count / n, *bounds]) - scores.bin_means[part, group]
    oriented = np.abs(off), np.where(off < 0, -above, below), np.where(off < 0, -below, above)
    cells = Pairs.of((part, group, group), oriented, tolerance)
    size, low, high = (
        divide(np.bincount(group, n * array, len(tally.groups)), total.sum(0))
        for array in (cells.size, cells.low, cells.high)
    )
    enters = np.array([name not in finding.too_small for name in tally.groups]) & tally.compared
    enters[group[cells.shown]] = True
    cells, worst = cells[enters[group]], int(np.nanargmax(np.where(enters, size, np.nan)))
    verdicts = {finding.verdict, verdict_of(cells)}
    verdict = next(word for word in ("gap", "unsure", "within") if word in verdicts)
    needed = [finding.rows_needed or 0, rows_needed(cells, tally) or 0]
    note = (
        f"Outcomes are furthest from the scores for {tally.groups[worst]}: "
        f"{finding.written(size[worst])} on average."
    )
    notes = [*finding.notes, note]
    if cells.shown.any():
        most = np.where(cells.shown, cells.size, -1).argmax()
        where, name = scores.bins.names[cells.part[most]], tally.groups[cells.upper[most]]
        amount = finding.written(cells.size[most])
        notes.insert(0, f"For {name}, scores of {where} miss the outcome rate by {amount}.")
    if size[worst] > finding.gap:
        finding = replace(finding, gap=float(size[worst]), highest=None, lowest=None)
    return replace(
        finding,
        verdict=verdict,
        low=max(finding.low, float(np.nanmax(low[enters]))),
        high=max(finding.high, float(np.nanmax(high[enters]))),
        rows_needed=(max(needed) or None) if verdict == "unsure" else None,
        figures={"calibration_error": dict(zip(tally.groups, map(plain, size), strict=True))},
        notes=tuple(notes),
    )
