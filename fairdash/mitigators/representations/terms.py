"""The parts that the representations' losses are made of."""

import jax
import jax.numpy as jnp

from fairdash.mitigators.gradient.losses import eased_in, group_entropy, ridge, row_losses
from fairdash.mitigators.gradient.networks import Layers, forward
from fairdash.mitigators.gradient.trainer import Array, Batch, Params

TURNS = 3
"""The adversary's steps for each of the encoder's, so that it is not merely outrun."""
ENCODER_RIDGE = 15.0
CODE_NOISE = 0.3
DAMPING = 0.003
REBUILDING_VARIANCE = 0.1
TEMPERATURE = 0.5


def pressure(batch: Batch, most: float) -> Array:
    """The weight of the term that hides the group. Most of its effect comes at small weights."""
    return most * batch.strength**2 * eased_in(batch)


def blurred(code: Array, batch: Batch) -> Array:
    """The code with noise, so that a detail is of use only if it is large enough to be noticed."""
    return code + CODE_NOISE * batch.noise


def label_loss(code: Array, params: Params, batch: Batch) -> Array:
    """Cross-entropy, with enough pull toward zero that a small table is not learnt by heart."""
    entropy = row_losses(forward(params["model"], code)[:, 0], batch).mean()
    return entropy + ENCODER_RIDGE * ridge([*params["encoder"], *params["model"]], batch)


def rebuilding(params: Params, batch: Batch, *codes: Array) -> Array:
    """The squared error of the row that the decoder makes from the codes."""
    rebuilt = forward(params["decoder"], jnp.concatenate(codes, axis=1))
    return ((rebuilt - batch.x) ** 2).sum(axis=1).mean()


def guessing_loss(guesser: Layers, code: Array, batch: Batch) -> Array:
    """The cross-entropy of a guess at the group, with the groups counting alike."""
    entropy = group_entropy(forward(guesser, code), batch.member, batch.present)
    return (entropy * batch.weight).mean()


def damping(adversary: Params | Layers) -> Array:
    """Makes an adversary forget old leaks. Without it the two players circle each other."""
    return DAMPING * sum((leaf**2).sum() for leaf in jax.tree.leaves(adversary))


def sampled(output: Array, noise: Array) -> tuple[Array, Array]:
    """A draw from the Gaussian code, and its divergence from a standard normal.

    The encoder's output starts with the means and then the logarithms of the deviations.
    """
    width = noise.shape[1]
    mean, log_deviation = output[:, :width], jnp.clip(output[:, width : 2 * width] - 1, -6, 2)
    deviation = jnp.exp(log_deviation)
    divergence = (mean**2 + deviation**2 - 1) / 2 - log_deviation
    return mean + deviation * noise, divergence.sum(axis=1).mean()


def misfit(params: Params, batch: Batch, *codes: Array) -> Array:
    """Minus the log-likelihood of the row under a Gaussian decoder, up to a constant."""
    return rebuilding(params, batch, *codes) / (2 * REBUILDING_VARIANCE)


def unit(code: Array) -> Array:
    """Each row scaled to a length of 1. Runs on numpy arrays too."""
    return code / ((code**2).sum(axis=1, keepdims=True) + 1e-6) ** 0.5


def matching_loss(codes: Array, partners: Array, rivalry: Array = 1.0) -> Array:
    """InfoNCE: each unit code must find its partner among the others, weighted by `rivalry`."""
    likeness = jnp.exp(codes @ partners.T / TEMPERATURE)
    own = (codes * partners).sum(axis=1) / TEMPERATURE
    return (jnp.log((likeness * rivalry).sum(axis=1)) - own).mean()
