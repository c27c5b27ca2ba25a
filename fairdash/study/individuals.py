"""The two notions that compare individuals, not groups' rates."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.explain.similarity import Distance, percentiles
from fairdash.notions.findings import Finding, Verdict
from fairdash.notions.intervals import wilson
from fairdash.progress import steps
from fairdash.study.analysis import Analysis
from fairdash.study.fitting import splits
from fairdash.study.keeping import kept, the_splits
from fairdash.words import percent
from fairdash.workers import offload

NAMES = {
    "disparate_treatment": "Disparate treatment",
    "fairness_through_awareness": "Fairness through awareness",
}
MEANINGS = {
    "disparate_treatment": (
        "The share of decisions that change when only the person's sensitive value is changed."
    ),
    "fairness_through_awareness": (
        "The share of people whose score is further from that of their closest look-alike in "
        "another group than the distance between the two allows."
    ),
}
NO_MODEL = "These decisions were read from the file, so there is no model to ask."

MOST_SWITCHED = 5000
MOST_SWITCHED_CELLS = 4_000_000
MOST_OTHER_GROUPS = 8
MOST_PAIRS = 1000
MOST_CANDIDATES = 8000
SLACK = 0.05
"""Scores may differ by the distance plus this, or a rounding error would count against twins."""
TREATMENT_TOLERANCE = 0.2
"""Of the study's tolerance: each changed decision is a person treated differently outright."""

Weights = Mapping[str, float]


def individual_notions(analysis: Analysis) -> dict[str, Finding]:
    """Both notions at their defaults. Each `gap` is a share of people."""
    if analysis.study.task != "classification":
        return {}
    return {
        "disparate_treatment": disparate_treatment(analysis),
        "fairness_through_awareness": awareness(analysis, {}),
    }


def compared_codes(analysis: Analysis) -> np.ndarray:
    """Each evaluated row's position among the compared groups, or -1."""
    return analysis.outcomes.groups.set_categories(list(analysis.dataset.compared)).codes


def _split_numbers(analysis: Analysis) -> np.ndarray:
    """For each evaluated row, the split in which it is unseen."""
    numbers = np.zeros(len(analysis.dataset.frame), dtype=int)
    for number, (_, unseen) in enumerate(splits(analysis) if analysis.trains else []):
        numbers[unseen] = number
    return numbers[analysis.evaluated]


def _undefined(key: str, reason: str) -> Finding:
    return Finding(reason=reason, figures={"meaning": MEANINGS[key]})


def _share(key: str, hits: np.ndarray, independent: int, tolerance: float) -> Finding:
    share = float(hits.mean())
    low, high = map(float, wilson(share * independent, independent))
    verdict: Verdict = "gap" if low > tolerance else "within" if high <= tolerance else "unsure"
    figures = {"meaning": MEANINGS[key], "count": float(hits.sum()), "total": len(hits)}
    return Finding(verdict, share, low, high, tolerance, figures=figures)


@kept()
def disparate_treatment(analysis: Analysis) -> Finding:
    """Each person borrows the sensitive values of a random member of each other group in turn."""
    key, codes, frame = "disparate_treatment", compared_codes(analysis), analysis.frame
    sizes = pd.Series(codes[codes >= 0]).value_counts()
    if not analysis.trains or len(sizes) < 2:
        return _undefined(key, "It needs two groups." if analysis.trains else NO_MODEL)
    rng, folds = np.random.default_rng(analysis.study.seed), analysis.folds
    columns, sensitive = folds[0].pipeline.columns, analysis.dataset.grouping.columns
    targets = sizes.index[:MOST_OTHER_GROUPS]
    most = min(MOST_SWITCHED, max(MOST_SWITCHED_CELLS // len(columns) // len(targets), 300))
    asked = rng.permutation(np.flatnonzero(codes >= 0))[:most]
    people = np.concatenate([asked[codes[asked] != group] for group in targets])
    donors = np.concatenate(
        [rng.choice(np.flatnonzero(codes == g), (codes[asked] != g).sum()) for g in targets]
    )
    changes, numbers = np.zeros(len(frame)), _split_numbers(analysis)
    for number, fold in steps(list(enumerate(folds)), "Changing each person's group"):
        here = numbers[people] == number
        if here.any():
            switched = frame[columns].take(people[here])
            for name in sensitive:
                switched[name] = frame[name].array.take(donors[here])
            moved = (
                offload(fold.pipeline.chance, switched) - analysis.outcomes.decision[people[here]]
            )
            np.maximum.at(changes, people[here], np.abs(moved))
    tolerance = TREATMENT_TOLERANCE * analysis.study.tolerance
    finding = _share(key, changes[asked], len(asked), tolerance)
    if not finding.gap and all(
        fold.pipeline.used_columns().isdisjoint(sensitive) for fold in folds
    ):
        note = "The pipeline reads no sensitive column. Other columns may still stand in for one."
        return replace(finding, verdict="within", high=0.0, notes=(note,))
    if len(sizes) > len(targets):
        return replace(finding, notes=(f"People were moved to the {len(targets)} largest groups.",))
    return finding


def likeness_columns(analysis: Analysis) -> list[str]:
    """The columns in which two people can be alike: the inputs that are not sensitive."""
    dataset = analysis.dataset
    return [name for name in dataset.features if name not in dataset.grouping.columns]


def full_weights(analysis: Analysis, weights: Weights) -> dict[str, float]:
    return {name: weights.get(name, 1.0) for name in likeness_columns(analysis)}


@kept(the_splits)
def _nearest_pairs(analysis: Analysis, weights: Weights) -> pd.DataFrame:
    codes, rng = compared_codes(analysis), np.random.default_rng(analysis.study.seed)
    shuffled = rng.permutation(np.flatnonzero(codes >= 0))
    # A large group's surplus goes first, so that a small group keeps all its members.
    place_in_group = pd.Series(shuffled).groupby(codes[shuffled]).cumcount().to_numpy()
    candidates = shuffled[np.argsort(place_in_group, kind="stable")[:MOST_CANDIDATES]]
    asked = np.sort(shuffled[:MOST_PAIRS])
    distance = Distance(analysis.frame, full_weights(analysis, weights))
    # Both must be scored by one model, or the difference between models would count against it.
    numbers, parts = _split_numbers(analysis), []
    alike = pd.Series(asked).groupby([numbers[asked], codes[asked]])
    for (number, group), people in steps(list(alike), "Finding look-alikes"):
        others = candidates[(numbers[candidates] == number) & (codes[candidates] != group)]
        if len(others):
            nearest, apart = distance.nearest(people.to_numpy(), others, rng)
            parts.append(pd.DataFrame({"person": people, "other": nearest, "distance": apart}))
    if not parts:
        raise InputError("There are too few people in different groups to pair any.")
    return pd.concat(parts, ignore_index=True)


def look_alike_pairs(
    analysis: Analysis, weights: Weights, of: Literal["score", "decision"] = "score"
) -> pd.DataFrame:
    """A sample of people, each with their nearest in another group, the worst pair first.

    `person` and `other` are positions in `analysis.frame`. `apart` is how far their scores or
    decisions differ, and `excess` how much more that is than `distance` allows.
    """
    outcomes = analysis.outcomes
    if outcomes.weight is not None:
        raise InputError("Each row of this table stands for many people, so none can be paired.")
    values = outcomes.score if of == "score" else outcomes.decision
    if values is None:
        raise InputError("The file has decisions but no scores to compare.")
    if not 0 <= values.min() <= values.max() <= 1:
        values = percentiles(values, values)
    pairs = _nearest_pairs(analysis, weights)
    apart = np.abs(values[pairs["person"]].astype(float) - values[pairs["other"]])
    pairs = pairs.assign(apart=apart, excess=apart - pairs["distance"] - SLACK)
    return pairs.sort_values("excess", ascending=False, kind="stable", ignore_index=True)


def awareness(
    analysis: Analysis, weights: Weights, of: Literal["score", "decision"] = "score"
) -> Finding:
    """Dwork et al.'s condition, tested on each person's hardest case in another group."""
    key = "fairness_through_awareness"
    try:
        pairs = look_alike_pairs(analysis, weights, of)
    except InputError as problem:
        return _undefined(key, str(problem))
    # Pairs that share a look-alike rise and fall together, so Kish's effective size is used.
    shared = pairs["other"].value_counts().to_numpy()
    independent = shared.sum() ** 2 // (shared**2).sum()
    finding = _share(key, (pairs["excess"] > 0).to_numpy(), independent, analysis.study.tolerance)
    if of == "score" and analysis.study.deciding_step:
        decided = percent(awareness(analysis, weights, "decision").gap)
        note = f"A rule applied after scoring may not show in scores. On decisions it is {decided}."
        return replace(finding, notes=(note,))
    return finding
