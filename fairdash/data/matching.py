"""When two spellings are the same value or the same column."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairdash.errors import InputError
from fairdash.words import listed

SPREADSHEET_ERRORS = (
    *("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!", "#calc!"),
    *("#error!", "#nv", "#wert!", "#bezug!", "#zahl!", "#valeur!", "#n/d", "#¡valor!"),
    *("#nom?", "#nombre!", "#nul!", "#¿nombre?", "#¡div/0!", "#¡ref!", "#¡num!", "#valore!"),
    *("#rif!", "#nome?", "#valor!", "#n/b", "#waarde!", "#deel/0!", "#u\u0308berlauf!", "###"),
)
NULLS = ("null", "(null)", "[null]", "<null>", "\\n", "<na>", "(blank)", "(leer)", "(vide)")
ALWAYS_MISSING = ("", "?", "n/a", "nan", *NULLS, *SPREADSHEET_ERRORS)
"""Keys that never name a category. "NA" is not among them: it is also Namibia."""
MISSING_MARKERS = (
    *ALWAYS_MISSING,
    *("na", "n.a", "k.a", "k. a", "-", "--", "nat", "0000-00-00", "0000-00-00 00:00:00"),
)
"""Keys that mean "no value" among numbers, dates, labels and decisions."""


def as_text(value: Any) -> str:
    """A cell as people would write it: 1.0 is "1", and a missing value is empty."""
    if isinstance(value, str):
        return value
    if pd.isna(value) is True:
        return ""
    if isinstance(value, float | np.floating) and value.is_integer() and abs(float(value)) < 1e16:
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return str(value).removesuffix(" 00:00:00")


def tidy(texts: pa.Array) -> pa.Array:
    """The texts without surrounding, doubled or invisible spaces."""
    if pc.any(pc.match_substring_regex(texts, r"[^!-~ ]|  ")).as_py():
        texts = pc.replace_substring_regex(texts, r"[\x{200b}\x{200e}\x{200f}\x{feff}\x00]", "")
        texts = pc.replace_substring_regex(texts, r"[\s\p{Z}]+", " ")
    return pc.utf8_trim_whitespace(texts)


def match_keys(texts: pa.Array) -> pa.Array:
    """`match_key` of each text."""
    keys = tidy(texts)
    if pc.all(pc.string_is_ascii(keys)).as_py():
        keys = pc.ascii_lower(keys)
    else:
        # Through upper case, so that both forms of a Greek sigma end as one.
        keys = pc.utf8_lower(pc.utf8_upper(pc.utf8_normalize(keys, "NFKD")))
        for fancy, plain in (("ß", "ss"), ("’", "'"), ("–", "-"), ("—", "-")):
            keys = pc.replace_substring(keys, fancy, plain)
    if pc.any(pc.match_substring(keys, ".")).as_py():
        keys = pc.replace_substring_regex(keys, r"^(-?\d+\.\d*?)0+$", r"\1")
        keys = pc.replace_substring_regex(keys, r" ?\.$", "")
    if pc.any(pc.ends_with(keys, ",0")).as_py() or pc.any(pc.ends_with(keys, ",00")).as_py():
        keys = pc.replace_substring_regex(keys, r"^(-?\d+),00?$", r"\1")
    if pc.any(pc.starts_with(keys, "####")).as_py():  # a column too narrow for its number
        keys = pc.replace_substring_regex(keys, "^#+$", "###")
    return keys


@lru_cache(maxsize=1 << 16)
def _text_key(text: str) -> str:
    return match_keys(pa.array([text.encode(errors="replace")], pa.string()))[0].as_py()


def match_key(value: object) -> str:
    """Equal for values that differ only in letter case, spaces, the composition of accents, a
    trailing full stop, or as 1, "1" and 1.0 do."""
    return _text_key(as_text(value))


def is_missing_marker(value: object) -> bool:
    """Whether a label or decision says "no value". The word "unknown" is an answer."""
    return match_key(value) in MISSING_MARKERS


def find_column(columns: Iterable[str], name: object) -> str:
    """The column that the user means, spelled as the table spells it."""
    names = list(columns)
    if isinstance(name, str) and name in names:
        return name
    keys = match_keys(pa.array(names, pa.string())).to_pylist()
    wanted = match_key(name)
    found = [column for column, key in zip(names, keys, strict=True) if key == wanted]
    if not found and (words := name_words(str(name))):
        found = [column for column in names if name_words(column) == words]
        found = [column for column in found if re.fullmatch(r"[\w -]+", f"{column}{name}")]
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(f'"{name}" could mean {_quoted(found, "or")}. Spell it exactly.')
    near = [names[keys.index(key)] for key in difflib.get_close_matches(wanted, keys)]
    hint = f" Did you mean {_quoted(near, 'or')}?" if near else ""
    raise InputError(
        f'There is no column "{name}".{hint} The columns are {listed(names, most=30)}.'
    )


def _quoted(names: Iterable[str], last: str) -> str:
    return listed((f'"{name}"' for name in names), last=last)


def as_categories(series: pd.Series) -> pd.Categorical:
    """Any typed column as categories with text names, in the order of its values."""
    values = pd.Categorical(series)
    if values.categories.dtype == "str":
        return values
    return values.rename_categories(pd.Index(map(as_text, values.categories), dtype="str"))


def name_words(name: str) -> list[str]:
    """The words of a column name: "employeeID_2" has "employee", "id" and "2"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFC", name))
    return re.findall(r"[^\W\d_]+|\d+", spaced.lower())
