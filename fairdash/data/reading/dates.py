"""Dates in the usual spellings. Times with an offset become UTC."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairdash.data.matching import tidy
from fairdash.data.reading.cells import Cells, Reading, flags, matches

MONTHS = (
    "jan jän ene",
    "feb fév fev",
    "mar mär mrz",
    "apr avr abr",
    "may mai",
    "jun juin",
    "jul juil",
    "aug aoû ago",
    "sep set",
    "oct okt out",
    "nov",
    "dec dez déc dic",
)
"""How the names begin in English, German, French, Spanish and Portuguese."""
FIRST_YEAR_OF_TWO_DIGITS = 1940

WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
PART = r"\d{1,4}|\pL{3,10}"
BETWEEN = r"(?:st|nd|rd|th|er)?(?:[-/]|\. ?|,? (?:de |of )?|年|月)"
TIME = (
    r"(?:(?:t|,? |:)(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|[a-z]{2,3}t)? ?(?:(?P<hours>[-+]\d\d??):?(?P<minutes>\d\d)?)?)?"
)
DATE = rf"^{WEEKDAY}(?P<a>{PART}){BETWEEN}(?P<b>{PART}){BETWEEN}(?P<c>\d{{1,4}})日?{TIME}$"
RUN_TOGETHER = r"^(\d\d?)([a-z]{3})(\d{4}|\d\d)\b"
"""As SAS and Stata write them: 31jan2024."""
NOT_A_DATE = r"^\d\.\d+\.\d\d?$|^\d+\.\d\.\d\d?$|^\d+ \d+ \d+$"
"""Version numbers, and digits in groups."""


def read_dates(cells: Cells, forced: bool = False) -> Reading | None:
    """The texts with the day first, and with the month first.

    None if the column plainly holds something else.
    """
    if not forced:
        sample = cells.texts[:: max(1, len(cells.texts) // 200)]
        if not matches(sample, r"\d.*\D.*\d\d").any():
            return None
        if np.isnat(_parse(sample).first).mean() > 0.9:
            return None
    try:
        filled = pc.if_else(pc.equal(cells.texts, ""), None, cells.texts)
        values = pc.cast(filled, pa.timestamp("us")).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return _parse(cells.texts)
    return Reading(values, values)


def _parse(texts: pa.Array) -> Reading:
    texts = pc.replace_substring_regex(pc.utf8_lower(tidy(texts)), RUN_TOGETHER, r"\1-\2-\3")
    found = pc.extract_regex(pc.if_else(matches(texts, NOT_A_DATE), "", texts), DATE)
    parts = {
        field.name: part.fill_null("")
        for field, part in zip(found.type, found.flatten(), strict=True)
    }
    a, b, c = (_number(parts[name]) for name in "abc")
    a_named, b_named = _month(parts["a"]), _month(parts["b"])
    a_digits, c_digits = (pc.utf8_length(parts[name]).to_numpy() for name in "ac")
    year_first = (a_digits == 4) & ~np.isnan(a)
    short_year = FIRST_YEAR_OF_TWO_DIGITS + (c - FIRST_YEAR_OF_TWO_DIGITS) % 100
    year = np.select([year_first, c_digits == 4, c_digits == 2], [a, c, short_year], np.nan)
    clock = _clock(parts)

    def under(day: np.ndarray, month: np.ndarray) -> np.ndarray:
        spelled = [year_first, ~np.isnan(b_named), ~np.isnan(a_named)]
        month = np.select(spelled, [np.fmin(b, b_named), b_named, a_named], month)
        return _moments(year, month, np.select(spelled, [c, a, b], day), clock)

    return Reading.of(under(a, b), under(b, a))


def _number(texts: pa.Array) -> np.ndarray:
    digits = pc.if_else(pc.match_substring_regex(texts, r"\d"), texts, None)
    return pc.cast(digits, pa.float64()).to_numpy(zero_copy_only=False)


def _month(texts: pa.Array) -> np.ndarray:
    words = texts.dictionary_encode()
    months = np.full(len(words.dictionary), np.nan)
    for month, names in enumerate(MONTHS, 1):
        months[matches(words.dictionary, f"^(?:{names.replace(' ', '|')})")] = month
    return months[words.indices.to_numpy()]


def _clock(parts: dict[str, pa.Array]) -> np.ndarray:
    """Seconds since midnight, UTC."""
    hour, minute, second, hours, minutes = (
        np.nan_to_num(_number(pc.utf8_ltrim(parts[name], "+-")))
        for name in ("hour", "minute", "second", "hours", "minutes")
    )
    am, pm = (flags(pc.equal(parts["half"], half)) for half in ("am", "pm"))
    hour = np.where(am | pm, hour % 12 + 12 * pm, hour)
    west = flags(pc.starts_with(parts["hours"], "-"))
    offset = np.where(west, -1, 1) * (3600 * hours + 60 * minutes)
    valid = (hour <= 24) & (minute < 60) & (second < 61)
    return np.where(valid, 3600 * hour + 60 * minute + second - offset, np.nan)


def _moments(year: np.ndarray, month: np.ndarray, day: np.ndarray, clock: np.ndarray) -> np.ndarray:
    valid = (year >= 1) & (month >= 1) & (month <= 12) & (day >= 1) & ~np.isnan(clock)
    months = np.where(valid, (year - 1970) * 12 + month - 1, 0).astype(int).astype("M8[M]")
    days = months.astype("M8[D]") + np.where(valid, day - 1, 0).astype(int).astype("m8[D]")
    moments = days + np.where(valid, np.round(clock * 1e6), 0).astype(np.int64).astype("m8[us]")
    # 31 February would run into March.
    return np.where(valid & (days.astype("M8[M]") == months), moments, np.datetime64("NaT", "us"))
