"""Bytes to UTF-8 text."""

import re

import chardet

from fairdash.data.table import AmbiguousFile
from fairdash.errors import InputError

GUESSED = {
    "utf-8": "Unicode",
    "utf-16": "Unicode, from Excel's Unicode Text",
    "cp1252": "Windows, Western European",
    "cp1250": "Windows, Central European",
    "cp1251": "Windows, Cyrillic",
    "cp932": "Windows, Japanese",
}
ENCODINGS = GUESSED | {
    "cp1254": "Windows, Turkish",
    "gb18030": "Windows, Chinese",
    "mac-roman": "Old Mac, Western European",
}
"""Those to choose from. Guessing among more of them gets the common ones wrong."""
NOT_A_TABLE = "This file is not a table. Use a CSV, Excel (xlsx, xls) or Parquet file."


def guess_encoding(raw: bytes) -> str:
    candidates = [*GUESSED, "ascii", "utf-8-sig", "utf-16-le", "utf-16-be"]
    found = chardet.detect(
        raw, max_bytes=len(raw), include_encodings=candidates, compat_names=False
    )
    if found["encoding"] is None:
        raise InputError(NOT_A_TABLE)
    return found["encoding"]


def wrong_encoding(encoding: str) -> AmbiguousFile:
    question = f'The file cannot be read in the encoding "{encoding}".'
    return AmbiguousFile(question, "encoding", ENCODINGS)


def decode(raw: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text as UTF-8, and the encoding that it had."""
    encoding = encoding or guess_encoding(raw)
    if encoding == "ascii" and raw.isascii():
        return raw, encoding
    try:
        return raw.decode(encoding).removeprefix("\ufeff").encode(), encoding
    except (LookupError, ValueError) as error:
        raise wrong_encoding(encoding) from error


def accented_words(text: bytes, most: int = 6) -> tuple[str, ...]:
    """The first words that another encoding would spell differently."""
    if text.isascii():
        return ()
    start = re.search(rb"[\x80-\xff]", text).start()  # type: ignore[union-attr]
    nearby = text[max(0, start - 30) : start + 50_000].decode(errors="ignore")
    words = (word[:30] for word in re.split(r'[\s,;|"]+', nearby) if not word.isascii())
    return tuple(dict.fromkeys(words))[:most]
