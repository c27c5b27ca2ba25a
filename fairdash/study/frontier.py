"""What group thresholds can reach from the baseline's scores, measured on unseen rows."""

from dataclasses import replace

import numpy as np

from fairdash.mitigators.catalogue import CATALOGUE
from fairdash.mitigators.post.curves import group_curves
from fairdash.mitigators.rows import Rows
from fairdash.notions import assess
from fairdash.progress import steps
from fairdash.study.analysis import Analysis
from fairdash.study.fitting import splits, training_rows, tuning_scores
from fairdash.study.keeping import kept
from fairdash.study.pairings import why_not
from fairdash.study.pipeline import build_step
from fairdash.study.points import Point
from fairdash.study.study import Step

STRENGTHS = np.linspace(0.1, 1, 10).round(2).tolist()
KEY = "threshold_optimizer"


@kept(lambda study: study.unmitigated())
def threshold_frontier(analysis: Analysis) -> tuple[Point, ...]:
    """One point for each strength; none where thresholds cannot aim at the study's notion."""
    base = analysis.baseline
    study = base.study
    if why_not(CATALOGUE[KEY], study) or study.notion not in CATALOGUE[KEY].notions:
        return ()
    outcomes, dataset = base.outcomes, base.dataset
    assert outcomes.score is not None
    compared = dataset.grouping.compared(dataset.sensitive)
    decisions = np.empty((len(STRENGTHS), len(base.evaluated)))
    for split, (_, unseen) in steps(list(enumerate(splits(base))), "Tracing the frontier"):
        rows, optimizer = training_rows(base, split), build_step(Step.of(KEY), study)
        optimizer.group_names_ = rows.group_names
        curves = group_curves(tuning_scores(base, split), rows, optimizer.threshold)
        at = np.searchsorted(base.evaluated, unseen)
        scores = outcomes.score[at]
        people = Rows.of(scores, None, compared.take(unseen), rows.group_names)
        for chances, strength in zip(decisions, STRENGTHS, strict=True):
            optimizer.set_params(strength=strength).fit_curves(curves)
            chances[at] = optimizer.decided(scores, people)
    return tuple(
        Point(
            study.with_step(Step.of(KEY, strength)),
            assess(replace(outcomes, decision=chances), study.tolerance, [study.notion]),
        )
        for chances, strength in zip(decisions, STRENGTHS, strict=True)
    )
