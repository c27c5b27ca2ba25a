"""A differentially private logistic model, trained as in Abadi et al. (2016).

The rows reach the weights only through `noisy_gradient`. No constant depends on them, so the sum
is not divided by their number: Adam finds the scale.
"""

from typing import Any, Self

import jax
import jax.numpy as jnp
import numpy as np
import optax
import pandas as pd
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin

from fairdash.errors import InputError
from fairdash.mitigators.gradient.batches import gathered, padded_size
from fairdash.mitigators.gradient.trainer import (
    ROUND,
    Array,
    Batch,
    Objective,
    Params,
    Sampler,
    Schedule,
    train,
)
from fairdash.models.blind_encoding import column_kinds, encode, entries_a_row, width_of
from fairdash.models.privacy import Guarantee

CLIP = 0.6
"""A row's gradient is cut to this share of the longest that the columns allow."""
RATE = 0.4
DAMPING = 8.0
"""In units of the noise. Adam would otherwise take full steps on weights that see only noise."""
LEAST_CAPACITY = 128
MOST_ENTRIES = 40_000_000


def clipped_sum(weights: Array, batch: Batch) -> Array:
    """The sum of the rows' gradients in units of `batch.bound`, each cut to a length of 1."""
    error = jax.nn.sigmoid((weights[batch.slots] * batch.values).sum(axis=1)) - batch.y
    gradients = (batch.drawn * error)[:, None] * batch.values
    lengths = jnp.linalg.norm(gradients, axis=1, keepdims=True)
    return (
        jnp.zeros_like(weights).at[batch.slots].add(gradients / jnp.maximum(lengths, batch.bound))
    )


def noisy_gradient(params: Params, batch: Batch) -> Params:
    """(sum + multiplier × noise) / multiplier."""
    return {"weights": clipped_sum(params["weights"], batch) / batch.noise_multiplier + batch.noise}


OBJECTIVE = Objective(
    gradient=noisy_gradient, optimiser=optax.scale_by_adam(b1=0.8, b2=0.98, eps=DAMPING)
)


def poisson(per_row: dict[str, Any], rate: float, width: int, rng: np.random.Generator) -> Sampler:
    """Each row joins each step by a draw of its own. Batches are padded, and never cut short."""
    count = len(per_row["y"])

    def sample(params: Params) -> dict[str, np.ndarray]:
        drawn = [np.flatnonzero(rng.random(count) < rate) for _ in range(ROUND)]
        sizes = np.array([len(rows) for rows in drawn])
        filled = np.arange(padded_size(int(sizes.max()), LEAST_CAPACITY)) < sizes[:, None]
        positions = np.zeros(filled.shape, np.intp)
        positions[filled] = np.concatenate(drawn)
        # Every weight gets noise: one left at zero would show that no row has that value.
        noise = rng.standard_normal((ROUND, width), np.float32)
        return gathered(per_row, positions) | {"drawn": filled.astype(np.float32), "noise": noise}

    return sample


class PrivateModel(ClassifierMixin, BaseEstimator):
    """Fits labels of 0 and 1. It keeps the columns' names and kinds, and the noisy weights.

    The guarantee holds only with `random_state=None`: whoever knows the seed knows the noise.
    """

    def __init__(self, guarantee: Guarantee, random_state: int | list[int] | None = None) -> None:
        self.guarantee = guarantee
        self.random_state = random_state

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        self.classes_, self.kinds_ = np.array([0, 1]), column_kinds(X)
        if len(X) > (most := MOST_ENTRIES // entries_a_row(self.kinds_)):
            raise InputError(
                f"With these columns private training takes at most {most:,} rows, and there are "
                f"{len(X):,}. Leave out some columns, or filter the rows."
            )
        slots, values = encode(X, self.kinds_)
        per_row = {"slots": slots, "values": values, "y": np.asarray(y, np.float32)}
        rng, width = np.random.default_rng(self.random_state), width_of(self.kinds_)
        constants = {
            "bound": CLIP * np.sqrt(1 + len(self.kinds_)),
            "noise_multiplier": self.guarantee.noise_multiplier,
        }
        sampler = poisson(per_row, self.guarantee.sampling_rate, width, rng)
        schedule = Schedule(self.guarantee.steps, rate=RATE)
        trained = train(OBJECTIVE, {"weights": np.zeros(width)}, sampler, constants, schedule, rng)
        self.weights_ = trained["weights"]
        return self

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        slots, values = encode(X, self.kinds_)
        score = expit((self.weights_[slots] * values).sum(axis=1, dtype=float))
        return np.column_stack([1 - score, score])

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.predict_proba(X).argmax(axis=1)
