"""One reader for the dashboard, the command line and Python."""

import hashlib
import io
from pathlib import Path

import pandas as pd

from fairdash.data.table import ReadOptions, Table
from fairdash.errors import InputError


def read_table(
    source: str | Path | bytes | pd.DataFrame,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    name: str | None = None,
) -> Table:
    if isinstance(source, pd.DataFrame):
        frame, raw = source.reset_index(drop=True), source.to_csv().encode()
    else:
        try:
            raw = source if isinstance(source, bytes) else Path(source).read_bytes()
            frame = pd.read_csv(io.BytesIO(raw), keep_default_na=False, na_values=["", "?"])
        except (OSError, ValueError) as error:
            raise InputError(f"The file cannot be read: {error}") from error
        name = name or (None if isinstance(source, bytes) else Path(source).name)
    columns = {
        str(column): values.astype(float)
        if values.dtype.kind in "iuf"
        else values.astype("str").astype("category")
        for column, values in frame.items()
    }
    return Table(name or "table", pd.DataFrame(columns), hashlib.sha256(raw).hexdigest(), options)
