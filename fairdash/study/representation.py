"""What a learnt representation still gives away about the groups, on rows that it never saw."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.explain.proxies import Proxies, find_proxies
from fairdash.mitigators.base import Wrapper
from fairdash.progress import steps
from fairdash.study.analysis import Analysis
from fairdash.study.fitting import Fold
from fairdash.study.keeping import kept, the_scorer, the_splits
from fairdash.study.study import Step
from fairdash.workers import offload

MOST_ROWS = 4_000
MOST_POINTS = 900
NO_PROBE = "There are too few unseen rows in each group to train a probe."
READING_A_PROBE = (
    "The probe is a new boosted-tree model, trained and tested on different rows that the "
    "method never saw. Its AUC is 0.5 when it can only guess the group and 1 when it always "
    "knows. A stronger probe or more rows could recover more, never less."
)


@dataclass(frozen=True)
class Leak:
    """A probe's AUC for one sensitive column, with its 95% interval."""

    auc: float
    low: float
    high: float
    people: int


def representing_step(analysis: Analysis) -> Step | None:
    """The study's method that has a representation, unless its strength is 0."""
    for step in analysis.study.stack:
        entry = step.entry
        if entry.own_model and step.strength and hasattr(entry.estimator_class(), "transform"):
            return step
    return None


def _some(positions: np.ndarray, most: int) -> np.ndarray:
    return np.random.default_rng(0).permutation(positions)[:most]


def _codes(analysis: Analysis, fold: Fold, positions: np.ndarray) -> np.ndarray:
    """The representation of these rows, after the mitigators around it have had them."""
    layer, rows = fold.pipeline.scorer, fold.pipeline.rows(analysis.dataset.frame.take(positions))
    while isinstance(layer, Wrapper):
        own = layer._rows(rows.X, rows.sensitive)
        layer, rows = layer.estimator_, replace(rows, X=layer._inputs(own).X)
    return layer.transform(rows.X)


def _groups(analysis: Analysis, positions: np.ndarray) -> pd.DataFrame:
    dataset = analysis.dataset
    return dataset.grouping.compared(dataset.sensitive.take(positions))


def _directions(codes: np.ndarray, groups: Any) -> np.ndarray:
    """Two columns of weights: what best tells the groups apart, and what else varies most."""
    centred = codes - codes.mean(axis=0)
    member = pd.get_dummies(groups).to_numpy(float)
    weights = np.linalg.lstsq(centred, member, rcond=1e-4)[0]
    telling = weights @ np.linalg.svd(centred @ weights, full_matrices=False)[2][0]
    across = centred @ telling
    rest = np.eye(len(telling)) - np.outer(telling, across @ centred) / (across @ across or 1)
    return np.column_stack([telling, rest @ np.linalg.svd(centred @ rest, False)[2][0]])


def _probe(inputs: list[pd.DataFrame], groups: list[pd.DataFrame], seed: int) -> dict[str, Leak]:
    """Each fold's code has its own axes, so each gets its own probe, and the AUCs are averaged."""
    leaks = {}
    for column in groups[0]:
        found: list[Proxies] = []
        for features, sensitive in zip(inputs, groups, strict=True):
            with suppress(InputError):
                found.append(find_proxies(features, sensitive[column], seed))
        if found:
            auc = float(np.mean([probe.together for probe in found]))
            widest = [max(p.high - p.together, p.together - p.low) for p in found]
            margin = float(np.linalg.norm(widest)) / len(found)
            people = sum(probe.people for probe in found)
            leaks[column] = Leak(auc, max(auc - margin, 0), min(auc + margin, 1), people)
    return leaks


def _probed(analysis: Analysis, inputs: list[pd.DataFrame]) -> dict[str, Leak]:
    groups = [_groups(analysis, _some(fold.unseen, MOST_ROWS)) for fold in analysis.folds]
    return offload(_probe, inputs, groups, analysis.study.seed)


@kept(the_scorer)
def code_leaks(analysis: Analysis) -> dict[str, Leak]:
    """For each sensitive column, how well a new probe recovers it from the representation."""
    inputs = []
    for fold in steps(analysis.folds, "Probing the representation"):
        seen, unseen = (_some(rows, MOST_ROWS) for rows in (fold.seen, fold.unseen))
        known, codes = _codes(analysis, fold, seen), _codes(analysis, fold, unseen)
        # Trees split on one axis at a time, so the most telling slants are made axes too.
        slants = [
            codes @ _directions(known, column)[:, :1]
            for _, column in _groups(analysis, seen).items()
        ]
        inputs.append(pd.DataFrame(np.hstack([codes, *slants])))
    return _probed(analysis, inputs)


@kept(the_splits)
def column_leaks(analysis: Analysis) -> dict[str, Leak]:
    """The same probe on the inputs that are not sensitive: what hiding the columns achieves."""
    dataset = analysis.dataset
    others = dataset.frame[[name for name in dataset.features if name not in dataset.sensitive]]
    return _probed(analysis, [others.take(_some(f.unseen, MOST_ROWS)) for f in analysis.folds])


def leaks(analysis: Analysis) -> dict[str, dict[str, Leak]]:
    """By what the probe was given, and then by sensitive column."""
    return {
        "Other columns": column_leaks(analysis),
        "Before": code_leaks(analysis.baseline),
        "After": code_leaks(analysis),
    }


@kept(the_scorer)
def code_map(analysis: Analysis) -> pd.DataFrame:
    """Unseen people of the first fold: `across`, `up` and `group`. The axes come from seen rows."""
    fold, dataset = analysis.folds[0], analysis.dataset
    compared = np.flatnonzero(dataset.groups.isin(dataset.compared))
    seen = _some(fold.seen, MOST_ROWS)
    unseen = _some(np.intersect1d(fold.unseen, compared), MOST_POINTS)
    known = _codes(analysis, fold, seen)
    directions = _directions(known, dataset.groups.take(seen).set_categories(dataset.compared))
    scales = (known @ directions).std(axis=0)
    places = (_codes(analysis, fold, unseen) - known.mean(axis=0)) @ directions
    across, up = (places / np.where(scales > 1e-9, scales, 1)).T
    if known.shape[1] == 1:
        up = np.random.default_rng(0).uniform(-2, 2, len(up))
    return pd.DataFrame({"across": across, "up": up, "group": dataset.groups.take(unseen)})
