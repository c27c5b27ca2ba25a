"""The fairness-aware disentangling variational autoencoder (Park et al. 2021)."""

from typing import Any

import numpy as np

from fairdash.mitigators.gradient.losses import row_losses
from fairdash.mitigators.gradient.networks import forward, linear, network
from fairdash.mitigators.gradient.trainer import Array, Batch, Objective, Params
from fairdash.mitigators.representations import terms
from fairdash.mitigators.representations.base import HIDDEN, Representation

PART = 3
"""The width of each of the three codes, which come in the order label, shared, group."""
AUTOENCODER_WEIGHT = 0.01
MOST_PRESSURE = 6.0


def _deciding(params: Params, code: Array) -> Array:
    """The label code beside the filtered shared code."""
    shared = forward(params["filter"], code[:, PART : 2 * PART])
    return code.__array_namespace__().concat([code[:, :PART], shared], axis=1)


def _parts(params: Params, batch: Batch) -> tuple[Array, Array, Array]:
    output = forward(params["encoder"], batch.x)
    code, divergence = terms.sampled(output, batch.noise[:, : 3 * PART])
    # From the means, which are what the final model reads.
    deciding = _deciding(params, output) + terms.CODE_NOISE * batch.noise[:, 3 * PART :]
    return code, divergence, deciding


def _separation(params: Params, code: Array, deciding: Array, batch: Batch) -> tuple[Array, Array]:
    """How badly the group is guessed from the deciding code, and the label from the group code."""
    adversary = params["adversary"]
    label = row_losses(forward(adversary["label"], code[:, 2 * PART :])[:, 0], batch).mean()
    return terms.guessing_loss(adversary["group"], deciding, batch), label


def _loss(params: Params, batch: Batch) -> Array:
    code, divergence, deciding = _parts(params, batch)
    autoencoder = AUTOENCODER_WEIGHT * (terms.misfit(params, batch, code) / 2 + divergence)
    aligned = batch.strength * terms.guessing_loss(params["guesser"], code[:, PART:], batch) / 4
    group, label = _separation(params, code, deciding, batch)
    apart = terms.pressure(batch, MOST_PRESSURE) * (group + label / 10)
    return terms.label_loss(deciding, params, batch) + autoencoder + aligned - apart


def _adversary_loss(params: Params, batch: Batch) -> Array:
    code, _, deciding = _parts(params, batch)
    return sum(_separation(params, code, deciding, batch)) + terms.damping(params["adversary"])


class Intersected(Representation):
    """Three codes: for the label, for the group, and for what bears on both."""

    objective = Objective(_loss, _adversary_loss, adversary_steps=terms.TURNS)
    noise_width = 5 * PART

    def _start(self, rng: np.random.Generator) -> Params:
        return {
            "encoder": network(rng, self.width_, HIDDEN, 6 * PART),
            "decoder": linear(3 * PART, self.width_),
            "filter": network(rng, PART, PART),
            "model": linear(2 * PART),
            "guesser": linear(2 * PART, self.slots_),
            "adversary": {
                "group": network(rng, 2 * PART, HIDDEN, self.slots_),
                "label": linear(PART),
            },
        }

    def _code(self, x: Any) -> np.ndarray:
        return _deciding(self.params_, super()._code(x))
