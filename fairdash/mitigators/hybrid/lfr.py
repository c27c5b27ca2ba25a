"""Learning fair representations (Zemel et al. 2013)."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from scipy.special import expit, logit, softmax

from fairdash.mitigators.gradient.base import GradientMitigator
from fairdash.mitigators.gradient.losses import TINY, eased_in, mean_over
from fairdash.mitigators.gradient.trainer import Array, Batch, Objective, Params, Schedule
from fairdash.mitigators.rows import Rows

PARITY_WEIGHT = 0.8
REBUILDING_WEIGHT = 0.05
SOFTNESS = 4.0


def _nearness(params: Params, x: Array) -> Array:
    """Minus the weighted squared distance to each prototype, up to a constant for each row."""
    scaled = params["prototypes"] * params["scales"] ** 2
    return 2 * (x @ scaled.T) - (scaled * params["prototypes"]).sum(axis=1)


def _loss(params: Params, batch: Batch) -> Array:
    prototypes = params["prototypes"]
    memberships = jax.nn.softmax(_nearness(params, batch.x))
    score = jnp.clip(memberships @ jax.nn.sigmoid(params["labels"]), TINY, 1 - TINY)
    entropy = -jnp.log(jnp.where(batch.y > 0, score, 1 - score)).mean()

    # |x − Mv|² without its constant |x|², so that the rebuilt rows are never formed.
    overlap = memberships @ (prototypes @ prototypes.T) - 2 * batch.x @ prototypes.T
    rebuilding = (memberships * overlap).sum(axis=1).mean() / batch.columns

    overall = mean_over(memberships.T, batch.member.sum(axis=1))
    gaps = jnp.abs(mean_over(memberships.T, batch.member) - overall[:, None]).sum(axis=0)
    parity = gaps @ (batch.share * batch.trust * batch.member.any(axis=0))
    weight = PARITY_WEIGHT * batch.strength**2 * eased_in(batch)
    # Without this pull toward soft memberships, a small table is learnt by heart.
    steepness = ((prototypes * params["scales"] ** 2) ** 2).sum() / batch.row_count
    return entropy + REBUILDING_WEIGHT * rebuilding + weight * parity + SOFTNESS * steepness


class LearnedFairRepresentation(GradientMitigator):
    """Describes each person as a mix of prototypes that every group uses equally.

    The score is the same mix of the prototypes' labels.
    """

    prototypes: int = 8

    objective = Objective(_loss)
    schedule = Schedule(rate=0.05)

    def _start(self, rng: np.random.Generator) -> Params:
        used = np.arange(self.width_) < len(self.encoder_.sources_)
        return {
            "prototypes": rng.normal(0, 0.1, (self.prototypes, self.width_)) * used,
            "scales": np.full(self.width_, 0.5),
            # Prototypes that start with one label give the distances nothing to learn from.
            "labels": self.prior_ + np.linspace(-2, 2, self.prototypes),
        }

    def _constants(self, rows: Rows) -> dict[str, Any]:
        return super()._constants(rows) | {"columns": max(rows.X.shape[1], 1)}

    def _memberships(self, x: Any) -> np.ndarray:
        return softmax(_nearness(self.params_, x), axis=1)

    def _output(self, x: Any, groups: np.ndarray) -> np.ndarray:
        labels = expit(self.params_["labels"].astype(float))
        return logit((self._memberships(x) * labels).sum(axis=1))

    def transform(self, X: Any) -> np.ndarray:
        """The representation: each row's share in each prototype."""
        return self._memberships(self._encoded(self._rows(X, None)))
