"""One person's explanation, from the lime and shap libraries themselves."""

import threading
from collections.abc import Collection

import numpy as np
import pandas as pd

from fairdash.data.kinds import as_numbers, is_quantity
from fairdash.explain.explanation import Explanation
from fairdash.explain.pool import Pipeline, assembled, at_most, stacked, used_mask, value_codes

MOST_COLUMNS = 40
"""Past this the libraries take minutes, so callers name the columns that matter most."""

_numpy_global_seed = threading.Lock()


class Matrix:
    """People as the all-number matrix without gaps that both libraries need, and back again.

    Only `used` columns are in the matrix; the others keep the values of the pool's first person.
    On the way back each number becomes the nearest real value, so nobody is impossible.
    """

    def __init__(self, pool: pd.DataFrame, used: Collection[str] | None = None) -> None:
        self._pool = pool
        self.used = used_mask(pool.columns, used)
        self.categorical: list[int] = []
        self.values = np.empty((len(pool), self.used.sum()))
        for place, name in enumerate(pool.columns[self.used]):
            column = pool[name]
            if is_quantity(column) and column.nunique() > 2:
                numbers = as_numbers(column)
                below_all = 2 * np.nanmin(numbers) - np.nanmax(numbers)
                self.values[:, place] = np.where(np.isnan(numbers), below_all, numbers)
            else:
                self.values[:, place] = value_codes(column)
                self.categorical.append(place)

    def frame(self, matrix: np.ndarray) -> pd.DataFrame:
        places = np.cumsum(self.used) - 1

        def donors(j: int) -> np.ndarray:
            if not self.used[j]:
                return np.zeros(len(matrix), dtype=int)
            real, positions = np.unique(self.values[:, places[j]], return_index=True)
            return positions[np.searchsorted((real[1:] + real[:-1]) / 2, matrix[:, places[j]])]

        return assembled(self._pool, donors)


def library_explanation(
    method: str,
    pipeline: Pipeline,
    background: pd.DataFrame,
    person: pd.DataFrame,
    seed: int,
    used: Collection[str] | None = None,
) -> Explanation:
    """Explain the one row of `person` by `"lime"` or `"shap"`, varying only the `used` columns."""
    explainer, most = {"lime": (_by_lime, 5000), "shap": (_by_shap, 50)}[method]
    background = at_most(background, most, np.random.default_rng(seed))
    matrix = Matrix(stacked(person, background), used)
    outputs = np.asarray(pipeline(person), dtype=float)
    contributions, base = np.zeros(person.shape), outputs[0]
    if matrix.used.any():
        contributions[0, matrix.used], base = explainer(matrix, pipeline, seed)
    return Explanation(person, contributions, np.array([base]), outputs)


def _by_lime(matrix: Matrix, pipeline: Pipeline, seed: int) -> tuple[np.ndarray, float]:
    from lime.lime_tabular import LimeTabularExplainer

    width = matrix.values.shape[1]
    explainer = LimeTabularExplainer(
        matrix.values[1:],
        mode="regression",
        categorical_features=matrix.categorical,
        feature_selection="none",
        random_state=seed,
    )
    found = explainer.explain_instance(
        matrix.values[0],
        lambda samples: np.asarray(pipeline(matrix.frame(samples)), dtype=float),
        num_features=width,
    )
    weights = dict(found.local_exp[1])
    return np.array([weights[place] for place in range(width)]), found.intercept[1]


def _by_shap(matrix: Matrix, pipeline: Pipeline, seed: int) -> tuple[np.ndarray, float]:
    # The kernel explainer, because shap's default one spends seconds compiling on first use.
    import shap

    explainer = shap.KernelExplainer(
        lambda samples: np.asarray(pipeline(matrix.frame(samples)), dtype=float), matrix.values[1:]
    )
    with _numpy_global_seed:
        state = np.random.get_state()
        np.random.seed(seed)
        try:
            values = explainer.shap_values(matrix.values[0], nsamples=600, l1_reg=0, silent=True)
        finally:
            np.random.set_state(state)
    return values, float(explainer.expected_value)
