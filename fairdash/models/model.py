"""A base learner with its encoder: the unmitigated model."""

import pkgutil
import warnings
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import ClassifierTags, RegressorTags, Tags

from fairdash.models.encoding import Encoder
from fairdash.models.learners import LEARNERS
from fairdash.models.logistic import NewtonLogistic
from fairdash.models.settings import with_defaults

NEWTON_WIDTH = 500
"""Newton's method is the fastest solver until its Hessian grows past about this many columns."""

# The number of passes is the user's setting, so reaching it is no news.
warnings.filterwarnings("ignore", "Stochastic Optimizer", ConvergenceWarning)


def tagged(tags: Tags, task: str) -> Tags:
    """Tell scikit-learn whether an estimator that serves both tasks classifies or regresses."""
    if task == "regression":
        tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
    else:
        tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags(multi_class=False)
    return tags


def binary_labels(y: Any) -> tuple[np.ndarray, np.ndarray]:
    """The two classes, and the labels as 0 and 1. The class that sorts last is positive."""
    y = np.asarray(y)
    classes = np.sort(pd.unique(y))
    if len(classes) == 1 and classes[0] in (0, 1):
        classes = np.array([0, 1], dtype=y.dtype)
    if len(classes) != 2:
        raise ValueError(f"y must hold two classes, but it holds {len(classes)}.")
    return classes, (y == classes[1]).astype(np.int8)


class Model(BaseEstimator):
    """One of `LEARNERS`, fitted on a frame of the user's own columns.

    >>> X = pd.DataFrame({"job": ["a", "b", "a", "b"], "age": [30, None, 50, 40]})
    >>> Model("logistic").fit(X, [0, 1, 0, 1]).predict(X).tolist()
    [0, 1, 0, 1]
    """

    def __init__(
        self,
        key: str = "logistic",
        settings: Mapping[str, Any] | None = None,
        task: str = "classification",
        random_state: int = 0,
    ) -> None:
        self.key = key
        self.settings = settings
        self.task = task
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: np.ndarray | None = None) -> Self:
        X = pd.DataFrame(X)
        self.encoder_ = Encoder(LEARNERS[self.key].form).fit(X)
        return self.fit_encoded(self.encoder_.transform(X), y, sample_weight)

    def fit_encoded(self, matrix: Any, y: Any, sample_weight: np.ndarray | None = None) -> Self:
        """Fit on the output of `encoder_`, for methods that refit on the same rows many times."""
        if self.task == "regression":
            # Every learner then sees amounts of one size, whatever the currency.
            self.centre_, self.scale_ = np.mean(y), np.std(y) or 1.0
            y = (np.asarray(y) - self.centre_) / self.scale_
        else:
            self.classes_, y = binary_labels(y)
        learnable = matrix.shape[1] > 0 and np.ptp(y) > 0
        self.learner_ = self._learner(*matrix.shape) if learnable else DummyRegressor()
        if sparse.issparse(matrix) and 3 * matrix.nnz > np.prod(matrix.shape):
            matrix = matrix.toarray()  # Mostly numbers, where sparse products are the slower.
        self.learner_.fit(matrix, y, sample_weight=sample_weight)
        return self

    def _learner(self, rows: int, width: int) -> Any:
        declared = LEARNERS[self.key]
        regression = self.task == "regression"
        options = with_defaults(declared.settings, self.settings or {}) | dict(declared.fixed)
        if self.key == "logistic" and regression:
            options = {"alpha": options["penalty"]}
        elif self.key == "logistic" and width <= NEWTON_WIDTH:
            return NewtonLogistic(C=1 / options["penalty"])
        elif self.key == "logistic":
            options = {"C": 1 / options["penalty"], "solver": "newton-cg"}
        elif self.key == "boosting":
            options["categorical_features"] = self.encoder_.is_text_
        elif self.key == "mlp":
            # A small table needs small batches to get enough steps out of few passes.
            options["batch_size"] = int(np.clip(rows // 40, 1, 200))
        kind = pkgutil.resolve_name(declared.regressor if regression else declared.classifier)
        return kind(**options, random_state=self.random_state)

    def score_encoded(self, matrix: Any) -> np.ndarray:
        """The chance of the positive class, or the predicted amount."""
        if self.task == "regression":
            return self.learner_.predict(matrix) * self.scale_ + self.centre_
        if isinstance(self.learner_, DummyRegressor):
            return self.learner_.predict(matrix)
        return self.learner_.predict_proba(matrix)[:, 1].astype(float)

    def _score(self, X: Any) -> np.ndarray:
        return self.score_encoded(self.encoder_.transform(pd.DataFrame(X)))

    def predict_proba(self, X: Any) -> np.ndarray:
        score = self._score(X)
        return np.column_stack([1 - score, score])

    def predict(self, X: Any) -> np.ndarray:
        score = self._score(X)
        return score if self.task == "regression" else self.classes_[(score >= 0.5).astype(int)]

    def __sklearn_tags__(self) -> Tags:
        return tagged(super().__sklearn_tags__(), self.task)
