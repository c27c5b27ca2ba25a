"""A file too large for memory as a small table: an audit's columns, with equal rows held once."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairdash.data import limits
from fairdash.data.filters import ORDERINGS, parse_filter
from fairdash.data.matching import find_column
from fairdash.data.reading import checked
from fairdash.data.reading.cells import Cells, Grid
from fairdash.data.reading.columns import as_cells, type_columns
from fairdash.data.reading.delimited import HEAD_BYTES
from fairdash.data.reading.files import GZIP, XLS, ZIP
from fairdash.data.reading.frames import is_parquet
from fairdash.data.reading.layout import NO_ROWS
from fairdash.data.reading.names import name_columns
from fairdash.data.reading.parts import open_parquet, parquet_parts, text_parts
from fairdash.data.reading.separators import SEPARATORS
from fairdash.data.reading.thinning import Thinner
from fairdash.data.resolving import resolve
from fairdash.data.roles import Roles
from fairdash.data.table import ReadOptions, Table
from fairdash.errors import InputError

REPEATS = "repeats"


def too_large_to_hold(path: Path) -> bool:
    """Whether this is a plain text or Parquet file near or past the limits of `read_table`."""
    if not (head := _head(path)) or head.startswith((GZIP, ZIP, XLS)):
        return False
    size, most = path.stat().st_size, limits.MAX_MEGABYTES_ON_DISK
    if is_parquet(head):
        with open_parquet(path) as file:
            rows, cells = file.metadata.num_rows, file.metadata.num_rows * file.metadata.num_columns
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            size, most = sum(group.total_byte_size for group in groups), limits.MAX_MEGABYTES
    else:
        rows = max(map(head.count, b"\r\n")) * size / len(head)
        cells = rows + max(map(head.count, map(ord, SEPARATORS))) * size / len(head)
    # With room to spare, since a text file's cells are estimated from its start.
    return size > most * 2**20 or rows > limits.STREAMED_ROWS or cells > 0.8 * limits.MAX_CELLS


def _head(path: Path) -> bytes:
    """Empty where the path is no plain file, which `read_table` then reads or explains."""
    try:
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            return file.read(HEAD_BYTES)
    except OSError:
        return b""


def stream_table(path: Path, options: ReadOptions, roles: Roles) -> Table:
    """The table serves an audit with these roles, and no other."""
    options = checked(options)
    if is_parquet(_head(path)):
        with open_parquet(path) as file:
            given = file.schema_arrow.names
        start = Grid(given, [np.zeros(1) for _ in given])
        named, cuts, places = _choose(start, roles)
        parts: Iterable[Grid] = parquet_parts(path, places)
        known = ReadOptions()
    else:
        whole = text_parts(path, options)
        start = next(whole)
        named, cuts, places = _choose(start, roles)
        parts = (replace(p, columns=[p.columns[i] for i in places]) for p in chain([start], whole))
        # Columns that the audit does not read can still show how numbers and dates are written.
        known = type_columns(named, replace(options, types={}), used=())[1]
    thinners = {name: Thinner(at) for name, at in cuts.items() if at is not None}
    counted, last = _count(parts, list(cuts), thinners)
    repeats = counted[REPEATS].to_numpy()
    columns = [Cells.of(column.dictionary_encode()) for column in counted.columns[:-1]]
    grid = Grid(list(cuts), [replace(c, repeats=repeats) for c in columns], known)
    forced = {find_column(named.names, name): kind for name, kind in options.types.items()}
    types = {name: kind for name, kind in forced.items() if name in cuts}
    frame, guessed, changes = type_columns(grid, replace(options, types=types))
    with path.open("rb") as raw:
        sha256 = hashlib.file_digest(raw, "sha256").hexdigest()
    return Table(
        path.name,
        frame,
        hashlib.sha256(repr((sha256, options, guessed, cuts)).encode()).hexdigest(),
        options,
        guessed,
        (*last.changes, *named.changes, *changes),
        last.skipped,
        sha256=sha256,
        repeats=repeats,
        thinned=tuple(name for name, thinner in thinners.items() if thinner.thinned),
    )


def _choose(start: Grid, roles: Roles) -> tuple[Grid, dict[str, np.ndarray | None], list[int]]:
    """The first part with its names, the cuts of the audit's columns, and their places."""
    named = name_columns(replace(start, changes=[]))
    cuts = _cuts(named.names, resolve(named.names, roles))
    place_of = {id(column): place for place, column in enumerate(start.columns)}
    return named, cuts, [place_of[id(named.columns[named.names.index(name)])] for name in cuts]


def _cuts(names: list[str], roles: Roles) -> dict[str, np.ndarray | None]:
    """For each column that the audit reads: all it is compared with, or None if values matter."""
    uses: list[tuple[str | None, list | None]] = [
        (roles.score, [] if roles.threshold is None else [roles.threshold]),
        (roles.label, None if roles.at_least is None else [roles.at_least]),
        *((name, None) for name in (roles.decision, roles.given, roles.count)),
        *((name, list(roles.bands.get(name, ())) or None) for name in roles.sensitive),
    ]
    for text in roles.where:
        name, sign, value = parse_filter(names, text)
        uses.append((name, _limit(value) if sign in ORDERINGS else None))
    cuts: dict[str, np.ndarray | None] = {}
    for name in names:
        if found := [at for used, at in uses if used == name]:
            values = [cut for at in found for cut in at or ()]
            mixed = len({isinstance(cut, np.datetime64) for cut in values}) > 1
            cuts[name] = None if mixed or None in found else np.unique(values)
    return cuts


def _limit(value: str) -> list | None:
    try:
        return [float(value)]
    except ValueError:
        moment = pd.to_datetime(value, format="ISO8601", errors="coerce")
        return None if pd.isna(moment) else [moment.to_datetime64().astype("M8[us]")]


def _count(
    parts: Iterable[Grid], names: list[str], thinners: dict[str, Thinner]
) -> tuple[pa.Table, Grid]:
    """Each distinct row as text with its repeats, and the last part."""
    keys = [str(place) for place in range(len(names))]
    tables: list[pa.Table] = []
    for part in parts:
        columns = [
            thinners[name].thin(column) if name in thinners else as_cells(column)
            for name, column in zip(names, part.columns, strict=True)
        ]
        tables.append(_distinct_rows(columns, keys))
        if sum(map(len, tables)) > 2 * len(tables[0]):
            tables = [_merged(tables, keys, names)]
    if not sum(map(len, tables)):
        raise InputError(NO_ROWS)
    return _merged(tables, keys, names), part


def _distinct_rows(columns: list[Cells], keys: list[str]) -> pa.Table:
    codes = pa.table([column.codes for column in columns], keys)
    rows = codes.group_by(keys, use_threads=False).aggregate([([], "count_all")])
    texts = [column.texts.take(rows[key]) for column, key in zip(columns, keys, strict=True)]
    return pa.table([*texts, rows["count_all"]], [*keys, REPEATS])


def _merged(tables: list[pa.Table], keys: list[str], names: list[str]) -> pa.Table:
    rows = pa.concat_tables(tables).group_by(keys, use_threads=False).aggregate([(REPEATS, "sum")])
    if len(rows) > limits.MAX_DISTINCT_ROWS:
        sizes = [pc.count_distinct(rows[key]).as_py() for key in keys]
        raise InputError(
            f"The audit's columns have more than {limits.MAX_DISTINCT_ROWS:,} combinations of "
            f'values, the limit for a file of this size. "{names[np.argmax(sizes)]}" has the most '
            "values: cut it into bands (--bands), or do without it."
        )
    return rows.select([*keys, f"{REPEATS}_sum"]).rename_columns([*keys, REPEATS])
