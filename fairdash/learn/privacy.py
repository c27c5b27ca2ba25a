"""What privacy costs on this data, and why it rules out a promise of equal opportunity."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd
from scipy import sparse

from fairdash.errors import InputError
from fairdash.learn.compromise import Pair, pair_counts
from fairdash.mitigators.rows import THRESHOLD, Rows, fit_on, scores_of
from fairdash.models.blind_encoding import column_kinds, encode
from fairdash.models.model import Model
from fairdash.models.splits import Split
from fairdash.notions import Assessment, assess
from fairdash.notions.counts import ACCURACY, TPR
from fairdash.progress import steps
from fairdash.study.analysis import Analysis
from fairdash.study.fitting import ALL_ROWS, splits, training_rows
from fairdash.study.keeping import kept, the_splits
from fairdash.study.pipeline import build_private
from fairdash.study.study import Study
from fairdash.words import listed
from fairdash.workers import offload

EPSILONS = (0.1, 0.3, 1.0, 3.0, 10.0)
RUNS = 5
PEOPLE = 10
"""Of each group, in the argument's data sets."""


def plain_logistic(analysis: Analysis) -> Analysis:
    """The study as far as it can be trained privately, but with no privacy yet."""
    if not analysis.trains:
        raise InputError("This trains a model. Choose to train one under Outcome and roles.")
    return analysis.varied(model="logistic", model_settings={}, mitigators=(), epsilon=None)


def made_private(plain: Analysis, epsilon: float) -> Study:
    """The study with this epsilon, and with the screened columns dropped by name."""
    roles = plain.study.roles
    named = replace(roles, drop=(*roles.drop, *plain.dataset.excluded))
    return replace(plain.study, roles=named, epsilon=epsilon)


@kept(the_splits)
def _private_scores(plain: Analysis, epsilon: float, run: int) -> np.ndarray:
    """Runs differ in their noise alone. The first is that of the study with this epsilon."""
    model, everyone = build_private(epsilon, plain.study.seed + run), training_rows(plain, ALL_ROWS)
    scores = np.empty(len(everyone))
    for seen, unseen in splits(plain):
        fitted = offload(fit_on, model, everyone.take(seen))
        scores[unseen] = scores_of(fitted, everyone.take(unseen))
    return scores[plain.evaluated]


def _measured(plain: Analysis, score: np.ndarray) -> Assessment:
    outcomes = replace(plain.outcomes, score=score, decision=1.0 * (score >= THRESHOLD))
    return assess(outcomes, plain.study.tolerance, [plain.study.notion])


def _unguarded_scores(everyone: Rows, parts: list[Split]) -> np.ndarray:
    kinds, scores = column_kinds(everyone.X), np.empty(len(everyone))
    slots, values = encode(everyone.X, kinds)
    starts = np.arange(0, slots.size + 1, slots.shape[1])
    used = np.unique(slots, return_inverse=True)[1]
    matrix = sparse.csr_array((values.ravel().astype(float), used.ravel(), starts))
    for seen, unseen in parts:
        scores[unseen] = (
            Model().fit_encoded(matrix[seen], everyone.y[seen]).score_encoded(matrix[unseen])
        )
    return scores


@kept()
def without_privacy(plain: Analysis) -> Assessment:
    """Ordinary logistic regression on the private model's encoding: only privacy differs."""
    scores = offload(_unguarded_scores, training_rows(plain, ALL_ROWS), splits(plain))
    return _measured(plain, scores[plain.evaluated])


def _record(measured: Assessment, notion: str) -> dict[tuple[str, str], float | None]:
    by_group = zip(measured.groups, ACCURACY(measured.counts).tolist(), strict=True)
    return {
        ("all", "accuracy"): measured.accuracy,
        ("all", "gap"): measured.findings[notion].gap,
        ("all", "selected"): measured.counts.selected.sum() / measured.counts.n.sum(),
        **{("group", name): accuracy for name, accuracy in by_group},
    }


@kept()
def privacy_runs(plain: Analysis) -> pd.DataFrame:
    """A row for each run, indexed by epsilon, which is infinite with no privacy."""
    study, runs = plain.study, list(product(EPSILONS, range(RUNS)))
    if reason := plain.assess(study.notion).unavailable.get(study.notion):
        raise InputError(f"Choose another notion to aim at. {reason}")
    measured = [
        _measured(plain, _private_scores(plain, *run)) for run in steps(runs, "Training privately")
    ]
    records = [_record(one, study.notion) for one in (*measured, without_privacy(plain))]
    table = pd.DataFrame(records, index=[*(epsilon for epsilon, _ in runs), np.inf])
    return table.set_axis(pd.MultiIndex.from_tuples(list(table.columns)), axis=1)


@dataclass(frozen=True)
class TwoDataSets:
    """`PEOPLE` of each group, all with a positive outcome, as the study's rule decides them."""

    pair: Pair
    found: int
    """How many of each group get a yes in the first data set."""
    most_swaps: int
    """How many of the second group's can be swapped for others in the data who get a no."""


def two_data_sets(analysis: Analysis, pair: Pair) -> TwoDataSets:
    counts = pair_counts(analysis, pair)
    found = int(np.clip(round(PEOPLE * float(TPR(counts.map(np.sum)))), 1, PEOPLE - 1))
    spare = int(counts.fn[1]) - (PEOPLE - found)
    if counts.tp.min() < found or counts.fn[0] < PEOPLE - found or spare < 1:
        held = zip(pair, counts.tp, counts.fn, strict=True)
        raise InputError(
            f"Among people whose outcome is positive, this needs {found} with a yes and more than "
            f"{PEOPLE - found} with a no in each group, but "
            f"{listed(f'“{name}” has {yes:,.0f} and {no:,.0f}' for name, yes, no in held)}. "
            "Choose other groups or data, or switch on a mitigator."
        )
    return TwoDataSets(pair, found, min(found, spare))


def least_odds(epsilon: float, swaps: int) -> float:
    """An ε-private learner's chance of a model, after the swaps, over its chance before."""
    return float(np.exp(-epsilon * swaps))
