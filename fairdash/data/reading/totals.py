"""Rows that only their figures show to be totals: they are the sums of the other rows."""

import numpy as np
import pandas as pd

from fairdash.data.reading.rows import SUM, skipped_footer
from fairdash.data.table import Change
from fairdash.words import counted

MOST_CATEGORIES = 1_000


def drop_totals(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Change]]:
    frame, changes = _drop_unnamed_totals(frame)
    for name in frame.select_dtypes("category"):
        values = frame[name].cat.categories
        named = (
            values[values.str.fullmatch(f"(?i){SUM}|all")] if len(values) <= MOST_CATEGORIES else []
        )
        for value in named:
            rows = (frame[name] == value).to_numpy()
            if _is_margin(frame.select_dtypes(float), rows):
                frame = _without(frame, rows)
                text = (
                    f'Skipped {counted(rows.sum(), "row")} of totals, with "{value}" in "{name}".'
                )
                changes.append(Change(text, int(rows.sum()), important=True))
    return frame, changes


def _is_margin(figures: pd.DataFrame, rows: np.ndarray) -> bool:
    """As in a table of counts: "Total" beside "Female" and "Male" repeats them both."""
    totals, rest = figures[rows], figures[~rows]
    # Small numbers add up alike by chance.
    summed = (totals.sum() == rest.sum()) & (rest.sum() >= 20) & (rest.nunique() > 1)
    return len(totals) <= len(rest) / 2 and bool(summed.any())


def _without(frame: pd.DataFrame, rows: np.ndarray) -> pd.DataFrame:
    frame = frame[~rows].reset_index(drop=True)
    for name in frame.select_dtypes("category"):
        frame[name] = frame[name].cat.remove_unused_categories()
    return frame


def _drop_unnamed_totals(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Change]]:
    """A last row that holds nothing but the sums of its columns."""
    # `frame.iloc[-1]` would hash every category of every column, in search of a common type.
    last = pd.Series({name: column.iloc[-1] for name, column in frame.items()}).dropna()
    if len(frame) < 5 or len(last) == len(frame.columns) or last.empty:
        return frame, []
    for name, value in last.items():
        if frame[name].dtype.kind != "f":
            return frame, []
        above = frame[name].iloc[:-1]
        if (above.abs() > 0).sum() < 3 or not np.isclose(above.sum(), value, rtol=1e-4):
            return frame, []
    return frame.iloc[:-1], [skipped_footer([f"{value:.10g}" for value in last])]
