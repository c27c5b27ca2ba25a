"""Who is affected: the cached results behind the Groups and Scores pages."""

import re
from dataclasses import replace

import pandas as pd

from fairdash.data.grouping import Grouping
from fairdash.notions import RATES, Assessment, Counts, SubgroupSearch, by_column, find_subgroups
from fairdash.notions.curves import Curves, score_curves
from fairdash.notions.local_law import BiasAudit, local_law_144
from fairdash.notions.pooling import MOST_VALUES, Split, split_by
from fairdash.notions.tally import coded, count_by
from fairdash.study.analysis import Analysis
from fairdash.study.keeping import kept, the_rows
from fairdash.workers import offload

_NO_CATEGORY = re.compile(r"unknown|declined|undisclosed|not (given|stated|disclosed)|prefer not")


@kept(the_rows)
def grouping_columns(analysis: Analysis) -> list[str]:
    """The columns that can divide people into a few kinds, the sensitive ones first."""
    frame, roles = analysis.dataset.frame, analysis.dataset.roles
    taken = (*roles.sensitive, roles.label, roles.decision, roles.score, roles.count)
    return [*roles.sensitive] + [
        str(name)
        for name, column in frame.items()
        if name not in taken
        and column.dtype.kind != "M"
        and 1 < column.nunique() <= (len(frame) if column.dtype.kind == "f" else MOST_VALUES)
    ]


def kinds(analysis: Analysis, column: str) -> pd.Series:
    """A column of the evaluated rows as categories, banded and merged as the study says."""
    roles = replace(analysis.dataset.roles, sensitive=(column,))
    return Grouping.learn(analysis.dataset.frame, roles).sensitive(analysis.frame)[column]


@kept()
def crossed(
    analysis: Analysis, down: str, across: str | None
) -> tuple[tuple[str, ...], tuple[str, ...], Counts]:
    """The values of two columns, and the counts for each combination of them."""
    row, rows = coded(kinds(analysis, down))
    column, columns = coded(kinds(analysis, across)) if across else (0 * row, ("",))
    counts = count_by(row * len(columns) + column, len(rows) * len(columns), analysis.outcomes)
    return rows, columns, counts.map(lambda array: array.reshape(len(rows), -1))


@kept()
def each_column(analysis: Analysis, *notions: str) -> dict[str, Assessment]:
    return by_column(analysis.outcomes, analysis.study.tolerance, notions)


@kept()
def split(analysis: Analysis, rate: str) -> Split:
    """The comparison within each value of the study's resolving column."""
    column = pd.Series(analysis.outcomes.given, name=analysis.dataset.roles.given)
    return split_by(analysis.outcomes, column, RATES[rate], analysis.study.tolerance)


@kept()
def subgroup_search(
    analysis: Analysis, rate: str = "selection", sensitive_only: bool = False
) -> SubgroupSearch:
    study, columns = analysis.study, analysis.frame[list(analysis.dataset.features)]
    options = RATES[rate], study.tolerance, study.seed, sensitive_only
    return offload(find_subgroups, columns, analysis.outcomes, *options)


@kept()
def curves(analysis: Analysis) -> Curves:
    return score_curves(analysis.outcomes)


def law_columns(names: list[str]) -> tuple[str | None, str | None]:
    """The first of these columns that are named for sex and for race or ethnicity."""
    sex, race = (
        next((name for name in names if re.search(pattern, name.lower())), None)
        for pattern in (r"(?<![a-z])(sex|gender)", r"(?<![a-z])(race(?![a-z])|ethnic)")
    )
    return sex, race


def unknown_values(analysis: Analysis, *columns: str) -> list[str]:
    """Values such as "Declined", which say that the category is not known."""
    values = {value for column in columns for value in kinds(analysis, column).cat.categories}
    return sorted(value for value in values if _NO_CATEGORY.search(value.lower()))


@kept()
def bias_audit(
    analysis: Analysis, sex: str, race: str, scored: bool, leave_out: bool, unknown: list[str]
) -> BiasAudit:
    return local_law_144(
        kinds(analysis, sex),
        kinds(analysis, race),
        analysis.outcomes,
        scored=scored,
        leave_out_small=leave_out,
        unknown=unknown,
    )
