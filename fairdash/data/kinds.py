"""What a column holds, and its values as numbers."""

import numpy as np
import pandas as pd

SECONDS_A_DAY = 86_400


def is_quantity(column: pd.Series) -> bool:
    """Whether the column holds numbers or dates."""
    return column.dtype.kind in "iufM"


def is_text(column: pd.Series) -> bool:
    return not is_quantity(column) and column.dtype.kind != "b"


def as_numbers(column: pd.Series) -> np.ndarray:
    """Floats with NaN for missing; a date is its days since 1970."""
    if column.dtype.kind == "M":
        return np.where(column.isna(), np.nan, column.dt.as_unit("s").array.asi8 / SECONDS_A_DAY)
    return column.to_numpy(dtype=float, na_value=np.nan)
