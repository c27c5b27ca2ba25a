"""What a score would do at every threshold, group by group."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from fairdash.notions.counts import Counts
from fairdash.notions.findings import GroupRates
from fairdash.notions.intervals import ALPHA
from fairdash.notions.outcomes import Outcomes
from fairdash.notions.tally import MOST_SCORE_VALUES, coded, count_by, quantiles

MOST_THRESHOLDS = 200
HISTOGRAM_BINS = 25


@dataclass(frozen=True, eq=False)
class Curves:
    groups: tuple[str, ...]
    thresholds: np.ndarray
    """Rising; the last is infinite and selects nobody."""
    counts: Counts
    """One row for each threshold and one column for each group."""
    centres: np.ndarray
    histogram: np.ndarray
    """People at each of `centres` (rows) in each group (columns)."""
    auc: GroupRates | None
    """None without a label."""


def score_curves(outcomes: Outcomes) -> Curves:
    score = outcomes.score
    assert score is not None
    index, groups = coded(outcomes.groups)
    values, size = np.unique(score), len(groups)

    def by_step(starts: np.ndarray) -> Counts:
        step = np.searchsorted(starts, score, side="right") - 1
        everyone = replace(outcomes, decision=np.ones(len(score)))
        counts = count_by(step * size + index, len(starts) * size, everyone)
        return counts.map(lambda array: array.reshape(-1, size))

    starts = centres = edges = values
    if len(values) > MOST_THRESHOLDS:
        starts = np.union1d(values[:1], quantiles(score, outcomes.weight, MOST_THRESHOLDS))
    if len(values) > MOST_SCORE_VALUES:
        edges, width = np.linspace(values[0], values[-1], HISTOGRAM_BINS, False, retstep=True)
        centres = edges + width / 2
        if (values % 1 == 0).all():  # Each bin must span equally many whole scores.
            edges = np.arange(values[0], values[-1] + 1, np.ceil(width))
            centres = edges + (np.ceil(width) - 1) / 2
    above = by_step(starts).map(lambda a: np.vstack([np.cumsum(a[::-1], 0)[::-1], 0 * a[0]]))
    counts, auc = Counts(n=above.n[0] + 0 * above.n, selected=above.n), None
    if outcomes.label is not None:
        counts = Counts(above.tp, above.fp, above.tp[0] - above.tp, above.fp[0] - above.fp)
        auc = _auc(outcomes, index, above.tp[0], above.fp[0])
    return Curves(groups, np.append(starts, np.inf), counts, centres, by_step(edges).n, auc)


def _auc(
    outcomes: Outcomes, index: np.ndarray, positives: np.ndarray, negatives: np.ndarray
) -> GroupRates:
    """Each group's AUC, with a score-type interval on Hanley and McNeil's variance."""
    from sklearn.metrics import roc_auc_score

    assert outcomes.label is not None and outcomes.score is not None
    value, low, high = np.full((3, len(positives)), np.nan)
    rows_of = np.split(np.argsort(index, kind="stable"), np.cumsum(np.bincount(index))[:-1])
    true = np.linspace(0, 1, 2001)
    for group in np.flatnonzero(positives * negatives > 0):
        rows, m, n = rows_of[group], positives[group], negatives[group]
        weight = None if outcomes.weight is None else outcomes.weight[rows]
        auc = roc_auc_score(outcomes.label[rows], outcomes.score[rows], sample_weight=weight)
        spread = 1 + ((m + n) / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))
        variance = true * (1 - true) * spread / (m * n)
        kept = np.append(true[(true - auc) ** 2 <= special.chdtri(1, ALPHA) * variance], auc)
        value[group], low[group], high[group] = auc, kept.min(), kept.max()
    return GroupRates("AUC", value, low, high, positives + negatives)


def at_thresholds(outcomes: Outcomes, shared: float, own: Mapping[str, float]) -> Outcomes:
    """The outcomes if a score from the threshold up were positive. `own` overrides by group."""
    assert outcomes.score is not None
    index, groups = coded(outcomes.groups)
    threshold = np.array([own.get(group, shared) for group in groups])
    return replace(outcomes, decision=1.0 * (outcomes.score >= threshold[index]))


def cost_per_hundred(counts: Counts, false_alarm: float, miss: float) -> np.ndarray:
    return 100 * (false_alarm * counts.fp + miss * counts.fn) / counts.n
