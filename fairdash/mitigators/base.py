"""What all mitigators share: the scikit-learn interface around `_fit`, `_score` and `_chance`."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Self, dataclass_transform

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import Tags

from fairdash.mitigators.rows import (
    THRESHOLD,
    Rows,
    chances_of,
    draw,
    fit_on,
    scores_of,
    unseen_scores,
)
from fairdash.models.model import Model, binary_labels, tagged


@dataclass_transform(kw_only_default=True, eq_default=False)
class _Declared(BaseEstimator, ABC):
    """Annotated class attributes are the keyword parameters of the constructor."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        dataclass(cls, eq=False, repr=False, kw_only=True)


class Mitigator(_Declared):
    """A scikit-learn estimator whose methods also take each row's `sensitive_features`."""

    strength: float = 1.0
    """From 0, no intervention, to 1, the strongest."""
    notion: str = "statistical_parity"
    favourable: int = 1
    """The label that is good for the person: 0 where a positive decision harms."""
    task: str = "classification"
    random_state: int = 0

    @abstractmethod
    def _fit(self, rows: Rows) -> None:
        """Learn from the rows. What the user should know goes in `notes_` and `tables_`."""

    @abstractmethod
    def _score(self, rows: Rows) -> np.ndarray:
        """The chance of a positive label, or the predicted amount."""

    def _chance(self, rows: Rows) -> np.ndarray:
        """The chance of a positive decision."""
        return (self._score(rows) >= THRESHOLD).astype(float)

    def _training_rows(self, X: Any, y: Any, sensitive_features: Any) -> Rows:
        if not 0 <= self.strength <= 1:
            raise ValueError(f"strength must be from 0 to 1, not {self.strength}.")
        if self.task != "regression":
            self.classes_, y = binary_labels(y)
        rows = Rows.of(X, y, sensitive_features)
        self.group_names_ = rows.group_names
        self.notes_: list[str] = []
        self.tables_: dict[str, pd.DataFrame] = {}
        return rows

    def _rows(self, X: Any, sensitive_features: Any) -> Rows:
        return Rows.of(X, None, sensitive_features, self.group_names_)

    def fit(self, X: Any, y: Any, *, sensitive_features: Any = None) -> Self:
        self._fit(self._training_rows(X, y, sensitive_features))
        return self

    def predict_proba(self, X: Any, *, sensitive_features: Any = None) -> np.ndarray:
        """The score. A group threshold changes the decision and leaves this as it is."""
        score = self._score(self._rows(X, sensitive_features))
        return np.column_stack([1 - score, score])

    def decision_chance(self, X: Any, *, sensitive_features: Any = None) -> np.ndarray:
        """The chance of a positive decision: 0 or 1 unless the method randomises."""
        return self._chance(self._rows(X, sensitive_features))

    def predict(self, X: Any, *, sensitive_features: Any = None) -> np.ndarray:
        rows = self._rows(X, sensitive_features)
        if self.task == "regression":
            return self._score(rows)
        return self.classes_[draw(self._chance(rows), rows.X, self.random_state).astype(int)]

    def __sklearn_tags__(self) -> Tags:
        return tagged(super().__sklearn_tags__(), self.task)


class Wrapper(Mitigator):
    """A mitigator around any estimator, another mitigator included, fitted as `estimator_`."""

    estimator: Any = None
    """By default, logistic regression on the user's own columns."""

    def _inner(self) -> Any:
        if self.estimator is None:
            return Model(task=self.task, random_state=self.random_state)
        return self.estimator

    def _fit_inner(self, rows: Rows, weights: np.ndarray | None = None) -> None:
        self.estimator_ = fit_on(self._inner(), self._inputs(rows), weights, self.random_state)

    def _inputs(self, rows: Rows) -> Rows:
        """The rows as the inner estimator is to see them."""
        return rows

    def _score(self, rows: Rows) -> np.ndarray:
        return scores_of(self.estimator_, self._inputs(rows))

    def _chance(self, rows: Rows) -> np.ndarray:
        return chances_of(self.estimator_, self._inputs(rows))


def decides_by_score(fitted: Any) -> bool:
    """Whether the decision is only the score at the usual threshold, so one pass gives both."""
    if not isinstance(fitted, Mitigator) or type(fitted)._chance is Mitigator._chance:
        return True
    passes_on = isinstance(fitted, Wrapper) and type(fitted)._chance is Wrapper._chance
    return passes_on and decides_by_score(getattr(fitted, "estimator_", None))


class PostProcessor(Wrapper):
    """A mitigator that needs only scores and groups, so it also works on a vendor's scores.

    In `_fit_scores`, `adjusted` and `decided` the scores are passed beside the rows, whose
    columns must not be read. Where there are no labels, `y` holds the unmitigated decisions.
    """

    threshold: float = THRESHOLD
    """The unmitigated decision is positive from this score up."""

    @abstractmethod
    def _fit_scores(self, scores: np.ndarray, rows: Rows) -> None: ...

    def adjusted(self, scores: np.ndarray, rows: Rows) -> np.ndarray:
        """The scores after the method. Most methods leave them alone."""
        return scores

    def decided(self, scores: np.ndarray, rows: Rows) -> np.ndarray:
        """The chance of a positive decision, from the unadjusted scores."""
        return (self.adjusted(scores, rows) >= self.threshold).astype(float)

    def fit_scores(self, scores: Any, y: Any = None, *, sensitive_features: Any) -> Self:
        """Learn from scores of rows that their model was not trained on."""
        scores = np.asarray(scores, dtype=float)
        y = (scores >= self.threshold).astype(np.int8) if y is None else y
        self._fit_scores(scores, self._training_rows(scores, y, sensitive_features))
        return self

    def decide_scores(self, scores: Any, *, sensitive_features: Any) -> np.ndarray:
        """The chance of a positive decision for each score."""
        scores = np.asarray(scores, dtype=float)
        return self.decided(scores, self._rows(scores, sensitive_features))

    def _fit(self, rows: Rows) -> None:
        self._fit_inner(rows)
        self._fit_scores(unseen_scores(self.estimator_, rows, self.random_state), rows)

    def _score(self, rows: Rows) -> np.ndarray:
        return self.adjusted(scores_of(self.estimator_, rows), rows)

    def _chance(self, rows: Rows) -> np.ndarray:
        return self.decided(scores_of(self.estimator_, rows), rows)
