"""Walks from one person to another, a column at a time: the samples behind Shapley values."""

import numpy as np
import pandas as pd

from fairdash.explain.pool import assembled, value_codes

SHARING_ROUNDS = 30


class Walks:
    """Each walk turns the pool's row `starts[i]` into its row `ends[i]`, in a random order.

    Columns in which the two agree take no step. A walk that would be longer than `most_steps`
    changes several columns at each step. `samples` holds the pool and then the people on the way.
    """

    def __init__(
        self,
        pool: pd.DataFrame,
        starts: np.ndarray,
        ends: np.ndarray,
        most_steps: int,
        rng: np.random.Generator,
    ) -> None:
        codes = np.column_stack([value_codes(column) for _, column in pool.items()])
        self._differs = codes[starts] != codes[ends]
        order = np.where(self._differs, rng.random(self._differs.shape), 2).argsort(axis=1)
        changes = self._differs.sum(axis=1)
        lengths = np.clip(changes, 1, most_steps)
        place = order.argsort(axis=1) * self._differs
        step = place * lengths[:, None] // np.maximum(changes, 1)[:, None]
        self._in_blocks = bool((changes > most_steps).any())

        # Steps are numbered through all the walks; each goes from one sample to another.
        first = np.cumsum(lengths) - lengths
        walk = np.repeat(np.arange(len(starts)), lengths)
        taken = np.arange(len(walk)) - first[walk]
        midway = taken > 0
        self._step = (step + first[:, None]).astype(np.int32)
        self._from = np.where(midway, len(pool) + np.cumsum(midway) - 1, starts[walk])
        self._to = np.roll(self._from, -1)
        self._to[first + lengths - 1] = ends

        walk, taken = walk[midway], taken[midway]
        everyone, start, end = np.arange(len(pool)), starts[walk], ends[walk]
        self.samples = assembled(
            pool, lambda j: np.append(everyone, np.where(step[walk, j] < taken, end, start))
        )

    def credits(self, outputs: np.ndarray, used: np.ndarray) -> np.ndarray:
        """Walks × columns: how far the output moved when the column changed."""
        moves = outputs[self._to] - outputs[self._from]
        active = self._differs & used
        if not self._in_blocks:
            return np.where(active, moves[self._step], 0.0)
        # A step's move is shared among its columns in proportion to what each earns on average
        # over all walks. Blocks differ from walk to walk, so repeating this finds the movers.
        earned = np.ones(len(used))
        for _ in range(SHARING_ROUNDS):
            claims = active * earned
            totals = np.bincount(self._step.ravel(), claims.ravel(), len(moves))
            rates = np.divide(moves, totals, out=np.zeros(len(moves)), where=totals > 0)
            credits = claims * rates[self._step]
            earned = np.abs(credits).sum(axis=0) / np.maximum(active.sum(axis=0), 1)
        return credits
