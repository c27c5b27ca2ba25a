"""Takes out the rows that are not data: blank rows, repeated headers, totals and notes."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairdash.data.matching import match_keys
from fairdash.data.reading.cells import Cells, Grid, flags, matches
from fairdash.data.reading.layout import NO_ANSWER, is_rule
from fairdash.data.table import Change
from fairdash.errors import InputError
from fairdash.words import counted

SUM = r"(grand |sub-? ?|overall |sous-)?total[se]?|(gesamt|zwischen)?(summe|ergebnis)|gesamt"
TOTAL = re.compile(
    rf"\W*({SUM}|insgesamt|totaal|total( [^\W\d]+){{1,2}}|итого|всего|合計|合计|sum|somme|suma|all"
    r"|average|mean|median|count|mittelwert|durchschnitt|anzahl|moyenne|promedio)"
    r"( ?\(.*\)|:.*| [a-z]+:)?\W*",
    re.IGNORECASE,
)
BREAK = rf"(?i)^\W*({SUM})\b|\b({SUM})\W*$|^(page|seite) \d+( ?(of|von|sur|/) ?\d+)?$"
"""The label of a row that a report puts between its sections."""
NOTE = re.compile(
    r"^(# |\*|`|©)|^[^\W\d][^:]*: |(\S+\s+){4}|\d+ (rows?|records?)\b|^(confidential|end of)",
    re.IGNORECASE,
)
MOST_FOOTERS = 20
SUBTOTALS = "of subtotals or page numbers"
SECOND_TABLE = "of a second table below the data"


def is_footer(cells: list[str]) -> bool:
    """Whether a row at the end of a table looks like its totals, or like a note on it."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    words = filter(_is_word, filled)
    if any(map(TOTAL.fullmatch, filled)):
        return all(map(TOTAL.fullmatch, words))
    if not filled or not cells[0].strip():
        return False
    return bool(NOTE.search(filled[0])) if len(filled) == 1 else filled[0].endswith(":")


def skipped_footer(cells: list[str]) -> Change:
    shown = " ".join(cell.strip() for cell in cells if cell.strip())[:60]
    return Change(f'Skipped a row of totals or notes at the end: "{shown}".', 1, important=True)


def drop_other_rows(grid: Grid) -> Grid:
    sieve = Sieve()
    grid = sieve.sift(grid)
    return replace(grid, changes=[*grid.changes, *sieve.changes()])


@dataclass
class Sieve:
    """Takes the other rows out of a grid, or out of each part of a long one, and counts them."""

    dropped: Counter[str] = field(default_factory=Counter)
    footers: list[Change] = field(default_factory=list)

    def sift(self, grid: Grid, last: bool = True) -> Grid:
        columns = [column for column in grid.columns if isinstance(column, Cells)]
        keep = np.ones(len(columns[0]), dtype=bool)
        blank = _rows_where(columns, lambda texts: matches(texts, r"^[\s\p{Z}]*$"))
        drawn = _rows_where(columns, lambda texts: matches(texts, r"^[-=+:|_ ]*$"))
        self._drop(keep, blank, "without any value")
        self._drop(keep, [r for r in drawn[keep[drawn]] if is_rule(_row(columns, r))], "of dashes")
        self._drop(keep, _repeated_names(grid, columns), "repeating the column names")
        if last and len(columns) > 1:
            self._drop(keep, _table_below(columns, blank), SECOND_TABLE)
            self._drop_footers(keep, columns)
        self._drop(keep, _subtotals(columns), SUBTOTALS)
        kept = columns if keep.all() else [column.keep(keep) for column in columns]
        return replace(grid, columns=list(kept))

    def _drop(self, keep: np.ndarray, rows: np.ndarray | list[int], what: str) -> None:
        self.dropped[what] += int(keep[rows].sum())
        keep[rows] = False

    def _drop_footers(self, keep: np.ndarray, columns: list[Cells]) -> None:
        for row in np.flatnonzero(keep)[:0:-1][:MOST_FOOTERS]:
            cells = _row(columns, row)
            if not is_footer(cells) or _is_usual(cells, columns):
                break
            keep[row] = False
            self.footers.append(skipped_footer(cells))

    def changes(self) -> list[Change]:
        return [
            Change(
                f"Skipped {counted(n, 'row')} {what}.", n, None, what in (SUBTOTALS, SECOND_TABLE)
            )
            for what, n in self.dropped.items()
            if n
        ] + self.footers


def _row(columns: list[Cells], row: int) -> list[str]:
    return [column.texts[column.codes[row]].as_py() for column in columns]


def _rows_where(columns: list[Cells], test: Callable[[pa.Array], np.ndarray]) -> np.ndarray:
    """The rows all of whose cells pass the test."""
    # The column with the fewest values rules out most rows at the least cost.
    first, *others = sorted(columns, key=lambda column: len(column.texts))
    found = test(first.texts)
    rows = np.flatnonzero(found[first.codes]) if found.any() else np.array([], dtype=int)
    for column in others:
        if len(rows):
            rows = rows[test(column.at(rows))]
    return rows


def _repeated_names(grid: Grid, columns: list[Cells]) -> list[int]:
    """As in files joined end to end, each perhaps with its byte-order mark."""

    def keys(texts: pa.Array) -> pa.Array:
        return pc.utf8_trim(match_keys(texts), '"')

    names = keys(pa.array(grid.names, pa.string()))
    if not any(grid.names):
        return []
    rows = _rows_where(columns, lambda texts: flags(pc.is_in(keys(texts), names)))
    if not len(rows):
        return []
    given = names.to_pylist()
    found = list(map(list, zip(*(keys(c.at(rows)).to_pylist() for c in columns), strict=True)))
    for row, cells in zip(rows, found, strict=True):
        # Columns named 0, 1, 2 hold such values too.
        if cells != given and sorted(cells) == sorted(given) and any(map(_is_word, given)):
            raise InputError(
                f"The column names come again in another order, as row {row + 1:,} of the data: "
                f"{', '.join(_row(columns, row))[:80]}. Give both parts the same order of columns."
            )
    return [row for row, cells in zip(rows, found, strict=True) if cells == given]


def _table_below(columns: list[Cells], blank: np.ndarray) -> np.ndarray:
    """A summary under the data: after a blank row and perhaps a title, a new line of names."""
    size = len(columns[0])
    for gap in blank[blank >= max(size / 2, size - 2 * MOST_FOOTERS)]:
        for row in range(gap + 1, min(gap + 3, size - 1)):
            if _is_new_header(_row(columns, row), columns):
                return np.arange(gap, size)
    return np.array([], dtype=int)


def _is_new_header(cells: list[str], columns: list[Cells]) -> bool:
    filled = [(cell, column) for cell, column in zip(cells, columns, strict=True) if cell.strip()]
    return (
        len(filled) > 1
        and all(_is_word(cell) and cell.strip().lower() not in NO_ANSWER for cell, _ in filled)
        and all(column.count(cell) == 1 for cell, column in filled)
        and any(matches(column.sample(), r"\pL").mean() < 0.2 for _, column in filled)
    )


def _subtotals(columns: list[Cells]) -> list[int]:
    """Rows such as "Sales Total": below the rows of "Sales", or with only gaps and figures."""
    found = []
    for place, column in enumerate(columns[:3] if len(columns) > 1 else []):
        if len(column.texts) > 10_000 and not pc.any(pc.ends_with(column.texts, "otal")).as_py():
            continue
        labels = np.flatnonzero(matches(column.texts, BREAK))
        rows = np.flatnonzero(np.isin(column.codes, labels)) if len(labels) else labels
        if not len(rows):
            continue
        others = [other.at(rows) for other in columns[:place] + columns[place + 1 :]]
        gaps = np.any([~matches(texts, r"\S") for texts in others], axis=0)
        worded = np.any([matches(texts, r"^\PN*\pL\PN*$") for texts in others], axis=0)
        above = pc.binary_join_element_wise(column.at(np.maximum(rows - 1, 0)), "Total", " ")
        closing = flags(pc.equal(column.at(rows), above)) | matches(column.at(rows), "^Sub-?total$")
        # "Total Rewards" is a department if any of its rows is a person's.
        real = column.codes[rows[~closing & (worded | ~gaps)]]
        found += rows[~np.isin(column.codes[rows], real)].tolist()
    return found


def _is_word(cell: str) -> bool:
    return bool(re.search(r"[^\W\d]", cell)) and not re.search(r"\d", cell)


def _is_usual(cells: list[str], columns: list[Cells]) -> bool:
    """Whether the row's words occur in other rows too, as "average" does among ratings."""
    return any(
        column.count(cell) > 1
        for cell, column in zip(cells, columns, strict=True)
        if re.search(r"[^\W\d]{3}", cell)
    )
