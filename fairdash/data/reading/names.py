"""Gives every column a name of its own."""

import unicodedata
from dataclasses import replace

import pyarrow as pa

from fairdash.data.matching import tidy
from fairdash.data.reading.cells import Cells, Grid, matches
from fairdash.data.table import Change
from fairdash.words import counted


def name_columns(grid: Grid) -> Grid:
    """Numbers the unnamed and the repeated, and drops columns with neither name nor values."""
    given = tidy(pa.array(grid.names, pa.string())).to_pylist()
    given = [unicodedata.normalize("NFC", name) for name in given]
    columns, changes, taken = {}, list(grid.changes), set(given)
    for place, (name, column) in enumerate(zip(given, grid.columns, strict=True), 1):
        if not name and isinstance(column, Cells) and not matches(column.texts, r"\S").any():
            continue
        unique, copy = name or f"column {place}", 1
        while unique in columns or (unique != name and unique in taken):
            copy += 1
            unique = f"{name or f'column {place}'} ({copy})"
        if name and unique != name:
            text = f'Two columns are called "{name}". Column {place} is now "{unique}".'
            changes.append(Change(text, 1, unique, important=True))
        elif any(given) and not any(given[place - 1 :]) and isinstance(column, Cells):
            changes.append(_spilled(unique, column))
        elif not name and any(given):
            changes.append(Change(f'A column without a name is now "{unique}".', 1, unique))
        columns[unique] = column
    if empty := len(given) - len(columns):
        changes.append(Change(f"Dropped {counted(empty, 'empty column')} without a name.", empty))
    return replace(grid, names=list(columns), columns=list(columns.values()), changes=changes)


def _spilled(name: str, column: Cells) -> Change:
    row = int(matches(column.texts, r"\S")[column.codes].argmax())
    value = column.texts[column.codes[row]].as_py().strip()[:30]
    text = (
        f'Values beyond the last column name are now "{name}", from "{value}" in row {row + 1:,} '
        "of the data. If a separator inside a cell pushed them there, such rows are shifted."
    )
    return Change(text, 1, important=True)
