"""The largest input that is taken. Each refusal names the limit and the way out."""

from fairdash.errors import InputError

MAX_MEGABYTES = 500
"""Of an upload, and of what any packed file unpacks to."""
MAX_MEGABYTES_ON_DISK = 2_000
"""Of a file that is named on the command line or in Python."""
MAX_COLUMNS = 2_000
MAX_CELLS = 250_000_000
MAX_SHEET_CELLS = 30_000_000
"""A workbook's cells each become a Python object on the way in, so fewer are taken."""
MAX_GROUPS = 200
STREAMED_ROWS = 20_000_000
"""An audit of a longer file, or of one past the limits above, counts its rows in parts."""
MAX_DISTINCT_ROWS = 1_000_000
"""The combinations of values that such an audit keeps count of."""

SMALLER = (
    "Save only the columns that you need, or a random sample of the rows. The command 'fairdash "
    "audit' takes a plain CSV or Parquet file of any size, if it needs no more than counts."
)


def check_bytes(size: int, megabytes: int = MAX_MEGABYTES, verb: str = "holds") -> None:
    if size > megabytes * 2**20:
        raise InputError(f"The file {verb} more than the limit of {megabytes:,} MB. {SMALLER}")


def check_unpacked(size: int) -> None:
    check_bytes(size, MAX_MEGABYTES, "unpacks to")


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Save only the columns that you need."
        )
    if rows * columns > MAX_CELLS:
        raise InputError(f"The table has more than the limit of {MAX_CELLS:,} cells. {SMALLER}")


def check_sheet(rows: int, columns: int) -> None:
    if rows * columns > MAX_SHEET_CELLS:
        raise InputError(
            f"The sheet spans {rows:,} rows and {columns:,} columns, and the limit for a workbook "
            f"is {MAX_SHEET_CELLS:,} cells. Delete any stray cells far from the table, or save "
            "the sheet as CSV."
        )
