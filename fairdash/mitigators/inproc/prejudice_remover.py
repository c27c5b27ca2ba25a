"""The prejudice remover (Kamishima et al. 2012)."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from fairdash.mitigators.gradient.base import GradientMitigator
from fairdash.mitigators.gradient.batches import one_hot
from fairdash.mitigators.gradient.losses import (
    TINY,
    mean_over,
    plain_loss,
    ridge,
    square_weight,
)
from fairdash.mitigators.gradient.networks import forward, linear
from fairdash.mitigators.gradient.trainer import Array, Batch, Objective, Params
from fairdash.mitigators.rows import Rows

WEIGHT = 1.5


def prejudice(scores: Array, member: Array, trust: Array) -> Array:
    """The mutual information of the group and a decision drawn from the score."""
    sizes = member.sum(axis=0)
    own = jnp.clip(mean_over(scores, member), TINY, 1 - TINY)
    overall = jnp.clip(mean_over(own, sizes), TINY, 1 - TINY)
    divergences = own * jnp.log(own / overall) + (1 - own) * jnp.log((1 - own) / (1 - overall))
    return mean_over(trust * divergences, sizes)


def _log_odds(params: Params, x: Array, member: Array, blend: Array) -> Array:
    own = forward(params["offsets"], x) @ blend
    return forward(params["model"], x)[:, 0] + (member * own).sum(axis=1)


def _loss(params: Params, batch: Batch) -> Array:
    output = _log_odds(params, batch.x, batch.member, batch.blend)
    penalty = prejudice(jax.nn.sigmoid(output), batch.member, batch.trust)
    fit = plain_loss(output, params, batch) + ridge(params["offsets"], batch)
    return fit + WEIGHT * square_weight(batch.strength) * penalty


class PrejudiceRemover(GradientMitigator):
    """One logistic regression for each group, paying for what the decision tells of the group.

    A group's weights are the shared ones plus its offset. The offsets average to zero, so that
    the shared weights are a sound rule for a person whose group is unknown.
    """

    objective = Objective(_loss)

    def _start(self, rng: np.random.Generator) -> Params:
        return super()._start(rng) | {"offsets": linear(self.width_, self.slots_)}

    def _constants(self, rows: Rows) -> dict[str, Any]:
        constants = super()._constants(rows)
        self.blend_ = (np.eye(self.slots_) - constants["share"][:, None]) * constants["trust"]
        return constants | {"blend": self.blend_}

    def _output(self, x: Any, groups: np.ndarray) -> np.ndarray:
        return _log_odds(self.params_, x, one_hot(groups, self.slots_), self.blend_)
