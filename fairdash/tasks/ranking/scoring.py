"""The scores that a shortlist is drawn from: the file's own, or a model's on unseen rows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.data.answers import numbers_in, read_answers
from fairdash.data.dataset import Dataset
from fairdash.data.matching import find_column
from fairdash.data.roles import Roles
from fairdash.errors import InputError
from fairdash.progress import steps
from fairdash.study.analysis import Analysis
from fairdash.study.fitting import splits, training_rows
from fairdash.study.keeping import kept, the_scorer
from fairdash.tasks.ranking.pairwise import pairwise_scores
from fairdash.workers import offload


def _is_amount(column: pd.Series, roles: Roles) -> bool:
    return column.dtype.kind == "f" and not roles.positive and roles.at_least is None


def scoring(analysis: Analysis) -> Analysis:
    """The plain study of the file's scores, or of an outcome that is an amount or a yes or no."""
    roles, frame = replace(analysis.study.roles, top=None), analysis.table.frame
    if roles.score:
        # Someone whose outcome is unknown still has a place on the list.
        roles = replace(roles, label=None, positive=(), at_least=None)
        return analysis.varied(task="regression", mitigators=(), roles=roles)
    if not roles.label:
        raise InputError("Choose a score to rank by (--score), or an outcome to learn (--label).")
    amounts = _is_amount(frame[find_column(frame.columns, roles.label)], roles)
    task = "regression" if amounts else "classification"
    return analysis.varied(task=task, mitigators=(), roles=roles)


def dataset_of(analysis: Analysis) -> Dataset:
    return scoring(analysis).dataset


def true_outcomes(analysis: Analysis) -> np.ndarray | None:
    """One for each row of the table, NaN where it is not known."""
    roles, frame = analysis.study.roles, analysis.table.frame
    if not roles.label:
        return None
    label = find_column(frame.columns, roles.label)
    if _is_amount(frame[label], roles):
        return numbers_in(frame[label], "label")
    return read_answers(frame, replace(roles, label=label, score=None))["label"].values


@kept(lambda study: the_scorer(replace(study, roles=replace(study.roles, top=None))))
def scores(analysis: Analysis) -> np.ndarray:
    """One for each evaluated row of `scoring(analysis)`."""
    plain, step = scoring(analysis), analysis.study.step("pairwise_regulariser")
    if step is None:
        assert plain.outcomes.score is not None
        return plain.outcomes.score
    frame = plain.dataset.frame
    found = np.empty(len(frame))
    for split, (_, unseen) in steps(list(enumerate(splits(plain))), "Training the ranker"):
        rows = training_rows(plain, split)
        people = frame[rows.X.columns].take(unseen)
        found[unseen] = offload(pairwise_scores, rows, people, step.strength, plain.study.seed)
    return found[plain.evaluated]
