"""The largest input that is taken. Each refusal names the limit and the way out."""

from fairdash.errors import InputError

MAX_MEGABYTES = 1_000
MAX_BYTES = MAX_MEGABYTES * 1_000_000
"""Of a file, after unpacking."""
MAX_COLUMNS = 2_000
MAX_CELLS = 250_000_000
MAX_SHEET_CELLS = 30_000_000
"""A workbook's cells each become a Python object on the way in, so fewer are taken."""
MAX_GROUPS = 200

SMALLER = "Save only the columns that you need, or a random sample of the rows."


def check_bytes(size: int, unpacked: bool = False) -> None:
    if size > MAX_BYTES:
        verb = "unpacks to" if unpacked else "holds"
        raise InputError(f"The file {verb} more than the limit of {MAX_MEGABYTES:,} MB. {SMALLER}")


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
