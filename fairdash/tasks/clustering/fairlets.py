"""Small balanced sets of nearby points, which are then clustered whole.

With two colours, a set's balance is its rarer colour's count over the commoner one's. A union
of sets is at least as balanced as the least balanced of them.
"""

import math
from fractions import Fraction

import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from fairdash.progress import report

MOST_EXACT_PAIRS = 40_000
LARGEST_RARER = 20


def fairlet_ratio(target: float, whole: Fraction) -> Fraction:
    """The simplest ratio from the target up to the table's own, so that fairlets are small."""
    ratios = [Fraction(p, math.ceil(p / whole)) for p in range(1, LARGEST_RARER + 1)]
    for p, ratio in enumerate(ratios, 1):
        if ratio >= target - 1e-9:
            return Fraction(p, math.floor(p / target + 1e-9)) if p == 1 else ratio
    return max(ratios)


def exact_fairlets(points: np.ndarray, red: np.ndarray, most: int) -> np.ndarray:
    """Each point's fairlet: the stars of least total length with up to `most` points of one
    colour around one of the other (Chierichetti et al. 2017)."""
    reds, blues = np.flatnonzero(red), np.flatnonzero(~red)
    ends = np.repeat(reds, len(blues)), np.tile(blues, len(reds))
    edges = np.arange(len(ends[0]))
    degree = sparse.csr_array((np.ones(2 * len(edges)), (np.concatenate(ends), np.tile(edges, 2))))
    # A flow problem, so the optimum is whole. With no edge free of charge, it is made of stars.
    result = linprog(
        cdist(points[reds], points[blues]).ravel() + 1e-5,
        A_ub=sparse.vstack([degree, -degree]),
        b_ub=np.repeat([most, -1], len(points)),
        bounds=(0, 1),
    )
    used = result.x > 0.5
    graph = sparse.coo_array((result.x[used], (ends[0][used], ends[1][used])), (len(points),) * 2)
    return connected_components(graph, directed=False)[1]


def tree_fairlets(points: np.ndarray, red: np.ndarray, ratio: Fraction, seed: int) -> np.ndarray:
    """Each point's fairlet, from halving space while both halves stay balanced.

    After Backurs et al. 2019. All the cells of one level are cut at once.
    """
    p, q = ratio.as_integer_ratio()
    everyone, reds = np.arange(len(points)), np.flatnonzero(red)
    jitter = 1e-9 * np.random.default_rng(seed).random(len(points))
    cell, squares = np.zeros(len(points), np.intp), points**2
    while True:
        size = np.bincount(cell)
        report(min(1, math.log(len(size) * (p + q), len(points) + 1)), "Forming fairlets")
        mean_of = sparse.csr_array((1 / size[cell], (cell, everyone)))
        widest = (mean_of @ squares - (mean_of @ points) ** 2).argmax(1)
        order = np.argsort(points[everyone, widest[cell]] + jitter)
        below = _ranks(cell, order) < size[cell] // 2
        rank = _ranks(2 * cell + red, order)

        # Each red point stands for the cut that sends the red points before it to the left.
        at, left = cell[reds], rank[reds]
        all_red, left_red, left_blue = (
            np.bincount(cell[chosen], minlength=len(size))[at]
            for chosen in (red, below & red, below & ~red)
        )
        right, all_blue = all_red - left, size[at] - all_red
        fewest = np.maximum(-(-left * p // q), all_blue - right * q // p)
        most = np.minimum(left * q // p, all_blue + (-right * p // q))
        blue = np.clip(left_blue, fewest, most)
        valid = np.flatnonzero((left > 0) & (fewest <= most) & (size[at] > p + q))
        if not len(valid):
            return cell
        crossing = (left - left_red) ** 2 + (blue - left_blue) ** 2
        valid = valid[np.argsort(crossing[valid], kind="stable")]
        cut, first = np.unique(at[valid], return_index=True)
        quota = np.zeros((len(size), 2), np.intp)
        quota[cut] = np.column_stack([blue, left])[valid[first]]
        goes_left = rank < quota[cell, red.astype(np.intp)]
        cell = np.unique(2 * cell + goes_left, return_inverse=True)[1]


def _ranks(sets: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Each point's rank within its set, when the points are taken in this order."""
    order = order[np.argsort(sets[order], kind="stable")]
    sizes, ranks = np.bincount(sets), np.empty(len(sets), np.intp)
    ranks[order] = np.arange(len(sets)) - (sizes.cumsum() - sizes)[sets[order]]
    return ranks
