"""Fits a study's pipeline on each split, so that every figure comes from unseen rows."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from fairdash.errors import InputError
from fairdash.mitigators.base import PostProcessor
from fairdash.mitigators.rows import Rows, fit_on, strata_of, unseen_scores
from fairdash.models.splits import Split, folds, hold_out
from fairdash.progress import steps
from fairdash.study.keeping import kept, the_pipeline, the_scorer, the_splits
from fairdash.study.pipeline import Outputs, Pipeline, build_private, build_scorer, build_step
from fairdash.study.privacy import check_unscreened
from fairdash.words import counted
from fairdash.workers import offload

if TYPE_CHECKING:
    from fairdash.study.analysis import Analysis

FOLDS = 5
HOLD_OUT_FROM = 10_000
FEWEST_ROWS = 6
ALL_ROWS = -1
"""In place of a split's number: fit on every row, for deciding on new people."""


@dataclass(frozen=True, eq=False)
class Fold:
    seen: np.ndarray
    unseen: np.ndarray
    """Positions in the dataset."""
    pipeline: Pipeline


@kept(the_splits)
def splits(analysis: "Analysis") -> list[Split]:
    dataset, seed = analysis.dataset, analysis.study.seed
    if len(dataset.frame) < FEWEST_ROWS:
        raise InputError(
            f"There is no learning from {counted(len(dataset.frame), 'row')}: "
            f"at least {FEWEST_ROWS} are needed, and a few hundred for a useful result."
        )
    strata = strata_of(dataset.groups.codes, dataset.label)
    if len(strata) < HOLD_OUT_FROM or dataset.roles.audited:
        return folds(strata, FOLDS, seed)
    return [hold_out(strata, seed)]


def _unfitted(analysis: "Analysis") -> Pipeline:
    dataset = analysis.dataset
    if analysis.study.epsilon is not None:
        check_unscreened(dataset)
    features = (dataset.roles.score,) if dataset.roles.score else dataset.features
    return Pipeline(features, dataset.grouping, None, None, analysis.study)


def training_rows(analysis: "Analysis", split: int) -> Rows:
    dataset = analysis.dataset
    seen = np.arange(len(dataset.frame)) if split == ALL_ROWS else splits(analysis)[split][0]
    known = dataset.label if dataset.label is not None else dataset.decision
    assert known is not None
    return _unfitted(analysis).rows(dataset.frame.take(seen), known[seen])


@kept(the_scorer)
def _scorer(analysis: "Analysis", split: int) -> object:
    if analysis.study.roles.audited:
        return None
    return offload(fit_on, build_scorer(analysis.study), training_rows(analysis, split))


def scoring_pipeline(analysis: "Analysis", split: int) -> Pipeline:
    """The pipeline without its post-processor."""
    return replace(_unfitted(analysis), scorer=_scorer(analysis, split))


@kept(the_scorer)
def tuning_scores(analysis: "Analysis", split: int) -> np.ndarray:
    """The training rows' out-of-sample scores, which every post-processor learns from."""
    rows, scorer = training_rows(analysis, split), _scorer(analysis, split)
    if scorer is None:
        return rows.X.iloc[:, 0].to_numpy()
    return offload(unseen_scores, scorer, rows, analysis.study.seed)


@kept(the_pipeline)
def _post_processor(analysis: "Analysis", split: int) -> PostProcessor | None:
    step = analysis.study.deciding_step
    if step is None:
        return None
    scores, rows = tuning_scores(analysis, split), training_rows(analysis, split)
    if step.entry.needs_probabilities and not 0 <= scores.min() <= scores.max() <= 1:
        raise InputError(f"{step.entry.name} needs scores that are probabilities, from 0 to 1.")
    unfitted = build_step(step, analysis.study)
    return unfitted.fit_scores(scores, rows.y, sensitive_features=rows.sensitive)


def fitted_pipeline(analysis: "Analysis", split: int) -> Pipeline:
    return replace(scoring_pipeline(analysis, split), post=_post_processor(analysis, split))


def released_pipeline(analysis: "Analysis", epsilon: float) -> Pipeline:
    """Trained with secret noise, on every row because a stratified split depends on the data."""
    scorer = offload(fit_on, build_private(epsilon, None), training_rows(analysis, ALL_ROWS))
    unfitted = _unfitted(analysis)
    # Default bands are quantiles of the rows, and the fingerprint is their hash.
    grouping = replace(unfitted.grouping, bands=analysis.dataset.roles.bands)
    return Pipeline(unfitted.features, grouping, scorer, None, replace(analysis.study, data=""))


def fitted_folds(analysis: "Analysis") -> list[Fold]:
    numbered = steps(list(enumerate(splits(analysis))), "Training")
    return [Fold(*rows, fitted_pipeline(analysis, split)) for split, rows in numbered]


@kept(the_scorer)
def unseen_scored(analysis: "Analysis", split: int) -> Outputs:
    """The outputs on a split's unseen rows, before post-processing."""
    frame = analysis.dataset.frame.take(splits(analysis)[split][1])
    return offload(scoring_pipeline(analysis, split).scored, frame)


@kept(the_pipeline)
def unseen_outputs(analysis: "Analysis") -> tuple[np.ndarray, Outputs]:
    """The positions of the evaluated rows, in order, and their outputs."""
    fitted = fitted_folds(analysis)
    sensitive = analysis.dataset.frame[list(analysis.dataset.grouping.columns)]
    parts = [
        fold.pipeline.finished(unseen_scored(analysis, split), sensitive.take(fold.unseen))
        for split, fold in enumerate(fitted)
    ]
    positions = np.concatenate([fold.unseen for fold in fitted])
    order = np.argsort(positions)
    joined = (np.concatenate(outputs)[order] for outputs in zip(*parts, strict=True))
    return positions[order], Outputs(*joined)
