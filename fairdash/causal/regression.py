"""The conditional means that an effect is built from, each predicted for unseen rows."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from fairdash.data.kinds import as_numbers, is_text
from fairdash.models.splits import Split
from fairdash.progress import steps

MOST_TRAINING_ROWS = 30_000
MOST_CATEGORIES = 60
ROWS_PER_CELL = 15


def finite_numbers(column: pd.Series) -> pd.Series | None:
    """A numeric or date column as floats, missing where not finite. None for categories."""
    if is_text(column):
        return None
    return pd.Series(as_numbers(column), index=column.index).replace([np.inf, -np.inf], np.nan)


def common_codes(column: pd.Series, most: int) -> np.ndarray:
    """Codes from 0 for the commonest value. Missing is a value, and the rarest share a code."""
    codes, _ = pd.factorize(column, use_na_sentinel=False)
    rank = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))
    return np.minimum(rank[codes], most - 1)


class Regression:
    """E[target | columns] for every row, learned from the rows marked in `among`.

    Where the columns take a few well-filled combinations of values, this is the exact mean of
    each. Otherwise it is gradient boosting, fitted without the row's own fold.
    """

    def __init__(self, frame: pd.DataFrame, folds: list[Split], smallest_group: int) -> None:
        self._folds = folds
        self._matrix = np.empty(frame.shape)
        self._categorical = np.zeros(frame.shape[1], dtype=bool)
        cells: np.ndarray | None = np.zeros(len(frame), dtype=np.int64)
        for at, (_, column) in enumerate(frame.items()):
            numbers = finite_numbers(column)
            self._categorical[at] = numbers is None
            self._matrix[:, at] = (
                common_codes(column, MOST_CATEGORIES) if numbers is None else numbers
            )
            if cells is not None:
                codes, values = pd.factorize(self._matrix[:, at], use_na_sentinel=False)
                cells, seen = pd.factorize(cells * len(values) + codes)
                least = min(np.bincount(cells).min(), smallest_group / len(seen))
                cells = cells if least >= ROWS_PER_CELL else None
        self._cells = cells

    def chance(self, event: np.ndarray, among: np.ndarray) -> np.ndarray:
        if min(event[among].sum(), (~event[among]).sum()) < ROWS_PER_CELL:
            return np.full(len(event), event[among].mean())
        return self._predict(HistGradientBoostingClassifier, event.astype(float), among)

    def mean(self, target: np.ndarray, among: np.ndarray) -> np.ndarray:
        return self._predict(HistGradientBoostingRegressor, target, among)

    def _predict(self, learner: Any, target: np.ndarray, among: np.ndarray) -> np.ndarray:
        overall = target[among].mean()
        predicted = np.full(len(target), overall)
        if self._cells is not None:
            means = pd.Series(target[among]).groupby(self._cells[among]).mean()
            return means.reindex(self._cells, fill_value=overall).to_numpy()
        for seen, unseen in steps(self._folds, "Estimating causal effects"):
            train = _thinned(seen[among[seen]])
            matrix = self._matrix[train]
            useful = ~np.isnan(matrix).all(axis=0)
            # Early stopping needs two rows of a second value, one to learn from and one to check.
            varied = np.sort(target[train])[[1, -2]]
            if not useful.any() or varied[0] == varied[1]:
                predicted[unseen] = target[train].mean()
                continue
            model = learner(
                learning_rate=0.15,
                max_iter=150,
                max_leaf_nodes=6,
                min_samples_leaf=int(np.clip(len(train) // 50, 10, 60)),
                l2_regularization=1.0,
                categorical_features=self._categorical[useful],
                early_stopping=True,
                validation_fraction=0.2,
                n_iter_no_change=5,
                random_state=0,
            ).fit(matrix[:, useful], target[train])
            rows = self._matrix[unseen][:, useful]
            is_chance = learner is HistGradientBoostingClassifier
            predicted[unseen] = (
                model.predict_proba(rows)[:, 1] if is_chance else model.predict(rows)
            )
        return predicted


def _thinned(rows: np.ndarray) -> np.ndarray:
    if len(rows) <= MOST_TRAINING_ROWS:
        return rows
    return np.random.default_rng(0).choice(rows, MOST_TRAINING_ROWS, replace=False)
