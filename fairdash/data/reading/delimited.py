"""Reads a text file into columns of text: with Arrow, and line by line only where that fails."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import pyarrow as pa
import pyarrow.csv

from fairdash.data import limits
from fairdash.data.reading.cells import Cells, Grid, matches
from fairdash.data.reading.decoding import NOT_A_TABLE, accented_words, decode
from fairdash.data.reading.layout import HEAD_ROWS, Layout, Row, find_layout
from fairdash.data.reading.rows import is_footer, skipped_footer
from fairdash.data.reading.separators import Dialect, find_dialect, split_rows
from fairdash.data.table import AmbiguousFile, Change, ReadOptions
from fairdash.errors import InputError
from fairdash.words import counted

HEAD_BYTES = 1 << 20
BLOCK_BYTES = 4 << 20
LINE_END = re.compile(rb"\r\n?|\n")
OTHER_FORMATS = re.compile(r'\s*(\[\s*[{\[]|\{\s*"|<[?!]|<html|<table)', re.IGNORECASE)
WRAPPED = re.compile(rb'(?:"(?=[^\n]{0,999}?[,;\t])(?:[^"\n]|""){1,99999}+"\r?\n){3}')
"""Whole lines in quotes, as a spreadsheet saves a CSV that it opened into one column."""
RAGGED = {
    "skip": "leave such rows out",
    "pad": "fill short rows with missing values, and leave long rows out",
}
REPEATING = pa.dictionary(pa.int32(), pa.string())


def read_delimited(raw: bytes, options: ReadOptions) -> Grid:
    text, encoding = decode(raw, options.encoding)
    if WRAPPED.match(text):
        text = re.sub(rb'(?m)^"(.*)"(?=\r?$)', lambda line: line[1].replace(b'""', b'"'), text)
    if b"\n" not in text[:HEAD_BYTES]:
        text = text.replace(b"\r", b"\n")
    dialect, layout, head = read_head(text, options)
    width = len(layout.names)
    if len(text) > limits.MAX_CELLS:
        limits.check_shape(text.count(b"\n"), width)
    start = next(islice(_line_starts(text), layout.first_line - 1, None))
    end, footers = _find_end(text, start, dialect, width)
    reader = BlockReader(dialect, _schema(head, width), options.ragged)
    table = reader.read_all(text, start, end, layout.first_line)
    names = layout.names

    def line_of(cell: str) -> int | None:
        alone = re.compile(rb"(?<![\w./])%s(?![\w./])" % re.escape(cell.encode()))
        found = alone.search(text, start)
        return 1 + _count_lines(text[: found.start()]) if found else None

    return Grid(
        names,
        [Cells.of(column) for column in table.columns],
        ReadOptions(encoding, dialect.separator, header=layout.header, ragged=options.ragged),
        [*layout.changes, *reader.changes(), *map(skipped_footer, footers)],
        {"with a different number of cells": len(reader.skipped)} if reader.skipped else {},
        accented=accented_words(text),
        line_of=line_of,
    )


def read_head(text: bytes, options: ReadOptions) -> tuple[Dialect, Layout, list[Row]]:
    """The dialect, the layout and the first rows of data, from the start of UTF-8 text."""
    head = text[:HEAD_BYTES].decode(errors="ignore")
    if len(text) > HEAD_BYTES and "\n" in head:
        head = head[: head.rindex("\n")]
    if OTHER_FORMATS.match(head):
        raise InputError(NOT_A_TABLE)
    hint = re.match(r'"?sep=(.)"?[,;\t ]*(?=[\r\n])', head, re.IGNORECASE)
    if hint and hint[1].isascii() and hint[1] not in '"\r\0':
        head = head[hint.end() :]
        dialect = find_dialect(head, options.separator or hint[1])
    else:
        dialect = find_dialect(head, options.separator)
    filled = (row for row in split_rows(head, dialect) if "".join(row.cells).strip())
    rows = list(islice(filled, HEAD_ROWS + (options.header or 0)))
    layout = find_layout(rows, options.header)
    data = [row for row in rows if row.line >= layout.first_line]
    if dialect.separator == "," and layout.header:
        _check_bare_commas(next(row for row in rows if row.line == layout.header), data)
    return dialect, layout, data


def _check_bare_commas(header: Row, data: list[Row]) -> None:
    """Where every row has a number such as 0,5 without quotes, no row looks ragged."""
    longer = [row for row in data if "".join(row.cells[len(header.cells) :]).strip()]
    split = [row for row in longer if re.search(r"(^|,)-?[\d.$€£]+,\d", ",".join(row.cells))]
    if len(split) > 0.8 * len(data):
        raise InputError(
            f"Line {split[0].line:,} and those below it have more cells than there are column "
            "names. If their numbers have commas in them, save the file with semicolons or with "
            f"quotes. Otherwise add the missing names to line {header.line:,}."
        )


def _line_starts(text: bytes) -> Iterator[int]:
    yield 0
    yield from (found.end() for found in LINE_END.finditer(text))


def _count_lines(text: bytes) -> int:
    return text.count(b"\n") + text.count(b"\r") - text.count(b"\r\n")


def _find_end(text: bytes, start: int, dialect: Dialect, width: int) -> tuple[int, list[list[str]]]:
    """Where the data ends, and the notes and totals of another width that follow it."""
    end = len(text)
    footers: list[list[str]] = []
    lines = text[max(start, end - 20_000) :].splitlines(keepends=True)
    for above, line in reversed(list(zip(lines, lines[1:], strict=False))):  # noqa: RUF007
        if content := line.decode().strip("\0\x1a \t\r\n"):
            cells = next(split_rows(content, dialect)).cells
            if dialect.separator == " " and len(cells) != width and not is_footer(cells):
                cells = [content] if re.search(r"^[#(]|: ", content) else cells
            apart = len(cells) == 1 and not above.strip() and not content[0].isdigit()
            whole = len(next(split_rows(line.decode(), dialect)).cells) == width
            if whole or line.count(b'"') % 2 or not (apart or is_footer(cells)):
                break
            footers.insert(0, cells)
        end -= len(line)
    return end, footers


def _schema(head: list[Row], width: int) -> pa.Schema:
    """A dictionary saves work only in columns whose values repeat."""
    distinct = [
        len({tuple(row.cells[place : place + 1]) for row in head}) for place in range(width)
    ]
    types = [pa.string() if count > 0.9 * len(head) else REPEATING for count in distinct]
    return pa.schema([(str(place), kind) for place, kind in enumerate(types)])


@dataclass
class BlockReader:
    """Reads runs of whole rows into Arrow tables of text, and keeps count of ragged rows."""

    dialect: Dialect
    schema: pa.Schema
    ragged: str | None
    skipped: list[int] = field(default_factory=list)
    padded: list[int] = field(default_factory=list)
    comments: int = 0

    def read_all(self, text: bytes, start: int, end: int, line: int) -> pa.Table:
        table = self._read_even(text, start, end)
        if table is not None:
            return table
        tables, rows = [self.schema.empty_table()], 0
        while start < end:
            stop = _block_end(text, start, end)
            tables.append(self.read(text[start:stop], line))
            rows += len(tables[-1])
            limits.check_shape(rows, len(self.schema))
            line += _count_lines(text[start:stop])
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
        if not "".join(cells).strip():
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
        if self.ragged == "pad" and len(cells) < width:
            self.padded.append(row.line)
            return cells + [""] * (width - len(cells))
        self.skipped.append(row.line)
        return None

    def changes(self) -> list[Change]:
        changes = [
            Change(
                f"{done.format(counted(len(lines), 'row'))}, the first on line {lines[0]:,}.",
                len(lines),
                important=True,
            )
            for lines, done in (
                (self.skipped, "Left out {} with a different number of cells"),
                (self.padded, "Filled {} that ended early with missing values"),
            )
            if lines
        ]
        if self.comments:
            changes.append(Change(f"Skipped {counted(self.comments, 'comment')}.", self.comments))
        return changes


def _has_line_end(texts: pa.Array) -> bool:
    letters = bytes(texts.buffers()[2] or b"")
    return b"\n" in letters or b"\r" in letters


def _block_end(text: bytes, start: int, end: int) -> int:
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
