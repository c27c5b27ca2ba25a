"""Censored representations (Edwards and Storkey 2015)."""

import numpy as np

from fairdash.mitigators.gradient.networks import forward, linear, network
from fairdash.mitigators.gradient.trainer import Array, Batch, Objective, Params
from fairdash.mitigators.representations import terms
from fairdash.mitigators.representations.base import HIDDEN, Representation

CODE = 4
REBUILDING_WEIGHT = 0.02
MOST_PRESSURE = 6.0


def noisy_code(params: Params, batch: Batch) -> Array:
    return terms.blurred(forward(params["encoder"], batch.x), batch)


def usefulness_loss(code: Array, params: Params, batch: Batch) -> Array:
    """The code must predict the label and, told the group, rebuild the row."""
    rebuilding = terms.rebuilding(params, batch, code, batch.strength * batch.member)
    size = 0.01 * (code**2).sum(axis=1).mean()
    return terms.label_loss(code, params, batch) + REBUILDING_WEIGHT * rebuilding + size


def _loss(params: Params, batch: Batch) -> Array:
    code = noisy_code(params, batch)
    hidden = terms.guessing_loss(params["adversary"], code, batch)
    return usefulness_loss(code, params, batch) - terms.pressure(batch, MOST_PRESSURE) * hidden


def _adversary_loss(params: Params, batch: Batch) -> Array:
    adversary = params["adversary"]
    entropy = terms.guessing_loss(adversary, noisy_code(params, batch), batch)
    return entropy + terms.damping(adversary)


class CensoredRepresentation(Representation):
    """An autoencoder whose code predicts the label, while an adversary fails to read the group."""

    objective = Objective(_loss, _adversary_loss, adversary_steps=terms.TURNS)
    noise_width = CODE

    def _start(self, rng: np.random.Generator) -> Params:
        return {
            "encoder": network(rng, self.width_, HIDDEN, CODE),
            "decoder": linear(CODE + self.slots_, self.width_),
            "model": linear(CODE),
            "adversary": network(rng, CODE, HIDDEN, self.slots_),
        }
