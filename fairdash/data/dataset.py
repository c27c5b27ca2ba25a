"""A table with its roles applied: the rows that are used, their groups and their outcomes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.data.grouping import Grouping
from fairdash.data.roles import Roles


@dataclass(frozen=True, eq=False)
class Dataset:
    """Every array has one entry for each row of `frame`."""

    frame: pd.DataFrame
    """The used rows with all their columns. The index is the row's position in the table."""
    roles: Roles
    """The roles with names spelled as in the table, and with defaults filled in."""
    features: tuple[str, ...]
    """The model's input columns. Dates are given to it as numbers."""
    excluded: dict[str, str]
    """Columns kept out of the model by default, each with the reason."""
    grouping: Grouping
    sensitive: pd.DataFrame
    """One category column for each sensitive column, after banding and merging."""
    groups: pd.Categorical
    """The intersection of the sensitive columns; missing where any of them is."""
    compared: tuple[str, ...]
    """The groups that may enter a gap."""
    label: np.ndarray | None
    """1 for a positive label and 0 for a negative one."""
    decision: np.ndarray | None
    score: np.ndarray | None
    weight: np.ndarray | None
    """How many people each row stands for."""
    given: pd.Categorical | None
    rows_read: int
    left_out: dict[str, int]
    """Reason to number of rows, so that rows read = rows used + rows left out."""
    notes: tuple[str, ...]
