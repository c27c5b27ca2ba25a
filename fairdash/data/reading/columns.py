"""Gives each column its type: numbers, dates or categories."""

import os
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairdash.data.matching import MISSING_MARKERS, find_column, match_key, match_keys
from fairdash.data.reading.categories import missing_values, read_categories
from fairdash.data.reading.cells import Cells, Grid, Reading, cell_text, flags, matches
from fairdash.data.reading.dates import read_dates
from fairdash.data.reading.numbers import are_codes, read_numbers
from fairdash.data.table import AmbiguousFile, Change, ReadOptions
from fairdash.errors import InputError
from fairdash.words import listed

CONVENTIONS: dict[str, dict[Any, str]] = {
    "decimal": {".": "decimal point, as in 1,234.5", ",": "decimal comma, as in 1.234,5"},
    "day_first": {True: "day first, as in 31/12/2024", False: "month first, as in 12/31/2024"},
}
"""For each option, its values in the order of a `Reading`."""
OPTION_OF = {"number": "decimal", "date": "day_first"}


@dataclass(frozen=True, eq=False)
class Survey:
    """What a column of numbers or dates holds, before the file's conventions are known."""

    kind: str
    reading: Reading
    changes: list[Change]


def type_columns(
    grid: Grid, options: ReadOptions, used: Collection[str] | None = None
) -> tuple[pd.DataFrame, ReadOptions, list[Change]]:
    """The typed columns, the conventions and types that were used, and what was changed.

    A column that can be read in two ways raises `AmbiguousFile`, unless it is not among those
    `used`; then it stays text.
    """
    forced = {find_column(grid.names, name): kind for name, kind in options.types.items()}
    columns = {
        name: as_cells(column) if forced.get(name, _kind(column)) != _kind(column) else column
        for name, column in zip(grid.names, grid.columns, strict=True)
    }
    texts = {name: column for name, column in columns.items() if isinstance(column, Cells)}
    # Arrow and numpy release the interpreter's lock, so the columns are worked on side by side.
    with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
        found = pool.map(lambda name: survey(name, texts[name], forced.get(name)), texts)
        surveys = {name: result for name, result in zip(texts, found, strict=True) if result}
        guessed = _conventions(surveys.values(), options, grid.guessed)
        needed = set(map(match_key, grid.names if used is None else used))

        def finish(name: str) -> tuple[Any, list[Change]]:
            if name not in texts:
                return columns[name], []
            if name not in surveys:
                return read_categories(name, texts[name])
            try:
                return _convert(name, texts[name], surveys[name], options, guessed, grid)
            except AmbiguousFile as doubt:
                if match_key(name) in needed:
                    raise
                kept = Change(f"{doubt.question} The column was kept as text.", 0, name)
                return read_categories(name, texts[name])[0], [kept]

        results = dict(zip(columns, pool.map(finish, columns), strict=True))
    frame = pd.DataFrame({name: values for name, (values, _) in results.items()}, copy=False)
    types = {name: _kind(frame[name]) for name in frame.columns}
    changes = [change for _, made in results.values() for change in made]
    settled = replace(grid.guessed, decimal=guessed.decimal, day_first=guessed.day_first)
    return frame, replace(settled, types=types), changes


def _kind(column: Cells | np.ndarray | pd.Series) -> str:
    if isinstance(column, Cells):
        return "text"
    return {"f": "number", "M": "date"}.get(column.dtype.kind, "text")


def as_cells(column: Cells | np.ndarray) -> Cells:
    if isinstance(column, Cells):
        return column
    codes, values = pd.factorize(pd.Series(column), use_na_sentinel=False)
    return Cells(pa.array(map(cell_text, values), pa.string()), codes)


def survey(name: str, cells: Cells, forced: str | None = None) -> Survey | None:
    """The column as numbers or as dates, or None if it is text."""
    for kind, read in (("number", read_numbers), ("date", read_dates)):
        reading = read(cells, bool(forced)) if forced in (None, kind) else None
        if reading is None:
            continue
        failed = np.isnan(reading.first)
        stray = failed.copy()
        keys = match_keys(cells.texts.filter(failed))
        stray[failed] = ~flags(pc.is_in(keys, pa.array(MISSING_MARKERS)))
        if forced and failed.all() and stray.any():
            example = cells.texts.filter(stray)[0].as_py()[:30]
            raise InputError(f'"{name}" cannot be read as {kind}s: it holds "{example}".')
        if not forced and (failed.all() or not _few_strays(reading.first, cells, stray)):
            continue
        if not forced and kind == "number" and are_codes(cells.texts, reading.first):
            return None
        changes = missing_values(name, cells.texts, cells.counts, failed & ~stray)
        changes += missing_values(name, cells.texts, cells.counts, stray, kind)
        if reading.signs:
            percent = "%" in reading.signs and bool(np.nanmax(reading.first) > 1)
            text = f'Read "{name}" as numbers, without the sign {listed(reading.signs)}.'
            text += " So 45% is 45, in cuts and thresholds too." * percent
            important = percent or len(reading.signs) > 1
            changes.append(Change(text, int(cells.counts[~failed].sum()), name, important))
        return Survey(kind, reading, changes)
    return None


def _few_strays(values: np.ndarray, cells: Cells, stray: np.ndarray) -> bool:
    """Whether the words are slips in a column of values, and not answers in their own right."""
    strays = cells.counts[stray].sum()
    if not strays:
        return True
    parsed = ~np.isnan(values)
    filled = strays + cells.counts[parsed].sum()
    distinct = len(pd.unique(values[parsed]))
    if distinct <= 2:  # 0, 1 and "unknown"
        return False
    if distinct <= 10 and filled > 2 * distinct:  # 0, 1, 2 and "3 or more"
        return strays <= max(1, 0.02 * filled)
    words = pc.unique(cells.texts.filter(stray))
    if distinct > 10 and len(words) <= 3 and not matches(words, r"\d").any():
        return strays <= filled / 2  # "None" or "Prefer not to say" can be common
    return strays <= max(0.1 * filled, min(2, 0.25 * filled))


def _proven(option: str, first: int, second: int) -> Any:
    """The convention that nearly all the evidence is for, or None."""
    choices = list(CONVENTIONS[option])
    return choices[0] if first > 9 * second else choices[1] if second > 9 * first else None


def _conventions(
    surveys: Collection[Survey], options: ReadOptions, known: ReadOptions
) -> ReadOptions:
    """What the user said, or else what the columns agree on, those `known` from before too."""
    for kind, option in OPTION_OF.items():
        if getattr(options, option) is None:
            votes = {_proven(option, *s.reading.proofs) for s in surveys if s.kind == kind}
            votes = (votes | {getattr(known, option)}) - {None}
            options = replace(options, **{option: votes.pop()}) if len(votes) == 1 else options
    return options


def _convert(
    name: str, cells: Cells, found: Survey, options: ReadOptions, guessed: ReadOptions, grid: Grid
) -> tuple[np.ndarray, list[Change]]:
    reading, option = found.reading, OPTION_OF[found.kind]
    if not len(reading.doubtful):
        return reading.first[cells.codes], found.changes
    clues = [getattr(options, option), _proven(option, *reading.proofs)]
    if not any(reading.proofs):
        clues.append(getattr(guessed, option))
        if found.kind == "number":
            clues.append(_customary_decimal(cells.texts, reading, grid.guessed.separator))
    choice = next((clue for clue in clues if clue is not None), None)
    if choice is None:
        raise _doubt(name, cells, found, grid)
    values = reading.first if choice == next(iter(CONVENTIONS[option])) else reading.second
    changes = found.changes
    by_custom = clues[:3] == [None] * 3 and grid.guessed.separator != ","
    if by_custom or choice != "." or matches(cells.texts.take(reading.doubtful), ",").any():
        text = f'Read "{name}" with the {CONVENTIONS[option][choice]}.'
        rows = int(cells.counts[reading.doubtful].sum())
        changes = [*changes, Change(text, rows, name, important=by_custom)]
    return values[cells.codes], changes


def _customary_decimal(texts: pa.Array, reading: Reading, separator: str | None) -> str | None:
    """The decimal mark where the numbers do not show it, if custom leaves no real doubt."""
    if {"$", "£"}.intersection(reading.signs):
        return "."
    doubtful = texts.take(reading.doubtful)
    if matches(doubtful, ",").any():
        return "." if separator == "," else None
    # Nothing that pads 45 to "45.000" would write "950" beside it.
    padded_beside_whole = (
        matches(doubtful, r"\.\d\d0").any() and matches(texts, r"^\D*[1-9]\d*\D*$").any()
    )
    return None if separator == ";" or padded_beside_whole else "."


def _doubt(name: str, cells: Cells, found: Survey, grid: Grid) -> AmbiguousFile:
    place = found.reading.doubtful[0]
    text = cells.texts[place].as_py().strip()
    ways = [
        f"{value:.15g}" if found.kind == "number" else _day(pd.Timestamp(value))
        for value in (found.reading.first[place], found.reading.second[place])
    ]
    line = grid.line_of(text)
    where = f' in column "{name}"' + (f" on line {line:,}" if line else "")
    option = OPTION_OF[found.kind]
    question = f'"{text}"{where} could be {ways[0]} or {ways[1]}.'
    return AmbiguousFile(question, option, CONVENTIONS[option])


def _day(moment: pd.Timestamp) -> str:
    return f"{moment.day} {moment.month_name()} {moment.year}"
