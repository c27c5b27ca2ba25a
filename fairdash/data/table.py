"""A typed table, with what was guessed and changed on the way from its file."""

from dataclasses import dataclass, field

import pandas as pd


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
