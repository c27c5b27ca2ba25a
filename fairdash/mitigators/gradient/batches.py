"""Rows as the trainer takes them: padded to a few common widths, in batches of one size."""

from collections.abc import Mapping
from math import prod
from typing import Any

import numpy as np
from scipy import sparse

from fairdash.mitigators.gradient.trainer import ROUND, Sampler
from fairdash.mitigators.rows import Rows
from fairdash.words import listed

LEAST_WIDTH = 32
LEAST_SLOTS = 8
MOST_DENSE = 10_000_000


def padded_size(size: int, least: int) -> int:
    """The next power of two, so that folds and similar tables share a compilation."""
    return max(least, 1 << (size - 1).bit_length())


def one_hot(codes: np.ndarray, slots: int) -> Any:
    """A sparse matrix with a 1 at each row's code. A code of -1 gives a row of zeros."""
    known = np.flatnonzero(codes >= 0)
    ones = np.ones(len(known), np.float32)
    return sparse.csr_array((ones, (known, codes[known])), shape=(len(codes), slots))


def compared_sets(rows: Rows, notion: str) -> np.ndarray:
    """Two columns of 0 and 1: the sets of rows within which the notion compares groups."""
    nobody = np.zeros(len(rows), bool)
    sets = {
        "statistical_parity": (~nobody, nobody),
        "equal_opportunity": (rows.y == 1, nobody),
        "predictive_equality": (rows.y == 0, nobody),
        "equalized_odds": (rows.y == 1, rows.y == 0),
    }
    if notion not in sets:
        raise ValueError(f"notion must be {listed(sets, last='or')}, not {notion}.")
    return (np.column_stack(sets[notion]) & (rows.groups >= 0)[:, None]).astype(np.float32)


def unpacked(per_row: Mapping[str, Any]) -> dict[str, Any]:
    """The same arrays, dense where that takes little memory, since dense rows gather faster."""
    return {
        name: values.toarray()
        if sparse.issparse(values) and prod(values.shape) <= MOST_DENSE
        else values
        for name, values in per_row.items()
    }


def gathered(per_row: Mapping[str, Any], positions: np.ndarray) -> dict[str, np.ndarray]:
    """Each array's rows at the positions, which have one line for each step of a round."""
    taken = {}
    for name, values in per_row.items():
        if sparse.issparse(values):
            taken[name] = values[positions.ravel()].toarray().reshape(*positions.shape, -1)
        else:
            taken[name] = values.take(positions, axis=0)
    return taken


class Deck:
    """Deals every position once, in random order, before it deals any again."""

    def __init__(self, positions: np.ndarray, rng: np.random.Generator) -> None:
        self.positions, self.rng, self.left = positions, rng, positions[:0]

    def deal(self, count: int) -> np.ndarray:
        """Positions for a round, `count` for each step."""
        wanted = ROUND * count
        if len(self.left) < wanted:
            passes = np.tile(self.positions, (-(-wanted // len(self.positions)), 1))
            self.left = np.append(self.left, self.rng.permuted(passes, axis=1))
        dealt, self.left = self.left[:wanted], self.left[wanted:]
        return dealt.reshape(ROUND, count)


def shuffled(per_row: Mapping[str, Any], batch: int, rng: np.random.Generator) -> Sampler:
    """Passes over the rows. A table smaller than the batch is repeated to fill it."""
    deck = Deck(np.arange(next(iter(per_row.values())).shape[0]), rng)
    arrays = unpacked(per_row)
    return lambda params: gathered(arrays, deck.deal(batch))
