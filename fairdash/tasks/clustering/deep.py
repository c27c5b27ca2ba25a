"""Deep fair clustering (Li, Zhao and Liu 2020)."""

import jax
import jax.numpy as jnp
import numpy as np

from fairdash.mitigators.gradient.batches import LEAST_SLOTS, one_hot, padded_size, shuffled
from fairdash.mitigators.gradient.losses import TINY, group_entropy
from fairdash.mitigators.gradient.networks import forward, linear, network
from fairdash.mitigators.gradient.trainer import Array, Batch, Objective, Params, Schedule, train
from fairdash.mitigators.rows import trust
from fairdash.tasks.clustering.means import k_means

HIDDEN = 32
SCHEDULE = Schedule(steps=600, batch=256, rate=0.01, adversary_rate=0.02)
FAIRNESS = 4.0
STRUCTURE = 10.0


def _soft(z: Array, centres: Array) -> Array:
    squared = (z**2).sum(1)[:, None] - 2 * z @ centres.T + (centres**2).sum(1)
    nearness = 1 / (1 + abs(squared))
    return nearness / nearness.sum(1)[:, None]


def _assigned(params: Params, x: Array) -> Array:
    return _soft(x + forward(params["encoder"], x), params["centres"])


def _guess_loss(params: Params, batch: Batch) -> Array:
    soft = _assigned(params, batch.x)
    logits = forward(params["adversary"], soft * soft.shape[1] - 1)
    return group_entropy(logits, batch.member, batch.present) @ _weights(batch)


def _weights(batch: Batch) -> Array:
    """Each group counts alike, and a row with no group not at all."""
    weights = batch.member @ batch.weight
    return weights / jnp.maximum(weights.sum(), TINY)


def _loss(params: Params, batch: Batch) -> Array:
    soft, weights = _assigned(params, batch.x), _weights(batch)
    same_group = batch.member @ batch.member.T
    sharp = soft**2 / (same_group @ soft + soft)
    target = jax.lax.stop_gradient(sharp / sharp.sum(1)[:, None])
    clustering = (target * jnp.log((target + TINY) / (soft + TINY))).sum(1) @ weights
    drift = (soft @ soft.T - batch.alone @ batch.alone.T) ** 2 * same_group
    structure = (drift.sum(1) / jnp.maximum(same_group.sum(1), 1)) @ weights
    reversal = FAIRNESS * batch.strength * jnp.tanh(5 * batch.progress)
    return clustering + STRUCTURE * structure - reversal * _guess_loss(params, batch)


OBJECTIVE = Objective(_loss, _guess_loss, adversary_steps=2)


def deep_clusters(
    points: np.ndarray, groups: np.ndarray, centres: np.ndarray, strength: float, seed: int
) -> np.ndarray:
    """Each point's cluster, starting from these centres. `groups` is -1 where there is none."""
    rng, (count, width) = np.random.default_rng(seed), centres.shape
    slots = padded_size(int(groups.max()) + 1, LEAST_SLOTS)
    sizes = np.bincount(groups[groups >= 0], minlength=slots)
    alone = _soft(points, centres)
    for group in np.flatnonzero(sizes >= 2 * count):
        members = points[groups == group]
        alone[groups == group] = _soft(members, k_means(members, count, seed).cluster_centers_)
    start = {
        # The encoder starts as the identity: a table's columns need no pretraining.
        "encoder": network(rng, width, HIDDEN) + linear(HIDDEN, width),
        "centres": centres,
        "adversary": network(rng, count, HIDDEN, HIDDEN, slots),
    }
    per_row = {"x": points, "alone": alone, "member": one_hot(groups, slots)}
    sampler = shuffled({k: v.astype(np.float32) for k, v in per_row.items()}, SCHEDULE.batch, rng)
    weight = trust(sizes) / np.maximum(sizes, 1)
    constants = {"strength": strength, "present": sizes > 0, "weight": weight}
    return _assigned(train(OBJECTIVE, start, sampler, constants, SCHEDULE, rng), points).argmax(1)
