"""k-means, and the cost by which every clustering is judged."""

import warnings

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

STARTS = 10


def k_means(points: np.ndarray, count: int, seed: int, weights: np.ndarray | None = None) -> KMeans:
    with warnings.catch_warnings():
        # With too few distinct points some clusters stay empty, which the result says itself.
        warnings.simplefilter("ignore", ConvergenceWarning)
        means = KMeans(min(count, len(points)), n_init=STARTS, random_state=seed)
        return means.fit(points, sample_weight=weights)


def centres_of(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    shares = 1 / np.bincount(labels)[labels]
    return sparse.csr_array((shares, (labels, np.arange(len(labels))))) @ points


def distances(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Each point's squared distance from the centre of its cluster."""
    return ((points - centres_of(points, labels)[labels]) ** 2).sum(1)
