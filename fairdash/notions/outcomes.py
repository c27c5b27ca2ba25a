"""What happened to each evaluated person: the only input that the notions have."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class Outcomes:
    groups: pd.Categorical
    """Each row's group; missing where the sensitive value is."""
    decision: np.ndarray
    """The chance of a positive decision: 0 or 1 unless the classifier randomises."""
    label: np.ndarray | None = None
    score: np.ndarray | None = None
    weight: np.ndarray | None = None
    """How many people each row stands for."""
    given: pd.Categorical | None = None
    """The resolving column of conditional statistical parity."""
    sensitive: pd.DataFrame | None = None
    """Each sensitive column alone, as categories."""
    compared: tuple[str, ...] | None = None
    """The groups that may enter a gap; by default all."""
    harmful: bool = False
