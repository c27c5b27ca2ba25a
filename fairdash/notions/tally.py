"""One pass over the rows, after which no notion looks at a row again."""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import combinations, pairwise

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.notions.counts import Counts, divide
from fairdash.notions.outcomes import Outcomes

MISSING = "(missing)"
MOST_STRATA = 2_000
SCORE_BINS = 10
MOST_SCORE_VALUES = 20


@dataclass(frozen=True, eq=False)
class Strata:
    names: tuple[str, ...]
    counts: Counts
    """One row for each stratum and one column for each group."""


@dataclass(frozen=True, eq=False)
class ScoreTally:
    is_probability: bool
    scale: float
    """What a tolerance is a share of: 1 for a probability, else four standard deviations."""
    means: np.ndarray
    """Mean score by label (rows 0 and 1) and group."""
    squares: np.ndarray
    """Summed squared distances from those means."""
    bins: Strata
    bin_means: np.ndarray


@dataclass(frozen=True, eq=False)
class Tally:
    """Totals for each group. Build one by hand to assess counts that were made elsewhere."""

    groups: tuple[str, ...]
    counts: Counts
    compared: np.ndarray
    """Which groups may enter a gap."""
    strata: Strata | None = None
    scores: ScoreTally | None = None
    unions: dict[str, np.ndarray] = field(default_factory=dict)
    """Wider subgroups, such as all women, each as a mask over the intersectional groups."""


def count_by(index: np.ndarray, size: int, outcomes: Outcomes) -> Counts:
    """Counts for each of `size` cells, given each row's cell."""
    weight = outcomes.weight
    chosen = outcomes.decision if weight is None else outcomes.decision * weight
    if outcomes.label is None:
        n = np.bincount(index, weight, size).astype(float)
        return Counts(n=n, selected=np.bincount(index, chosen, size))
    cell = 2 * index + (outcomes.label > 0)
    negatives, positives = np.bincount(cell, weight, 2 * size).reshape(size, 2).T
    fp, tp = np.bincount(cell, chosen, 2 * size).reshape(size, 2).T
    return Counts(tp, fp, positives - tp, negatives - fp, n=1.0 * (positives + negatives))


def coded(values: pd.Categorical | pd.Series) -> tuple[np.ndarray, tuple[str, ...]]:
    """Each row's position in the names of the values that occur, with "(missing)" last."""
    values = pd.Categorical(values)
    names = [*map(str, values.categories), MISSING]
    index = values.codes.astype(np.intp)
    index[index < 0] = len(names) - 1
    if (spelled_out := names.index(MISSING)) < len(names) - 1:
        index[index == spelled_out] = len(names) - 1
    occurs = np.bincount(index, minlength=len(names)) > 0
    if not occurs[:-1].all():
        index = (np.cumsum(occurs) - 1)[index]
    return index, tuple(name for name, kept in zip(names, occurs, strict=True) if kept)


def compared_mask(groups: tuple[str, ...], compared: Collection[str] | None) -> np.ndarray:
    allowed = set(groups if compared is None else compared) - {MISSING}
    return np.array([name in allowed for name in groups], dtype=bool)


def tally(outcomes: Outcomes, needs: Collection[str] = ("given", "score", "sensitive")) -> Tally:
    """Count the outcomes by group, and by whichever of the optional columns are in `needs`."""
    index, groups = coded(outcomes.groups)
    strata = scores = None
    if "given" in needs and outcomes.given is not None:
        strata = _strata(*coded(outcomes.given), index, len(groups), outcomes)
    if "score" in needs and outcomes.score is not None and outcomes.label is not None:
        scores = _scores(outcomes.score, outcomes.label, index, len(groups), outcomes)
    unions = _unions(outcomes.sensitive, index, len(groups)) if "sensitive" in needs else {}
    counts = count_by(index, len(groups), outcomes)
    return Tally(groups, counts, compared_mask(groups, outcomes.compared), strata, scores, unions)


def is_probability(score: np.ndarray) -> bool:
    return bool(score.min() >= 0 and score.max() <= 1)


def quantiles(values: np.ndarray, weight: np.ndarray | None, parts: int) -> np.ndarray:
    """The distinct values that cut the people into about `parts` equal parts."""
    shares = np.arange(1, parts) / parts
    return np.unique(np.quantile(values, shares, weights=weight, method="inverted_cdf"))


def score_bins(score: np.ndarray, weight: np.ndarray | None) -> tuple[np.ndarray, tuple[str, ...]]:
    """Each value of a coarse score, tenths of a probability, and otherwise deciles."""
    if len(pd.unique(score[:1000])) <= MOST_SCORE_VALUES:
        values = np.sort(pd.unique(score))
        if len(values) <= MOST_SCORE_VALUES:
            return np.searchsorted(values, score), _distinct_names(values)
    if is_probability(score):
        edges = np.arange(SCORE_BINS + 1) / SCORE_BINS
    else:
        edges = np.unique([score.min(), *quantiles(score, weight, SCORE_BINS), score.max()])
    names = tuple(f"{start} to {end}" for start, end in pairwise(_distinct_names(edges)))
    return np.searchsorted(edges[1:-1], score, side="right"), names


def _distinct_names(values: np.ndarray) -> tuple[str, ...]:
    for digits in (3, 6, 17):
        names = tuple(
            np.format_float_positional(float(value), digits, fractional=False, trim="-")
            for value in values
        )
        if len(set(names)) == len(names) and (digits > 3 or np.abs(values).max() < 1000):
            break
    return names


def _strata(
    stratum: np.ndarray, names: tuple[str, ...], index: np.ndarray, size: int, outcomes: Outcomes
) -> Strata:
    if len(names) > MOST_STRATA:
        raise InputError(
            f"The column to compare within has {len(names):,} different values, and the limit is "
            f"{MOST_STRATA:,}. Choose a coarser one, such as job or department."
        )
    counts = count_by(stratum * size + index, len(names) * size, outcomes)
    return Strata(names, counts.map(lambda array: array.reshape(len(names), size)))


def _scores(
    score: np.ndarray, label: np.ndarray, index: np.ndarray, size: int, outcomes: Outcomes
) -> ScoreTally:
    weight = np.ones(len(score)) if outcomes.weight is None else outcomes.weight
    cell = (label > 0) * size + index
    people = np.bincount(cell, weight, 2 * size)
    means = divide(np.bincount(cell, weight * score, 2 * size), people)
    squares = np.bincount(cell, weight * (score - np.nan_to_num(means)[cell]) ** 2, 2 * size)
    spread = np.average((score - np.average(score, weights=weight)) ** 2, weights=weight) ** 0.5
    score_bin, names = score_bins(score, outcomes.weight)
    bins = _strata(score_bin, names, index, size, outcomes)
    sums = np.bincount(score_bin * size + index, weight * score, len(names) * size)
    probability = is_probability(score)
    return ScoreTally(
        is_probability=probability,
        scale=1.0 if probability else 4 * float(spread),
        means=means.reshape(2, size),
        squares=squares.reshape(2, size),
        bins=bins,
        bin_means=divide(sums.reshape(-1, size), bins.counts.n),
    )


def _unions(sensitive: pd.DataFrame | None, index: np.ndarray, size: int) -> dict[str, np.ndarray]:
    if sensitive is None or sensitive.shape[1] < 2:
        return {}
    some_row = np.zeros(size, dtype=np.intp)
    some_row[index] = np.arange(len(index))
    members = sensitive.iloc[some_row].astype(object).to_numpy()
    unions: dict[str, np.ndarray] = {}
    for width in range(1, min(sensitive.shape[1], 3)):
        for columns in combinations(range(sensitive.shape[1]), width):
            for group, row in enumerate(members):
                name = " and ".join(f"{sensitive.columns[c]} is {row[c]}" for c in columns)
                unions.setdefault(name, np.zeros(size, dtype=bool))[group] = True
    return unions
