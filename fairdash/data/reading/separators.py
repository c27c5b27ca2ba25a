"""Finds what separates the cells of a text file, and splits lines by it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from fairdash.data.reading.layout import FIGURE, Row
from fairdash.errors import InputError

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "pipe", " ": "space"}
LEFT_OVER = re.compile(r"[;\t|]|,(?! )")
"""A separator that is still inside a cell. A comma before a space is prose."""
QUOTED = re.compile(r'(?<![^,;\t| \r\n])"[^"]*"')


@dataclass(frozen=True)
class Dialect:
    separator: str
    padded: bool = True
    """Whether spaces after a separator are padding. If not, two spaces enclose an empty cell."""


def split_rows(text: str, dialect: Dialect, first_line: int = 1) -> Iterator[Row]:
    """Each row, with the line that it starts on."""
    lines: Iterator[str] = io.StringIO(text, newline="")
    if dialect == Dialect(" "):
        lines = (line.strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=dialect.separator, skipinitialspace=dialect.padded)
    line = first_line
    try:
        for cells in reader:
            yield Row(line, cells)
            line = first_line + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"A cell on line {line:,} is longer than the limit of {csv.field_size_limit():,} "
            'characters. Look there for a quotation mark (") that is never closed.'
        ) from error


def find_dialect(head: str, separator: str | None = None) -> Dialect:
    """The dialect that splits the first lines most evenly."""
    dialects = [Dialect(mark) for mark in ([separator] if separator else SEPARATORS)]
    if Dialect(" ") in dialects:
        dialects.append(Dialect(" ", padded=False))
    # What stands between quotes says nothing about the separator.
    head = QUOTED.sub(lambda cell: re.sub(r"[,;\t| ]", ".", cell[0]), head)
    scores = {dialect: _evenness(head, dialect) for dialect in dialects}
    best = [dialect for dialect in dialects if scores[dialect] == max(scores.values())]
    marks = "".join({dialect.separator for dialect in best})
    if len(marks) > 1 and scores[best[0]]:
        # The sniffer is misled by titles and decimal commas, so it only breaks ties.
        with suppress(csv.Error):
            return Dialect(csv.Sniffer().sniff(head[:2_000], marks).delimiter)
    return best[0]


def _evenness(head: str, dialect: Dialect) -> float:
    if dialect.separator not in head:
        return 0
    rows: list[list[str]] = []
    with suppress(InputError):
        filled = (row.cells for row in split_rows(head, dialect) if "".join(row.cells).strip())
        rows.extend(islice(filled, 100))
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths:
        return 0
    width = widths.most_common(1)[0][0]
    even = [[cell.strip() for cell in cells[:50]] for cells in rows if len(cells) == width]
    share = len(even) / len(rows)
    mixed = sum(
        any(LEFT_OVER.search(cell) and not FIGURE.fullmatch(cell) for cell in cells)
        or (dialect.separator == " " and cells[0].endswith(","))
        for cells in even
    )
    score = (share + widths.total() / len(rows)) * (1 - 0.5 * mixed / len(even))
    if any(map(FIGURE.fullmatch, even[0])):  # this split finds no line of names
        score *= 0.7
    if dialect.separator == " ":  # any prose has spaces
        score *= 0.75 if share >= 0.6 else 0
    return score
