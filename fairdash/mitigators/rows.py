"""The rows that a mitigator works on, and how it hands them to the estimator that it wraps."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone, is_regressor
from sklearn.utils.validation import has_fit_parameter

from fairdash.data.grouping import intersect
from fairdash.data.matching import as_categories, match_key
from fairdash.models.splits import folds
from fairdash.progress import steps

THRESHOLD = 0.5
TRUSTED_SIZE = 30
INNER_FOLDS = 3


@dataclass(frozen=True, eq=False)
class Rows:
    X: pd.DataFrame
    sensitive: pd.DataFrame
    """One category column for each sensitive column; no columns when none were given."""
    groups: np.ndarray
    """Positions in `group_names`; -1 for a group that is missing or was not seen in training."""
    group_names: tuple[str, ...]
    y: np.ndarray
    """0 and 1, or amounts for regression. All zeros when predicting."""

    @classmethod
    def of(
        cls, X: Any, y: Any, sensitive_features: Any, group_names: tuple[str, ...] | None = None
    ) -> Self:
        """Pair the inputs by position. Without `group_names` they are those that occur."""
        X = pd.DataFrame(X)
        y = np.zeros(len(X), np.int8) if y is None else np.asarray(y)
        given = pd.DataFrame(sensitive_features)
        if sensitive_features is None or not len(given.columns):
            nobody = np.full(len(X), -1)
            return cls(X, pd.DataFrame(index=X.index), nobody, group_names or (), y)
        if len(given) != len(X):
            raise ValueError(f"X has {len(X)} rows, but sensitive_features has {len(given)}.")
        if not isinstance(sensitive_features, pd.DataFrame) and given.columns[0] == 0:
            # Unnamed, so it must not be mistaken for the first column of an unnamed X.
            given = given.add_prefix("group ")
        sensitive = pd.DataFrame(
            {name: as_categories(column) for name, column in given.items()}, index=X.index
        )
        groups = intersect(sensitive)
        if group_names is None:
            # In order of appearance, so that no result depends on how a group is spelled.
            present = pd.unique(groups.codes)
            group_names = tuple(groups.categories[present[present >= 0]])
        known = {match_key(name): code for code, name in enumerate(group_names)}
        codes = [known.get(match_key(name), -1) for name in groups.categories]
        return cls(X, sensitive, np.array([*codes, -1])[groups.codes], group_names, y)

    def __len__(self) -> int:
        return len(self.X)

    def take(self, positions: np.ndarray) -> Self:
        return replace(
            self,
            X=self.X.take(positions),
            sensitive=self.sensitive.take(positions),
            groups=self.groups[positions],
            y=self.y[positions],
        )

    def without(self, columns: Any) -> Self:
        return replace(self, X=self.X.drop(columns=list(columns), errors="ignore"))

    def sum_by_group(self, values: np.ndarray | None = None) -> np.ndarray:
        """Each group's sum of the values, or its size."""
        return np.bincount(self.groups + 1, values, len(self.group_names) + 1)[1:]


def trust(sizes: np.ndarray) -> np.ndarray:
    """How far a group's own figures are followed, from 0 (the overall rule) to 1."""
    return np.minimum(1.0, sizes / TRUSTED_SIZE)


def _group_arguments(estimator: Any, rows: Rows) -> dict[str, Any]:
    takes_groups = has_fit_parameter(estimator, "sensitive_features")
    return {"sensitive_features": rows.sensitive} if takes_groups else {}


def resampled(weights: np.ndarray, seed: int) -> np.ndarray:
    """Positions in which each row appears its weight's number of times, rounded up or down."""
    rng = np.random.default_rng(seed)
    order = rng.permutation(len(weights))
    order = order[np.argsort(weights[order], kind="stable")]
    ends = np.cumsum(weights[order]) / weights.mean()
    picks = np.searchsorted(ends, np.arange(len(weights)) + rng.random())
    return np.sort(order[np.minimum(picks, len(order) - 1)])


def fit_on(estimator: Any, rows: Rows, weights: np.ndarray | None = None, seed: int = 0) -> Any:
    """A fitted copy. An estimator that takes no weights gets rows resampled by them."""
    arguments = {}
    if weights is not None and has_fit_parameter(estimator, "sample_weight"):
        arguments["sample_weight"] = weights
    elif weights is not None:
        rows = rows.take(resampled(weights, seed))
    return clone(estimator).fit(rows.X, rows.y, **arguments, **_group_arguments(estimator, rows))


def scores_of(estimator: Any, rows: Rows) -> np.ndarray:
    """The chance of a positive label, or the predicted amount."""
    arguments = _group_arguments(estimator, rows)
    if is_regressor(estimator):
        return estimator.predict(rows.X, **arguments)
    return estimator.predict_proba(rows.X, **arguments)[:, 1]


def chances_of(estimator: Any, rows: Rows) -> np.ndarray:
    """The chance of a positive decision."""
    if hasattr(estimator, "decision_chance"):
        return estimator.decision_chance(rows.X, sensitive_features=rows.sensitive)
    return (scores_of(estimator, rows) >= THRESHOLD).astype(float)


def strata_of(groups: np.ndarray, y: np.ndarray | None) -> np.ndarray:
    """One number for each group and label. Amounts do not stratify."""
    label = y if y is not None and np.isin(y, (0, 1)).all() else 0
    return 2 * groups.astype(np.intp) + label


def unseen_scores(fitted: Any, rows: Rows, seed: int) -> np.ndarray:
    """Each training row's score from a copy of the estimator that never saw that row."""
    scores = np.empty(len(rows))
    splits = folds(strata_of(rows.groups, rows.y), INNER_FOLDS, seed)
    for seen, unseen in steps(splits, "Scoring rows that the model has not seen"):
        scores[unseen] = scores_of(fit_on(fitted, rows.take(seen)), rows.take(unseen))
    # With few distinct people the copies' scores scatter around each of the model's own, and a
    # threshold inside that scatter would take all of them or none. So ties are restored.
    own = scores_of(fitted, rows)
    for group in np.unique(rows.groups):
        members = rows.groups == group
        values = np.unique(own[members])
        scores[members] = values[np.searchsorted((values[1:] + values[:-1]) / 2, scores[members])]
    return scores


def draw(chances: np.ndarray, frame: pd.DataFrame, seed: int) -> np.ndarray:
    """Decide each row by its own content alone, so that order and company do not matter."""
    if np.isin(chances, (0, 1)).all():
        return chances == 1
    content = pd.util.hash_pandas_object(frame, index=False).to_numpy()
    return pd.util.hash_array(content + np.uint64(seed)) / 2.0**64 < chances
