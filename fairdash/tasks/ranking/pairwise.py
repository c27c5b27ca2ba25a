"""Pairwise accuracy, and a ranker that evens it out between groups (Beutel et al. 2019)."""

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit

from fairdash.mitigators.rows import Rows, trust
from fairdash.models.encoding import Encoder

GRADES = 20
PAIRS = 20_000
WEIGHT = 1.0
SMOOTH = 1e-4


def graded(outcome: np.ndarray) -> np.ndarray:
    """Outcomes as at most `GRADES` ordered grades, from 0."""
    values, grades = np.unique(outcome, return_inverse=True)
    if len(values) <= GRADES:
        return grades
    cuts = np.quantile(outcome, np.arange(1, GRADES) / GRADES)
    return np.unique(np.searchsorted(cuts, outcome), return_inverse=True)[1]


def pairs_won(grades: np.ndarray) -> np.ndarray:
    """For people in ranked order: how many of a lower grade stand below each, and exist at all."""
    counts = np.zeros((2, len(grades)))
    for grade in np.unique(grades):
        lower, here = np.cumsum((grades < grade)[::-1])[::-1], grades == grade
        counts[0, here], counts[1, here] = lower[here], lower[0]
    return counts


def pairwise_scores(rows: Rows, unseen: pd.DataFrame, strength: float, seed: int) -> np.ndarray:
    """Fit a linear ranker on pairs of a better and a worse person, and score the unseen rows.

    It pays for any correlation between a pair's margin and which group holds the better person.
    """
    encoder = Encoder("sparse").fit(rows.X)
    x = encoder.transform(rows.X)
    one, other = np.random.default_rng(seed).integers(len(rows), size=(2, 3 * PAIRS))
    ordered = np.flatnonzero(rows.y[one] > rows.y[other])[:PAIRS]
    better, worse = one[ordered], other[ordered]
    if not len(ordered):
        return np.zeros(len(unseen))
    differences = x[better] - x[worse]
    sizes = rows.sum_by_group()
    sides = []
    for group, weight in enumerate(trust(sizes) / len(sizes)):
        side = (rows.groups[better] == group) * 1.0 - (rows.groups[worse] == group)
        mixed = np.flatnonzero(side * (rows.groups[better] >= 0) * (rows.groups[worse] >= 0))
        if len(mixed) and np.ptp(side[mixed]):
            centred = side[mixed] - side[mixed].mean()
            sides.append((WEIGHT * strength * weight, mixed, centred / np.linalg.norm(centred)))

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        margin = differences @ w
        value = np.logaddexp(0, -margin).mean() + w @ w / (2 * len(rows))
        slope = -expit(-margin) / len(margin)
        for weight, mixed, side in sides:
            centred = margin[mixed] - margin[mixed].mean()
            norm = np.sqrt(centred @ centred + SMOOTH * len(mixed))
            correlation = centred @ side / norm
            size = np.sqrt(correlation**2 + SMOOTH)
            value += weight * size
            slope[mixed] += (
                weight * correlation / size * (side - correlation * centred / norm) / norm
            )
        return value, differences.T @ slope + w / len(rows)

    # The correlation has no slope to follow at zero, so the plain direction is the start.
    start = np.asarray(differences.mean(axis=0)).ravel()
    w = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 200}).x
    # Centred, so that scores from different folds can share one list.
    return encoder.transform(unseen) @ w - (x @ w).mean()
