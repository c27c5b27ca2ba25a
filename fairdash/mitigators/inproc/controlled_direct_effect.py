"""The controlled-direct-effect regulariser (Di Stefano et al. 2020)."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from sklearn.linear_model import LogisticRegression

from fairdash.mitigators.gradient.base import GradientMitigator
from fairdash.mitigators.gradient.batches import one_hot
from fairdash.mitigators.gradient.losses import outputs, plain_loss, square_weight
from fairdash.mitigators.gradient.networks import Layers, forward, linear
from fairdash.mitigators.gradient.trainer import Array, Batch, Objective, Params
from fairdash.mitigators.rows import Rows

WEIGHT = 1.0
MOST_ROWS = 10_000
"""For the propensity and the label's own effects, which are few numbers."""
DAMPING = 1e-3
"""Keeps the regression solvable where the propensity is constant, or gives the group away."""


def effects(values: Array, propensity: Array, member: Array) -> tuple[Array, Array]:
    """For each group, the slopes of the values on its propensity and on belonging to it."""
    known = member.sum(axis=1)
    weights = known / (known.sum() + 1e-9)
    values, propensity, member = (part - weights @ part for part in (values, propensity, member))
    own, shared = weights @ member**2, weights @ (propensity * member)
    spread = weights @ propensity**2 + DAMPING * own + 1e-9
    own = (1 + DAMPING) * own + 1e-9
    with_propensity, with_group = (weights * values) @ propensity, (weights * values) @ member
    determinant = spread * own - shared**2
    return (
        (own * with_propensity - shared * with_group) / determinant,
        (spread * with_group - shared * with_propensity) / determinant,
    )


def _propensity(layers: Layers, x: Array) -> Array:
    logits = forward(layers, x)
    odds = logits.__array_namespace__().exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def _loss(params: Params, batch: Batch) -> Array:
    output = outputs(params, batch)
    propensity = _propensity(batch.propensity, batch.x)
    indirect, direct = effects(jax.nn.sigmoid(output), propensity, batch.member)
    # Without this term the direct effect would come back through the columns that predict group.
    returned = jnp.where(jnp.abs(indirect) > jnp.abs(batch.limit), indirect - batch.limit, 0)
    # Weighting by each regressor's variance keeps a slope that is mostly noise from ruling.
    sizes = batch.member.var(axis=0) * direct**2 + propensity.var(axis=0) * returned**2
    penalty = sizes @ (batch.trust * batch.member.any(axis=0))
    return plain_loss(output, params, batch) + WEIGHT * square_weight(batch.strength) * penalty


class ControlledDirectEffect(GradientMitigator):
    """Logistic regression that pays for a gap between people with equal propensity.

    The propensity is the chance of belonging to a group, given the other columns.
    """

    objective = Objective(_loss)

    def _fit_propensity(self, rows: Rows, x: Any) -> Layers:
        ((weights, bias),) = layers = linear(self.width_, self.slots_)
        present = np.unique(rows.groups)
        if len(present) > 1:
            others = x.multiply(~self._is_sensitive(rows)).tocsr()
            fitted = LogisticRegression(solver="newton-cg", tol=1e-3).fit(others, rows.groups)
            bias[:] = -30
            bias[present] = 0
            # With two groups there is one set of weights, which is the second group's.
            scored = present[-len(fitted.coef_) :]
            weights[:, scored], bias[scored] = fitted.coef_.T, fitted.intercept_
        return layers

    def _constants(self, rows: Rows) -> dict[str, Any]:
        known = np.random.default_rng(self.random_state).permutation(
            np.flatnonzero(rows.groups >= 0)
        )
        sample = rows.take(known[:MOST_ROWS])
        x = self._encoded(sample)
        layers = self._fit_propensity(sample, x)
        member = one_hot(sample.groups, self.slots_).toarray()
        indirect, direct = effects(sample.y, _propensity(layers, x), member)
        return super()._constants(rows) | {"propensity": layers, "limit": indirect + direct / 2}
