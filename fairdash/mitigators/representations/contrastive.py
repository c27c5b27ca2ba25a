"""Codes in which a row is nearer to an altered copy of itself than to any other row."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from fairdash.mitigators.gradient.losses import centred, ridge
from fairdash.mitigators.gradient.networks import forward, linear, network
from fairdash.mitigators.gradient.trainer import ROUND, Array, Batch, Objective, Params, Sampler
from fairdash.mitigators.representations import terms
from fairdash.mitigators.representations.base import HIDDEN, Representation
from fairdash.mitigators.rows import Rows

CODE = 16
LENGTH = CODE**0.5
"""Unit codes are stretched to this, so that each entry is about 1."""
MOST_PRESSURE = 0.05
REBUILDING_WEIGHT = 0.1
RESAMPLED_SHARE = 0.3


def _unit_code(params: Params, x: Array) -> Array:
    return terms.unit(forward(params["encoder"], x))


def _borrowing(x: Array, cells: Array, shift: int) -> Array:
    """The rows with these cells from another row. A batch is in random order."""
    return jnp.where(cells, jnp.roll(x, shift, axis=0), x)


def _filtered(params: Params, x: Array) -> Array:
    return terms.unit(forward(params["filter"], forward(params["encoder"], x)))


def _filter_loss(params: Params, batch: Batch) -> Array:
    # The encoder stands in for a pretrained one: nothing that the filter does reaches it.
    embedding = forward(params["encoder"], batch.x)
    rebuilding = REBUILDING_WEIGHT * terms.rebuilding(params, batch, embedding)
    ordinary = terms.label_loss(embedding, params, batch) + rebuilding
    params = params | {"encoder": jax.lax.stop_gradient(params["encoder"])}
    swapped = np.linspace(0, 1, len(batch.x), endpoint=False)[:, None] < batch.strength
    code = _filtered(params, batch.x)
    copy = _filtered(params, _borrowing(batch.x, swapped & (batch.sensitive > 0), 1))
    # CLUB: the log-likelihood of a row's own group, less that of everyone's.
    logits = jnp.where(batch.present > 0, forward(params["adversary"], LENGTH * code), -30.0)
    excess = centred(batch.member, batch.weight) * jax.nn.log_softmax(logits)
    leak = (excess.sum(axis=1) * batch.weight).mean()
    return ordinary + terms.matching_loss(code, copy) + terms.pressure(batch, MOST_PRESSURE) * leak


def _likelihood_loss(params: Params, batch: Batch) -> Array:
    adversary, code = params["adversary"], LENGTH * _filtered(params, batch.x)
    return terms.guessing_loss(adversary, code, batch) + terms.damping(adversary)


def _conditional_loss(params: Params, batch: Batch) -> Array:
    one, other = (
        _unit_code(params, _borrowing(batch.x, jnp.roll(batch.resampled, view, axis=0), view))
        for view in (1, 2)
    )
    known = batch.member.sum(axis=1)
    apart = known[:, None] * known - batch.member @ batch.member.T
    rivalry = 1 - apart * (1 - (1 - batch.strength) ** 2)
    return terms.matching_loss(one, other, rivalry) + ridge(params["encoder"], batch)


class ContrastiveFilter(Representation):
    """FairFil (Cheng et al. 2021): the copy differs only in its sensitive columns."""

    objective = Objective(_filter_loss, _likelihood_loss)
    reads_sensitive = True

    def _start(self, rng: np.random.Generator) -> Params:
        return {
            "encoder": network(rng, self.width_, CODE),
            "decoder": linear(CODE, self.width_),
            "model": linear(CODE),
            "filter": network(rng, CODE, CODE),
            "adversary": network(rng, CODE, HIDDEN, self.slots_),
        }

    def _constants(self, rows: Rows) -> dict[str, Any]:
        return super()._constants(rows) | {"sensitive": self._is_sensitive(rows)}

    def _code(self, x: Any) -> np.ndarray:
        return LENGTH * _filtered(self.params_, x)


class ConditionalContrastive(Representation):
    """Tsai et al. 2021: a row is told only from its own group, so the group is of no use."""

    objective = Objective(_conditional_loss)
    reads_sensitive = True

    def _start(self, rng: np.random.Generator) -> Params:
        return {"encoder": network(rng, self.width_, HIDDEN, CODE)}

    def _sampler(self, rows: Rows, per_row: dict[str, Any], rng: np.random.Generator) -> Sampler:
        batches = super()._sampler(rows, per_row, rng)
        sources = np.pad(self.encoder_.sources_, (0, self.width_ - len(self.encoder_.sources_)))
        shape = ROUND, self.schedule.batch, sources.max() + 1

        def with_resampling(params: Params) -> dict[str, np.ndarray]:
            columns = rng.random(shape, np.float32) < RESAMPLED_SHARE
            return {**batches(params), "resampled": columns.take(sources, axis=2)}

        return with_resampling

    def _code(self, x: Any) -> np.ndarray:
        return LENGTH * _unit_code(self.params_, x)
