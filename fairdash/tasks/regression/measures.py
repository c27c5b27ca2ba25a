"""Gaps in amounts: in their distribution, in their errors, and after legitimate factors."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse, special

from fairdash.models.encoding import Encoder
from fairdash.notions import Finding
from fairdash.notions.intervals import Bounds
from fairdash.notions.pairs import Measures, Pairs
from fairdash.tasks.gaps import Grouped
from fairdash.words import listed


def ks_distances(amounts: np.ndarray, people: Grouped) -> np.ndarray:
    """The Kolmogorov–Smirnov distance between every two groups."""
    levels = np.unique(amounts, return_inverse=True)[1]
    order = np.lexsort((levels, people.index))
    starts = (people.sizes.cumsum() - people.sizes).astype(np.intp)
    levels, members = levels[order], np.split(levels[order], starts[1:])
    own = np.concatenate([np.searchsorted(m, m, side="right") / len(m) for m in members])
    # One group is furthest ahead of another at one of its own values.
    ahead = np.empty((len(members), len(members)))
    for group, values in enumerate(members):
        share = np.bincount(values, minlength=levels.max() + 1).cumsum() / len(values)
        ahead[group] = np.maximum.reduceat(own - share[levels], starts)
    return np.maximum(ahead, ahead.T)


def distribution_gap(amounts: np.ndarray, people: Grouped, tolerance: float) -> Finding:
    means = people.means("mean", "mean amount", amounts)
    upper, lower, alpha = people.ordered_pairs(means.value[0])
    size = ks_distances(amounts, people)[upper, lower]
    # Kolmogorov's bound on how far two sample distributions stray from their true difference.
    reach = np.sqrt(np.log(2 / alpha) / 2 * (1 / people.sizes[upper] + 1 / people.sizes[lower]))
    bounds = np.maximum(size - reach, -1), np.minimum(size + reach, 1)
    pairs = Pairs.of((0 * upper, upper, lower), (size, *bounds), tolerance)
    return people.concluded(means, pairs, tolerance, "points")


def root_mean_squares(errors: np.ndarray, people: Grouped) -> Measures:
    squares = people.means("rmse", "typical error", errors**2)

    def bounds(alpha: float) -> Bounds:
        low, high = np.sqrt(np.maximum(squares.bounds(alpha), 0))
        return low, high

    return replace(squares, value=np.sqrt(squares.value), bounds=bounds)


def adjusted_gap(
    amounts: np.ndarray, factors: pd.DataFrame, people: Grouped, tolerance: float, unit: str
) -> Finding:
    """The gap between the groups' terms in a linear model of the amounts with the factors."""
    x, sizes = Encoder("sparse").fit_transform(factors), people.sizes
    member = sparse.csr_array((np.ones(len(amounts)), (people.index, np.arange(len(amounts)))))
    centres = (member @ x).toarray() / sizes[:, None]
    within = (x.T @ x).toarray() - centres.T @ (centres * sizes[:, None])
    values, vectors = np.linalg.eigh(within)
    varied = values > 1e-9 * len(amounts)
    inverse = vectors[:, varied] / values[varied] @ vectors[:, varied].T
    slopes = inverse @ (x.T @ (amounts - (people.sums(amounts) / sizes)[people.index]))
    explained = x @ slopes
    adjusted = amounts - explained + explained.mean()
    mean = people.sums(adjusted) / sizes
    residuals = adjusted - mean[people.index]
    freedom = max(len(amounts) - len(sizes) - varied.sum(), 1)
    errors = people.errors(residuals) * np.sqrt(len(amounts) / freedom)

    # A group that shares no value of a factor with the largest cannot be compared like for like.
    offsets = centres - centres[(sizes * people.tally.compared).argmax()]
    mean[np.linalg.norm(offsets @ vectors[:, ~varied], axis=1) > 1e-4] = np.nan
    measures = people.estimates("adjusted_mean", "adjusted mean", mean, errors)
    upper, lower, alpha = people.ordered_pairs(mean)
    if not len(upper):
        names = listed(factors.columns)
        return Finding(unit=unit, reason=f"The groups have too little in common in {names}.")
    shared = offsets @ inverse @ offsets.T * (residuals @ residuals / freedom)
    from_slopes = shared[upper, upper] + shared[lower, lower] - 2 * shared[upper, lower]
    error = np.sqrt(errors[upper] ** 2 + errors[lower] ** 2 + np.maximum(from_slopes, 0))
    fewest = np.maximum(np.minimum(sizes[upper], sizes[lower]) - 1, 1)
    size, reach = mean[upper] - mean[lower], -special.stdtrit(fewest, alpha / 2) * error
    pairs = Pairs.of((0 * upper, upper, lower), (size, size - reach, size + reach), tolerance)
    return people.concluded(measures, pairs, tolerance, unit)
