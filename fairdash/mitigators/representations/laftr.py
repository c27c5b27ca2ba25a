"""Learning adversarially fair and transferable representations (Madras et al. 2018)."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from fairdash.mitigators.gradient.batches import compared_sets
from fairdash.mitigators.gradient.networks import forward, network
from fairdash.mitigators.gradient.trainer import Array, Batch, Objective, Params
from fairdash.mitigators.representations import terms
from fairdash.mitigators.representations.base import HIDDEN, balancing
from fairdash.mitigators.representations.censored import (
    CODE,
    CensoredRepresentation,
    noisy_code,
    usefulness_loss,
)
from fairdash.mitigators.rows import Rows

MOST_PRESSURE = 2.5
MODESTY = 0.02
"""Absolute error rewards certainty, and a certain adversary gives the encoder no gradient."""


def _guesses(code: Array, params: Params, batch: Batch) -> tuple[Array, Array]:
    """The adversary's absolute error, and its logits. It has a guess for each compared set."""
    logits = forward(params["adversary"], code).reshape(len(code), 2, -1)
    chances = jax.nn.softmax(jnp.where(batch.present > 0, logits, -30.0))
    errors = 1 - (chances * batch.member[:, None]).sum(axis=2)
    return (errors * batch.weight).sum(axis=1).mean(), logits


def _loss(params: Params, batch: Batch) -> Array:
    code = noisy_code(params, batch)
    error, _ = _guesses(code, params, batch)
    return usefulness_loss(code, params, batch) - terms.pressure(batch, MOST_PRESSURE) * error


def _adversary_loss(params: Params, batch: Batch) -> Array:
    error, logits = _guesses(noisy_code(params, batch), params, batch)
    certainty = (logits**2 * batch.weight[..., None]).sum(axis=1).mean(axis=0) @ batch.share
    return error + MODESTY * certainty + terms.damping(params["adversary"]) / 2


class Laftr(CensoredRepresentation):
    """The adversary's absolute error, cell by cell, bounds the gap of any model on the code."""

    objective = Objective(_loss, _adversary_loss, adversary_steps=terms.TURNS)

    def _start(self, rng: np.random.Generator) -> Params:
        return super()._start(rng) | {"adversary": network(rng, CODE, HIDDEN, 2 * self.slots_)}

    def _per_row(self, rows: Rows, x: Any) -> dict[str, Any]:
        sets = compared_sets(rows, self.notion).T
        weight = np.column_stack([balancing(np.where(inside, rows.groups, -1)) for inside in sets])
        return super()._per_row(rows, x) | {"weight": weight / max(int(sets.any(axis=1).sum()), 1)}
