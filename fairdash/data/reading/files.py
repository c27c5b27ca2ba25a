"""Opens a file, unpacks it within the limits, and hands it to the reader of its format."""

import gzip
import io
import zipfile
import zlib
from pathlib import Path

from fairdash.data import limits
from fairdash.data.reading.cells import Grid
from fairdash.data.reading.decoding import NOT_A_TABLE
from fairdash.data.reading.delimited import read_delimited
from fairdash.data.reading.frames import is_parquet, read_parquet
from fairdash.data.reading.rows import drop_other_rows
from fairdash.data.reading.workbook import check_old_workbook, check_spans, read_workbook
from fairdash.data.table import ReadOptions
from fairdash.errors import InputError

GZIP, ZIP, XLS = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".xlsx", ".xls", ".parquet")
DAMAGE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError, ValueError)


def load(path: str | Path) -> bytes:
    most = limits.MAX_MEGABYTES_ON_DISK
    try:
        path = Path(path).expanduser()
        limits.check_bytes(path.stat().st_size, most)
        return path.read_bytes()
    except FileNotFoundError as error:
        raise InputError(f'There is no file "{str(path)[:200]}". Check its path.') from error
    except OSError as error:
        raise InputError(f'"{str(path)[:200]}" cannot be read: {error.strerror}.') from error


def read_bytes(raw: bytes, options: ReadOptions) -> Grid:
    """The format is told from the content, since file names are often wrong."""
    try:
        raw = _unpack(raw)
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(
            "The file cannot be unpacked: it is damaged, cut short or has a password. "
            "Save it again, or use the plain CSV."
        ) from error
    if not raw:
        raise InputError("The file is empty. It needs a line of column names with rows below it.")
    if is_parquet(raw):
        return read_parquet(raw)
    if raw.startswith(XLS):
        check_old_workbook(raw)
    read = read_workbook if raw.startswith((ZIP, XLS)) else read_delimited
    return drop_other_rows(read(raw, options))


def _unpack(raw: bytes) -> bytes:
    if raw.startswith(GZIP):
        raw = _gunzip(raw)
    for _ in range(2):  # an archive may hold a workbook, which is an archive itself
        if not raw.startswith(ZIP):
            return raw
        archive = zipfile.ZipFile(io.BytesIO(raw))
        limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
        if any(member.compress_type not in (0, 8) for member in archive.infolist()):
            raise NotImplementedError  # other methods unpack without regard to the stated size
        if "xl/workbook.xml" in archive.namelist():
            check_spans(archive)
            return raw
        tables = [
            member
            for member in archive.infolist()
            if member.filename.lower().endswith(TABLE_SUFFIXES)
            and "__MACOSX" not in member.filename
        ]
        if len(tables) > 1:
            raise InputError("The archive holds several tables. Unpack it and use one of them.")
        if not tables:
            break
        with archive.open(tables[0]) as member:
            raw = member.read(tables[0].file_size)
    raise InputError(NOT_A_TABLE)


def _gunzip(raw: bytes) -> bytes:
    # The size is counted first and nothing kept: the size that a gzip file states can be wrong.
    size = 0
    with gzip.GzipFile(fileobj=io.BytesIO(raw)) as stream:
        while block := stream.read(1 << 20):
            size += len(block)
            limits.check_unpacked(size)
        stream.seek(0)
        return stream.read(size)
