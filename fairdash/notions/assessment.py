"""Measure the notions on some outcomes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.notions.catalogue import NEEDS, NOTIONS
from fairdash.notions.counts import ACCURACY, Counts
from fairdash.notions.findings import Finding, plain, plain_count
from fairdash.notions.intervals import wilson
from fairdash.notions.outcomes import Outcomes
from fairdash.notions.pairs import LARGE_GROUP
from fairdash.notions.tally import MISSING, Tally, compared_mask, tally
from fairdash.words import counted, listed

MOST_GROUPS = 1_000


@dataclass(frozen=True, eq=False)
class Assessment:
    groups: tuple[str, ...]
    """The groups that have rows, with "(missing)" last when present."""
    counts: Counts
    """One entry for each group."""
    compared: tuple[str, ...]
    tolerance: float
    accuracy: float | None
    """Over all rows, whatever their group. None without a label."""
    accuracy_interval: tuple[float, float] | None
    findings: dict[str, Finding]
    unavailable: dict[str, str]
    """For each notion that the columns do not allow, what it would need."""
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        result: dict[str, Any] = {}
        if self.accuracy_interval is not None:
            result["accuracy"] = plain(self.accuracy)
            result["accuracy_low"], result["accuracy_high"] = map(plain, self.accuracy_interval)
        arrays = self.counts.arrays()
        result["groups"] = {
            group: {name: plain_count(array[i]) for name, array in arrays.items()}
            for i, group in enumerate(self.groups)
        }
        result["notions"] = {key: finding.to_dict() for key, finding in self.findings.items()}
        return result


def assess(
    outcomes: Outcomes, tolerance: float = 0.05, notions: Sequence[str] | None = None
) -> Assessment:
    """Measure the given notions, or all that the columns allow.

    A gap of zero means that the groups' rates are equal. A notion that lacks a column goes to
    `unavailable`; one whose rates cannot be computed gets the verdict `undefined`.
    """
    keys = _checked(notions)
    if not len(outcomes.groups):
        raise InputError("There are no rows to measure. Check the filters and the file.")
    needs = {need for key in keys for need in NOTIONS[key].needs}
    if "subgroup_fairness" in keys:
        needs.add("sensitive")
    return assess_tally(
        tally(outcomes, needs), tolerance, keys, has_score=outcomes.score is not None
    )


def assess_counts(
    groups: Sequence[str],
    counts: Counts,
    tolerance: float = 0.05,
    notions: Sequence[str] | None = None,
    compared: Collection[str] | None = None,
) -> Assessment:
    """As `assess`, from ready-made counts with one entry for each group."""
    names, counts = tuple(groups), counts.map(lambda array: np.asarray(array, dtype=float))
    return assess_tally(Tally(names, counts, compared_mask(names, compared)), tolerance, notions)


def assess_tally(
    totals: Tally,
    tolerance: float = 0.05,
    notions: Sequence[str] | None = None,
    has_score: bool = False,
) -> Assessment:
    """As `assess`, from totals that may include strata and scores."""
    if not 0 <= tolerance <= 1:
        raise InputError(f"The tolerance is {tolerance}. Give 0 to 1; 0.05 is five points.")
    if totals.compared.sum() > MOST_GROUPS:
        raise InputError(
            f"There are {totals.compared.sum():,} groups, and at most {MOST_GROUPS:,} can be "
            "compared. Merge some, or choose fewer sensitive columns."
        )
    has = {
        "label": totals.counts.labelled,
        "score": has_score or totals.scores is not None,
        "given": totals.strata is not None,
    }
    findings, unavailable = {}, {}
    for key in _checked(notions):
        if lacks := [NEEDS[need] for need in NOTIONS[key].needs if not has[need]]:
            unavailable[key] = f"Needs {listed(lacks)}."
        else:
            findings[key] = NOTIONS[key].judge(totals, tolerance)
    accuracy = interval = None
    if totals.counts.labelled:
        everyone = totals.counts.map(np.sum)
        low, high = wilson(ACCURACY.numerator(everyone), everyone.n)
        accuracy, interval = float(ACCURACY(everyone)), (float(low), float(high))
    compared = tuple(totals.groups[i] for i in np.flatnonzero(totals.compared))
    return Assessment(
        groups=totals.groups,
        counts=totals.counts,
        compared=compared,
        tolerance=tolerance,
        accuracy=accuracy,
        accuracy_interval=interval,
        findings=findings,
        unavailable=unavailable,
        notes=_notes(totals),
    )


def for_column(outcomes: Outcomes, column: str) -> Outcomes:
    """The same outcomes, grouped by one sensitive column alone."""
    assert outcomes.sensitive is not None
    groups, compared = pd.Categorical(outcomes.sensitive[column]), None
    if outcomes.compared is not None:
        # A value is set aside only if every intersection that it is part of is.
        chosen, known = outcomes.groups.isin(outcomes.compared), outcomes.groups.notna()
        aside = set(groups[known].unique()) - set(groups[chosen].unique())
        compared = tuple(str(name) for name in groups.categories if name not in aside)
    return replace(outcomes, groups=groups, sensitive=None, compared=compared)


def by_column(
    outcomes: Outcomes, tolerance: float = 0.05, notions: Sequence[str] | None = None
) -> dict[str, Assessment]:
    """An assessment for each sensitive column alone; empty unless there are several."""
    if outcomes.sensitive is None or outcomes.sensitive.shape[1] < 2:
        return {}
    return {
        column: assess(for_column(outcomes, column), tolerance, notions)
        for column in outcomes.sensitive
    }


def _checked(notions: Sequence[str] | None) -> Sequence[str]:
    if unknown := [key for key in notions or () if key not in NOTIONS]:
        choices = listed(NOTIONS, most=len(NOTIONS), last="or")
        raise InputError(f"There is no notion {listed(unknown)}. Choose {choices}.")
    return list(NOTIONS) if notions is None else notions


def _notes(totals: Tally) -> tuple[str, ...]:
    n, notes = totals.counts.n, []
    if MISSING in totals.groups:
        rows = counted(n[totals.groups.index(MISSING)], "row")
        notes.append(f"Shown as {MISSING} and kept out of gaps: {rows} with no sensitive value.")
    small = totals.compared & (n < LARGE_GROUP)
    if small.any() and (totals.compared & ~small).sum() >= 2:
        names = listed(totals.groups[i] for i in np.flatnonzero(small))
        notes.append(
            f"Groups with fewer than {LARGE_GROUP} rows are tested, but enter a gap only if they "
            f"show a clear one of their own: {names}."
        )
    return tuple(notes)
