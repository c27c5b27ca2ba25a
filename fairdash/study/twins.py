"""Counterfactual twins in a study: one person's, and how many are decided differently."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.causal.assumptions import twin_assumption
from fairdash.causal.flips import Flips, count_flips
from fairdash.causal.structural import StructuralModel
from fairdash.errors import InputError
from fairdash.progress import steps
from fairdash.study.analysis import Analysis
from fairdash.study.causes import Comparison, question_of, the_graph
from fairdash.study.keeping import kept, the_pipeline, the_rows
from fairdash.workers import offload

MOST_PEOPLE = 10_000
"""From each group. More would narrow the interval by less than a point."""


@dataclass(frozen=True, eq=False)
class Twins:
    frame: pd.DataFrame
    """The person in each other compared group, indexed by that group's name."""
    changed: dict[str, tuple[str, ...]]
    """For each twin, the columns in which it differs from the person."""
    assumption: str


@kept(the_graph)
def _structure(analysis: Analysis) -> StructuralModel:
    return offload(question_of(analysis).structure)


@kept(the_rows)
def _values(analysis: Analysis, column: str) -> dict[str, object]:
    question = question_of(analysis, column)
    return {group: question.value_in(group) for group in question.names}


def assumption_for(analysis: Analysis, column: str) -> str:
    shaped = question_of(analysis, column).graph.descendants(column)
    return twin_assumption(column, [c for c in _structure(analysis).descendants if c in shaped])


def twins_of(analysis: Analysis, person: pd.DataFrame, column: str | None = None) -> Twins:
    """The most likely twins of one row, across one sensitive column: by default the first."""
    column = column or analysis.dataset.roles.sensitive[0]
    own = analysis.dataset.grouping.sensitive(person)[column].iloc[0]
    if pd.isna(own):
        raise InputError(f"This person's {column} is missing, so they have no twin.")
    others = {group: value for group, value in _values(analysis, column).items() if group != own}
    copies = person.iloc[[0] * len(others)].set_axis(list(others))
    twins = _structure(analysis).twins(copies, {column: list(others.values())})
    differs = (twins.astype(object) != copies.astype(object)) & twins.notna()
    changed = {group: tuple(twins.columns[differs.loc[group]]) for group in others}
    return Twins(twins, changed, assumption_for(analysis, column))


def flips(analysis: Analysis, comparison: Comparison) -> dict[str, Flips]:
    """For each of the two groups: its unseen people, against their twins in the other."""
    if not analysis.trains:
        raise InputError(
            "These decisions were read from the file, so there is no model to ask about a twin."
        )
    column, pair = comparison.column, (comparison.group, comparison.reference)
    return {own: _flips(analysis, column, own, other) for own, other in (pair, pair[::-1])}


@kept(lambda study: (the_pipeline(study), study.graph))
def _flips(analysis: Analysis, column: str, own: str, other: str) -> Flips:
    seed, frame = analysis.study.seed, analysis.dataset.frame
    members = np.asarray(question_of(analysis, column).groups == own)
    rows = np.random.default_rng(seed).permutation(analysis.evaluated[members[analysis.evaluated]])
    switch = {column: _values(analysis, column)[other]}
    before, after = [np.empty(0)], [np.empty(0)]
    for fold in steps(analysis.folds, "Deciding on counterfactual twins"):
        unseen = np.intersect1d(fold.unseen, rows[:MOST_PEOPLE])
        if len(unseen):
            people = frame.take(unseen).set_axis(unseen)
            before.append(fold.pipeline.chance(people))
            after.append(fold.pipeline.chance(_structure(analysis).twins(people, switch, seed)))
    return count_flips(np.concatenate(before), np.concatenate(after))
