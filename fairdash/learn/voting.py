"""Process fairness (Grgić-Hlača et al. 2016): the share of people who accept a set of columns."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fairdash.notions import Assessment, assess
from fairdash.progress import steps
from fairdash.study.analysis import Analysis

Ballot = frozenset[str]
"""The columns that one person finds fair to use."""

MAJORITIES = {
    "Columns that a quarter accept": 0.25,
    "Columns that half accept": 0.5,
    "Columns that three quarters accept": 0.75,
    "Columns that everyone accepts": 1.0,
}
COMMON_BALLOTS = 3


@dataclass(frozen=True, eq=False)
class Choice:
    name: str
    columns: tuple[str, ...]
    """Of those put to the vote."""
    accepted_by: int
    result: Assessment


def accepting(ballots: Sequence[Ballot], columns: Collection[str]) -> int:
    """How many people accept every one of these columns."""
    return sum(ballot.issuperset(columns) for ballot in ballots)


def columns_in_use(analysis: Analysis) -> set[str]:
    """What the whole pipeline reads: a mitigator can drop a column, or bring one in."""
    return set().union(*(fold.pipeline.used_columns() for fold in analysis.folds))


def trained_without(analysis: Analysis, refused: Collection[str]) -> Assessment:
    """The study's model with no mitigator, less these columns, on the same unseen rows."""
    study, dataset = analysis.study.with_steps(), analysis.dataset
    dropped = [name for name in dataset.features if name in refused]
    if len(dropped) < len(dataset.features):
        roles = replace(study.roles, drop=(*study.roles.drop, *dropped))
        return analysis.with_study(replace(study, roles=roles)).assess("statistical_parity")
    # With no column left, a model can only give everyone the commoner answer.
    assert dataset.label is not None
    plain, answer = analysis.with_study(study), np.zeros(len(dataset.frame))
    for fold in plain.folds:
        answer[fold.unseen] = dataset.label[fold.seen].mean() >= 0.5
    outcomes = replace(plain.outcomes, decision=answer[plain.evaluated], score=None)
    return assess(outcomes, study.tolerance, ["statistical_parity"])


def candidate_sets(shared: Sequence[str], ballots: Sequence[Ballot]) -> dict[Ballot, str]:
    """Each distinct set worth training on, under its most telling name."""
    support = {name: accepting(ballots, [name]) / len(ballots) for name in shared}
    named = {
        frozenset(name for name in shared if support[name] >= share): title
        for title, share in MAJORITIES.items()
    }
    common = [ballot for ballot, _ in Counter(ballots).most_common() if ballot not in named]
    for number, ballot in enumerate(common[:COMMON_BALLOTS], 1):
        named[ballot] = f"Ballot {number}"
    return named | {frozenset(shared): "Every column"}


def choices(analysis: Analysis, shared: Sequence[str], ballots: Sequence[Ballot]) -> list[Choice]:
    """The sets of columns that the voters accept, from the least accepted to the most."""
    found = [
        Choice(
            name,
            tuple(column for column in shared if column in kept),
            accepting(ballots, kept),
            trained_without(analysis, set(shared) - kept),
        )
        for kept, name in steps(list(candidate_sets(shared, ballots).items()), "Training")
    ]
    return sorted(found, key=lambda choice: (choice.accepted_by, -len(choice.columns)))
