"""Notions that measure, each on its own scale, how far the decision depends on the group."""

import math
from dataclasses import replace

import numpy as np
from scipy import special

from fairdash.notions import intervals
from fairdash.notions.counts import SELECTION, divide
from fairdash.notions.differences import measure_rates
from fairdash.notions.findings import Finding, plain
from fairdash.notions.intervals import ALPHA, Bounds
from fairdash.notions.pairs import (
    Measures,
    Pairs,
    compare,
    conclude,
    confirmed_exactly,
    headline,
    rows_needed,
    verdict_of,
)
from fairdash.notions.tally import Tally

SMOOTHING = 0.5
"""People added to each decision in each group, so that a rate of zero has a logarithm."""


def differential_fairness(tally: Tally, tolerance: float) -> Finding:
    counts, limit = tally.counts, math.log(1 + 5 * tolerance)
    count, total = np.array([counts.selected, counts.n - counts.selected]), np.array([counts.n] * 2)
    keys, names = ["selection", "rejection"], ["selection rate", "rate of negative decisions"]
    smooth = count + SMOOTHING, np.where(total > 0, total + 2 * SMOOTHING, 0)

    def bounds(alpha: float) -> Bounds:
        low, high = intervals.wilson(*smooth, alpha)
        return np.log(low), np.log(high)

    logs = Measures(keys, names, np.log(divide(*smooth)), total, bounds, count)
    pairs, _ = compare(logs, tally.compared, limit)
    finding = conclude(Measures.of_shares(keys, names, count, total), pairs, tally, limit)
    return replace(finding, unit="log ratio", figures={"smoothing": SMOOTHING})


def prejudice_index(tally: Tally, tolerance: float) -> Finding:
    measures = measure_rates((SELECTION,), tally)
    pairs, _ = compare(measures, tally.compared, tolerance)
    parity = conclude(measures, pairs, tally, tolerance)
    # What two equal groups give when their rates lie the tolerance apart, around a half.
    limit = float(special.rel_entr(np.array([1 + tolerance, 1 - tolerance]) / 2, 0.5).sum())
    finding = replace(parity, unit="nats", tolerance=limit)
    if parity.verdict == "undefined":
        return finding
    enters = tally.compared & (tally.counts.n > 0)
    enters &= [name not in parity.too_small for name in tally.groups]
    counts = tally.counts[enters]
    people = counts.n.sum()
    joint = np.array([counts.selected, counts.n - counts.selected]) / people
    value, low, high = _mutual_information(joint, people)
    low = low if pairs.real.any() else 0.0
    nowhere = [np.zeros(1, dtype=int)] * 3
    test = Pairs.of(nowhere, tuple(np.array([[value], [low], [high]])), limit)
    entropies = special.entr(joint.sum(0)).sum() * special.entr(joint.sum(1)).sum()
    verdict = verdict_of(test)
    return replace(
        finding,
        verdict=verdict,
        gap=value,
        low=low,
        high=high,
        rows_needed=rows_needed(test, tally) if verdict == "unsure" else None,
        figures={"normalised": plain(divide(value, math.sqrt(max(entropies, 0))))},
    )


def _mutual_information(joint: np.ndarray, people: float) -> tuple[float, float, float]:
    """The wider of two intervals: noncentral chi-squared holds near zero, normal far from it."""
    independent = np.outer(joint.sum(1), joint.sum(0))
    seen = joint > 0
    logs = np.log(joint[seen] / independent[seen])
    value = max(float(joint[seen] @ logs), 0.0)
    reach = -special.ndtri(ALPHA / 2) * math.sqrt(joint[seen] @ (logs - value) ** 2 / people)
    freedom, statistic = joint.shape[1] - 1, 2 * people * value
    low, high = value - freedom / (2 * people) - reach, value + reach
    if statistic < 10_000:
        least, most = (
            special.chndtrinc(statistic, freedom, level) / (2 * people)
            if special.chdtr(freedom, statistic) > level
            else 0.0
            for level in (1 - ALPHA / 2, ALPHA / 2)
        )
        low, high = min(low, least), max(high, most, special.chdtri(1, ALPHA) / (2 * people))
    return value, max(float(low), 0.0), min(float(high), math.log(2))


def subgroup_fairness(tally: Tally, tolerance: float) -> Finding:
    """share × |rate − overall| is share × (1 − share) × |rate − the rest's|: Newcombe applies."""
    limit, counts = tolerance / 4, tally.counts
    known = Finding(
        tolerance=limit, groups=tally.groups, rates=measure_rates((SELECTION,), tally).rates
    )
    members = np.vstack([np.eye(len(tally.groups), dtype=bool), *tally.unions.values()])
    members &= tally.compared
    n, selected = members @ counts.n, members @ counts.selected
    everyone, all_selected = counts.n @ tally.compared, counts.selected @ tally.compared
    subgroup = np.flatnonzero((n > 0) & (n < everyone - 1e-9))
    if not len(subgroup):
        return replace(known, reason="Fewer than two groups can be compared.")
    table = np.array([selected, n, all_selected - selected, everyone - n])[:, subgroup]
    favoured = table[0] / table[1] >= table[2] / table[3]
    table = np.where(favoured, table, table[[2, 3, 0, 1]])
    # Two groups are each other's rest, and so make one test.
    alpha = ALPHA / (len(subgroup) if len(subgroup) > 2 else 1)
    sides = ((k / of, *intervals.wilson(k, of, alpha)) for k, of in (table[:2], table[2:]))
    difference = np.array(intervals.difference(*sides)) * table[1] * table[3] / everyone**2
    names = (*tally.groups, *tally.unions, "everyone else")
    rest = np.full(len(subgroup), len(names) - 1)
    where = 0 * subgroup, np.where(favoured, subgroup, rest), np.where(favoured, rest, subgroup)
    pairs = confirmed_exactly(Pairs.of(where, tuple(difference), limit), list(table), alpha)
    found = headline(pairs, names)
    return replace(
        found,
        tolerance=limit,
        groups=tally.groups,
        rates=known.rates,
        rows_needed=rows_needed(pairs, tally) if found.verdict == "unsure" else None,
        figures={"subgroup": names[subgroup[pairs.size.argmax()]]},
    )
