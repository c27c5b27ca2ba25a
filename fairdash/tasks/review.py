"""What every task's result has in common, so that one page, report and JSON serve them all."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from fairdash.notions import Finding
from fairdash.words import is_undefined, percent, points


def amount(value: float) -> str:
    """Three significant digits, or the whole number where it has more."""
    if is_undefined(value):
        return "undefined"
    if abs(value) >= 1000:
        return f"{value:,.0f}"
    return np.format_float_positional(round(value, 9) + 0.0, 3, fractional=False, trim="-")


_WRITERS: dict[str, Callable[[float], str]] = {"amount": amount, "share": percent, "points": points}


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    meaning: str
    unit: Literal["amount", "share", "points"] = "amount"
    interval: tuple[float, float] | None = None
    higher_is_better: bool = False

    @classmethod
    def of_gap(cls, name: str, found: Finding, meaning: str) -> Self:
        unit: Literal["amount", "points"] = "points" if found.unit == "points" else "amount"
        return cls(name, found.gap, meaning, unit, (found.low, found.high))

    @property
    def written(self) -> str:
        return _WRITERS[self.unit](self.value)


@dataclass(frozen=True, eq=False)
class Review:
    headline: str
    figures: dict[str, Figure]
    """The first four are the ones to show large."""
    shortfalls: dict[str, float]
    """For each aim that a method may have, how far off the result is. Lower is better."""
    positions: np.ndarray
    """The rows of the table that `answers` are for."""
    answers: dict[str, np.ndarray]
    """What each of them gets. The first entry is the decision itself."""
    rows: dict[str, Any]
    measured: str
    """How the figures were come by."""
    findings: dict[str, Finding] = field(default_factory=dict)
    groups: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Totals, indexed by group."""
    curves: dict[str, Any] = field(default_factory=dict)
    """What the task's own charts draw."""
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    said: tuple[str, ...] = ()
    """What the methods have to say of themselves."""
    notes: tuple[str, ...] = ()


def row_counts(read: int, left_out: dict[str, int], evaluated: int) -> dict[str, Any]:
    counts = {"read": read, "used": read - sum(left_out.values()), "evaluated": evaluated}
    return counts | ({"left_out": left_out} if left_out else {})
