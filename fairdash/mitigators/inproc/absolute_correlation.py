"""The absolute-correlation penalty (Beutel et al. 2019)."""

from typing import Any

import jax
import jax.numpy as jnp

from fairdash.mitigators.gradient.base import GradientMitigator
from fairdash.mitigators.gradient.batches import compared_sets
from fairdash.mitigators.gradient.losses import centred, eased_in, mean_over, outputs, plain_loss
from fairdash.mitigators.gradient.trainer import Array, Batch, Objective, Params
from fairdash.mitigators.rows import Rows

WEIGHT = 0.4
LEAST_SPREAD = 1e-8


def correlations(scores: Array, member: Array, among: Array) -> Array:
    """Pearson's correlation of the scores with each group's membership, among some rows."""
    scores, member = centred(scores, among), centred(member, among)
    spreads = mean_over(scores**2, among) * mean_over(member.T**2, among)
    return mean_over(scores * member.T, among) / jnp.sqrt(spreads + LEAST_SPREAD)


def _loss(params: Params, batch: Batch) -> Array:
    output = outputs(params, batch)
    in_each_set = jax.vmap(correlations, (None, None, 1))
    found = in_each_set(jax.nn.sigmoid(output), batch.member, batch.among)
    # Two groups have the same correlation with opposite signs, so the sum is halved.
    sizes = jnp.abs(found) @ batch.trust / 2
    penalty = mean_over(sizes, batch.among.max(axis=0))
    weight = WEIGHT * batch.strength**2 * eased_in(batch)
    return plain_loss(output, params, batch) + weight * penalty


class AbsoluteCorrelation(GradientMitigator):
    """Logistic regression that pays for any correlation between its score and the group."""

    objective = Objective(_loss)

    def _per_row(self, rows: Rows, x: Any) -> dict[str, Any]:
        return super()._per_row(rows, x) | {"among": compared_sets(rows, self.notion)}
