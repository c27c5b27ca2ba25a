"""How strongly two columns of any kind go together, from 0 to 1."""

import numpy as np
import pandas as pd

from fairdash.data.kinds import as_numbers, is_quantity
from fairdash.explain.pool import value_codes


def association(first: pd.Series, second: pd.Series) -> float:
    """|Pearson's r| of two numbers, Cramér's V of two categories, else the correlation ratio.

    The last two have what chance alone would give taken off, or a column with a value for each
    person would seem to go with everything.
    """
    if is_quantity(second) and not is_quantity(first):
        first, second = second, first
    if not is_quantity(first):
        return _cramers_v(value_codes(first), value_codes(second))
    known = np.isfinite(as_numbers(first))
    if is_quantity(second):
        known &= np.isfinite(as_numbers(second))
    first, second = first[known], second[known]
    if first.nunique() < 2 or second.nunique(dropna=False) < 2:
        return 0.0
    if is_quantity(second):
        return float(abs(np.corrcoef(as_numbers(first), as_numbers(second))[0, 1]))
    return _correlation_ratio(as_numbers(first), value_codes(second))


def _cramers_v(first: np.ndarray, second: np.ndarray) -> float:
    rows, columns = np.bincount(first), np.bincount(second)
    cells, counts = np.unique(first * len(columns) + second, return_counts=True)
    phi_squared = (counts**2 / rows[cells // len(columns)] / columns[cells % len(columns)]).sum()
    chance = (len(rows) - 1) * (len(columns) - 1) / max(len(first) - 1, 1)
    return _beyond_chance(phi_squared - 1, chance, min(len(rows), len(columns)) - 1)


def _correlation_ratio(values: np.ndarray, codes: np.ndarray) -> float:
    centred, sizes = values - values.mean(), np.bincount(codes)
    explained = (np.bincount(codes, centred) ** 2 / sizes).sum() / (centred**2).sum()
    return _beyond_chance(explained, (len(sizes) - 1) / (len(values) - 1), 1)


def _beyond_chance(found: float, chance: float, most: float) -> float:
    return float(np.sqrt(np.clip((found - chance) / (most - chance), 0, 1))) if most > chance else 0
