"""Numbers as people write them: 1,234.5 and 1.234,5, $12, 40%, (7) and 7-."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairdash.data.matching import tidy
from fairdash.data.reading.cells import Cells, Reading, flags, matches

SIGN = r"(?:US|R|A|C)?[$€£¥₹₩₽₺₪¢%]|USD|EUR|GBP|CHF|CAD|AUD|JPY|INR|SEK|NOK|DKK|PLN|kr\.?|zł|Kč"
USUAL_GAPS = ("", "NA", "N/A", "n/a", "?", "NULL", "null", "-", ".")
MANY_TEXTS = 2_000
"""From here on a sample decides whether the column is worth parsing, and how."""


def read_numbers(cells: Cells, forced: bool = False) -> Reading | None:
    """The texts with a decimal point first and with a decimal comma second.

    None if the column plainly holds something else.
    """
    if len(cells.texts) > MANY_TEXTS:
        sample = cells.sample()
        reading = _parse(sample)
        failed = np.isnan(reading.first)
        if not forced and len(pc.unique(sample.filter(failed))) > len(sample) / 4:
            return None
        if quick := _cast(cells.texts, reading, sample.filter(failed).to_pylist()):
            return quick
    elif not forced and not matches(cells.texts, r"\p{Nd}").any():
        return None
    return _parse(cells.texts)


def _cast(texts: pa.Array, sample: Reading, gaps: list[str]) -> Reading | None:
    """The whole column in one cast, where the sample shows bare numbers of one convention."""
    points, commas = sample.proofs
    if sample.signs or (points and commas):
        return None
    if not points and pc.any(pc.match_substring(texts, ".")).as_py():
        return None
    if commas:
        texts = pc.replace_substring(texts, ",", ".")
    values = None if gaps else _floats(texts)
    if values is None:
        texts = pc.ascii_trim_whitespace(texts)
        empty = pc.is_in(texts, pa.array([*USUAL_GAPS, *map(str.strip, gaps)]))
        values = _floats(pc.if_else(empty, None, texts))
    return None if values is None else Reading(values, values, sample.proofs)


def _floats(texts: pa.Array) -> np.ndarray | None:
    try:
        return _finite(pc.cast(texts, pa.float64()))
    except pa.ArrowInvalid:
        return None


def _finite(numbers: pa.Array) -> np.ndarray:
    values = numbers.to_numpy(zero_copy_only=False)
    return np.where(np.isinf(values), np.nan, values)


def _parse(texts: pa.Array) -> Reading:
    signs: tuple[str, ...] = ()
    percent, found = np.zeros(len(texts), dtype=bool), None
    if matches(texts, r"[^\d.,-]|.-").any():
        texts = tidy(pc.utf8_normalize(texts, "NFKC"))
        found = pc.extract_regex(texts, f"(?P<sign>{SIGN})")
        percent = flags(pc.ends_with(texts, "%"))
        for pattern, replacement in (
            (r"[−–]", "-"),
            (rf"^(?:{SIGN}) ?-$|^- ?(?:{SIGN})$", "0"),  # zero in the accounting format
            (rf"^([-(]?) ?(?:{SIGN}) ?| ?(?:{SIGN})(\)?)$", r"\1\2"),
            (r"[.,]-$|^\+", ""),  # "12,-" is a round price
            (r"^\((.*)\)$|^(.*\d)-$", r"-\1\2"),
        ):
            texts = pc.replace_substring_regex(texts, pattern, replacement)
    point, comma = _under(texts, ".", ","), _under(texts, ",", ".")
    parsed = ~(np.isnan(point) & np.isnan(comma))
    if found is not None:
        signs = tuple(sorted(set(pc.unique(found.field(0).filter(parsed)).to_pylist()) - {""}))
    plain = np.abs(np.fmin(point, comma))[parsed & ~percent]
    if percent.any() and len(plain) and 0 < plain.max() <= 1:  # 45% among shares such as 0.45
        point, comma = (np.where(percent, values / 100, values) for values in (point, comma))
    return Reading.of(point, comma, signs)


def _under(texts: pa.Array, decimal: str, thousands: str) -> np.ndarray:
    """The numbers under one convention, and NaN for texts that break it."""
    between = f"[{thousands} '’]"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{between}\d{{3}})+"
    if thousands == ",":
        whole += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # the Indian way: 12,34,567
    pattern = rf"^-?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?$"
    valid = pc.if_else(pc.match_substring_regex(texts, pattern), texts, None)
    bare = pc.replace_substring_regex(valid, between, "")
    if decimal == ",":
        bare = pc.replace_substring(bare, ",", ".")
    return _finite(pc.cast(bare, pa.float64()))


def are_codes(texts: pa.Array, numbers: np.ndarray) -> bool:
    """Whether the digits name things: padded as 01234 is, or too many for a number to hold."""
    if (numbers != np.floor(numbers))[~np.isnan(numbers)].any():
        return False
    if matches(texts.filter(np.abs(numbers) >= 2**53), r"^\s*-?\d+\s*$").any():
        return True
    texts = pc.ascii_trim_whitespace(texts)
    padded = texts.filter(pc.starts_with(texts, "0"))
    padded = padded.filter(matches(padded, r"^0\d+$"))
    if not len(padded):
        return False
    usual_length = pc.mode(pc.utf8_length(texts.filter(~np.isnan(numbers))))[0]["mode"]
    return pc.max(pc.utf8_length(padded)).as_py() >= usual_length.as_py()
