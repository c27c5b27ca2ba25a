"""A typed table, with what was guessed and changed on the way from its file."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.words import listed


@dataclass(frozen=True)
class ReadOptions:
    """Overrides for the reader's guesses. None leaves the guess to the reader."""

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header: int | None = None
    """The line that holds the column names, from 1; 0 when there is none."""
    decimal: str | None = None
    day_first: bool | None = None
    ragged: str | None = None
    """What to do with rows of another width: "skip" or "pad"."""
    types: dict[str, str] = field(default_factory=dict)
    """Column name to "number", "text" or "date"."""


@dataclass(frozen=True)
class Change:
    """Something the reader changed or left out."""

    text: str
    count: int
    column: str | None = None
    important: bool = False
    """Whether it could move a result, so that it belongs among the result's notes."""


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    frame: pd.DataFrame
    """Unique text column names and a RangeIndex. Columns are float64, category or datetime64."""
    fingerprint: str
    """SHA-256 of the whole source and of the options it was read with."""
    options: ReadOptions = field(default_factory=ReadOptions)
    """The overrides that the user gave."""
    guessed: ReadOptions = field(default_factory=ReadOptions)
    """What the reader used in the end."""
    changes: tuple[Change, ...] = ()
    skipped: dict[str, int] = field(default_factory=dict)
    """Data rows of the file that are not in `frame`: reason to number of rows."""
    sheets: tuple[str, ...] = ()
    """The sheets to choose from, if the file is a workbook."""
    accented: tuple[str, ...] = ()
    """Words of a text file that depend on its encoding, by which to check the guess."""
    sha256: str = ""
    """Of the file's own bytes, as `sha256sum` prints it; empty for a DataFrame."""
    repeats: np.ndarray | None = None
    """Of a streamed file, whose equal rows are held once: how often each occurs in the file."""
    thinned: tuple[str, ...] = ()
    """Of a streamed file: the columns that tell only on which side of each cut a value lies."""

    def count(self, rows: np.ndarray) -> int:
        """How many rows of the file these rows of the frame stand for. `rows` is a mask."""
        return int(rows.sum() if self.repeats is None else self.repeats[rows].sum())

    def check_rows_are_held(self, option: str) -> None:
        if self.repeats is not None:
            raise InputError(
                f"The file is so large that its rows were counted and not kept. Ask for {option}= "
                "in the call itself, which reads the file into memory if it is within the limits."
            )

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(change.text for change in self.changes if change.important)


class AmbiguousFile(InputError):
    """The file can be read in several ways, and one field of `ReadOptions` settles it."""

    def __init__(self, question: str, field: str, choices: dict[Any, str]) -> None:
        super().__init__(question, field, choices)
        self.question = question
        self.field = field
        self.choices = choices
        """Each value of the field, with what it means in plain words."""

    def __str__(self) -> str:
        ways = (
            f'"{value}"' if meaning == value else f'"{value}" ({meaning})'
            for value, meaning in self.choices.items()
        )
        return f"{self.question} Set the option {self.field} to {listed(ways, last='or')}."
