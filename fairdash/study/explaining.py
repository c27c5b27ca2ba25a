"""LIME and SHAP explanations of a study's whole pipeline, on rows that it has not seen."""

from typing import Literal

import numpy as np

from fairdash.explain import Explanation, Probe, make_probe
from fairdash.progress import steps
from fairdash.study.analysis import Analysis
from fairdash.study.fitting import scoring_pipeline, splits
from fairdash.study.keeping import kept, the_pipeline, the_scorer, the_splits
from fairdash.study.pipeline import Outputs
from fairdash.workers import offload

EXPLAINED_ROWS = 300
"""With fewer, a ranking wobbles from one seed to the next."""


@kept(the_splits)
def probe(analysis: Analysis, method: str, split: int, draw: int = 0) -> Probe:
    """It depends on no model, so the same rows are explained before and after mitigation."""
    dataset, seed = analysis.dataset, analysis.study.seed + draw
    known = {*dataset.features, *dataset.grouping.columns}
    frame = dataset.frame[[name for name in dataset.frame.columns if name in known]]
    seen, unseen = splits(analysis)[split]
    count = min(len(unseen), EXPLAINED_ROWS // len(splits(analysis)))
    chosen = np.sort(np.random.default_rng(seed).choice(unseen, count, replace=False))
    return make_probe(method, frame.take(seen), frame.take(chosen), seed)


@kept(the_scorer)
def _scored_samples(analysis: Analysis, method: str, split: int, draw: int) -> Outputs:
    samples = probe(analysis, method, split, draw).samples
    return offload(scoring_pipeline(analysis, split).scored, samples)


@kept(the_pipeline)
def explanation(
    analysis: Analysis, method: str, of: Literal["chance", "score"] = "chance", draw: int = 0
) -> Explanation:
    """By default of the decision, since a group threshold changes that and not the score.

    Each `draw` takes other rows and samples, which shows how stable the ranking is.
    """
    parts = []
    for split, fold in steps(list(enumerate(analysis.folds)), f"Explaining by {method.upper()}"):
        own = probe(analysis, method, split, draw)
        scored = _scored_samples(analysis, method, split, draw)
        outputs = getattr(fold.pipeline.finished(scored, own.samples), of)
        parts.append(own.explain(outputs, fold.pipeline.used_columns()))
    return Explanation.concat(parts)
