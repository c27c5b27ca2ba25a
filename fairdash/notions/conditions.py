"""The short descriptions, such as "age is over 45", from which subgroups are built."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.notions.tally import quantiles

MOST_VALUES = 50
CUTS = 10


@dataclass(frozen=True, eq=False)
class Conditions:
    """All conditions on one column. Rows are put in a few levels, and a condition is a set."""

    column: str
    level: np.ndarray
    """Each row's level."""
    members: np.ndarray
    """One row for each condition and one column for each level."""
    texts: tuple[str, ...]

    def holds(self, condition: int) -> np.ndarray:
        return self.members[condition][self.level]


def conditions_on(column: str, values: pd.Series) -> Conditions:
    missing = values.isna().to_numpy()
    ordered = values.dtype.kind in "fiuM" and values.nunique() > 2
    level, members, texts = _cuts(values, missing) if ordered else _values(values)
    # Missing values get a level of their own, on which no other condition holds.
    members = np.pad(members, ((0, 0), (0, 1)))
    level[missing] = members.shape[1] - 1
    if missing.any():
        members = np.vstack([members, np.arange(members.shape[1]) == members.shape[1] - 1])
        texts.append("is missing")
    phrases = tuple(f"{column} {text}" for text in texts)
    return Conditions(column, level.astype(np.uint8), members, phrases)


def _written(value: object) -> str:
    if isinstance(value, np.datetime64 | pd.Timestamp):
        return str(pd.Timestamp(value)).removesuffix(" 00:00:00")
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def _cuts(values: pd.Series, missing: np.ndarray) -> tuple[np.ndarray, np.ndarray, list[str]]:
    numbers = values.to_numpy()
    known = numbers[~missing]
    cuts = np.unique(known)
    if len(cuts) > 2 * CUTS:
        cuts = quantiles(known, None, CUTS)
    cuts = cuts[cuts < known.max()]
    up_to = np.arange(len(cuts) + 1) <= np.arange(len(cuts))[:, None]
    words = ("is up to", "is after") if values.dtype.kind == "M" else ("is at most", "is over")
    texts = [f"{word} {_written(cut)}" for word in words for cut in cuts]
    if len(cuts) and cuts[0] == known.min():
        texts[0] = f"is {_written(cuts[0])}"
    return np.searchsorted(cuts, numbers), np.vstack([up_to, ~up_to]), texts


def _values(values: pd.Series) -> tuple[np.ndarray, np.ndarray, list[str]]:
    sizes = values.value_counts()
    common = pd.Index(sizes[sizes > 0].index[:MOST_VALUES].to_list())
    level = common.get_indexer(values)
    level[level < 0] = len(common)
    members = np.eye(len(common), len(common) + 1, dtype=bool)
    texts = [f"is {_written(value)}" for value in common]
    if len(common) > 2:
        texts += [f"is not {_written(value)}" for value in common]
        members = np.vstack([members, ~members])
    return level, members, texts
