"""One person in a study. A person is a position in the dataset."""

from typing import Literal

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.explain import Explanation
from fairdash.explain.libraries import MOST_COLUMNS, library_explanation
from fairdash.explain.pool import at_most
from fairdash.explain.recourse import Flip, smallest_flip
from fairdash.explain.similarity import Distance
from fairdash.mitigators.rows import THRESHOLD
from fairdash.study.analysis import Analysis
from fairdash.study.drivers import source_of
from fairdash.study.explaining import explanation
from fairdash.study.fitting import Fold
from fairdash.study.individuals import Weights, compared_codes, full_weights, look_alike_pairs
from fairdash.study.keeping import kept, the_pipeline, the_splits
from fairdash.workers import offload

TELLING = 25
NEIGHBOURS = 5
BACKGROUND = 5000


def row_number(analysis: Analysis, person: int) -> int:
    """The person's row in the table, counting from 1."""
    return int(analysis.dataset.frame.index[person]) + 1


def person_in_row(analysis: Analysis, number: int) -> int:
    found = np.flatnonzero(analysis.dataset.frame.index == number - 1)
    if not len(found):
        reasons = "; ".join(analysis.dataset.left_out)
        raise InputError(f"Row {number:,} is among the rows left out ({reasons}). Pick another.")
    return int(found[0])


def row_of(analysis: Analysis, person: int) -> pd.DataFrame:
    return analysis.dataset.frame.iloc[[person]]


def is_unseen(analysis: Analysis, person: int) -> bool:
    return person in analysis.evaluated


def fold_of(analysis: Analysis, person: int) -> Fold:
    """The fold that has not seen the person or, for a large table's training rows, the only one."""
    folds = analysis.folds
    return next((fold for fold in folds if person in fold.unseen), folds[0])


@kept()
def closest_calls(analysis: Analysis) -> list[int]:
    """Those whose score is nearest to where their own group's decisions turn."""
    outcomes, codes = analysis.outcomes, compared_codes(analysis)
    if outcomes.score is None:
        return []
    people = pd.DataFrame({"score": outcomes.score, "refused": outcomes.decision < THRESHOLD})
    margins = np.full(len(people), np.inf)
    for _, group in people[codes >= 0].groupby(codes[codes >= 0]):
        scores, refused = np.sort(group["score"]), group["refused"].sum()
        turn = scores[max(refused - 1, 0) : refused + 1].mean()
        if 0 < refused < len(group):
            margins[group.index] = np.abs(group["score"] - turn)
    nearest = np.argsort(margins, kind="stable")[:TELLING]
    return analysis.evaluated[nearest[np.isfinite(margins[nearest])]].tolist()


def changed_people(analysis: Analysis) -> list[int]:
    """A random few of those whose decision mitigation moved the most."""
    moved = np.abs(1.0 * analysis.outcomes.decision - analysis.baseline.outcomes.decision)
    changed = np.random.default_rng(analysis.study.seed).permutation(np.flatnonzero(moved > 0))
    return analysis.evaluated[
        changed[np.argsort(-moved[changed], kind="stable")][:TELLING]
    ].tolist()


def split_look_alikes(analysis: Analysis, weights: Weights) -> list[int]:
    """People decided unlike their nearest in another group, the most alike first."""
    pairs = look_alike_pairs(analysis, weights, "decision")
    return analysis.evaluated[pairs.loc[pairs["apart"] > 0, "person"].head(TELLING)].tolist()


@kept(the_splits)
def _distance(analysis: Analysis, weights: Weights) -> Distance:
    return Distance(analysis.dataset.frame, full_weights(analysis, weights))


def neighbours(analysis: Analysis, person: int, weights: Weights) -> pd.Series:
    """The distance to the nearest people in other groups whom the same model judged unseen."""
    dataset = analysis.dataset
    others = fold_of(analysis, person).unseen if analysis.trains else analysis.evaluated
    groups = dataset.groups.take(others)
    others = others[groups.isin(dataset.compared) & (groups.codes != dataset.groups.codes[person])]
    apart = _distance(analysis, weights).between(np.array([person]), others)[0]
    return pd.Series(apart, index=others).nsmallest(NEIGHBOURS)


@kept(the_pipeline)
def leading_columns(analysis: Analysis) -> list[str]:
    """The pipeline's columns, the sensitive ones and then the most important first."""
    ranked = explanation(analysis, "lime", "score").ranking()["feature"]
    return list(dict.fromkeys([*analysis.dataset.grouping.columns, *ranked]))


def _background(analysis: Analysis, fold: Fold) -> pd.DataFrame:
    seen = analysis.dataset.frame[fold.pipeline.columns].take(fold.seen)
    return at_most(seen, BACKGROUND, np.random.default_rng(analysis.study.seed))


@kept(the_pipeline)
def explain_person(
    analysis: Analysis, person: int, method: str, of: Literal["chance", "score"]
) -> Explanation:
    fold = fold_of(source_of(analysis, of), person)
    reads, pipeline = fold.pipeline.used_columns(), getattr(fold.pipeline, of)
    used = [name for name in leading_columns(analysis) if name in reads][:MOST_COLUMNS]
    row, background = row_of(analysis, person)[fold.pipeline.columns], _background(analysis, fold)
    return offload(
        library_explanation, method, pipeline, background, row, analysis.study.seed, used
    )


@kept(the_pipeline)
def flip_for(analysis: Analysis, person: int, changeable: list[str]) -> Flip | None:
    fold = fold_of(analysis, person)
    row, background = row_of(analysis, person)[fold.pipeline.columns], _background(analysis, fold)
    seed = analysis.study.seed
    return offload(smallest_flip, fold.pipeline.chance, row, background, changeable, seed)


def edited(row: pd.DataFrame, values: dict[str, object]) -> pd.DataFrame:
    """The row with these values in place of its own. None is a missing value."""
    row = row.copy()
    for name, value in values.items():
        row[name] = pd.Series([value], index=row.index, dtype=row[name].dtype)
    return row
