"""Intervals and exact tests over whole arrays, since a page needs thousands of them at once."""

from typing import Any

import numpy as np
from scipy import special

from fairdash.notions.counts import divide

ALPHA = 0.05
SMALL_CELL = 5
Bounds = tuple[np.ndarray, np.ndarray]
Estimate = tuple[np.ndarray, np.ndarray, np.ndarray]
"""A value with its lower and upper bound."""


def wilson(count: Any, total: Any, alpha: float = ALPHA) -> Bounds:
    """Wilson's score interval for a share; NaN where the total is zero."""
    share, pull = divide(count, total), divide(special.ndtri(alpha / 2) ** 2, total)
    centre = (share + pull / 2) / (1 + pull)
    reach = np.sqrt(np.maximum(pull * share * (1 - share), 0) + pull**2 / 4) / (1 + pull)
    return np.clip(centre - reach, 0, share), np.clip(centre + reach, share, 1)


def clopper_pearson(count: np.ndarray, total: np.ndarray, alpha: float = ALPHA) -> Bounds:
    """The exact binomial interval for a share."""
    rest = total - count
    low = np.where(count > 0, special.betaincinv(count, rest + 1, alpha / 2), 0)
    return low, np.where(rest > 0, special.betaincinv(count + 1, rest, 1 - alpha / 2), 1)


def difference(first: Estimate, second: Estimate) -> Estimate:
    """First minus second, from their own intervals. On Wilson intervals this is Newcombe's."""
    (a, a_low, a_high), (b, b_low, b_high) = first, second
    value = a - b
    return value, value - np.hypot(a - a_low, b_high - b), value + np.hypot(a_high - a, b - b_low)


def ratio(first: Estimate, second: Estimate) -> Estimate:
    """First over second: the ratios r at which `difference(first, r × second)` includes zero."""
    (a, a_low, a_high), (b, b_low, b_high) = first, second
    both, below = a * b, a_low * (2 * a - a_low)
    low_root = np.sqrt(np.maximum(both**2 - below * b_high * (2 * b - b_high), 0))
    above = b_low * (2 * b - b_low)
    high_root = np.sqrt(np.maximum(both**2 - above * a_high * (2 * a - a_high), 0))
    with np.errstate(divide="ignore", invalid="ignore"):
        low = np.where(a == 0, 0, below / (both + low_root))
        return divide(a, b), low, (both + high_root) / above


def absolute(low: np.ndarray, high: np.ndarray) -> Bounds:
    """Bounds on the size of a value, from bounds on the value."""
    return np.maximum(np.maximum(low, -high), 0), np.maximum(high, -low)


def below_four_fifths(count: Any, total: Any, other_count: Any, other_total: Any) -> Any:
    """Cross-multiplied, because (6/10)/(15/20) is 0.7999… in floating point."""
    return 5 * count * other_total < 4 * other_count * total


def has_small_cell(count: Any, total: Any, other_count: Any, other_total: Any) -> np.ndarray:
    return np.min([count, total - count, other_count, other_total - other_count], 0) < SMALL_CELL


def fisher(count: Any, total: Any, other_count: Any, other_total: Any) -> np.ndarray:
    """Two-sided p-values of Fisher's exact test, for tables that have a small cell.

    The smallest cell is followed up to 200. It can pass that only when p is below 1e-20.
    """
    cells = np.rint([count, total - count, other_count, other_total - other_count])
    cells, table = np.unique(cells, axis=1, return_inverse=True)
    smallest, tables = cells.argmin(0), np.arange(cells.shape[1])
    seen, beside, under, opposite = (cells[smallest ^ step, tables][:, None] for step in range(4))
    row, column, spare = seen + beside, seen + under, opposite - seen
    x = np.arange(min(200, np.minimum(row, column).max(initial=0)))
    with np.errstate(divide="ignore"):
        steps = np.log(np.maximum(row - x, 0) * np.maximum(column - x, 0) / (x + 1))
    steps -= np.log(spare + x + 1)
    factorial = special.gammaln(np.array([row, column, 0 * row]) + spare + 1)
    none = factorial[0] + factorial[1] - factorial[2] - special.gammaln(row + column + spare + 1)
    chances = np.cumsum(np.hstack([none, steps]), axis=1)
    as_rare = chances <= np.take_along_axis(chances, seen.astype(int), 1) + 1e-7
    return np.minimum((np.exp(chances) * as_rare).sum(1), 1)[table.ravel()]
