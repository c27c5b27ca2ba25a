"""Distributionally robust optimisation (Hashimoto et al. 2018)."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import logit

from fairdash.mitigators.gradient.base import GroupBlind
from fairdash.mitigators.gradient.losses import TINY, outputs, ridge, row_losses
from fairdash.mitigators.gradient.trainer import Array, Batch, Objective, Params
from fairdash.mitigators.rows import Rows, scores_of
from fairdash.models.model import Model
from fairdash.words import percent

HALVINGS = 16
MARGIN_OF_SAFETY = 0.8


def worst_weights(losses: Array, radius: Array) -> Array:
    """The weights that make the mean loss largest, of those with this standard deviation.

    They are proportional to [loss − η]₊ at the η that minimises C·√mean[loss − η]₊² + η,
    where C² = 1 + radius².
    """
    radius = jnp.maximum(radius, TINY)

    def halve(_: int, ends: Any) -> Any:
        low, high = ends
        middle = (low + high) / 2
        excess = jnp.maximum(losses - middle, 0)
        too_even = excess.var() < (radius * excess.mean()) ** 2
        return jnp.where(too_even, middle, low), jnp.where(too_even, high, middle)

    ends = losses.mean() - losses.std() / radius, losses.max()
    level, _ = jax.lax.fori_loop(0, HALVINGS, halve, ends)
    excess = jnp.maximum(losses - level, 0) + TINY
    return excess / excess.mean()


def _loss(params: Params, batch: Batch) -> Array:
    losses = row_losses(outputs(params, batch), batch)
    weights = worst_weights(jax.lax.stop_gradient(losses), batch.radius)
    return (weights * losses).mean() + ridge(params["model"], batch)


def _bearable_radius(rows: Rows) -> float:
    """The radius from which a score of ½ for everyone beats every rescaling of the plain model.

    Near a score of ½ the loss is linear in the margin, and the worst case is an improvement
    exactly if C² times the least squared hinge loss is under 1.
    """
    scores = scores_of(Model().fit(rows.X, rows.y), rows)
    margins = (2 * rows.y - 1) * logit(np.clip(scores, TINY, 1 - TINY))
    hinge = minimize_scalar(lambda t: (np.maximum(1 - t * margins, 0) ** 2).mean(), bounds=(0, 10))
    return float(np.sqrt(max(1 / max(hinge.fun, TINY) - 1, 0)))


class RobustOptimisation(GroupBlind):
    """Logistic regression that lowers the loss of the worst-off share of the rows."""

    smallest_share: float = 0.2
    """The smallest hidden group to protect at full strength, if the labels' noise allows it."""

    objective = Objective(_loss)

    def _constants(self, rows: Rows) -> dict[str, Any]:
        radius = 0.0
        if self.strength:
            wanted = np.sqrt(2) * (1 / self.smallest_share - 1)
            bearable = MARGIN_OF_SAFETY * _bearable_radius(rows)
            radius = self.strength * min(wanted, bearable)
            if bearable < wanted:
                self.notes_.append(
                    "The outcome is too hard to predict to protect hidden groups as small as "
                    f"{percent(self.smallest_share, 0)} of the rows: everyone would get the same "
                    "score. The method was held back to prevent that."
                )
        self.protected_share_ = 1 / (1 + radius / np.sqrt(2))
        return super()._constants(rows) | {"radius": radius}
