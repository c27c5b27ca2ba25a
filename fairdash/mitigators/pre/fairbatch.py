"""FairBatch (Roh et al. 2021)."""

from typing import Any

import numpy as np
import pandas as pd

from fairdash.mitigators.gradient.base import GradientMitigator
from fairdash.mitigators.gradient.batches import compared_sets, gathered, unpacked
from fairdash.mitigators.gradient.losses import outputs, plain_loss
from fairdash.mitigators.gradient.networks import forward
from fairdash.mitigators.gradient.trainer import (
    ROUND,
    Array,
    Batch,
    Objective,
    Params,
    Sampler,
    Schedule,
)
from fairdash.mitigators.rows import Rows, trust

PLAIN_ROUNDS = 8
"""Rounds of ordinary batches, after which the unmitigated gaps are measured."""
FIRST_STEP = 0.1


def _loss(params: Params, batch: Batch) -> Array:
    return plain_loss(outputs(params, batch), params, batch)


class _MakeUp:
    """How often each group's rows of each label are drawn, steered by the model's gaps."""

    def __init__(self, rows: Rows, notion: str, strength: float) -> None:
        self.rows, self.strength = rows, strength
        self.sets = compared_sets(rows, notion).T
        self.sizes = np.array([rows.sum_by_group(among) for among in self.sets])
        self.counts = np.array([rows.sum_by_group(rows.y == label) for label in (0, 1)])
        # A group selected too seldom in a set gets more of its positives and fewer negatives.
        self.levers = np.array([-self.sets @ (rows.y == 0), self.sets @ (rows.y == 1)]).clip(-1, 1)
        self.weights = np.ones(self.counts.shape)
        self.allowed: np.ndarray | None = None

    def steer(self, selected: np.ndarray, step: float) -> None:
        chosen = np.array([self.rows.sum_by_group(among * selected) for among in self.sets])
        overall = chosen.sum(axis=1) / np.maximum(self.sizes.sum(axis=1), 1)
        gaps = chosen / np.maximum(self.sizes, 1) - overall[:, None]
        if self.allowed is None:
            self.allowed = (1 - self.strength) * gaps
        shortfalls = (self.allowed - gaps) * trust(self.sizes)
        worst = np.abs(shortfalls) == np.abs(shortfalls).max(axis=0)
        self.weights *= np.exp(
            step * self.levers @ (np.sign(shortfalls) * worst * trust(self.sizes))
        )
        # Each label keeps its share of the batch.
        drawn = (self.weights * self.counts).sum(axis=1, keepdims=True)
        totals = self.counts.sum(axis=1, keepdims=True)
        self.weights *= np.divide(totals, drawn, out=np.ones_like(drawn), where=drawn > 0)

    def chances(self) -> np.ndarray:
        weights = np.column_stack([self.weights, [1, 1]])[self.rows.y, self.rows.groups]
        return weights / weights.sum()


class FairBatch(GradientMitigator):
    """Logistic regression on batches whose mix of groups shifts until the gap closes."""

    objective = Objective(_loss)
    schedule = Schedule(steps=400, batch=512, rate=0.05)

    def _sampler(self, rows: Rows, per_row: dict[str, Any], rng: np.random.Generator) -> Sampler:
        make_up, arrays = _MakeUp(rows, self.notion, self.strength), unpacked(per_row)
        self.weights_ = make_up.weights
        steered = self.schedule.steps // ROUND - PLAIN_ROUNDS
        step_sizes = iter([0] * PLAIN_ROUNDS + list(np.linspace(FIRST_STEP, 0, steered)))

        def draw(params: Params) -> dict[str, np.ndarray]:
            if (step := next(step_sizes)) and self.strength:
                make_up.steer(forward(params["model"], per_row["x"])[:, 0] >= 0, step)
            shape = ROUND, self.schedule.batch
            return gathered(arrays, rng.choice(len(rows), shape, p=make_up.chances()))

        return draw

    def _fit(self, rows: Rows) -> None:
        super()._fit(rows)
        self.tables_["How often rows are drawn, where 1 is the usual rate"] = pd.DataFrame(
            self.weights_.T, index=rows.group_names, columns=["Negative label", "Positive label"]
        ).reset_index(names="Group")
