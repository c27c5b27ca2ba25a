"""One reader for the dashboard, the command line and Python.

bytes → `files` → `delimited`, `workbook` or `frames` → a grid of text → `columns` → a table
"""

import hashlib
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pandas as pd

from fairdash.data import limits
from fairdash.data.reading.blocks import RAGGED
from fairdash.data.reading.columns import CONVENTIONS, type_columns
from fairdash.data.reading.files import load, read_bytes
from fairdash.data.reading.frames import digest_grid, read_frame
from fairdash.data.reading.layout import NO_ROWS
from fairdash.data.reading.names import name_columns
from fairdash.data.reading.separators import SEPARATORS
from fairdash.data.reading.totals import drop_totals
from fairdash.data.table import AmbiguousFile, ReadOptions, Table
from fairdash.errors import InputError

TYPES = ("number", "text", "date")


def read_table(
    source: str | Path | bytes | pd.DataFrame,
    options: ReadOptions | None = None,
    name: str | None = None,
    used: Collection[str] | None = None,
) -> Table:
    """Reads and types a file, its content or a DataFrame.

    Raises `InputError`, or `AmbiguousFile` where an option would settle the matter. If only some
    columns will be `used`, a doubt about any other leaves that column as text instead.

    >>> read_table(b"sex;pay\\nFemale;1,5\\nfemale ;2,25\\n").frame.to_dict("list")
    {'sex': ['Female', 'Female'], 'pay': [1.5, 2.25]}
    """
    options = checked(options or ReadOptions())
    if isinstance(source, pd.DataFrame):
        grid = read_frame(source)
        digest = hashlib.sha256(digest_grid(grid))
    else:
        if isinstance(source, str | Path):
            raw, name = load(source), name or Path(source).name
        elif isinstance(source, bytes):
            limits.check_bytes(len(raw := source))
        else:
            raise InputError(f"A table is a path or a DataFrame, not {type(source).__name__}.")
        with ThreadPoolExecutor(1) as pool:
            hashing = pool.submit(hashlib.sha256, raw)
            grid = read_bytes(raw, options)
            digest = hashing.result()
    grid = name_columns(grid)
    if not grid.columns or not len(grid.columns[0]):
        raise InputError(NO_ROWS)
    frame, guessed, changes = type_columns(grid, options, used)
    if grid.guessed.header is not None:  # a DataFrame's rows are all data
        frame, totals = drop_totals(frame)
        changes += totals
    sha256 = "" if isinstance(source, pd.DataFrame) else digest.hexdigest()
    digest.update(repr((options, guessed)).encode())
    return Table(
        name or "table",
        frame,
        digest.hexdigest(),
        options,
        guessed,
        (*grid.changes, *changes),
        grid.skipped,
        grid.sheets,
        grid.accented,
        sha256,
    )


def checked(options: ReadOptions) -> ReadOptions:
    for field, choices in (*CONVENTIONS.items(), ("ragged", RAGGED)):
        if (value := getattr(options, field)) not in (None, *choices):
            raise AmbiguousFile(f'"{value}" is not a choice for {field}.', field, choices)
    for column, kind in options.types.items():
        if kind not in TYPES:
            raise InputError(f'The type of "{column}" must be number, text or date, not "{kind}".')
    if options.header is not None and not (isinstance(options.header, int) and options.header >= 0):
        raise InputError("The header is a line number from 1, or 0 for a file without one.")
    if options.separator is None:
        return options
    by_name = {word: mark for mark, word in SEPARATORS.items()} | {"\\t": "\t"}
    separator = by_name.get(options.separator, options.separator)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        words = {word: word for word in SEPARATORS.values()}
        raise AmbiguousFile(f'"{separator}" cannot separate cells.', "separator", words)
    return replace(options, separator=separator)
