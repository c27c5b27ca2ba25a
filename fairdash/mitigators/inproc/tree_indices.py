"""The two fairness indices of Aghaei, Azizi and Vayanos 2019, as sums over cells of rows."""

import numpy as np
from scipy import sparse
from sklearn.neighbors import NearestNeighbors

from fairdash.mitigators.rows import TRUSTED_SIZE, Rows, trust
from fairdash.models.encoding import Encoder

MOST_CELLS = 100
NEIGHBOURS_SHARE = 0.02


def neighbourhoods(rows: Rows, index: str, seed: int) -> np.ndarray:
    """One line of row positions for each set of people within which groups are compared."""
    grouped = np.flatnonzero(rows.groups >= 0)
    if index not in ("impact", "treatment"):
        raise ValueError(f"index must be impact or treatment, not {index}.")
    if index == "impact" or not len(grouped) or not rows.X.shape[1]:
        return grouped[None]
    matrix = Encoder("sparse").fit_transform(rows.X)[grouped]
    anchors = np.random.default_rng(seed).permutation(len(grouped))
    anchors = anchors[: max(MOST_CELLS // len(rows.group_names), 5)]
    count = min(max(int(NEIGHBOURS_SHARE * len(grouped)), 2 * TRUSTED_SIZE), len(grouped))
    nearest = NearestNeighbors(n_neighbors=count).fit(matrix)
    return grouped[nearest.kneighbors(matrix[anchors], return_distance=False)]


def cells_and_contrasts(rows: Rows, near: np.ndarray) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Rows by cells, and the map from sums over cells to each cell's mean minus its neighbours'.

    A cell is one group within one neighbourhood.
    """
    groups = max(len(rows.group_names), 1)
    keys = np.arange(len(near))[:, None] * groups + rows.groups[near]
    used, cell, sizes = np.unique(keys.ravel(), return_inverse=True, return_counts=True)
    members = sparse.csr_array((np.ones(near.size), (near.ravel(), cell)), (len(rows), len(used)))
    together = used[:, None] // groups == used // groups
    contrasts = np.diag(1 / sizes) - together / max(near.shape[1], 1)
    return members, sparse.csr_array(contrasts * trust(sizes) / len(near))
