"""Reads runs of rows: with Arrow, and line by line only where that fails."""

import csv
import io
from collections import Counter
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.csv

from fairdash.data import limits
from fairdash.data.reading.cells import matches
from fairdash.data.reading.layout import Row, is_rule
from fairdash.data.reading.separators import Dialect, split_rows
from fairdash.data.table import AmbiguousFile, Change
from fairdash.errors import InputError
from fairdash.words import counted

BLOCK_BYTES = 4 << 20
SKIPPED = "Left out {} with a different number of cells"
PADDED = "Filled {} that ended early with missing values"
RAGGED = {
    "skip": "leave such rows out",
    "pad": "fill short rows with missing values, and leave long rows out",
}


@dataclass
class BlockReader:
    """Reads runs of whole rows into Arrow tables of text, and keeps count of ragged rows."""

    dialect: Dialect
    schema: pa.Schema
    ragged: str | None
    counts: Counter[str] = field(default_factory=Counter)
    first_lines: dict[str, int] = field(default_factory=dict)
    comments: int = 0

    def read_all(self, text: bytes, start: int, end: int, line: int) -> pa.Table:
        table = self._read_even(text, start, end)
        if table is not None:
            return table
        tables, rows = [self.schema.empty_table()], 0
        while start < end:
            stop = block_end(text, start, end)
            tables.append(self.read(text[start:stop], line))
            rows += len(tables[-1])
            limits.check_shape(rows, len(self.schema))
            line += count_lines(text[start:stop])
            start = stop
        return pa.concat_tables(tables)

    def read(self, block: bytes, line: int) -> pa.Table:
        """`line` is the number of the block's first line."""
        table = self._read_even(block, 0, len(block))
        if table is not None:
            return table
        limits.check_shape(block.count(b"\n"), len(self.schema))
        text = block.decode()
        lines = io.StringIO(text, newline="").readlines()
        rows = list(split_rows(text, self.dialect, line))
        ends = [row.line for row in rows[1:]] + [line + len(lines)]
        fitted = []
        for row, end in zip(rows, ends, strict=True):
            if end > row.line + 1:
                self._check_quotes(row, lines[row.line - line : end - line])
            if cells := self._fit(row):
                fitted.append(cells)
        columns = zip(*fitted, strict=True) if fitted else [()] * len(self.schema)
        arrays = [
            pa.array(cells, kind) for cells, kind in zip(columns, self.schema.types, strict=True)
        ]
        return pa.table(arrays, schema=self.schema)

    def _read_even(self, text: bytes, start: int, end: int) -> pa.Table | None:
        """None if the rows are not all alike, or need a rule that Arrow lacks."""
        mark = self.dialect.separator
        quoted = text.find(b'"', start, end) >= 0
        padding = b"  " if mark == " " else f'{mark} "'.encode()
        if self.dialect.padded and (quoted or mark == " ") and text.find(padding, start, end) >= 0:
            return None
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(pa.py_buffer(text)[start:end]),
                pyarrow.csv.ReadOptions(column_names=self.schema.names, block_size=BLOCK_BYTES),
                pyarrow.csv.ParseOptions(delimiter=mark, newlines_in_values=quoted),
                pyarrow.csv.ConvertOptions(column_types=self.schema, check_utf8=False),
            )
        except pa.ArrowInvalid:
            return None
        swallowed = rf"[\r\n].*\x{{{ord(mark):x}}}"
        chunks = (chunk for column in table.columns for chunk in column.chunks if quoted)
        texts = (getattr(chunk, "dictionary", chunk) for chunk in chunks)
        broken = (part for part in texts if _has_line_end(part))
        return None if any(matches(part, swallowed).any() for part in broken) else table

    def _check_quotes(self, row: Row, lines: list[str]) -> None:
        """An opening quote that is never closed takes the rows below it into one cell."""
        mark, width = self.dialect.separator, len(self.schema)
        try:
            list(csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=True))
            unclosed = width > 2 and all(line.count(mark) == width - 1 for line in lines)
        except csv.Error:
            unclosed = True
        if unclosed:
            raise InputError(
                f'A quotation mark (") on line {row.line:,} is not closed, so the lines below it '
                "run into one cell. Close or remove it in the file."
            )

    def _fit(self, row: Row) -> list[str] | None:
        cells, width = row.cells, len(self.schema)
        if len(cells) == width:
            return cells
        if not "".join(cells).strip() or is_rule(cells):
            return None
        if len(cells) > width and not "".join(cells[width:]).strip():
            return cells[:width]
        if len(cells) == 1 and cells[0].startswith("# "):
            self.comments += 1
            return None
        if self.ragged is None:
            shown = self.dialect.separator.join(cells)[:80]
            raise AmbiguousFile(
                f"Line {row.line:,} has {counted(len(cells), 'cell')} where the table has "
                f"{counted(width, 'column')}: {shown}.",
                "ragged",
                RAGGED,
            )
        done = PADDED if self.ragged == "pad" and len(cells) < width else SKIPPED
        self.counts[done] += 1
        self.first_lines.setdefault(done, row.line)
        return cells + [""] * (width - len(cells)) if done == PADDED else None

    def left_out(self) -> dict[str, int]:
        rows = self.counts[SKIPPED]
        return {"with a different number of cells": rows} if rows else {}

    def changes(self) -> list[Change]:
        changes = []
        for done, line in self.first_lines.items():
            rows = self.counts[done]
            text = f"{done.format(counted(rows, 'row'))}, the first on line {line:,}."
            changes.append(Change(text, rows, important=True))
        if self.comments:
            changes.append(Change(f"Skipped {counted(self.comments, 'comment')}.", self.comments))
        return changes


def _has_line_end(texts: pa.Array) -> bool:
    letters = bytes(texts.buffers()[2] or b"")
    return b"\n" in letters or b"\r" in letters


def block_end(text: bytes, start: int, end: int) -> int:
    """The end of a line about one block on, outside quotes."""
    stop = first = text.find(b"\n", start + BLOCK_BYTES, end) + 1 or end
    quotes = text.count(b'"', start, stop)
    while quotes % 2 and stop < end:
        if stop - first > csv.field_size_limit():  # no cell is so long: an inch mark, as in 5'10"
            return first
        following = text.find(b"\n", stop, end) + 1 or end
        quotes += text.count(b'"', stop, following)
        stop = following
    return stop


def count_lines(text: bytes) -> int:
    return text.count(b"\n") + text.count(b"\r") - text.count(b"\r\n")
