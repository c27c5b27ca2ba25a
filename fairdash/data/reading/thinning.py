"""Keeps a column of amounts from making every row of a streamed file differ."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from fairdash.data.reading.cells import Cells, Reading, cell_text
from fairdash.data.reading.dates import read_dates
from fairdash.data.reading.numbers import read_numbers

MOST_VALUES = 200
"""A column with no more values than this is kept as it is."""


@dataclass
class Thinner:
    """Replaces each number or date by one that compares in the same way with every cut.

    The stand-in is a cell of the file that does so under either convention. Words stay, and so do
    the first cells, so the column is typed afterwards as the whole one would be.
    """

    cuts: np.ndarray
    """Sorted numbers or dates."""
    thinned: bool = False
    _seen: set[str] = field(default_factory=set)
    _stand_ins: dict[int, str] = field(default_factory=dict)

    def thin(self, column: Cells | np.ndarray) -> Cells:
        values: pa.Array | np.ndarray
        if isinstance(column, Cells):
            encoded = column.texts.dictionary_encode()
            values, codes = encoded.dictionary, encoded.indices.to_numpy()[column.codes]
        else:
            codes, values = pd.factorize(column, use_na_sentinel=False)
        kept = np.zeros(len(values), dtype=bool)
        if not self.thinned:
            kept[: MOST_VALUES + 1] = True
            self._seen.update(_texts(values, np.flatnonzero(kept)))
            self.thinned = len(self._seen) > MOST_VALUES
        sides = self._sides(values)
        kept |= sides < 0
        places = np.cumsum(kept) - 1
        places[~kept], found = pd.factorize(sides[~kept])
        places[~kept] += kept.sum()
        texts = _texts(values, np.flatnonzero(kept))
        for side in found:
            example = _texts(values, np.flatnonzero(sides == side)[:1])[0]
            texts.append(self._stand_ins.setdefault(side, example))
        return Cells(pa.array(texts, pa.string()), places[codes])

    def _sides(self, values: pa.Array | np.ndarray) -> np.ndarray:
        """A number for each way to lie among the cuts, and -1 for what is no amount."""
        if isinstance(values, np.ndarray):
            reading = Reading(values, values) if values.dtype.kind == self.cuts.dtype.kind else None
        else:
            read = read_dates if self.cuts.dtype.kind == "M" else read_numbers
            reading = read(Cells.of(values), forced=True) if len(values) else None
        if reading is None:
            return np.full(len(values), -1)
        first, second = (
            np.searchsorted(self.cuts, way) + np.searchsorted(self.cuts, way, "right")
            for way in (reading.first, reading.second)
        )
        # A cell that shows the file's convention keeps a stand-in that does.
        sides = 3 * (first * (2 * len(self.cuts) + 1) + second) + reading.proving
        return np.where(np.isfinite(reading.first), sides, -1)


def _texts(values: pa.Array | np.ndarray, places: np.ndarray) -> list[str]:
    if isinstance(values, np.ndarray):
        return list(map(cell_text, pd.Series(values[places])))
    return values.take(places).to_pylist()
