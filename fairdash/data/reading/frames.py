"""Sources that come with types of their own: DataFrames and Parquet files."""

import hashlib

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairdash.data import limits
from fairdash.data.matching import as_text
from fairdash.data.reading.cells import Cells, Grid, cell_text
from fairdash.data.table import Change
from fairdash.errors import InputError
from fairdash.words import counted

DAMAGE = (pa.ArrowException, OSError, ValueError, KeyError, TypeError)
DAMAGED = "The Parquet file is damaged. Save it again, or as CSV."


def is_parquet(start: bytes) -> bool:
    return start.startswith(b"PAR1\x15")  # a text file's first column may be called PAR1


def read_parquet(raw: bytes) -> Grid:
    import pyarrow.parquet as pq

    try:
        metadata = pq.read_metadata(pa.BufferReader(raw))
        limits.check_shape(metadata.num_rows, metadata.num_columns)
        groups = [metadata.row_group(place) for place in range(metadata.num_row_groups)]
        limits.check_unpacked(sum(group.total_byte_size for group in groups))
        # As dictionaries, so that a long text repeated in every row is held once.
        names = metadata.schema.to_arrow_schema().names
        flat = [metadata.schema.column(place).path for place in range(metadata.num_columns)]
        file = pq.ParquetFile(pa.BufferReader(raw), read_dictionary=set(names) & set(flat))
        table = file.read()
        table.validate(full=True)
        frame = table.to_pandas(integer_object_nulls=False, date_as_object=False)
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(DAMAGED) from error
    return read_frame(frame)


def read_frame(frame: pd.DataFrame) -> Grid:
    """The frame's columns, after any named levels of its index. The frame is left as it is."""
    limits.check_shape(*frame.shape)
    levels = [
        (name, pd.Series(frame.index.get_level_values(place)))
        for place, name in enumerate(frame.index.names)
        if name is not None and name not in frame.columns
    ]
    grid = Grid([], [])
    for label, series in [*levels, *frame.items()]:
        parts = label if isinstance(label, tuple) else (label,)
        name = _encodable(" ".join(filter(None, map(as_text, parts))))
        column = read_series(series)
        if isinstance(column, np.ndarray) and (infinite := int(np.isinf(column).sum())):
            column[np.isinf(column)] = np.nan
            text = f'Read {counted(infinite, "infinite value")} of "{name}" as missing.'
            grid.changes.append(Change(text, infinite, name, important=True))
        grid.names.append(name)
        grid.columns.append(column)
    return grid


def read_series(series: pd.Series) -> Cells | np.ndarray:
    if series.dtype == object:
        series = series.infer_objects()
    elif series.dtype == "category" and series.cat.categories.dtype.kind == "f":
        series = series.astype(series.cat.categories.dtype)
    kind = series.dtype.kind
    if kind == "M":
        moments = pd.to_datetime(series, utc=True).dt.tz_localize(None)
        return moments.to_numpy(dtype="datetime64[us]", copy=True)
    if kind == "m":
        return (series / pd.Timedelta(days=1)).to_numpy(dtype=float, na_value=np.nan, copy=True)
    if kind in "iuf":
        values = series.to_numpy(dtype=float, na_value=np.nan, copy=True)
        if kind == "f" and getattr(series.dtype, "itemsize", 8) == 4:
            # By way of its digits, or a score of 0.7 would fall just short of a threshold of 0.7.
            digits = pc.cast(pa.array(values.astype(np.float32)), pa.string())
            return pc.cast(digits, pa.float64()).to_numpy().copy()
        if series.dtype == np.float16:
            return series.to_numpy().astype(str).astype(float)
        if kind == "f" or not (np.abs(values) >= 2**53).any():
            return values
    try:
        codes, distinct = pd.factorize(series, use_na_sentinel=False)
    except (TypeError, NotImplementedError):  # lists and other values that cannot be hashed
        codes, distinct = pd.factorize(np.array([cell_text(value) for value in series], object))
    if isinstance(distinct.dtype, pd.StringDtype) and distinct.dtype.storage == "pyarrow":
        texts = pa.chunked_array(pa.array(distinct.fillna("").array)).combine_chunks()
        return Cells(texts.cast(pa.string()), codes)
    return Cells(pa.array((_encodable(cell_text(v)) for v in distinct), pa.string()), codes)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def digest_grid(grid: Grid) -> bytes:
    """A SHA-256 of every name and value."""
    digest = hashlib.sha256(repr(grid.names).encode())
    for column in grid.columns:
        if isinstance(column, Cells):
            digest.update(pa.record_batch([column.texts], ["texts"]).serialize())
        values = column.codes if isinstance(column, Cells) else column
        digest.update(f"{values.dtype}{len(values)}".encode())
        digest.update(np.ascontiguousarray(values).view(np.uint8).data)
    return digest.digest()
