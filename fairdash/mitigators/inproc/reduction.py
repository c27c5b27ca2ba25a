"""What Fairlearn's reductions need from us: the constraints, and a learner that refits quickly."""

import copy
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from cachetools import LRUCache
from fairlearn.reductions import ClassificationMoment, ErrorRate
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

from fairdash.mitigators.base import Wrapper
from fairdash.mitigators.cells import Band, Cells
from fairdash.mitigators.rows import THRESHOLD, Rows, fit_on, scores_of, strata_of
from fairdash.models.model import Model
from fairdash.progress import steps

REMEMBERED_FITS = 12
USUAL_FITS = 40


class WithinBand(ClassificationMoment):
    """Each cell's rate stays within the band: first all upper bounds, then all lower ones.

    Fairlearn's own constraints have one bound for all groups, however small, and cannot leave
    out a row that has no group.
    """

    # Grid search reads these, and has no use for them when it is given its grid.
    pos_basis = neg_basis = neg_basis_present = default_objective_lambda_vec = None

    def __init__(self, cells: Cells, band: Band) -> None:
        super().__init__()
        self.cells = cells
        self.band = band

    def load_data(self, X: Any, y: Any, *, sensitive_features: Any = None) -> None:
        super().load_data(X, pd.Series(y))

    @property
    def index(self) -> pd.Index:
        return pd.RangeIndex(2 * self.cells.sizes.size)

    def default_objective(self) -> ErrorRate:
        return ErrorRate()

    def gamma(self, predictor: Callable[[Any], np.ndarray]) -> pd.Series:
        deviations = self.cells.deviations(predictor(self.X))
        return pd.Series(np.r_[deviations, -deviations].ravel())

    def bound(self) -> pd.Series:
        return pd.Series(np.r_[self.band.upper, -self.band.lower].ravel())

    def _net(self, lambda_vec: pd.Series) -> np.ndarray:
        down, up = lambda_vec.to_numpy().reshape(2, *self.cells.sizes.shape)
        return down - up

    def multipliers(self, net: np.ndarray) -> pd.Series:
        """Fairlearn's form of one signed multiplier for each cell."""
        return pd.Series(np.r_[net, -net].ravel().clip(0))

    def project_lambda(self, lambda_vec: pd.Series) -> pd.Series:
        return self.multipliers(self._net(lambda_vec))

    def signed_weights(self, lambda_vec: pd.Series) -> pd.Series:
        return pd.Series(-self.total_samples * self.cells.slopes(self._net(lambda_vec)))


class _Refitted(Model):
    """A copy of a fitted model. Logistic regression starts its next fit where the last ended."""

    @classmethod
    def after(cls, model: Model) -> Self:
        refitted = cls()
        refitted.__dict__.update(vars(model))
        return refitted

    def _learner(self, rows: int, width: int) -> Any:
        if isinstance(self.learner_, LogisticRegression):
            return copy.deepcopy(self.learner_).set_params(warm_start=True)
        return super()._learner(rows, width)


class Oracle:
    """The estimator that Fairlearn copies and fits. It only ever sees the training rows.

    Its copies share one encoding and the latest fits. Fairlearn asks for the same fit several
    times, and a new one starts from the nearest.
    """

    def __init__(self, plain: Any, rows: Rows, seed: int) -> None:
        self.plain, self.rows, self.seed = plain, rows, seed
        self.matrix = plain.encoder_.transform(rows.X) if isinstance(plain, Model) else None
        # Rows of one group and label share their weight, so one of each identifies a fit.
        self.examples = np.unique(strata_of(rows.groups, rows.y), return_index=True)[1]
        self.model, self.decisions = plain, self._decide(plain)
        self.fits: LRUCache[tuple[float, ...], tuple[Any, np.ndarray]] = LRUCache(REMEMBERED_FITS)
        self.fits[self._key(rows.y, np.ones(len(rows)))] = self.model, self.decisions

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return copy.copy(self)

    def _key(self, y: np.ndarray, weights: np.ndarray) -> tuple[float, ...]:
        return tuple(((2 * y[self.examples] - 1) * weights[self.examples]).round(6))

    def _decide(self, model: Any) -> np.ndarray:
        encoded = self.matrix is not None
        scores = model.score_encoded(self.matrix) if encoded else scores_of(model, self.rows)
        return (scores >= THRESHOLD).astype(np.int8)

    def fit(self, X: Any, y: Any, sample_weight: Any) -> Self:
        y, weights = np.asarray(y), np.asarray(sample_weight / np.mean(sample_weight))
        key = self._key(y, weights)
        if key not in self.fits:
            # How many fits it takes is not known beforehand.
            next(steps(range(USUAL_FITS), "Refitting the model under the constraint"))
            model = self._refit(y, weights, key)
            self.fits[key] = model, self._decide(model)
        self.model, self.decisions = self.fits[key]
        return self

    def _refit(self, y: np.ndarray, weights: np.ndarray, key: tuple[float, ...]) -> Any:
        if self.matrix is None:
            return fit_on(self.plain, replace(self.rows, y=y), weights, self.seed)
        nearest = min(self.fits, key=lambda other: np.abs(np.subtract(other, key)).sum())
        return _Refitted.after(self.fits[nearest][0]).fit_encoded(self.matrix, y, weights)

    def predict(self, X: Any) -> np.ndarray:
        return self.decisions


class Reduction(Wrapper):
    """Meets a constraint by refitting any estimator on relabelled, reweighted rows."""

    @abstractmethod
    def _reduce(
        self, oracle: Oracle, constraint: WithinBand, data: dict[str, np.ndarray]
    ) -> list[tuple[Any, float]]:
        """Fairlearn's chosen predictors with their chances. `data` is for its `fit`."""

    def _fit(self, rows: Rows) -> None:
        self._fit_inner(rows)
        self.members_: list[Any] = [self.estimator_]
        """Fitted estimators, or 0.0 or 1.0 for the rule that gives everyone that answer."""
        self.chances_ = np.ones(1)
        if not self.strength:
            return
        oracle = Oracle(self.estimator_, self._inputs(rows), self.random_state)
        cells = Cells.of(rows, self.notion)
        deviations = cells.deviations(oracle.decisions)
        if cells.gap(deviations) == 0:
            return
        constraint = WithinBand(cells, cells.band(deviations, self.strength))
        unread = np.zeros(len(rows))
        data = {"X": unread[:, None], "y": rows.y, "sensitive_features": unread}
        predictors, chances = zip(*self._reduce(oracle, constraint, data), strict=True)
        self.members_ = [
            float(predictor.constant) if isinstance(predictor, DummyClassifier) else predictor.model
            for predictor in predictors
        ]
        self.chances_ = np.array(chances) / sum(chances)

    def _member_scores(self, rows: Rows) -> np.ndarray:
        rows = self._inputs(rows)
        shared = isinstance(self.estimator_, Model)
        matrix = self.estimator_.encoder_.transform(rows.X) if shared else None
        scores = np.empty((len(self.members_), len(rows)))
        for position, member in enumerate(self.members_):
            if isinstance(member, float):
                scores[position] = member
            else:
                scores[position] = (
                    member.score_encoded(matrix) if shared else scores_of(member, rows)
                )
        return scores

    def _score(self, rows: Rows) -> np.ndarray:
        return np.clip(self.chances_ @ self._member_scores(rows), 0, 1)

    def _chance(self, rows: Rows) -> np.ndarray:
        return (self.chances_ @ (self._member_scores(rows) >= THRESHOLD)).round(12)
