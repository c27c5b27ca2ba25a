"""From sensitive columns to groups: bands for numbers, merged names, intersections."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd

from fairdash.data.matching import as_categories, match_key
from fairdash.data.roles import Roles
from fairdash.errors import InputError

MOST_UNBANDED = 10
"""A numeric column with no more distinct values than this holds codes, not amounts."""


def intersect(sensitive: pd.DataFrame) -> pd.Categorical:
    """The combinations that occur, such as "Female & Black"; missing where any column is."""
    first, *others = (as_categories(column) for _, column in sensitive.items())
    for other in others:
        width = len(other.categories)
        pairs = first.codes.astype(np.int64) * width + other.codes
        known = (first.codes >= 0) & (other.codes >= 0)
        codes = np.full(len(pairs), -1)
        codes[known], present = pd.factorize(pairs[known], sort=True)
        names = first.categories[present // width] + " & " + other.categories[present % width]
        first = renamed(codes, list(names))
    return first


def renamed(codes: np.ndarray, names: list[str | None]) -> pd.Categorical:
    """Categories from codes and names. Equal names merge, and None or code -1 is missing."""
    merged, distinct = pd.factorize(np.array([*names, None], dtype=object))
    return pd.Categorical.from_codes(merged[codes], pd.Index(distinct, dtype="str"))


def default_cuts(column: pd.Series, repeats: np.ndarray | None = None) -> tuple[float, ...]:
    """Three bands of about equal size, cut at values that occur. No cuts for codes or text."""
    if column.dtype.kind != "f" or column.nunique() <= MOST_UNBANDED:
        return ()
    rows = pd.Series(1 if repeats is None else repeats, column.index)
    ends = rows.groupby(column.to_numpy()).sum().cumsum()
    places = np.ceil((ends.iloc[-1] - 1) * np.array([1 / 3, 2 / 3]))
    values = ends.index.to_numpy()
    cuts = np.unique(values[ends.searchsorted(places, side="right")])
    lowest = values.min()
    return tuple(cuts[cuts > lowest].tolist()) or (float(values[values > lowest].min()),)


def band_names(cuts: tuple[float, ...]) -> list[str]:
    texts = [f"{cut:.12g}" for cut in cuts]
    middle = [f"{low} to under {high}" for low, high in pairwise(texts)]
    return [f"under {texts[0]}", *middle, f"{texts[-1]} or more"]


@dataclass(frozen=True)
class Grouping:
    """Assigns groups to any rows with the sensitive columns: the study's, made-up or new ones."""

    columns: tuple[str, ...]
    bands: dict[str, tuple[float, ...]]
    merge: dict[str, dict[str, str]]
    chosen: dict[str, tuple[str, ...]]

    @classmethod
    def learn(cls, frame: pd.DataFrame, roles: Roles, repeats: np.ndarray | None = None) -> Self:
        bands = {}
        for name in roles.sensitive:
            if frame[name].dtype.kind == "M":
                raise InputError(
                    f"The sensitive column {name} holds dates. Give an age or a year instead."
                )
            if roles.bands.get(name) and frame[name].dtype.kind != "f":
                raise InputError(f"{name} does not hold numbers, so it cannot be cut into bands.")
            if cuts := roles.bands.get(name) or default_cuts(frame[name], repeats):
                bands[name] = tuple(sorted(set(cuts)))
        return cls(roles.sensitive, bands, roles.merge, roles.groups)

    def unmerged(self, column: pd.Series) -> pd.Categorical:
        cuts = self.bands.get(str(column.name))
        if not cuts:
            return as_categories(column)
        codes = np.searchsorted(cuts, column.to_numpy(), side="right")
        return pd.Categorical.from_codes(np.where(column.isna(), -1, codes), band_names(cuts))

    def sensitive(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Each sensitive column as categories."""
        columns = {}
        for name in self.columns:
            values = self.unmerged(frame[name])
            new_names = {match_key(old): new for old, new in self.merge.get(name, {}).items()}
            names = [new_names.get(match_key(old), old) for old in values.categories]
            columns[name] = renamed(values.codes, names) if new_names else values
        return pd.DataFrame(columns, index=frame.index)

    def compared(self, sensitive: pd.DataFrame) -> pd.DataFrame:
        """The same, with groups that are not compared as missing: what mitigators are shown."""
        columns = {name: sensitive[name].array for name in self.columns}
        for name, chosen in self.chosen.items():
            keys = set(map(match_key, chosen))
            names = [old if match_key(old) in keys else None for old in columns[name].categories]
            columns[name] = renamed(columns[name].codes, names)
        return pd.DataFrame(columns, index=sensitive.index)
