"""Disentangling without the sensitive column (Locatello et al. 2019)."""

from typing import Any

import numpy as np

from fairdash.mitigators.gradient.base import GroupBlind
from fairdash.mitigators.gradient.networks import forward, linear, network
from fairdash.mitigators.gradient.trainer import Array, Batch, Objective, Params
from fairdash.mitigators.representations import terms
from fairdash.mitigators.representations.base import HIDDEN, Representation

CODE = 12
MOST_BETA = 8.0


def _loss(params: Params, batch: Batch) -> Array:
    code, divergence = terms.sampled(forward(params["encoder"], batch.x), batch.noise)
    return terms.misfit(params, batch, code) + MOST_BETA**batch.strength * divergence


class Disentangled(Representation, GroupBlind):
    """A β-VAE: the dearer each factor of the code, the fewer and more independent they are."""

    objective = Objective(_loss)
    noise_width = CODE

    def _start(self, rng: np.random.Generator) -> Params:
        return {
            "encoder": network(rng, self.width_, HIDDEN, 2 * CODE),
            "decoder": linear(CODE, self.width_),
        }

    def _code(self, x: Any) -> np.ndarray:
        return super()._code(x)[:, :CODE]
