"""Finds the column names and the first row of data among a file's first rows."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from fairdash.data.limits import check_shape
from fairdash.data.matching import MISSING_MARKERS, name_words
from fairdash.data.table import Change
from fairdash.errors import InputError
from fairdash.words import counted

HEAD_ROWS = 200
FIGURE = re.compile(
    r"[-+−(]?(?:[$€£¥₹]|[A-Z]{3} )? ?-?[.,]?\d[\d\s.,'’/:+TZ-]*(?:[eE][-+]?\d+)? ?[%$€£)]?"
)
"""The look of a number or a date."""
UNIT = re.compile(
    r"[(\[{].*[)\]}]|[-:+=%$€£#°/ ]+|years?|yrs?|months?|days?|hours?|kg|cm|usd|eur|gbp|points"
    r"|text|string|int|integer|float|number|numeric|date|bool|boolean|y/n|yes/no|m/f|0/1"
)
CODE = re.compile(r"[a-z]{1,3}[ _.]?\d+[\d_.]*|(column|col|field|var|unnamed:)[ _]?\d+")
NO_ANSWER = {
    *MISSING_MARKERS,
    *(".", "unknown", "missing", "none", "refused", "pending", "tbd", "withheld", "declined"),
    *("undisclosed", "not given", "not stated", "prefer not to say", "k.a.", "k. a.", "unbekannt"),
}
RULE = re.compile(r"[-=+:|_ ]*(---|===|___)[-=+:|_ ]*")
"""A line drawn across the table, as database consoles print it."""
NO_ROWS = "The file has no rows of data. It needs a line of column names with rows below it."


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Layout:
    names: list[str]
    """One for each column; empty where the file gives none."""
    header: int
    """The line of the names, or 0."""
    first_line: int
    """Where the data starts."""
    changes: list[Change]


class Votes(NamedTuple):
    """How many cells of a row look out of place in their column, and how many at home."""

    words_over_figures: int
    unseen: int
    at_home: int

    @property
    def strange(self) -> int:
        return self.words_over_figures + self.unseen


class Body:
    """What the columns hold further down, against which the top rows are judged."""

    def __init__(self, rows: list[Row]) -> None:
        lower = rows[len(rows) // 2 :]
        lengths = Counter(len(row.cells) for row in lower if len(row.filled) > 1)
        self.width = max(lengths, key=lambda n: (lengths[n], n), default=len(lower[0].cells))
        check_shape(0, max(_length(row.cells) for row in rows))
        self.rows = rows
        self.alike = Counter(tuple(row.cells) for row in rows)
        self.used = len({i for row in lower for i, c in enumerate(row.cells[: self.width]) if c})
        self.figures: set[int] = set()
        self.answers: dict[int, Counter[str]] = {}
        for place in range(min(self.width, max(_length(row.cells) for row in lower))):
            below = _answers(lower, place)
            if sum(map(bool, map(FIGURE.fullmatch, below))) > len(below) / 2:
                self.figures.add(place)
            elif below:
                self.answers[place] = Counter(map(str.lower, _answers(rows, place)))
        self.closed = {place for place in self.answers if _keeps_repeating(_answers(lower, place))}

    def spans(self, row: Row) -> bool:
        """Whether the row is wide enough to be more than a title."""
        filled = len(row.filled)
        if self.used == 2 and filled == 1:  # a frame's unnamed index beside one column
            return not row.cells[0]
        return filled >= max(min(2, self.used), self.used / 2)

    def votes(self, row: Row) -> Votes:
        words = unseen = at_home = 0
        numbered = _is_numbering(row.filled)
        twins = self.alike[tuple(row.cells)]  # a header is repeated in files joined end to end
        itself = twins if twins <= max(2, len(self.rows) / 5) else 1
        for place, cell in enumerate(row.cells):
            if cell.lower() in NO_ANSWER:
                continue
            if place in self.figures:
                figure = bool(FIGURE.fullmatch(cell))
                at_home += figure and not numbered
                words += not figure
            elif place in self.answers:
                seen = self.answers[place][cell.lower()] > itself
                at_home += seen
                unseen += not seen and place in self.closed
        return Votes(words, unseen, at_home)

    def is_data(self, row: Row) -> bool:
        votes = self.votes(row)
        return votes.at_home > votes.strange


def is_rule(cells: list[str]) -> bool:
    return bool(RULE.fullmatch(" ".join(cells)))


def _length(cells: list[str]) -> int:
    """Without the empty cells at the end."""
    return next((place for place in range(len(cells), 0, -1) if cells[place - 1]), 0)


def _answers(rows: list[Row], place: int) -> list[str]:
    cells = (row.cells[place] for row in rows if place < len(row.cells))
    return [cell for cell in cells if cell.lower() not in NO_ANSWER]


def _keeps_repeating(answers: list[str]) -> bool:
    """Whether a new value would be a surprise."""
    once = sum(count == 1 for count in Counter(map(str.lower, answers)).values())
    return len(answers) >= 4 and once <= len(answers) / 10


def _is_numbering(cells: list[str]) -> bool:
    """Columns can be named 2021, 2022 or 0, 1, 2, 3."""
    numbers = [int(cell) for cell in cells if len(cell) < 5 and cell.isdecimal()]
    enough = len(numbers) >= 4 or (len(numbers) >= 2 and 1900 < numbers[0] < 2100)
    return enough and all(b == a + 1 for a, b in pairwise(numbers))


def _merit(row: Row) -> int:
    """The number of distinct, descriptive names."""
    names = {cell.lower() for cell in row.filled if not FIGURE.fullmatch(cell)}
    return sum(not CODE.fullmatch(name) and not name.endswith(":") for name in names)


def _is_units(row: Row, body: Body) -> bool:
    cells = [(place, cell.lower()) for place, cell in enumerate(row.cells) if cell]
    if not row.cells[0] and any(
        cell in ("response", "open-ended response")
        and body.answers.get(place, Counter())[cell] <= 1
        for place, cell in cells
    ):
        return True  # SurveyMonkey's second line, whose other cells are the possible answers
    return all(
        UNIT.fullmatch(cell)
        or (place in body.figures and cell not in NO_ANSWER and not re.search(r"\d", cell))
        for place, cell in cells
    ) and all(body.answers.get(place, Counter())[cell] <= 1 for place, cell in cells)


def _is_more_header(row: Row, above: Row, body: Body) -> bool:
    """Taking a row of data for a header would lose it, so this needs firm evidence."""
    votes = body.votes(row)
    if votes.at_home or not body.spans(row):
        return False
    better = _merit(row) > _merit(above)
    echoes = sum(
        bool(set(name_words(upper)) & set(name_words(lower)))
        for upper, lower in zip(above.cells, row.cells, strict=False)
    )
    return (
        votes.strange + bool(votes.words_over_figures) >= 3
        or (votes.strange >= 1 and (better or echoes > len(row.filled) / 2))
        or (better and row.line > above.line + 1)
    )


def _without_details(rows: list[Row], body: Body) -> list[Row]:
    """Export details such as "Rows, 200" pass for data, until a plain header follows them."""
    for place, row in enumerate(rows):
        if len(row.filled) >= body.used and not re.search(r":( |$)", row.cells[0]):
            votes = body.votes(row)
            if votes.at_home or votes.strange < 2:
                break
            return [above for above in rows[:place] if not body.votes(above).at_home] + rows[place:]
    return rows


def _header_rows(rows: list[Row], body: Body) -> list[Row]:
    """The rows above the data that could name the columns."""
    found: list[Row] = []
    comment: list[Row] = []
    for row in _without_details(rows, body):
        if not body.spans(row):
            if not found and len(row.cells) == body.width and _is_sparse_data(row, body):
                break
            continue
        if re.match(r"# ?\w", row.cells[0]) and not found and not body.is_data(row):
            comment = [row] if len(row.cells) == body.width else []
        elif found and _is_units(row, body):
            continue
        elif _is_more_header(row, found[-1], body) if found else not body.is_data(row):
            found.append(row)
        else:
            break
    if comment and found and not body.votes(found[0]).strange < body.votes(comment[0]).strange / 2:
        return found
    return comment or found


def _is_sparse_data(row: Row, body: Body) -> bool:
    """A first row with many gaps, in a file without a header."""
    later = (other for other in body.rows if other.line > row.line and body.spans(other))
    return body.is_data(row) and body.is_data(next(later, row))


def find_layout(head: list[Row], header: int | None = None) -> Layout:
    """`head` holds the file's first rows; `header` is the user's choice of line, if any."""
    rows = [Row(row.line, [cell.strip() for cell in row.cells]) for row in head]
    rows = [row for row in rows if row.filled and not is_rule(row.cells)]
    if not rows:
        raise InputError(NO_ROWS)
    body = Body([row for row in rows if row.line >= (header or 0)] or rows)
    if header:
        headers = [row for row in rows if row.line == header]
        if not headers:
            raise InputError(f"Line {header:,} holds no column names. Choose another header line.")
    else:
        headers = [] if header == 0 else _header_rows(rows, body)
    if headers:
        chosen = max(headers, key=lambda row: (_merit(row), -len("".join(row.cells))))
        below = (row for row in rows if row.line > headers[-1].line)
        first = next((row for row in below if not _is_units(row, body)), None)
    else:
        chosen = Row(0, [])
        first = next((row for row in rows if body.spans(row) or body.is_data(row)), None)
    if first is None:
        raise InputError(NO_ROWS)
    above = [row for row in rows if row.line < first.line and row is not chosen]
    names = _names(chosen, above, [row for row in rows if row.line >= first.line], body)
    return Layout(names, chosen.line, first.line, _changes(chosen, above))


def _names(header: Row, others: list[Row], data: list[Row], body: Body) -> list[str]:
    names = header.cells[: _length(header.cells)]
    if not names:
        return [""] * body.width
    names[0] = re.sub(r"^# (?!of )", "", names[0]) if body.width > 1 else names[0]
    if len(header.cells) == body.width - 1 and _has_row_names(data, body.width):
        names = ["", *names]
    # Rows are as wide as the header, and wider only where nearly all of them are.
    nearly_all = sum(len(row.cells) == body.width for row in data) > max(1, 0.8 * len(data))
    width = body.width if nearly_all else len(header.cells)
    names += [""] * (width - len(names))
    for other in others:  # a heading merged over two lines leaves one of its cells empty
        if abs(other.line - header.line) == 1 and len(other.filled) > 1:
            beside = other.cells + [""] * len(names)
            names = [name or beside[place] for place, name in enumerate(names)]
    return names


def _has_row_names(data: list[Row], width: int) -> bool:
    """R writes a name before each row, and no heading above those names."""
    distinct = len({row.cells[0] for row in data}) == len(data) > 1
    return (
        distinct and all(len(row.cells) == width for row in data) and any(r.cells[-1] for r in data)
    )


def _changes(header: Row, above: list[Row]) -> list[Change]:
    changes = []
    if not header.line:
        text = 'The file has no line of column names, so the columns are "column 1" and so on.'
        changes.append(Change(text, 0, important=True))
    if titles := [row for row in above if not 0 < header.line < row.line]:
        first = " ".join(titles[0].filled)[:60]
        text = (
            f"Skipped {counted(len(titles), 'line')} of titles or headings above the data, "
            f'from line {titles[0].line}: "{first}".'
        )
        changes.append(Change(text, len(titles)))
    for row in above[len(titles) :]:  # important, since it could be a person with odd answers
        text = f'Skipped line {row.line} as units or headings: "{" ".join(row.filled)[:60]}".'
        changes.append(Change(text, 1, important=True))
    return changes
