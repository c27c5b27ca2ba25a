"""The three tables of a bias audit under New York City's Local Law 144."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.notions.counts import divide
from fairdash.notions.outcomes import Outcomes
from fairdash.notions.tally import MISSING

SMALL_PERCENT = 2
CAVEAT = (
    "The law sets no pass mark and wants an independent auditor. These tables follow the rule as "
    "third parties quote it; they are evidence for an audit and do not replace one."
)


@dataclass(frozen=True, eq=False)
class LawTable:
    title: str
    table: pd.DataFrame
    """By category: `n`, `favourable`, `rate`, `ratio` and `left_out` (of the ratios)."""
    unknown: float
    """People whose category is not known."""


@dataclass(frozen=True, eq=False)
class BiasAudit:
    tables: tuple[LawTable, ...]
    median: float | None
    """The median score of the full sample, when rates are shares beyond it."""


def local_law_144(
    sex: pd.Series,
    race: pd.Series,
    outcomes: Outcomes,
    *,
    scored: bool = False,
    leave_out_small: bool = True,
    unknown: Collection[str] = (),
) -> BiasAudit:
    """Impact ratios by sex, by race or ethnicity, and by both, each against its own highest rate.

    With `scored`, the rate is the share strictly above the median score (below it, when a high
    score harms). `unknown` names values, such as "Declined", that are no category.
    """
    weight = np.ones(len(sex)) if outcomes.weight is None else outcomes.weight
    median, favourable = None, 1.0 - outcomes.decision if outcomes.harmful else outcomes.decision
    if scored and outcomes.score is not None:
        score = outcomes.score
        lower, upper = (
            sign * np.quantile(sign * score, 0.5, weights=weight, method="inverted_cdf")
            for sign in (1, -1)
        )
        median = float(lower + upper) / 2
        favourable = score < median if outcomes.harmful else score > median
    people = pd.DataFrame({"n": weight, "favourable": weight * favourable})
    sexes, races = (
        pd.Categorical(column).remove_categories({MISSING, *unknown} & set(column.unique()))
        for column in (sex, race)
    )
    layouts = {"Sex": [sexes], "Race or ethnicity": [races], "Both together": [sexes, races]}
    tables = []
    for title, keys in layouts.items():
        table = people.groupby(keys, observed=True).sum()
        if len(keys) > 1:
            table.index = pd.Index([f"{one}, {other}" for one, other in table.index])
        known = table["n"].sum()
        table["rate"] = divide(table["favourable"], table["n"])
        left_out = (100 * table["n"] < SMALL_PERCENT * known) & leave_out_small
        counted = table["rate"].mask(left_out)
        table["ratio"], table["left_out"] = divide(counted, counted.max()), left_out
        tables.append(LawTable(title, table, float(weight.sum() - known)))
    return BiasAudit(tuple(tables), median)
