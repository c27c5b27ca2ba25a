"""The parts that several methods' losses are made of."""

import jax
import jax.numpy as jnp

from fairdash.mitigators.gradient.networks import Layers, forward
from fairdash.mitigators.gradient.trainer import Array, Batch, Params

TINY = 1e-6


def outputs(params: Params, batch: Batch) -> Array:
    """Each row's log-odds, or its standardised amount."""
    return forward(params["model"], batch.x)[:, 0]


def row_losses(output: Array, batch: Batch) -> Array:
    """Cross-entropy, or half the squared error for amounts."""
    entropy = jax.nn.softplus(output) - batch.y * output
    return jnp.where(batch.regression, (output - batch.y) ** 2 / 2, entropy)


def ridge(layers: Layers, batch: Batch) -> Array:
    """The pull toward zero that scikit-learn's logistic regression has by default."""
    return sum((weights**2).sum() for weights, _ in layers) / (2 * batch.row_count)


def plain_loss(output: Array, params: Params, batch: Batch) -> Array:
    """The loss of the unmitigated model."""
    return row_losses(output, batch).mean() + ridge(params["model"], batch)


def mean_over(values: Array, weights: Array) -> Array:
    """The weighted mean over rows, for each column of weights; 0 where they are all zero."""
    return values @ weights / jnp.maximum(weights.sum(axis=0), TINY)


def group_entropy(logits: Array, member: Array, present: Array) -> Array:
    """Each row's cross-entropy for a guess at its group; 0 for a row that has none."""
    return -(member * jax.nn.log_softmax(jnp.where(present > 0, logits, -30.0))).sum(axis=-1)


def square_weight(strength: Array) -> Array:
    """A weight from 0 to 20 under which a squared penalty shrinks its gap about evenly."""
    return strength / (1.05 - strength)


def eased_in(batch: Batch) -> Array:
    """From 0 to 1 over the first steps, so that a penalty meets a model that has a shape."""
    return jnp.clip(10 * batch.progress - 0.5, 0, 1)


def centred(values: Array, weights: Array) -> Array:
    """Each column less its weighted mean over rows."""
    return values - weights @ values / jnp.maximum(weights.sum(), TINY)
