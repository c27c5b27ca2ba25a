"""An encoding that learns nothing from the rows: no means, scales or lists of categories.

Each column has a block of weights of its own, in two halves. Text is hashed once into each half.
A number is placed on a coarse and on a fine logarithmic ruler, and shared between the two nearest
marks of each. So a row's entries depend on that row alone, and never share a slot.
"""

import hashlib
from collections.abc import Mapping

import numpy as np
import pandas as pd

from fairdash.data.kinds import as_numbers, is_text
from fairdash.models.encoding import categories

HALF = 256
"""Slots in half a block. The last is for a missing value."""
MARKS = (0.5, 4.0)
"""On each ruler, for each doubling of a number."""
SMALLEST = 1 / 8
"""Below about this size the rulers are even, not logarithmic."""
DAYS = 730
"""Dates lie on even rulers, where this many days count as a doubling."""

Entries = tuple[np.ndarray, np.ndarray]
"""Slots and their values, with one line for each row."""


def column_kinds(frame: pd.DataFrame) -> dict[str, bool]:
    """Whether each column is text."""
    return {name: is_text(column) for name, column in frame.items()}


def width_of(kinds: Mapping[str, bool]) -> int:
    return 1 + 2 * HALF * len(kinds)


def entries_a_row(kinds: Mapping[str, bool]) -> int:
    return 1 + sum(2 if text else 4 for text in kinds.values())


def encode(frame: pd.DataFrame, kinds: Mapping[str, bool]) -> Entries:
    """Slot 0 is the intercept. Each column adds at most 1 to a row's squared length."""
    slots, values = [np.zeros((len(frame), 1), np.int32)], [np.ones((len(frame), 1), np.float32)]
    for position, (name, text) in enumerate(kinds.items()):
        places, shares = (_text if text else _number)(frame[name])
        slots.append((1 + 2 * HALF * position + places).astype(np.int32))
        values.append((shares / np.sqrt(2)).astype(np.float32))
    return np.hstack(slots), np.hstack(values)


def _text(column: pd.Series) -> Entries:
    codes, keys = categories(column)
    # Without leading zeros, since a spreadsheet drops them from a code like "007".
    digests = b"".join(hashlib.sha256(key.lstrip("0").encode()).digest()[:8] for key in keys)
    places = np.frombuffer(digests, "<u4").reshape(-1, 2) % (HALF - 1)
    places[-1] = HALF - 1
    return places[codes] + np.array([0, HALF]), np.ones((len(column), 2))


def _number(column: pd.Series) -> Entries:
    numbers = as_numbers(column)
    missing = ~np.isfinite(numbers)
    numbers = np.where(missing, 0.0, numbers)
    if column.dtype.kind == "M":
        doublings = numbers / DAYS
    else:
        doublings = np.sign(numbers) * (np.log2(SMALLEST + np.abs(numbers)) - np.log2(SMALLEST))
    below, share = np.divmod(np.outer(doublings, MARKS), 1)
    below, above = below % (HALF - 1), (below + 1) % (HALF - 1)
    below[missing] = HALF - 1
    return np.hstack([below, above]) + np.array([0, HALF, 0, HALF]), np.hstack([1 - share, share])
