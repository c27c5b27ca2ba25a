"""One column as a function of its causes and of something that is the person's own."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression, PoissonRegressor, Ridge
from sklearn.preprocessing import SplineTransformer

from fairdash.causal.regression import finite_numbers

MOST_LEVELS = 30
INTERACTION_SCALE = 0.3
"""Shrinks a group's own curve toward the shared one, so that a small group borrows strength."""


def _positions(levels: pd.Index, column: pd.Series) -> np.ndarray:
    """Where each value is among the levels; -1 if it is missing or not there."""
    codes, values = pd.factorize(column)
    return np.append(levels.get_indexer(values.astype(object)), -1)[codes]


class _Terms:
    """A cause as model terms: a smooth curve for a number, indicators for a category."""

    def __init__(self, column: pd.Series) -> None:
        numbers = finite_numbers(column)
        self.spline = None
        if numbers is not None and numbers.nunique() > 4:
            knots = np.unique(numbers.quantile([0, 0.1, 0.35, 0.65, 0.9, 1]))
            self.spline = SplineTransformer(knots=knots[:, None], degree=2).fit(knots[:, None])
            self.fill = numbers.median()
        else:
            self.levels = pd.Index(column.astype(object).value_counts().index[:MOST_LEVELS])

    def of(self, column: pd.Series) -> sparse.csr_array:
        missing = column.isna().to_numpy()
        if self.spline is None:
            codes = _positions(self.levels, column)
            codes = np.where(codes < 0, len(self.levels) + missing, codes)
            return sparse.eye_array(len(self.levels) + 2, format="csr")[codes]
        numbers = finite_numbers(column)
        assert numbers is not None
        curve = self.spline.transform(numbers.fillna(self.fill).to_numpy()[:, None])
        return sparse.csr_array(np.column_stack([curve, missing]))


class _Design:
    def __init__(
        self, frame: pd.DataFrame, parents: Sequence[str], sensitive: Sequence[str]
    ) -> None:
        self.terms = {parent: _Terms(frame[parent]) for parent in parents}
        self.sensitive = [parent for parent in parents if parent in sensitive]

    def of(self, frame: pd.DataFrame) -> tuple[sparse.csr_array, sparse.csr_array]:
        """The causes' own terms, and those together with their products with the group."""
        blocks = {parent: terms.of(frame[parent]) for parent, terms in self.terms.items()}
        parts = [sparse.hstack(list(blocks.values()), format="csr")]
        for group in self.sensitive if len(blocks) > 1 else ():
            others = sparse.hstack([b for name, b in blocks.items() if name != group], format="csr")
            for members in blocks[group].T.tocsr() * INTERACTION_SCALE:
                parts.append(sparse.diags_array(members.toarray()) @ others)
        return parts[0], sparse.hstack(parts, format="csr")


class NumberMechanism:
    """value = mean(causes) + spread(causes) × residual, where the residual is the person's own."""

    def __init__(
        self, frame: pd.DataFrame, column: str, parents: Sequence[str], sensitive: Sequence[str]
    ) -> None:
        self.column = column
        numbers = self._numbers(frame)
        frame, values = frame[~np.isnan(numbers)], numbers[~np.isnan(numbers)]
        self.range = values.min(), values.max()
        self.decimals = next((d for d in range(4) if (values.round(d) == values).all()), None)
        self.design = _Design(frame, parents, sensitive)
        main, terms = self.design.of(frame)
        self.mean = Ridge(alpha=1.0, tol=1e-8).fit(terms, values)
        errors = np.abs(values - self.mean.predict(terms))
        self.unit = max(errors.mean(), 1e-3 * values.std())
        # The floor keeps the spread positive where the causes fix the value.
        self.spread = PoissonRegressor(alpha=30 / len(values), solver="newton-cholesky").fit(
            main, np.maximum(errors / self.unit, 0.01)
        )

    def residual(self, people: pd.DataFrame) -> np.ndarray:
        mean, spread = self._expected(people)
        return (self._numbers(people) - mean) / spread

    def carried(
        self, people: pd.DataFrame, twins: pd.DataFrame, draws: np.ndarray | None
    ) -> pd.Series:
        """The twins' values, within the column's range and written as precisely as it is."""
        own = self._numbers(people)
        mean, spread = self._expected(twins)
        shifted = mean + spread * self.residual(people)
        shifted = shifted.clip(np.fmin(own, self.range[0]), np.fmax(own, self.range[1]))
        change = shifted - own
        if self.decimals is not None:
            # Rounding by a draw keeps a shift that is smaller than one step, on average.
            step = 10.0**-self.decimals
            change = np.floor(change / step + (0.5 if draws is None else draws)) * step
        moved = np.abs(change) > 1e-9 * self.unit
        column = people[self.column]
        if pd.api.types.is_datetime64_any_dtype(column):
            days = pd.to_timedelta(np.where(moved, change, 0), unit="D")
            return (column + days).astype(column.dtype)
        return pd.Series(np.where(moved, (own + change).round(12), own), index=people.index)

    def _numbers(self, people: pd.DataFrame) -> np.ndarray:
        numbers = finite_numbers(people[self.column])
        return (pd.to_numeric(people[self.column]) if numbers is None else numbers).to_numpy(float)

    def _expected(self, people: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        main, terms = self.design.of(people)
        return self.mean.predict(terms), self.unit * self.spread.predict(main)


class CategoryMechanism:
    """A chance for each category. As few people change category as the new chances allow.

    Missing and rare values are kept as they are.
    """

    def __init__(
        self, frame: pd.DataFrame, column: str, parents: Sequence[str], sensitive: Sequence[str]
    ) -> None:
        self.column = column
        counts = frame[column].astype(object).value_counts()
        self.levels = pd.Index(counts.index[counts > 1][:MOST_LEVELS])
        codes = _positions(self.levels, frame[column])
        self.model = None
        if len(self.levels) > 1:
            frame = frame[codes >= 0]
            self.design = _Design(frame, parents, sensitive)
            self.model = LogisticRegression(C=3, solver="newton-cg", tol=1e-5).fit(
                self.design.of(frame)[1], codes[codes >= 0]
            )

    def carried(
        self, people: pd.DataFrame, twins: pd.DataFrame, draws: np.ndarray | None
    ) -> pd.Series:
        column = people[self.column]
        if self.model is None:
            return column
        codes = _positions(self.levels, column)
        rows = np.arange(len(people))
        before = self.model.predict_proba(self.design.of(people)[1])
        after = self.model.predict_proba(self.design.of(twins)[1])
        stays = np.minimum(after[rows, codes] / np.maximum(before[rows, codes], 1e-300), 1)
        gained = np.maximum(after - before, 0)
        chances = gained / np.maximum(gained.sum(axis=1), 1e-300)[:, None] * (1 - stays)[:, None]
        chances[rows, codes] += stays
        if draws is None:
            chosen = chances.argmax(axis=1)
        else:
            chosen = (chances.cumsum(axis=1)[:, :-1] <= draws[:, None]).sum(axis=1)
        values = np.where(codes >= 0, self.levels.to_numpy(object)[chosen], column.astype(object))
        carried = pd.Series(values, index=people.index, dtype=object)
        if isinstance(column.dtype, pd.CategoricalDtype):
            known = self.levels.isin(column.cat.categories).all()
            return carried.astype(column.dtype if known else "category")
        return carried.astype(column.dtype)
