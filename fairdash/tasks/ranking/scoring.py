"""The scores that a shortlist is drawn from: the file's own, or a model's on unseen rows."""

from dataclasses import replace

import numpy as np

from fairdash.data.matching import find_column
from fairdash.errors import InputError
from fairdash.progress import steps
from fairdash.study.analysis import Analysis
from fairdash.study.fitting import splits, training_rows
from fairdash.study.keeping import kept, the_scorer
from fairdash.tasks.ranking.pairwise import pairwise_scores
from fairdash.workers import offload


def scoring(analysis: Analysis) -> Analysis:
    """The plain study of the outcome, which is an amount or a yes or no."""
    roles, frame = analysis.study.roles, analysis.table.frame
    if not roles.label and not roles.score:
        raise InputError("Choose a score to rank by (--score), or an outcome to learn (--label).")
    numeric = not roles.label or frame[find_column(frame.columns, roles.label)].dtype.kind == "f"
    amounts = numeric and not roles.positive and roles.at_least is None
    task = "regression" if amounts else "classification"
    return analysis.varied(task=task, mitigators=(), roles=replace(roles, top=None))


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
