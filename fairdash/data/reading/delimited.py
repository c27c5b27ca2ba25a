"""Reads a text file into columns of text."""

import re
from collections.abc import Iterator
from itertools import islice

import pyarrow as pa

from fairdash.data import limits
from fairdash.data.reading.blocks import BlockReader, count_lines
from fairdash.data.reading.cells import Cells, Grid
from fairdash.data.reading.decoding import NOT_A_TABLE, accented_words, decode
from fairdash.data.reading.layout import HEAD_ROWS, Layout, Row, find_layout, is_rule
from fairdash.data.reading.rows import is_footer, skipped_footer
from fairdash.data.reading.separators import Dialect, find_dialect, split_rows
from fairdash.data.table import ReadOptions
from fairdash.errors import InputError

HEAD_BYTES = 1 << 20
LINE_END = re.compile(rb"\r\n?|\n")
OTHER_FORMATS = re.compile(r'\s*(\[\s*[{\[]|\{\s*"|<[?!]|<html|<table)', re.IGNORECASE)
WRAPPED = re.compile(rb'(?:"(?=[^\n]{0,999}?[,;\t])(?:[^"\n]|""){1,99999}+"\r?\n){3}')
"""Whole lines in quotes, as a spreadsheet saves a CSV that it opened into one column."""
ESCAPED = re.compile(rb'(?m)(?:^|[,;\t|])"[^"\n]*\\"\w')
SINGLE_QUOTED = re.compile(rb"(?:'[^'\n\"]*'(?:[,;\t|]|\r?\n)){2}")
SQL = re.compile(
    r"^(INSERT INTO \S+ ?(\(|VALUES)|CREATE TABLE \S+ ?\(|COPY .* FROM stdin)", re.MULTILINE
)
SPLIT_BY_MISTAKE = {
    ",": (r"(^|,)-?[\d.$€£]+,\d", "numbers have commas"),
    " ": (r"[^\W\d] ", "values have spaces"),
}
REPEATING = pa.dictionary(pa.int32(), pa.string())


def read_delimited(raw: bytes, options: ReadOptions) -> Grid:
    text, encoding = decode(raw, options.encoding)
    text = standardised(text, text[:HEAD_BYTES])
    reader, layout, start = open_text(text, options)
    width = len(layout.names)
    if len(text) > limits.MAX_CELLS:
        limits.check_shape(text.count(b"\n"), width)
    end, footers = find_end(text, start, reader.dialect, width)
    table = reader.read_all(text, start, end, layout.first_line)

    def line_of(cell: str) -> int | None:
        alone = re.compile(rb"(?<![\w./])%s(?![\w./])" % re.escape(cell.encode()))
        found = alone.search(text, start)
        return 1 + count_lines(text[: found.start()]) if found else None

    return Grid(
        layout.names,
        [Cells.of(column) for column in table.columns],
        ReadOptions(
            encoding, reader.dialect.separator, header=layout.header, ragged=options.ragged
        ),
        [*layout.changes, *reader.changes(), *map(skipped_footer, footers)],
        reader.left_out(),
        accented=accented_words(text),
        line_of=line_of,
    )


def standardised(text: bytes, head: bytes) -> bytes:
    """Whole lines with the usual quotes and line ends. The file's `head` shows which it has."""
    if WRAPPED.match(head):
        text = re.sub(rb'(?m)^"(.*)"(?=\r?$)', lambda line: line[1].replace(b'""', b'"'), text)
    elif SINGLE_QUOTED.match(head):
        text = re.sub(
            rb"(?<![^,;\t|\n])'((?:[^'\n]|'')*)'(?![^,;\t|\r\n])",
            lambda cell: b'"%s"' % cell[1].replace(b"''", b"'").replace(b'"', b'""'),
            text,
        )
    elif b'\\"' in head and ESCAPED.search(head):
        text = re.sub(rb'\\([\\"])', lambda pair: b'""' if pair[1] == b'"' else b"\\", text)
    return text if b"\n" in head else text.replace(b"\r", b"\n")


def open_text(text: bytes, options: ReadOptions) -> tuple[BlockReader, Layout, int]:
    """A reader for the rows, the layout, and the place where the data starts."""
    dialect, layout, head = _read_head(text, options)
    start = next(islice(_line_starts(text), layout.first_line - 1, None))
    return BlockReader(dialect, _schema(head, len(layout.names)), options.ragged), layout, start


def _read_head(text: bytes, options: ReadOptions) -> tuple[Dialect, Layout, list[Row]]:
    """The dialect, the layout and the first rows of data, from the start of UTF-8 text."""
    head = text[:HEAD_BYTES].decode(errors="ignore")
    if len(text) > HEAD_BYTES and "\n" in head:
        head = head[: head.rindex("\n")]
    if OTHER_FORMATS.match(head):
        raise InputError(NOT_A_TABLE)
    if SQL.search(head[:20_000]):
        raise InputError("This file holds SQL statements. Export the table itself, as CSV.")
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
    row_names = dialect.separator == " " and layout.names[-1]  # as R writes them
    if dialect.separator in SPLIT_BY_MISTAKE and layout.header and not row_names:
        header = next(row for row in rows if row.line == layout.header)
        _check_split_cells(header, data, dialect.separator)
    return dialect, layout, data


def _check_split_cells(header: Row, data: list[Row], mark: str) -> None:
    """Where every row has a cell such as 0,5 without quotes, no row looks ragged."""
    pattern, cause = SPLIT_BY_MISTAKE[mark]
    longer = [row for row in data if "".join(row.cells[len(header.cells) :]).strip()]
    split = [row for row in longer if re.search(pattern, mark.join(row.cells))]
    if len(split) > 0.8 * len(data):
        raise InputError(
            f"Line {split[0].line:,} and those below it have more cells than there are column "
            f"names. If their {cause} in them, save the file with semicolons or with quotes. "
            f"Otherwise add the missing names to line {header.line:,}."
        )


def _line_starts(text: bytes) -> Iterator[int]:
    yield 0
    yield from (found.end() for found in LINE_END.finditer(text))


def find_end(text: bytes, start: int, dialect: Dialect, width: int) -> tuple[int, list[list[str]]]:
    """Where the data ends, and the notes and totals of another width that follow it."""
    end = stop = len(text)
    footers: list[list[str]] = []
    passed: list[list[str]] = []
    for line in text[max(start, end - 20_000) :].splitlines(keepends=True)[:0:-1]:
        stop -= len(line)
        if content := line.decode().strip("\0\x1a \t\r\n"):
            cells = next(split_rows(content, dialect)).cells
            if dialect.separator == " " and len(cells) != width and not is_footer(cells):
                cells = [content] if re.search(r"^[#(]|: ", content) else cells
            alone = len(cells) == 1 and not content[0].isdigit()
            whole = len(next(split_rows(line.decode(), dialect)).cells) == width
            if whole or line.count(b'"') % 2 or not (alone or is_footer(cells)):
                break
            passed = passed if is_rule(cells) else [cells, *passed]
            if not is_footer(cells):
                continue  # a note only if a blank line sets it apart, or else a row cut short
        end, footers = stop, passed
    return end, footers


def _schema(head: list[Row], width: int) -> pa.Schema:
    """A dictionary saves work only in columns whose values repeat."""
    distinct = [
        len({tuple(row.cells[place : place + 1]) for row in head}) for place in range(width)
    ]
    types = [pa.string() if count > 0.9 * len(head) else REPEATING for count in distinct]
    return pa.schema([(str(place), kind) for place, kind in enumerate(types)])
