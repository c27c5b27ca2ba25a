"""A study's decisions on one split's training rows, each from a fit that did not see that row.

Choices are made on these, so that the split's unseen rows stay unseen.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.mitigators.rows import INNER_FOLDS, THRESHOLD, Rows, fit_on, strata_of
from fairdash.models.splits import Split, folds
from fairdash.notions import Outcomes
from fairdash.study.analysis import Analysis
from fairdash.study.fitting import ALL_ROWS, splits, training_rows, tuning_scores
from fairdash.study.keeping import kept, the_splits
from fairdash.study.pipeline import Outputs, Pipeline, build_scorer, build_step
from fairdash.workers import offload


@kept(the_splits)
def _inner(analysis: Analysis, split: int) -> tuple[Rows, list[Split]]:
    rows = training_rows(analysis, split)
    return rows, folds(strata_of(rows.groups, rows.y), INNER_FOLDS, analysis.study.seed)


def validation_outcomes(analysis: Analysis, split: int) -> Outcomes:
    """Where there is no true outcome, the label is the decision that was made."""
    dataset = analysis.dataset
    seen = np.arange(len(dataset.frame)) if split == ALL_ROWS else splits(analysis)[split][0]
    score, chance = _outputs(analysis, split, seen)
    return Outcomes(
        groups=dataset.groups.take(seen),
        decision=chance,
        label=_inner(analysis, split)[0].y,
        score=score,
        given=None if dataset.given is None else dataset.given.take(seen),
        sensitive=dataset.sensitive.take(seen),
        compared=dataset.compared,
        harmful=dataset.roles.harmful,
    )


def _outputs(analysis: Analysis, split: int, seen: np.ndarray) -> Outputs:
    study, dataset = analysis.study, analysis.dataset
    rows, inner = _inner(analysis, split)
    if study.scoring_steps and not study.deciding_step:
        unfitted = Pipeline(dataset.features, dataset.grouping, build_scorer(study), None, study)
        return offload(_cross_fitted, unfitted, rows, dataset.frame.take(seen), inner)
    scores = tuning_scores(analysis, split)
    if study.deciding_step is None:
        threshold = THRESHOLD if analysis.trains else study.roles.threshold
        return Outputs(scores, 1.0 * (scores >= threshold))
    outputs = np.empty((2, len(rows)))
    for fit, held in inner:
        post = build_step(study.deciding_step, study)
        post.fit_scores(scores[fit], rows.y[fit], sensitive_features=rows.sensitive.take(fit))
        people = Rows.of(scores[held], None, rows.sensitive.take(held), post.group_names_)
        outputs[:, held] = post.adjusted(scores[held], people), post.decided(scores[held], people)
    return Outputs(*outputs)


def _cross_fitted(
    unfitted: Pipeline, rows: Rows, frame: pd.DataFrame, inner: list[Split]
) -> Outputs:
    outputs = np.empty((2, len(rows)))
    for fit, held in inner:
        fitted = replace(unfitted, scorer=fit_on(unfitted.scorer, rows.take(fit)))
        outputs[:, held] = fitted.scored(frame.take(held))
    return Outputs(*outputs)
