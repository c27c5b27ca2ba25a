"""Fairness through awareness (Dwork et al. 2012), as a penalty on pairs of neighbours."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from sklearn.neighbors import NearestNeighbors

from fairdash.mitigators.gradient.base import GradientMitigator
from fairdash.mitigators.gradient.batches import shuffled
from fairdash.mitigators.gradient.losses import outputs, plain_loss
from fairdash.mitigators.gradient.networks import forward
from fairdash.mitigators.gradient.trainer import Array, Batch, Objective, Params, Sampler
from fairdash.mitigators.rows import Rows

WEIGHT = 1.0
MOST_PEOPLE = 3_000
NEIGHBOURS = 5
PAIRS_IN_A_BATCH = 256


def _loss(params: Params, batch: Batch) -> Array:
    one, other = (
        jax.nn.sigmoid(forward(params["model"], x)[:, 0]) for x in (batch.one, batch.other)
    )
    excess = jnp.maximum(jnp.abs(one - other) - batch.allowed, 0).mean()
    return plain_loss(outputs(params, batch), params, batch) + WEIGHT * batch.strength * excess


def neighbours(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs of near rows, and their distance as a share of that between two random rows."""
    typical = np.sqrt(2 * points.var(axis=0).sum())
    if not typical:
        everyone = np.arange(len(points))
        return everyone, np.roll(everyone, 1), np.zeros(len(points))
    count = min(NEIGHBOURS, len(points) - 1)
    distances, others = NearestNeighbors(n_neighbors=count).fit(points).kneighbors()
    return np.repeat(np.arange(len(points)), count), others.ravel(), distances.ravel() / typical


class Lipschitz(GradientMitigator):
    """Logistic regression that pays when two people's scores differ more than they do.

    Distance is Euclidean over the encoded columns, with the sensitive ones left out.
    """

    allowance: float = 0.2
    """The difference in score that is allowed between two people a typical distance apart."""

    objective = Objective(_loss)

    def _sampler(self, rows: Rows, per_row: dict[str, Any], rng: np.random.Generator) -> Sampler:
        x = per_row["x"][rng.permutation(len(rows))[:MOST_PEOPLE]]
        measured = np.flatnonzero(~self._is_sensitive(rows)[: len(self.encoder_.sources_)])
        one, other, distances = neighbours(x[:, measured].toarray())
        allowed = (self.allowance * distances).astype(np.float32)
        pairs = {"one": x[one], "other": x[other], "allowed": allowed}
        draw_rows = super()._sampler(rows, per_row, rng)
        draw_pairs = shuffled(pairs, PAIRS_IN_A_BATCH, rng)
        return lambda params: {**draw_rows(params), **draw_pairs(params)}
