"""A column of text as it stands in the file, kept so that work is done once for each value."""

from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairdash.data.matching import as_text
from fairdash.data.table import Change, ReadOptions
from fairdash.lazy import lazy


@dataclass(frozen=True, eq=False)
class Cells:
    texts: pa.Array
    """Each is used by a row. They may repeat, in a column where nearly all differ."""
    codes: np.ndarray
    """For each row, its place in `texts`."""
    repeats: np.ndarray | None = None
    """For each row, how many rows of a streamed file it stands for."""

    @classmethod
    def of(cls, column: pa.Array | pa.ChunkedArray) -> "Cells":
        """From plain or dictionary-encoded text without nulls."""
        if isinstance(column, pa.ChunkedArray):
            column = column.combine_chunks()
        if pa.types.is_dictionary(column.type):
            return cls(column.dictionary, column.indices.to_numpy())
        return cls(column, np.arange(len(column), dtype=np.int32))

    def __len__(self) -> int:
        return len(self.codes)

    @lazy
    def counts(self) -> np.ndarray:
        """The number of rows with each text."""
        return np.bincount(self.codes, self.repeats, len(self.texts))

    def at(self, rows: np.ndarray | slice) -> pa.Array:
        return self.texts.take(self.codes[rows])

    def sample(self, size: int = 500) -> pa.Array:
        """The texts of rows from all over the column."""
        return self.at(slice(None, None, max(1, len(self) // size)))

    def keep(self, rows: np.ndarray | slice) -> "Cells":
        kept = Cells(self.texts, self.codes[rows])
        used = kept.counts > 0
        if used.all():
            return kept
        return Cells(self.texts.filter(used), (np.cumsum(used, dtype=np.int32) - 1)[kept.codes])

    def count(self, text: str) -> int:
        """The number of rows that hold this text, apart from surrounding spaces."""
        same = flags(pc.equal(pc.utf8_trim_whitespace(self.texts), text.strip()))
        return int(self.counts[same].sum())


@dataclass
class Grid:
    """What a file holds before its columns have types."""

    names: list[str]
    columns: list[Cells | np.ndarray]
    """Text, or numbers and dates that the source had already typed."""
    guessed: ReadOptions = field(default_factory=ReadOptions)
    changes: list[Change] = field(default_factory=list)
    skipped: dict[str, int] = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    accented: tuple[str, ...] = ()
    line_of: Callable[[str], int | None] = lambda text: None
    """The first line of the file with this cell."""


@dataclass(frozen=True, eq=False)
class Reading:
    """Texts as numbers or dates, under each of two conventions. Missing where neither works."""

    first: np.ndarray
    second: np.ndarray
    proofs: tuple[int, int] = (0, 0)
    """How many texts make sense under the first convention only, and under the second only."""
    signs: tuple[str, ...] = ()
    """Currency and percent signs that were taken off."""
    proving: np.ndarray | int = 0
    """For each text: 1 if only the first convention fits, 2 if only the second, and else 0."""

    @classmethod
    def of(cls, first: np.ndarray, second: np.ndarray, signs: tuple[str, ...] = ()) -> "Reading":
        no_first, no_second = np.isnan(first), np.isnan(second)
        proving = (no_first != no_second) * (np.int8(1) + no_first)
        proofs = int((proving == 1).sum()), int((proving == 2).sum())
        ways = np.where(no_first, second, first), np.where(no_second, first, second)
        return cls(*ways, proofs, signs, proving)

    @lazy
    def doubtful(self) -> np.ndarray:
        """The places of the texts on which the conventions disagree."""
        if self.first is self.second:
            return np.array([], dtype=int)
        return np.flatnonzero((self.first != self.second) & ~np.isnan(self.first))


def flags(truths: pa.Array) -> np.ndarray:
    return truths.fill_null(False).to_numpy(zero_copy_only=False)


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    return flags(pc.match_substring_regex(texts, pattern))


def cell_text(value: object) -> str:
    """A cell of a workbook or a DataFrame as text that reads back in only one way."""
    text = as_text(value)
    # A fourth decimal keeps 1.234 from being taken for a thousand and more.
    return (
        text + "0"
        if isinstance(value, float | np.floating | Decimal) and text[-4:-3] == "."
        else text
    )
