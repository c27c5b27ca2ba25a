"""Real people, from whose values the explainers assemble synthetic ones."""

from collections.abc import Callable, Collection

import numpy as np
import pandas as pd

from fairdash.data.kinds import as_numbers, is_quantity

Pipeline = Callable[[pd.DataFrame], np.ndarray]
"""From people, in the user's own columns, to one number each."""


def value_codes(column: pd.Series) -> np.ndarray:
    """0, 1, 2… for the column's distinct values, of which "missing" is one."""
    return pd.factorize(column, use_na_sentinel=False)[0]


def bin_codes(column: pd.Series, reference: pd.Series, bins: int = 4) -> np.ndarray:
    """A category's code, or a number's quantile bin in `reference`. Missing is its own bin."""
    if not is_quantity(column):
        return value_codes(column)
    values, known = as_numbers(column), as_numbers(reference)
    known = known[np.isfinite(known)]
    edges = np.unique(np.quantile(known, np.arange(1, bins) / bins)) if len(known) else known
    if len(known) and edges[-1] == known.max():
        # Otherwise a 0/1 column that is mostly 1 falls in a single bin, and never seems to matter.
        edges = np.unique(np.append(edges, np.nextafter(edges[-1], -np.inf)))
    return np.where(np.isnan(values), bins + 1, np.searchsorted(edges, values))


def at_most(frame: pd.DataFrame, most: int, rng: np.random.Generator) -> pd.DataFrame:
    """The frame, or a random sample of it if it has more rows than `most`."""
    if len(frame) <= most:
        return frame
    return frame.iloc[np.sort(rng.choice(len(frame), most, replace=False))]


def stacked(rows: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """`rows` and then `others`, numbered from 0."""
    return pd.concat([rows, others[rows.columns]], ignore_index=True)


def assembled(pool: pd.DataFrame, donors: Callable[[int], np.ndarray]) -> pd.DataFrame:
    """People whose value in column j is copied from the pool's rows `donors(j)`."""
    columns = {
        name: pd.Series(column.array.take(donors(j)), dtype=column.dtype, copy=False)
        for j, (name, column) in enumerate(pool.items())
    }
    return pd.DataFrame(columns, copy=False)


def used_mask(columns: pd.Index, used: Collection[str] | None) -> np.ndarray:
    return np.ones(len(columns), dtype=bool) if used is None else columns.isin(list(used))
