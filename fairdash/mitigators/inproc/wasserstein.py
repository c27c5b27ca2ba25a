"""Wasserstein fair classification (Jiang et al. 2020)."""

import jax
import jax.numpy as jnp

from fairdash.mitigators.gradient.base import GradientMitigator
from fairdash.mitigators.gradient.losses import eased_in, outputs, plain_loss
from fairdash.mitigators.gradient.trainer import Array, Batch, Objective, Params

WEIGHT = 1.5


def distances(scores: Array, member: Array) -> Array:
    """Each group's Wasserstein-1 distance from the pooled scores: the area between two CDFs."""
    order = jnp.argsort(scores)
    below = jnp.cumsum(member[order], axis=0)
    own = below / jnp.maximum(below[-1], 1)
    pooled = below.sum(axis=1, keepdims=True) / jnp.maximum(below[-1].sum(), 1)
    return jnp.diff(scores[order]) @ jnp.abs(own - pooled)[:-1] * (below[-1] > 0)


def _loss(params: Params, batch: Batch) -> Array:
    output = outputs(params, batch)
    penalty = distances(jax.nn.sigmoid(output), batch.member) @ (batch.share * batch.trust)
    weight = WEIGHT * batch.strength**2 * eased_in(batch)
    return plain_loss(output, params, batch) + weight * penalty


class Wasserstein(GradientMitigator):
    """Logistic regression that pulls every group's distribution of scores toward the pooled one."""

    objective = Objective(_loss)
