"""Text as categories, with the spellings of one category merged."""

import unicodedata

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairdash.data.matching import ALWAYS_MISSING, match_keys, tidy
from fairdash.data.reading.cells import Cells, flags
from fairdash.data.table import Change
from fairdash.words import counted, listed

MOST_CATEGORIES = 10_000
"""With more values, and most of them used once, a column holds identifiers or free text. Letter
case can tell identifiers apart, so those are not merged."""


def read_categories(name: str, cells: Cells) -> tuple[pd.Categorical, list[Change]]:
    texts = pc.utf8_trim_whitespace(cells.texts)
    if pc.any(pc.starts_with(texts, '="')).as_py():  # ="01234" keeps a spreadsheet off the zero
        texts = pc.replace_substring_regex(texts, '^="([^"]*)"$', r"\1")
    texts, places = _sorted_distinct(texts) if len(texts) <= MOST_CATEGORIES else _distinct(texts)
    counts = np.bincount(places, weights=cells.counts, minlength=len(texts))
    merging = len(texts) <= max(MOST_CATEGORIES, counts.sum() / 2)
    keys = match_keys(texts) if merging else pc.ascii_lower(texts)
    missing = flags(pc.is_in(keys, pa.array(ALWAYS_MISSING)))
    changes = missing_values(name, texts, counts, missing)
    if merging:
        usual = _usual_spellings(keys, counts)
        respelled = (usual != np.arange(len(texts))) & ~missing
        changes += _merges(name, texts, counts, usual, respelled)
        names, order = _sorted_distinct(_composed(tidy(texts)).take(usual[~missing]))
    else:
        names, order = texts.filter(~missing), np.arange((~missing).sum())
    codes = np.full(len(texts), -1, dtype=np.int8 if len(names) < 127 else np.int32)
    codes[~missing] = order
    categories = pd.Index(pd.array(names, dtype="str"))
    values = pd.Categorical.from_codes(codes[places][cells.codes], categories, validate=False)
    return values, changes


def _distinct(texts: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """As `_sorted_distinct`, without the sorting, which for identifiers is most of the work."""
    encoded = texts.dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()


def _sorted_distinct(texts: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The distinct texts in order, and the place of each given text among them."""
    places = pc.rank(texts, tiebreaker="dense").to_numpy().astype(np.int64) - 1
    examples = np.zeros(places.max(initial=-1) + 1, dtype=np.int64)
    examples[places] = np.arange(len(places))
    return texts.take(examples), places


def _composed(texts: pa.Array) -> pa.Array:
    if pc.all(pc.string_is_ascii(texts)).as_py():
        return texts
    return pa.array([unicodedata.normalize("NFC", text) for text in texts.to_pylist()], pa.string())


def _usual_spellings(keys: pa.Array, counts: np.ndarray) -> np.ndarray:
    """For each text, the place of the commonest text with its key."""
    groups = keys.dictionary_encode().indices.to_numpy()
    order = np.lexsort((-counts, groups))
    return order[np.unique(groups[order], return_index=True)[1]][groups]


def _merges(
    name: str, texts: pa.Array, counts: np.ndarray, usual: np.ndarray, respelled: np.ndarray
) -> list[Change]:
    if not respelled.any():
        return []
    places = np.flatnonzero(respelled)
    pairs = zip(texts.take(places).to_pylist(), texts.take(usual[places]).to_pylist(), strict=True)
    examples = listed((f'"{old}" as "{new}"' for old, new in pairs), most=5)
    rows = int(counts[respelled].sum())
    text = f'Merged spellings in "{name}" ({counted(rows, "row")}): read {examples}.'
    return [Change(text, rows, name, important=True)]


def missing_values(
    name: str, texts: pa.Array, counts: np.ndarray, lost: np.ndarray, kind: str | None = None
) -> list[Change]:
    """Reports the texts that became missing values: markers, or with `kind` stray words."""
    gone = pc.utf8_trim_whitespace(texts.filter(lost))
    written = flags(pc.not_equal(gone, ""))
    rows = int(counts[lost][written].sum())
    if not rows:
        return []
    examples = listed((f'"{text[:30]}"' for text in pc.unique(gone.filter(written)).to_pylist()), 5)
    why = f", since the column otherwise holds {kind}s" if kind else ""
    text = f'Read {counted(rows, "cell")} of "{name}" as missing{why}: {examples}.'
    return [Change(text, rows, name, important=kind is not None)]
