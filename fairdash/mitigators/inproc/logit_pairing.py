"""Counterfactual logit pairing (Garg et al. 2019)."""

from typing import Any

import jax.numpy as jnp

from fairdash.mitigators.gradient.base import GradientMitigator
from fairdash.mitigators.gradient.losses import outputs, plain_loss
from fairdash.mitigators.gradient.trainer import Array, Batch, Objective, Params
from fairdash.mitigators.rows import Rows

WEIGHT = 0.5


def _loss(params: Params, batch: Batch) -> Array:
    # A row's copy takes the sensitive values of the row before it in the shuffled batch. The
    # model is linear, so their log-odds differ only in what those columns add.
    ((weights, _),) = params["model"]
    added = batch.x @ (weights[:, 0] * batch.is_sensitive)
    differences = jnp.abs(added - jnp.roll(added, 1)).mean()
    fit = plain_loss(outputs(params, batch), params, batch)
    return fit + WEIGHT * batch.strength**3 * differences


class LogitPairing(GradientMitigator):
    """Logistic regression that pays when other sensitive values would change a person's score."""

    objective = Objective(_loss)

    def _constants(self, rows: Rows) -> dict[str, Any]:
        is_sensitive = self._is_sensitive(rows)
        if not is_sensitive.any():
            self.notes_.append(
                "No sensitive column is a model input, so changing one already changes no score."
            )
        return super()._constants(rows) | {"is_sensitive": is_sensitive}
