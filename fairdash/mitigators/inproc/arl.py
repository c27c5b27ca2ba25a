"""Adversarially reweighted learning (Lahoti et al. 2020)."""

import jax
import jax.numpy as jnp
import numpy as np

from fairdash.mitigators.gradient.base import GroupBlind
from fairdash.mitigators.gradient.losses import TINY, eased_in, outputs, ridge, row_losses
from fairdash.mitigators.gradient.networks import forward, linear
from fairdash.mitigators.gradient.trainer import Array, Batch, Objective, Params, Schedule

EVENNESS = 0.1
"""What uneven weights cost the adversary. Unchecked, it puts them all on a few odd rows."""


def _attention(params: Params, batch: Batch) -> Array:
    """The adversary's weight for each row, from its columns. They average 1."""
    # Shown the label too, it often settles on the errors of one label and misses the minority.
    chosen = jax.nn.sigmoid(forward(params["adversary"], batch.x)[:, 0]) + TINY
    return chosen / chosen.mean()


def _loss(params: Params, batch: Batch) -> Array:
    extra = batch.strength * eased_in(batch)
    weights = (1 + extra * _attention(params, batch)) / (1 + extra)
    losses = row_losses(outputs(params, batch), batch)
    return (weights * losses).mean() + ridge(params["model"], batch)


def _adversary_loss(params: Params, batch: Batch) -> Array:
    losses = row_losses(outputs(params, batch), batch)
    attention = _attention(params, batch)
    return eased_in(batch) * jnp.mean(attention * (EVENNESS * attention - losses))


class AdversarialReweighting(GroupBlind):
    """Logistic regression against an adversary that weights up the kinds of row it fails on."""

    objective = Objective(_loss, _adversary_loss)
    schedule = Schedule(rate=0.05)

    def _start(self, rng: np.random.Generator) -> Params:
        return super()._start(rng) | {"adversary": linear(self.width_)}
