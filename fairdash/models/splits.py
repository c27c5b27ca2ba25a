"""Seeded splits that keep each stratum's share, however small the stratum."""

import numpy as np
import pandas as pd

Split = tuple[np.ndarray, np.ndarray]
"""The positions of the rows to fit on, and of the unseen rows."""


def _deal(strata: np.ndarray, hands: int, seed: int) -> np.ndarray:
    # scikit-learn's stratified splitters refuse or warn about a stratum of one row.
    # Numbering strata by first appearance makes the split independent of their spelling.
    strata = pd.factorize(strata)[0]
    shuffled = np.random.default_rng(seed).permutation(len(strata))
    order = shuffled[np.argsort(strata[shuffled], kind="stable")]
    hand = np.empty(len(strata), dtype=np.intp)
    hand[order] = np.arange(len(strata)) % hands
    return hand


def folds(strata: np.ndarray, count: int, seed: int) -> list[Split]:
    """Every row is unseen in exactly one split."""
    count = min(count, len(strata))
    hand = _deal(strata, count, seed)
    return [(np.flatnonzero(hand != fold), np.flatnonzero(hand == fold)) for fold in range(count)]


def hold_out(strata: np.ndarray, seed: int) -> Split:
    """Three rows in ten are unseen."""
    unseen = np.isin(_deal(strata, 10, seed), (1, 4, 7))
    return np.flatnonzero(~unseen), np.flatnonzero(unseen)
