"""Minibatch training that compiles once for each loss and width.

Batches are gathered outside the compiled code, a few steps' worth at a time, so that the
number of rows, the number of steps and every constant can change without a new compilation.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any

import jax
import numpy as np
import optax
from jax.flatten_util import ravel_pytree

from fairdash.progress import steps

Array = Any
"""A numpy array, or its JAX stand-in inside a loss."""
Params = dict[str, Any]
"""Named arrays, or nested lists of them. The entry "adversary" belongs to the second player."""
Batch = SimpleNamespace
"""One step's rows and the constants, by name, with a random `key` and `progress` from 0 to 1."""
Sampler = Callable[[Params], Mapping[str, np.ndarray]]
"""From the parameters so far, the next round's arrays, each with one entry for each step."""

ROUND = 10
"""The steps in one call of the compiled code."""
MOST_STEPS = 20_000
ADAM = optax.scale_by_adam(b1=0.8, b2=0.98)


@dataclass(frozen=True)
class Objective:
    """What is compiled. Its functions must be defined once, at the top of a module."""

    loss: Callable[[Params, Batch], Array] | None = None
    adversary_loss: Callable[[Params, Batch], Array] | None = None
    """Minimised over the entry "adversary", after each step on all the other entries."""
    gradient: Callable[[Params, Batch], Params] | None = None
    """Replaces the gradient of `loss`. Any entry "adversary" in its result is ignored."""
    adversary_steps: int = 1
    optimiser: Any = ADAM
    """An optax transformation with no learning rate, whose state starts at zero."""


@dataclass(frozen=True)
class Schedule:
    steps: int = 200
    batch: int = 1024
    rate: float = 0.1
    adversary_rate: float = 0.1

    def __post_init__(self) -> None:
        if self.steps % ROUND or not 0 < self.steps <= MOST_STEPS:
            raise ValueError(f"steps must be a multiple of {ROUND}, up to {MOST_STEPS:,}.")


def _players(params: Params) -> tuple[Params, Params]:
    own = {name: value for name, value in params.items() if name != "adversary"}
    return own, {name: value for name, value in params.items() if name == "adversary"}


@partial(jax.jit, static_argnums=0)
def _round(
    objective: Objective, params: Params, moments: Any, per_step: Any, constants: Any
) -> tuple[Params, Any]:
    # Each player's parameters are one vector, so that its update compiles to one small kernel.
    (own, own_tree), (rival, rival_tree) = map(ravel_pytree, _players(params))
    gradient = objective.gradient or jax.grad(objective.loss)

    def descend(player: Any, slope: Params, rate: Array) -> Any:
        vector, moment = player
        update, moment = objective.optimiser.update(ravel_pytree(slope)[0], moment, vector)
        return vector - rate * update, moment

    def step(players: Any, inputs: Any) -> tuple[Any, None]:
        first, second = players
        arrays, (rate, adversary_rate) = inputs
        batch = Batch(**constants, **arrays)
        slope = gradient(own_tree(first[0]) | rival_tree(second[0]), batch)
        first = descend(first, _players(slope)[0], rate)

        def reply(_: int, second: Any) -> Any:
            now = own_tree(first[0]) | rival_tree(second[0])
            slope = jax.grad(objective.adversary_loss)(now, batch)
            return descend(second, _players(slope)[1], adversary_rate)

        if objective.adversary_loss:
            turns = objective.adversary_steps
            second = jax.lax.fori_loop(0, turns, reply, second, unroll=turns == 1)
        return (first, second), None

    (first, second), _ = jax.lax.scan(step, ((own, moments[0]), (rival, moments[1])), per_step)
    return own_tree(first[0]) | rival_tree(second[0]), (first[1], second[1])


def _single(tree: Any) -> Any:
    return jax.tree.map(lambda leaf: np.asarray(leaf, np.float32), tree)


def _resting(optimiser: Any, player: Params) -> Any:
    # Running the optimiser's own `init` would compile each of its operations separately.
    vector = np.zeros(sum(leaf.size for leaf in jax.tree.leaves(player)), np.float32)
    shapes = jax.eval_shape(optimiser.init, vector)
    return jax.tree.map(lambda leaf: np.zeros(leaf.shape, leaf.dtype), shapes)


def train(
    objective: Objective,
    params: Params,
    sampler: Sampler,
    constants: Mapping[str, Any],
    schedule: Schedule,
    rng: np.random.Generator,
) -> Params:
    """The trained parameters, as numpy arrays.

    The learning rate rises over the first twentieth of the steps and falls to nothing over the
    last two thirds, which averages out the batches' noise and settles an adversary's game.
    """
    params, constants = _single(params), _single(dict(constants))
    moments = tuple(_resting(objective.optimiser, player) for player in _players(params))
    shares = (np.arange(schedule.steps, dtype=np.float32) + 0.5) / schedule.steps
    for progress in steps(list(shares.reshape(-1, ROUND)), "Training"):
        pace = np.interp(progress, [0, 0.05, 1 / 3, 1], [0, 1, 1, 0])
        rates = _single((pace * schedule.rate, pace * schedule.adversary_rate))
        keys = rng.integers(2**32, size=(ROUND, 2), dtype=np.uint32)
        arrays = {**sampler(params), "key": keys, "progress": progress}
        params, moments = jax.device_get(
            _round(objective, params, moments, (arrays, rates), constants)
        )
    return jax.tree.map(np.array, params)
