"""Convex penalties on pairs of people from different groups (Berk et al. 2017)."""

from typing import Any

import jax.numpy as jnp
import numpy as np

from fairdash.mitigators.gradient.base import GradientMitigator
from fairdash.mitigators.gradient.batches import one_hot
from fairdash.mitigators.gradient.losses import outputs, plain_loss, square_weight
from fairdash.mitigators.gradient.trainer import Array, Batch, Objective, Params
from fairdash.mitigators.rows import Rows
from fairdash.words import listed

BANDS = 16
"""Amounts are cut into bands, so that sums over all pairs follow from sums over each band."""
WEIGHTS = {"individual": 0.001, "group": 0.03, "hybrid": 0.01}
AMOUNT_FACTOR = 10
"""Squared error curves about this much more than cross-entropy, so it takes more to move it."""


def pair_penalties(output: Array, member: Array, band: Array, likeness: Array) -> Array:
    """The individual, group and hybrid penalties of each group against everyone else."""
    own = [(band.T * output**power) @ member for power in range(3)]
    count, total, squares = own
    rest_count, rest_total, rest_squares = (
        likeness @ (sums.sum(axis=1, keepdims=True) - sums) for sums in own
    )
    sizes = member.sum(axis=0)
    pairs = jnp.maximum(sizes * (sizes.sum() - sizes), 1)
    differences = total * rest_count - count * rest_total
    squared = squares * rest_count - 2 * total * rest_total + count * rest_squares
    by_band = (differences / jnp.maximum(count * rest_count, 1)) ** 2
    return jnp.stack(
        [squared.sum(axis=0) / pairs, (differences.sum(axis=0) / pairs) ** 2, by_band.sum(axis=0)]
    )


def _loss(params: Params, batch: Batch) -> Array:
    output = outputs(params, batch)
    penalties = pair_penalties(output, batch.member, batch.band, batch.likeness)
    penalty = batch.form_weights @ penalties @ (batch.share * batch.trust)
    return plain_loss(output, params, batch) + square_weight(batch.strength) * penalty


class ConvexPairs(GradientMitigator):
    """A linear model that pays for treating people of different groups and like outcome unalike."""

    form: str = "hybrid"
    """ "individual" counts every pair, "group" lets pairs cancel, and "hybrid" lets them cancel
    only among people with the same outcome."""

    objective = Objective(_loss)

    def _bands(self, rows: Rows) -> np.ndarray:
        if self.task != "regression":
            return rows.y
        return np.searchsorted(np.quantile(rows.y, np.arange(1, BANDS) / BANDS), rows.y)

    def _per_row(self, rows: Rows, x: Any) -> dict[str, Any]:
        return super()._per_row(rows, x) | {"band": one_hot(self._bands(rows), BANDS)}

    def _constants(self, rows: Rows) -> dict[str, Any]:
        if self.form not in WEIGHTS:
            raise ValueError(f"form must be {listed(WEIGHTS, last='or')}, not {self.form}.")
        weights = np.array([weight * (form == self.form) for form, weight in WEIGHTS.items()])
        likeness = np.eye(BANDS)
        if self.task == "regression":
            bands = self._bands(rows)
            sizes = np.bincount(bands, minlength=BANDS)
            means = np.bincount(bands, rows.y / self.scale_, BANDS) / np.maximum(sizes, 1)
            likeness = np.exp(-(np.subtract.outer(means, means) ** 2))
            # The hybrid form sums over bands, and is scaled as if there were two.
            weights *= AMOUNT_FACTOR * np.array([1, 1, 2 / np.count_nonzero(sizes)])
        return super()._constants(rows) | {"likeness": likeness, "form_weights": weights}
