"""The user's columns as a numeric matrix. Text, dates and missing values need no preparation."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin

from fairdash.data.kinds import as_numbers, is_text
from fairdash.data.matching import as_text, match_key, match_keys

MOST_LEVELS = 100
WIDTH_BUDGET = 2_000
"""One-hot columns for all text columns together; rarer values share one "other" column."""


def categories(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Each row's position among the keys. Missing rows are -1, which reads the last key."""
    values = pd.Categorical(column)
    names = values.categories.tolist()
    if len(names) > MOST_LEVELS:
        keys = match_keys(pa.array(list(map(as_text, names)))).to_pylist()
    else:
        keys = list(map(match_key, names))
    return values.codes, [*keys, "\0missing"]


@dataclass(frozen=True)
class _Number:
    mean: float
    scale: float
    flags_missing: bool

    @classmethod
    def learn(cls, column: pd.Series) -> Self:
        values = as_numbers(column)
        known = values[np.isfinite(values)]
        if not len(known):
            return cls(0.0, 1.0, False)
        return cls(known.mean(), known.std() or 1.0, len(known) < len(values))

    @property
    def width(self) -> int:
        return 1 + self.flags_missing

    def codes(self, column: pd.Series) -> np.ndarray:
        values = as_numbers(column)
        return np.where(np.isfinite(values), values, np.nan)

    def entries(self, column: pd.Series) -> tuple[Any, Any]:
        """Each row's one non-zero entry: where it is in this column's block, and its value."""
        values = (as_numbers(column) - self.mean) / self.scale
        missing = ~np.isfinite(values)
        if self.flags_missing:
            return missing, np.where(missing, 1.0, values)
        return 0, np.where(missing, 0.0, values)


@dataclass(frozen=True)
class _Text:
    levels: dict[str, int]

    @classmethod
    def learn(cls, column: pd.Series, most: int) -> Self:
        codes, keys = categories(column)
        counts = np.roll(np.bincount(codes.astype(np.intp) + 1, minlength=len(keys)), -1)
        present = np.flatnonzero(counts).tolist()
        frequent = sorted(present, key=lambda code: (-counts[code], keys[code]))[:most]
        kept = dict.fromkeys(keys[code] for code in frequent)
        return cls({key: level for level, key in enumerate(kept)})

    @property
    def width(self) -> int:
        return len(self.levels) + 1

    def codes(self, column: pd.Series) -> np.ndarray:
        codes, keys = categories(column)
        other = len(self.levels)
        return np.array([self.levels.get(key, other) for key in keys], dtype=np.int32)[codes]

    def entries(self, column: pd.Series) -> tuple[Any, Any]:
        return self.codes(column), 1.0


class Encoder(TransformerMixin, BaseEstimator):
    """Standardises numbers and one-hot encodes text, or leaves one column of codes for each.

    scikit-learn's ColumnTransformer does the same job, but it compares every row's text,
    which takes longer than fitting the model.

    >>> Encoder().fit_transform(pd.DataFrame({"age": [20, 40], "job": ["a", "b"]})).tolist()
    [[-1.0, 1.0, 0.0, 0.0], [1.0, 0.0, 1.0, 0.0]]
    """

    def __init__(self, form: Literal["dense", "sparse", "codes"] = "dense") -> None:
        self.form = form

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        columns = dict(X.items())
        self.is_text_ = np.array([is_text(column) for column in columns.values()], dtype=bool)
        most = int(np.clip(WIDTH_BUDGET // max(self.is_text_.sum(), 1), 4, MOST_LEVELS))
        self.columns_ = {
            name: _Text.learn(column, most) if text else _Number.learn(column)
            for (name, column), text in zip(columns.items(), self.is_text_, strict=True)
        }
        widths = [column.width for column in self.columns_.values()]
        self.sources_ = np.repeat(np.arange(len(widths)), widths)
        """For each one-hot or standardised column, the position of the column it comes from."""
        return self

    def transform(self, X: pd.DataFrame) -> Any:
        shape = len(X), len(self.columns_)
        values = np.empty(shape[::-1], np.float32 if self.form == "dense" else float)
        if self.form == "codes":
            for position, (name, column) in enumerate(self.columns_.items()):
                values[position] = column.codes(X[name])
            return values.T
        places = np.empty(shape[::-1], np.int32)
        start = 0
        for position, (name, column) in enumerate(self.columns_.items()):
            place, values[position] = column.entries(X[name])
            places[position] = start + place
            start += column.width
        row_starts = np.arange(len(X) + 1, dtype=np.int32) * shape[1]
        matrix = sparse.csr_array(
            (values.T.ravel(), places.T.ravel(), row_starts), shape=(len(X), start)
        )
        return matrix if self.form == "sparse" else matrix.toarray()
