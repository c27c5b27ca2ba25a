"""The flexibly fair variational autoencoder (Creager et al. 2019)."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from fairdash.mitigators.gradient.losses import TINY
from fairdash.mitigators.gradient.networks import forward, linear, network
from fairdash.mitigators.gradient.trainer import Array, Batch, Objective, Params
from fairdash.mitigators.representations import terms
from fairdash.mitigators.representations.base import HIDDEN
from fairdash.mitigators.representations.switchable import Switchable, column_entropies
from fairdash.mitigators.rows import Rows

CODE = 12
PREDICTIVENESS = 20.0
MOST_PRESSURE = 20.0


def _split(output: Array, occurs: Array) -> tuple[Array, Array]:
    """The general part's means, and each sensitive column's logits around 0. Runs on numpy too."""
    logits = output[:, 2 * CODE :].reshape(len(output), *occurs.shape) * occurs
    centre = logits.sum(axis=2, keepdims=True) / (occurs.sum(axis=1, keepdims=True) + TINY)
    return output[:, :CODE], (logits - centre) * occurs


def _realness(params: Params, output: Array, batch: Batch) -> tuple[Array, Array]:
    """The discriminator's log-odds that parts belong together: a row's own, and shuffled ones.

    It reads the means, as the final model will. A batch is in random order, so a shift shuffles.
    """
    mean, logits = _split(output, batch.occurs)
    own = jnp.tanh(jax.lax.stop_gradient(logits))
    own = own - own.mean(axis=0)
    shuffled = jnp.stack([jnp.roll(own[:, k], k + 1, axis=0) for k in range(own.shape[1])], axis=1)
    expected = forward(params["adversary"], terms.blurred(mean, batch))
    real, fake = ((expected * b.reshape(len(b), -1)).sum(axis=1) for b in (own, shuffled))
    return real, fake


def _loss(params: Params, batch: Batch) -> Array:
    output = forward(params["encoder"], batch.x)
    code, divergence = terms.sampled(output, batch.noise)
    _, logits = _split(output, batch.occurs)
    # Only the guess at a column shapes its part, or the decoder would store other things there.
    misfit = terms.misfit(params, batch, code, jax.lax.stop_gradient(logits).reshape(len(code), -1))
    predictiveness = column_entropies(logits, batch).sum(axis=1).mean()
    real, fake = _realness(params, output, batch)
    correlation = terms.pressure(batch, MOST_PRESSURE) * (real - fake).mean()
    return misfit + divergence + PREDICTIVENESS * predictiveness + correlation


def _adversary_loss(params: Params, batch: Batch) -> Array:
    real, fake = _realness(params, forward(params["encoder"], batch.x), batch)
    entropy = (jax.nn.softplus(-real) + jax.nn.softplus(fake)).mean()
    return entropy + terms.damping(params["adversary"])


class FlexiblyFairVAE(Switchable):
    """Gives each sensitive column its own part of the code, and leaves out the protected parts.

    At strength 0 no part is left out.
    """

    objective = Objective(_loss, _adversary_loss, adversary_steps=terms.TURNS)
    noise_width = CODE

    def _start(self, rng: np.random.Generator) -> Params:
        sensitive = len(self.protected_) * self.slots_
        return {
            "encoder": network(rng, self.width_, 2 * HIDDEN, 2 * CODE + sensitive),
            "decoder": linear(CODE + sensitive, self.width_),
            "adversary": network(rng, CODE, HIDDEN, sensitive),
        }

    def _trained(self, rows: Rows) -> Params:
        params = super()._trained(rows)
        self.occurs_ = self._constants(rows)["occurs"]
        return params

    def _code(self, x: Any) -> np.ndarray:
        mean, logits = _split(super()._code(x), self.occurs_)
        shown = ~self.protected_ | (self.strength == 0)
        return np.hstack([mean, logits[:, self.occurs_ & shown[:, None]]])
