"""Adversarial debiasing (Zhang, Lemoine and Mitchell 2018)."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.flatten_util import ravel_pytree

from fairdash.mitigators.gradient.base import GradientMitigator
from fairdash.mitigators.gradient.batches import compared_sets
from fairdash.mitigators.gradient.losses import (
    centred,
    group_entropy,
    mean_over,
    outputs,
    plain_loss,
    square_weight,
)
from fairdash.mitigators.gradient.trainer import Array, Batch, Objective, Params, Schedule
from fairdash.mitigators.rows import Rows

WEIGHT = 0.25
SHARPNESS = 4.0


def _guessing_loss(params: Params, batch: Batch) -> Array:
    """How badly the adversary tells the group from the output, in each set of rows."""
    output = outputs(params, batch)
    seen = jnp.where(batch.regression, output / 2, jax.nn.sigmoid(SHARPNESS * output))

    def within(among: Array, slopes: Array, prior: Array) -> Array:
        logits = prior + centred(seen, among)[:, None] * slopes * batch.trust
        return mean_over(group_entropy(logits, batch.member, batch.present), among)

    losses = jax.vmap(within)(batch.among.T, params["adversary"], batch.priors)
    return mean_over(losses, batch.among.max(axis=0))


def debiased(fitting: Array, guessing: Array, strength: Array) -> Array:
    """The predictor's gradient, less its part that helps the adversary, less the adversary's."""
    projection = (fitting @ guessing) / (guessing @ guessing + 1e-12) * guessing
    return fitting - strength * projection - WEIGHT * square_weight(strength) * guessing


def _gradient(params: Params, batch: Batch) -> Params:
    vector, tree = ravel_pytree(params["model"])

    def losses(vector: Array) -> Array:
        now = params | {"model": tree(vector)}
        return plain_loss(outputs(now, batch), now, batch), _guessing_loss(now, batch)

    _, slope = jax.vjp(losses, vector)
    (fitting,), (guessing,) = slope((1.0, 0.0)), slope((0.0, 1.0))
    return {"model": tree(debiased(fitting, guessing, batch.strength))}


class Adversarial(GradientMitigator):
    """A linear model trained so that an adversary cannot tell the group from its output.

    For equalized odds there is an adversary for each label, and for equal opportunity one for
    the positive label. For amounts it aims at equal averages, whatever the notion.
    """

    objective = Objective(adversary_loss=_guessing_loss, gradient=_gradient)

    @property
    def schedule(self) -> Schedule:  # type: ignore[override]
        if self.task == "regression":
            # An amount has no sigmoid to damp it, and a quick predictor overshoots the adversary.
            return Schedule(steps=600, rate=0.01, adversary_rate=0.5)
        return Schedule(rate=0.05, adversary_rate=0.5)

    def _sets(self, rows: Rows) -> np.ndarray:
        amounts = self.task == "regression"
        return compared_sets(rows, "statistical_parity" if amounts else self.notion)

    def _start(self, rng: np.random.Generator) -> Params:
        return super()._start(rng) | {"adversary": np.zeros((2, self.slots_))}

    def _per_row(self, rows: Rows, x: Any) -> dict[str, Any]:
        return super()._per_row(rows, x) | {"among": self._sets(rows)}

    def _constants(self, rows: Rows) -> dict[str, Any]:
        sizes = [np.bincount(rows.groups[s > 0], minlength=self.slots_) for s in self._sets(rows).T]
        return super()._constants(rows) | {"priors": np.log(np.add(sizes, 1e-3))}
