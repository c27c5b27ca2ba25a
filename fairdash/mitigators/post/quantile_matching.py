"""Gives every group the same distribution of amounts (Chzhen et al. 2020)."""

import numpy as np

from fairdash.mitigators.base import PostProcessor
from fairdash.mitigators.rows import Rows, trust

LEVELS = np.linspace(0, 1, 513)


class QuantileMatching(PostProcessor):
    """Moves an amount to the groups' size-weighted mean at its quantile within its own group."""

    task: str = "regression"

    def _fit_scores(self, scores: np.ndarray, rows: Rows) -> None:
        sizes = rows.sum_by_group()
        own = [scores[rows.groups == group] for group in range(len(sizes))]
        quantiles = [np.quantile(values, LEVELS) for values in own or [scores]]
        shared = np.average(quantiles, axis=0, weights=sizes if own else None)
        self.moves_ = [_moves(values, shared) for values in own]
        self.overall_ = _moves(scores, shared)
        self.trust_ = trust(sizes)

    def adjusted(self, scores: np.ndarray, rows: Rows) -> np.ndarray:
        move = np.interp(scores, *self.overall_)
        for group, moves in enumerate(self.moves_):
            members = rows.groups == group
            own = np.interp(scores[members], *moves)
            move[members] += self.trust_[group] * (own - move[members])
        return scores + self.strength * move


def _moves(values: np.ndarray, shared: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Some of the values, and how far each is to move. Ties move together, by their middle rank."""
    ordered = np.sort(values)
    knots = np.unique(np.quantile(ordered, LEVELS, method="nearest"))
    ranks = np.searchsorted(ordered, knots, "left") + np.searchsorted(ordered, knots, "right")
    return knots, np.interp(ranks / (2 * len(values)), LEVELS, shared) - knots
