"""Reads a text or Parquet file part by part, so that it need not fit in memory."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from fairdash.data.reading import blocks
from fairdash.data.reading.cells import Cells, Grid
from fairdash.data.reading.decoding import guess_encoding, wrong_encoding
from fairdash.data.reading.delimited import HEAD_BYTES, find_end, open_text, standardised
from fairdash.data.reading.frames import DAMAGE, DAMAGED, read_series
from fairdash.data.reading.rows import Sieve, skipped_footer
from fairdash.data.table import ReadOptions
from fairdash.errors import InputError
from fairdash.progress import report

BATCH_ROWS = 1 << 18
COUNTING = "Counting the rows"


def text_parts(path: Path, options: ReadOptions) -> Iterator[Grid]:
    """Each part's changes and skipped rows are those of the file so far."""
    encoding = options.encoding or _encoding(path)
    texts = _texts(path, encoding)
    first = next(texts)
    reader, layout, start = open_text(first, options)
    guessed = ReadOptions(encoding, reader.dialect.separator, None, layout.header)
    sieve, line = Sieve(), layout.first_line
    for text, following in pairwise(chain([first[start:]], texts, [b""])):
        end, footers = len(text), list[list[str]]()
        if not following:
            end, footers = find_end(text, 0, reader.dialect, len(layout.names))
        columns = reader.read(text[:end], line).columns
        line += blocks.count_lines(text)
        grid = sieve.sift(Grid(layout.names, list(map(Cells.of, columns))), last=not following)
        skipped = [*reader.changes(), *map(skipped_footer, footers), *sieve.changes()]
        yield replace(
            grid,
            guessed=replace(guessed, ragged=options.ragged),
            changes=[*layout.changes, *skipped],
            skipped=reader.left_out(),
        )


def _encoding(path: Path) -> str:
    """From the first lines that have accents, however far down they are."""
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES) + file.readline(HEAD_BYTES)
        accents = head
        while accents and accents.isascii() and b"\0" not in head:
            accents = file.read(HEAD_BYTES) + file.readline(HEAD_BYTES)
    return guess_encoding(accents or head)


def _texts(path: Path, encoding: str) -> Iterator[bytes]:
    """Runs of whole rows in UTF-8. The last is long enough to hold any footer."""
    size = path.stat().st_size
    try:
        with path.open("rb") as raw, io.TextIOWrapper(raw, encoding, newline="") as file:

            def more() -> bytes:
                report(raw.tell() / size, COUNTING)
                return (file.read(blocks.BLOCK_BYTES) + file.readline(HEAD_BYTES)).encode()

            text = more().removeprefix("\ufeff".encode())
            head = text[:HEAD_BYTES]
            text = standardised(text, head)
            while following := more():
                text += standardised(following, head)
                if len(text) > 2 * blocks.BLOCK_BYTES:
                    stop = blocks.block_end(text, 0, len(text))
                    yield text[:stop]
                    text = text[stop:]
            yield text
    except (LookupError, UnicodeError) as error:
        raise wrong_encoding(encoding) from error


@contextmanager
def open_parquet(path: Path) -> Iterator[pq.ParquetFile]:
    try:
        # Without these settings Arrow holds on to all that it has read.
        with pq.ParquetFile(path, pre_buffer=False, buffer_size=HEAD_BYTES) as file:
            yield file
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(DAMAGED) from error


def parquet_parts(path: Path, places: list[int]) -> Iterator[Grid]:
    """Only the columns at these places are read."""
    with open_parquet(path) as file:
        names = [file.schema_arrow.names[place] for place in places]
        done = 0
        for batch in file.iter_batches(BATCH_ROWS, columns=names, use_threads=False):
            report((done := done + len(batch)) / file.metadata.num_rows, COUNTING)
            yield Grid(names, [read_series(_series(batch[name])) for name in names])


def _series(values: pa.Array) -> pd.Series:
    # Whole numbers beside gaps stay whole, or long codes would be rounded into each other.
    whole = pa.types.is_integer(values.type)
    return values.to_pandas(date_as_object=False, types_mapper=pd.ArrowDtype if whole else None)
