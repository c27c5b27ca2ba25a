"""Small networks that run on JAX arrays in training and on numpy arrays afterwards."""

from itertools import pairwise

import numpy as np

from fairdash.mitigators.gradient.trainer import Array

Layers = list[tuple[Array, Array]]
LEAK = 0.1


def linear(inputs: int, outputs: int = 1, bias: float = 0.0) -> Layers:
    """One layer whose weights start at zero."""
    return [(np.zeros((inputs, outputs)), np.full(outputs, bias, float))]


def network(rng: np.random.Generator, *widths: int) -> Layers:
    """Random layers from the first width, through the hidden ones, to the last."""
    return [
        (rng.normal(0, np.sqrt(2 / (inputs + outputs)), (inputs, outputs)), np.zeros(outputs))
        for inputs, outputs in pairwise(widths)
    ]


def forward(layers: Layers, x: Array) -> Array:
    """Leaky ReLU between the layers, and nothing after the last. `x` may be sparse."""
    for weights, bias in layers[:-1]:
        x = x @ weights + bias
        x = x.__array_namespace__().where(x > 0, x, LEAK * x)
    weights, bias = layers[-1]
    return x @ weights + bias
