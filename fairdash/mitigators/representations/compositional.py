"""Compositional adversarial filters (Bose and Hamilton 2019)."""

from typing import Any

import jax
import numpy as np

from fairdash.mitigators.gradient.networks import Layers, forward, linear, network
from fairdash.mitigators.gradient.trainer import ROUND, Array, Batch, Objective, Params, Sampler
from fairdash.mitigators.representations import terms
from fairdash.mitigators.representations.base import HIDDEN
from fairdash.mitigators.representations.switchable import Switchable, column_entropies
from fairdash.mitigators.rows import Rows

EMBEDDING = 12
CODE = 4
MOST_PRESSURE = 6.0


def _side_by_side(rng: np.random.Generator, count: int, *widths: int) -> Layers:
    """Several networks as one, whose output is networks × rows × values."""
    networks = [network(rng, *widths) for _ in range(count)]
    return jax.tree.map(lambda *same: np.stack([np.atleast_2d(a) for a in same]), *networks)


def _filtered(params: Params, x: Array, chosen: Array) -> Array:
    """The mean of the chosen filters' outputs. `chosen` is rows × sensitive columns."""
    outputs = forward(params["filters"], forward(params["encoder"], x))
    return (outputs * chosen.T[..., None]).sum(axis=0) / chosen.sum(axis=1, keepdims=True)


def _hidden(params: Params, batch: Batch) -> tuple[Array, Array]:
    """The code, and the cross-entropy of the discriminators of the chosen columns."""
    code = terms.blurred(_filtered(params, batch.x, batch.chosen), batch)
    entropies = column_entropies(forward(params["adversary"], code).swapaxes(0, 1), batch)
    return code, (entropies * batch.chosen).sum(axis=1).mean()


def _loss(params: Params, batch: Batch) -> Array:
    code, hidden = _hidden(params, batch)
    all_layers = params | {"encoder": params["encoder"] + params["filters"]}
    size = 0.01 * (code**2).sum(axis=1).mean()
    useful = terms.label_loss(code, all_layers, batch) + size
    return useful - terms.pressure(batch, MOST_PRESSURE) * hidden


def _adversary_loss(params: Params, batch: Batch) -> Array:
    return _hidden(params, batch)[1] + terms.damping(params["adversary"])


class CompositionalFilters(Switchable):
    """A filter for each sensitive column, trained so that any of them can be used together."""

    objective = Objective(_loss, _adversary_loss, adversary_steps=terms.TURNS)
    noise_width = CODE

    def _start(self, rng: np.random.Generator) -> Params:
        count = len(self.protected_)
        return {
            "encoder": network(rng, self.width_, EMBEDDING),
            "filters": _side_by_side(rng, count, EMBEDDING, 2 * EMBEDDING, CODE),
            "model": linear(CODE),
            "adversary": _side_by_side(rng, count, CODE, HIDDEN, self.slots_),
        }

    def _per_row(self, rows: Rows, x: Any) -> dict[str, Any]:
        return super()._per_row(rows, x) | {"y": rows.y.astype(np.float32)}

    def _sampler(self, rows: Rows, per_row: dict[str, Any], rng: np.random.Generator) -> Sampler:
        batches = super()._sampler(rows, per_row, rng)

        def with_choices(params: Params) -> dict[str, np.ndarray]:
            draws = rng.random((ROUND, self.schedule.batch, len(self.protected_)))
            chosen = draws <= np.maximum(draws.min(axis=2, keepdims=True), 0.5)
            return {**batches(params), "chosen": chosen.astype(np.float32)}

        return with_choices

    def _code(self, x: Any) -> np.ndarray:
        return _filtered(self.params_, x, self.protected_[None])
