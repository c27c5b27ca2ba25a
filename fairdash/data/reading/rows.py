"""Takes out the rows that are not data: blank rows, repeated headers, totals and notes."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from fairdash.data.reading.cells import Cells, Grid, matches
from fairdash.data.table import Change
from fairdash.words import counted

TOTAL = re.compile(
    r"\W*((grand |sub-? ?|overall )?totals?|gesamt(summe|ergebnis)?|insgesamt|summe|totale?|totaal"
    r"|total g[eé]n[eé]ral|итого|всего|合計|合计|sum|average|mean)( ?\(.*\)|:.*| [a-z]+:)?\W*",
    re.IGNORECASE,
)
NOTE = re.compile(
    r"^(# |\*|`|©)|^[^\W\d][^:]*: |(\S+\s+){4}|\d+ (rows?|records?)\b|^(confidential|end of)",
    re.IGNORECASE,
)
MOST_FOOTERS = 20


def is_footer(cells: list[str]) -> bool:
    """Whether a row at the end of a table looks like its totals, or like a note on it."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    words = [cell for cell in filled if re.search(r"[^\W\d]", cell) and not re.search(r"\d", cell)]
    if any(map(TOTAL.fullmatch, filled)):
        return all(map(TOTAL.fullmatch, words))
    if not filled or not cells[0].strip():
        return False
    return bool(NOTE.search(filled[0])) if len(filled) == 1 else filled[0].endswith(":")


def skipped_footer(cells: list[str]) -> Change:
    shown = " ".join(cell.strip() for cell in cells if cell.strip())[:60]
    return Change(f'Skipped a row of totals or notes at the end: "{shown}".', 1, important=True)


def drop_other_rows(grid: Grid) -> Grid:
    columns = [column for column in grid.columns if isinstance(column, Cells)]
    keep = np.ones(len(columns[0]), dtype=bool)
    changes = list(grid.changes)
    repeated = _rows_equal_to(columns, grid.names) if any(grid.names) else np.array([], dtype=int)
    for rows, what in (
        (_rows_equal_to(columns, [""] * len(columns)), "without any value"),
        (repeated, "repeating the column names"),
        (_subtotals(columns[0]), "of subtotals"),
    ):
        keep[rows] = False
        if len(rows):
            changes.append(Change(f"Skipped {counted(len(rows), 'row')} {what}.", len(rows)))
    for row in np.flatnonzero(keep)[:0:-1][:MOST_FOOTERS]:
        cells = [column.texts[column.codes[row]].as_py() for column in columns]
        if len(columns) == 1 or not is_footer(cells) or _is_usual(cells, columns):
            break
        keep[row] = False
        changes.append(skipped_footer(cells))
    kept = columns if keep.all() else [column.keep(keep) for column in columns]
    return replace(grid, columns=list(kept), changes=changes)


def _rows_equal_to(columns: list[Cells], texts: list[str]) -> np.ndarray:
    # The column with the fewest values rules out most rows at the least cost.
    pairs = sorted(zip(columns, texts, strict=True), key=lambda pair: len(pair[0].texts))
    rows = pairs[0][0].rows_with(pairs[0][1])
    for column, text in pairs[1:]:
        if len(rows):
            rows = column.rows_with(text, rows)
    return rows


def _subtotals(first: Cells) -> np.ndarray:
    """As a spreadsheet inserts them: "Sales Total" below the rows of "Sales"."""
    if len(first.texts) > 10_000 and not pc.any(pc.ends_with(first.texts, "otal")).as_py():
        return np.array([], dtype=int)
    rows = np.flatnonzero(matches(first.texts, r". Total$|^Sub-?total$")[first.codes])
    rows = rows[rows > 0]
    pairs = zip(first.at(rows).to_pylist(), first.at(rows - 1).to_pylist(), strict=True)
    closing = [text == f"{above} Total" or " " not in text for text, above in pairs]
    return rows[np.array(closing, dtype=bool)]


def _is_usual(cells: list[str], columns: list[Cells]) -> bool:
    """Whether the row's words occur in other rows too, as "average" does among ratings."""
    return any(
        len(column.rows_with(cell.strip())) > 1
        for cell, column in zip(cells, columns, strict=True)
        if re.search(r"[^\W\d]{3}", cell)
    )


def drop_unnamed_totals(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Change]]:
    """A last row that holds nothing but the sums of its columns."""
    last = frame.iloc[-1].dropna()
    if len(frame) < 5 or len(last) == len(frame.columns) or last.empty:
        return frame, []
    for name, value in last.items():
        if frame[name].dtype.kind != "f":
            return frame, []
        above = frame[name].iloc[:-1]
        if (above.abs() > 0).sum() < 3 or not np.isclose(above.sum(), value, rtol=1e-4):
            return frame, []
    return frame.iloc[:-1], [skipped_footer([f"{value:.10g}" for value in last])]
