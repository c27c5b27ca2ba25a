"""What the data looks like before any model: each column, and each group."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.data.dataset import Dataset
from fairdash.data.matching import as_categories
from fairdash.words import counted, listed, percent

BINS = 20
MOST_VALUES = 12


@dataclass(frozen=True, eq=False)
class Bins:
    names: list[str]
    codes: np.ndarray
    """For each row its bin, or -1 where the value is missing."""
    ranges: bool
    """Whether the bins are ranges of an amount, and not single values."""

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.names))


def bin_column(column: pd.Series) -> Bins:
    """Round ranges for amounts, periods for dates, and the commonest values for text."""
    if column.dtype.kind == "M":
        return _periods(column)
    if column.dtype.kind == "f" and column.nunique() > MOST_VALUES:
        return _ranges(column.to_numpy())
    values = as_categories(column)
    counts = np.bincount(values.codes[values.codes >= 0], minlength=len(values.categories))
    order = np.flatnonzero(counts)
    if column.dtype.kind != "f":
        order = order[np.argsort(-counts[order], kind="stable")]
    names = list(values.categories[order[:MOST_VALUES]])
    places = np.full(len(counts) + 1, len(names))
    places[order[:MOST_VALUES]], places[-1] = np.arange(len(names)), -1
    if len(order) > MOST_VALUES:
        names.append(f"({counted(len(order) - MOST_VALUES, 'other value')})")
    return Bins(names, places[values.codes], ranges=False)


def _ranges(values: np.ndarray) -> Bins:
    low, high = np.nanmin(values), np.nanmax(values)
    rough = high / BINS - low / BINS
    steps = 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10])
    step = steps[steps >= rough][0]
    if step < 1 and not np.nansum(values % 1):
        step = 1
    # Rounded, or 0.3 / 0.1 would fall just short of 3.
    places = np.floor(np.round(values / step, 9))
    first, last = np.nanmin(places), np.nanmax(places)
    names = [f"{(first + place) * step:,.10g}" for place in range(int(last - first) + 1)]
    return Bins(names, np.nan_to_num(places - first, nan=-1).astype(int), ranges=True)


def _periods(column: pd.Series) -> Bins:
    known, moments = column.notna().to_numpy(), column.dropna().to_numpy()
    codes = np.full(len(column), -1)
    if not known.any():
        return Bins([], codes, ranges=True)
    for unit in ("D", "M", "Y", "10Y", "100Y", "1000Y"):
        periods = moments.astype(f"datetime64[{unit}]")
        if np.ptp(periods.astype(np.int64)) < 2 * BINS:
            break
    codes[known] = (periods - periods.min()).astype(np.int64)
    names = [str(periods.min() + place) for place in range(codes.max() + 1)]
    return Bins(names, codes, ranges=True)


def describe_columns(frame: pd.DataFrame) -> pd.DataFrame:
    """For each column: `missing` share, `distinct` values, `shape` (counts) and a `summary`."""
    rows = []
    for _, column in frame.items():
        bins = bin_column(column)
        counts = bins.counts.tolist()
        rows.append((column.isna().mean(), column.nunique(), counts, _summary(column, bins)))
    return pd.DataFrame(rows, frame.columns, ["missing", "distinct", "shape", "summary"])


def _summary(column: pd.Series, bins: Bins) -> str:
    if not bins.names:
        return "no values"
    if column.dtype.kind == "M":
        return " to ".join(dict.fromkeys(str(day.date()) for day in (column.min(), column.max())))
    if bins.ranges:
        return f"{column.min():,.7g} to {column.max():,.7g}, median {column.median():,.7g}"
    counts = bins.counts
    top = np.argsort(-counts[:MOST_VALUES], kind="stable")[:3]
    if counts[top[0]] < counts.sum() / 100:
        return f"many, such as {listed(bins.names[i][:30] for i in top)}"
    return listed(f"{bins.names[i][:30]} ({percent(counts[i] / counts.sum(), 0)})" for i in top)


def group_totals(dataset: Dataset) -> pd.DataFrame:
    """Each group's `people` and `positive` outcomes: labels, or without any the decisions."""
    outcome = dataset.decision if dataset.label is None else dataset.label
    assert outcome is not None
    weight = np.ones(len(dataset.frame)) if dataset.weight is None else dataset.weight
    names = ["(missing)", *dataset.groups.categories]
    codes = dataset.groups.codes.astype(np.intp) + 1
    totals = pd.DataFrame(
        {
            "people": np.bincount(codes, weight, len(names)),
            "positive": np.bincount(codes, weight * outcome, len(names)),
        },
        index=names,
    )
    return totals[totals.people > 0].sort_values("people", ascending=False, kind="stable")
