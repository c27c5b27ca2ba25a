"""Reads one sheet of an Excel workbook into columns of text."""

import io
import re
import subprocess
import sys
import zipfile
from dataclasses import replace
from functools import reduce

import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from fairdash.data import limits
from fairdash.data.matching import match_key
from fairdash.data.reading.cells import Cells, Grid, cell_text
from fairdash.data.reading.delimited import read_delimited
from fairdash.data.reading.layout import HEAD_ROWS, NO_ROWS, Row, find_layout
from fairdash.data.table import AmbiguousFile, Change, ReadOptions
from fairdash.errors import InputError
from fairdash.words import listed

FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]*?\s)?r=["']([A-Za-z]+)(\d{1,12})["'][^<>]*(?<!/)>""")
CANNOT_OPEN = (
    "The workbook cannot be opened: it is damaged, has a password, or is no Excel file. "
    "Save it again as xlsx or CSV, without a password."
)
TRIAL = """
import contextlib, io, sys, python_calamine
with contextlib.suppress(ImportError, ValueError):
    import resource
    resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
python_calamine.load_workbook(io.BytesIO(sys.stdin.buffer.read()))
"""


def check_spans(archive: zipfile.ZipFile) -> None:
    """A sheet is held as a full rectangle, so one cell in a far corner would take gigabytes."""
    for member in archive.infolist():
        rows = columns = 0
        with archive.open(member) as part:
            rest = b""
            while block := part.read(1 << 22):
                if cells := FILLED_CELL.findall(rest + block):
                    letters, numbers = zip(*cells, strict=True)
                    rows = max(rows, *map(int, set(numbers)))
                    columns = max(columns, *map(_column_number, set(letters)))
                    limits.check_sheet(rows, columns)
                rest = block[-500:]


def check_old_workbook(raw: bytes) -> None:
    """Damage to an xls file can make the reader ask for all memory and abort, so a process of
    its own tries first."""
    trial = subprocess.run([sys.executable, "-P", "-c", TRIAL], input=raw, capture_output=True)
    if trial.returncode:
        raise InputError(CANNOT_OPEN)


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - 64, letters[:8].upper(), 0)


def read_workbook(raw: bytes, options: ReadOptions) -> Grid:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        sheets = {s.name: s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet}
        shown = [name for name, s in sheets.items() if s.visible == SheetVisibleEnum.Visible]
        sheet = _choose_sheet(book, list(sheets), shown, options.sheet)
        limits.check_shape(sheet.height, sheet.width)
        rows: list[list] = sheet.to_python(preserve_errors=True)
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the Rust reader is not an Exception
        raise InputError(CANNOT_OPEN) from error
    top = 1 + (sheet.start or (0, 0))[0]
    if sheet.width == 1 and all(re.search("[,;]", _text(row[0])) for row in rows[:HEAD_ROWS]):
        # A CSV that a spreadsheet set to another separator opened into one column.
        lines = "\n" * (top - 1) + "\n".join(_text(row[0]) for row in rows)
        grid = read_delimited(lines.encode(), replace(options, encoding="utf-8"))
        return replace(grid, guessed=replace(grid.guessed, sheet=sheet.name), sheets=tuple(sheets))
    head = rows[: HEAD_ROWS + (options.header or 0)]
    layout = find_layout(
        [Row(line, list(map(_text, row))) for line, row in enumerate(head, top)], options.header
    )
    _fill_merged(rows, sheet, layout.first_line - top)
    data = rows[layout.first_line - top :]
    columns = [
        Cells.of(pa.array([_text(row[place]) for row in data], pa.string()).dictionary_encode())
        for place in range(sheet.width)
    ]
    changes = list(layout.changes)
    if len(shown) > 1 and options.sheet is None:
        others = listed(f'"{name}"' for name in shown if name != sheet.name)
        changes.insert(
            0, Change(f'Read the sheet "{sheet.name}", not {others}.', 1, important=True)
        )

    def line_of(cell: str) -> int | None:
        return next((line for line, row in enumerate(rows, top) if cell in row), None)

    guessed = ReadOptions(sheet=sheet.name, header=layout.header)
    return Grid(
        layout.names, list(columns), guessed, changes, sheets=tuple(sheets), line_of=line_of
    )


def _fill_merged(rows: list[list], sheet: CalamineSheet, first: int) -> None:
    """A cell that is merged down over several rows of data holds for each of them."""
    top, left = sheet.start or (0, 0)
    for (start, column), (end, _) in sheet.merged_cell_ranges:
        if start - top >= first and 0 <= column - left < sheet.width:
            for row in rows[start - top + 1 : end - top + 1]:
                row[column - left] = rows[start - top][column - left]


def _text(value: object) -> str:
    return cell_text(getattr(value, "value", value))  # an error cell holds its text in `value`


def _choose_sheet(
    book: CalamineWorkbook, names: list[str], shown: list[str], wanted: str | None
) -> CalamineSheet:
    """The sheet that was asked for, or the only one that holds more than notes."""
    if wanted is not None:
        found = [name for name in names if match_key(name) == match_key(wanted)]
        if not found:
            choices = {name: name for name in names}
            raise AmbiguousFile(f'The workbook has no sheet "{wanted}".', "sheet", choices)
        name = wanted if wanted in found else found[0]
        return book.get_sheet_by_name(name, load_merged_cells=True)
    largest, sizes = None, {}
    for name in shown or names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        sizes[name] = max(0, sheet.height - 1) * max(0, sheet.width - 0.99)
        if largest is None or sizes[name] > sizes[largest.name]:
            largest = sheet
    if largest is None or not sizes[largest.name]:
        raise InputError(NO_ROWS)
    tables = {name: name for name, size in sizes.items() if size >= sizes[largest.name] / 5}
    if len(tables) > 1:
        raise AmbiguousFile("The workbook has several sheets with a table.", "sheet", tables)
    return largest
