"""A probe is a set of synthetic people, made without a model, that can explain any model."""

from collections.abc import Callable, Collection
from typing import Protocol

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.explain.explanation import Explanation
from fairdash.explain.lime_probe import LimeProbe
from fairdash.explain.shap_probe import ShapProbe
from fairdash.words import listed


class Probe(Protocol):
    rows: pd.DataFrame
    samples: pd.DataFrame

    def explain(self, outputs: np.ndarray, used: Collection[str] | None = None) -> Explanation:
        """Explain `rows` from a pipeline's outputs on `samples`. Unused columns get exactly 0."""


METHODS: dict[str, Callable[[pd.DataFrame, pd.DataFrame, int], Probe]] = {
    "lime": LimeProbe,
    "shap": ShapProbe,
}


def make_probe(method: str, background: pd.DataFrame, rows: pd.DataFrame, seed: int) -> Probe:
    """Prepare to explain `rows` against the people in `background`.

    >>> people = pd.DataFrame({"age": [20.0, 30, 40, 50], "height": [1.6, 1.9, 1.7, 1.8]})
    >>> probe = make_probe("shap", people, people, seed=0)
    >>> ranking = probe.explain(2 * probe.samples["age"].to_numpy()).ranking()
    >>> ranking["importance"].tolist()
    [20.0, 0.0]
    """
    if method not in METHODS:
        raise InputError(f"There is no explainer “{method}”. Choose {listed(METHODS, last='or')}.")
    if rows.empty or background.empty:
        raise InputError("There is nothing to explain: at least one row and one column are needed.")
    return METHODS[method](background, rows, seed)
