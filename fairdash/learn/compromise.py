"""The closest that one threshold for each of two groups comes to several notions at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairdash.errors import InputError
from fairdash.learn.impossibility import rates_of
from fairdash.notions import Assessment, Counts, Finding, Rate, assess_counts
from fairdash.notions.counts import BASE_RATE, FPR, TPR
from fairdash.study.affected import curves
from fairdash.study.analysis import Analysis
from fairdash.study.keeping import kept

FOLDS = 5
NEAR = 0.005
"""Among thresholds this near the smallest gap, the most accurate are taken."""

Pair = tuple[str, str]


@dataclass(frozen=True)
class Question:
    pair: Pair
    notions: tuple[str, ...]
    closed: float = 0.0
    """The share of the difference in outcome rates that is imagined away."""
    skill: float = 0.7
    """The share of its best TPR − FPR that each group must keep, or a no for all would win."""


@dataclass(frozen=True, eq=False)
class Rule:
    thresholds: tuple[float, float] | None
    """Chosen on all rows. None for the decisions as they are."""
    assessment: Assessment

    @property
    def worst(self) -> Finding:
        """The finding with the largest gap. An undefined one counts as the largest."""
        return max(self.assessment.findings.values(), key=lambda f: np.nan_to_num(f.gap, nan=2))


def comparable(analysis: Analysis) -> list[str]:
    """The compared groups that hold both outcomes, the largest first."""
    if analysis.outcomes.label is None:
        raise InputError("This needs the true outcome. Choose it under Outcome and roles.")
    measured = analysis.assess("statistical_parity")
    groups = [
        measured.groups[i]
        for i in np.argsort(-measured.counts.n, kind="stable")
        if measured.groups[i] in measured.compared and 0 < BASE_RATE(measured.counts[i]) < 1
    ]
    if len(groups) < 2:
        raise InputError("This needs two groups that each hold people with both outcomes.")
    return groups


def pair_counts(analysis: Analysis, pair: Pair) -> Counts:
    measured = analysis.assess("statistical_parity")
    return measured.counts[[measured.groups.index(name) for name in pair]]


def brought_closer(counts: Counts, today: Counts, closed: float) -> Counts:
    """The counts with part of each group left out, which moves its outcome rate to the middle.

    True and false positive rates stay as they are. Nobody is counted twice, so intervals hold.
    """
    base = BASE_RATE(today)
    wanted = base + closed * (base.mean() - base)
    weights = np.array([wanted / base, (1 - wanted) / (1 - base)])
    yes, no = weights / weights.max(axis=0)
    return Counts(yes * counts.tp, no * counts.fp, yes * counts.fn, no * counts.tn)


def _judged(analysis: Analysis, question: Question, counts: Counts) -> Assessment:
    return assess_counts(question.pair, counts, analysis.study.tolerance, question.notions)


def as_it_is(analysis: Analysis, question: Question) -> Rule:
    today = pair_counts(analysis, question.pair)
    return Rule(None, _judged(analysis, question, brought_closer(today, today, question.closed)))


@kept()
def _dealt(analysis: Analysis, pair: Pair) -> np.ndarray:
    """People from each threshold up, by fold, outcome, threshold and group."""
    found = curves(analysis)
    counts = found.counts[:, [found.groups.index(name) for name in pair]]
    between = -np.diff([counts.tp, counts.fp], axis=1, append=0).round().astype(int)
    # People are dealt, not rows, since a row may stand for many.
    rng = np.random.default_rng(analysis.study.seed)
    hands = np.moveaxis(rng.multinomial(between, [1 / FOLDS] * FOLDS), -1, 0)
    return np.flip(np.flip(hands, 2).cumsum(axis=2), 2)


def best_thresholds(counts: Counts, rates: Sequence[Rate], skill: float) -> tuple[int, int]:
    """Of counts by threshold and group, the position of each group's threshold."""
    gaps = np.max([np.abs(np.subtract.outer(*rate(counts).T)) for rate in rates], axis=0)
    informed = np.nan_to_num(TPR(counts) - FPR(counts))
    useful = np.logical_and.outer(*(informed >= skill * informed.max(axis=0)).T)
    gaps = np.where(useful, np.nan_to_num(gaps, nan=2), np.inf)
    right = np.add.outer(*(counts.tp + counts.tn).T)
    first, second = np.unravel_index(
        np.where(gaps <= gaps.min() + NEAR, right, -1).argmax(), gaps.shape
    )
    return int(first), int(second)


@kept()
def best_for(analysis: Analysis, question: Question, aims: tuple[str, ...]) -> Rule:
    """Each fifth of the people is decided by thresholds chosen on the other four fifths."""
    hands, today = _dealt(analysis, question.pair), pair_counts(analysis, question.pair)

    def counted(above: np.ndarray) -> Counts:
        tp, fp = above
        return brought_closer(Counts(tp, fp, tp[0] - tp, fp[0] - fp), today, question.closed)

    def chosen(above: np.ndarray) -> tuple[int, int]:
        return best_thresholds(counted(above), rates_of(aims), question.skill)

    everyone = hands.sum(axis=0)
    unseen = [counted(hand)[chosen(everyone - hand), (0, 1)] for hand in hands]
    total = Counts(*np.sum([(part.tp, part.fp, part.fn, part.tn) for part in unseen], axis=0))
    first, second = curves(analysis).thresholds[list(chosen(everyone))]
    return Rule((float(first), float(second)), _judged(analysis, question, total))
