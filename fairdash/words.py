"""How numbers and lists are written in sentences, so that every page agrees."""

import math
from collections.abc import Iterable


def is_undefined(value: float | None) -> bool:
    return value is None or math.isnan(value)


def percent(share: float | None, digits: int = 1) -> str:
    return "undefined" if is_undefined(share) else f"{share:.{digits}%}"


def points(difference: float | None) -> str:
    """A difference of two shares, in percentage points."""
    if difference is None or math.isnan(difference):
        return "undefined"
    return f"{100 * difference:.1f} points"


def counted(count: float, noun: str, plural: str | None = None) -> str:
    """`counted(1, "row")` is "1 row" and `counted(1200, "person", "people")` "1,200 people"."""
    return f"{count:,.0f} {noun if round(count) == 1 else plural or noun + 's'}"


def listed(names: Iterable[object], most: int = 8, last: str = "and") -> str:
    """ "a, b and c", cut short after `most` names."""
    texts = [str(name) for name in names]
    if len(texts) > most:
        texts = [*texts[:most], f"{len(texts) - most:,} more"]
    return f"{', '.join(texts[:-1])} {last} {texts[-1]}" if len(texts) > 1 else "".join(texts)
