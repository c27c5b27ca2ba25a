"""What measuring one notion gives. Undefined numbers are NaN here and null in JSON."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from fairdash.words import points

Verdict = Literal["gap", "within", "unsure", "undefined"]

VERDICT_WORDS: dict[str, str] = {
    "gap": "Gap",
    "within": "Within tolerance",
    "unsure": "Too little data",
    "undefined": "Undefined",
}


def plain(value: Any) -> float | None:
    """A number for JSON."""
    return float(value) if value is not None and math.isfinite(value) else None


def plain_count(value: Any) -> int | float:
    """A count for JSON: whole unless the classifier randomises."""
    return round(float(value)) if abs(value - round(float(value))) < 1e-6 else float(value)


@dataclass(frozen=True, eq=False)
class GroupRates:
    """One rate for every group, in the order of `Assessment.groups`, with its own 95% interval."""

    name: str
    value: np.ndarray
    low: np.ndarray
    high: np.ndarray
    total: np.ndarray
    count: np.ndarray | None = None
    """The numerator, when the value is a share of `total`."""

    def to_dict(self, groups: tuple[str, ...]) -> dict[str, dict[str, Any]]:
        return {
            group: {
                "value": plain(self.value[i]),
                "low": plain(self.low[i]),
                "high": plain(self.high[i]),
                **({} if self.count is None else {"count": plain_count(self.count[i])}),
                "total": plain_count(self.total[i]),
            }
            for i, group in enumerate(groups)
        }


@dataclass(frozen=True, eq=False)
class Finding:
    """`low` and `high` bound the true gap at 95%, for all pairs of groups and parts together."""

    verdict: Verdict = "undefined"
    gap: float = math.nan
    low: float = math.nan
    high: float = math.nan
    tolerance: float = math.nan
    """On the scale of the gap."""
    unit: str = "points"
    """ "points" when the gap is a difference of shares; else "score", "log ratio" or "nats"."""
    highest: str | None = None
    lowest: str | None = None
    """With `highest`, the worst pair: the groups with the highest and the lowest rate."""
    rate: str | None = None
    """The key in `rates` on which the worst pair differs."""
    ratio: float = math.nan
    """The worst pair's lowest rate over its highest."""
    ratio_low: float = math.nan
    ratio_high: float = math.nan
    groups: tuple[str, ...] = ()
    rates: dict[str, GroupRates] = field(default_factory=dict)
    """By `Rate.key`, or by stratum or score bin."""
    parts: dict[str, "Finding"] = field(default_factory=dict)
    """For a notion made of strata or score bins: the finding in each."""
    too_small: tuple[str, ...] = ()
    """Groups that were tested but kept out of the gap, being small and showing none."""
    lacking: tuple[str, ...] = ()
    """Compared groups for which a rate is undefined."""
    reason: str | None = None
    """Why the verdict is `undefined`."""
    rows_needed: int | None = None
    """About how many rows in all would settle `unsure`, if the rates stayed as they are."""
    figures: dict[str, Any] = field(default_factory=dict)
    """What only this notion has, ready for JSON."""
    notes: tuple[str, ...] = ()

    @property
    def basis(self) -> str | None:
        """Why the verdict is `gap`, where the headline figure alone would not earn it."""
        evident = self.low > 0 and self.gap > self.tolerance + 1e-12
        return self.notes[0] if self.verdict == "gap" and self.notes and not evident else None

    def written(self, amount: float) -> str:
        """An amount on the scale of the gap, as it reads in a sentence."""
        if self.unit == "points" or math.isnan(amount):
            return points(amount)
        digits = np.format_float_positional(amount, 3, fractional=False, trim="-")
        return {"score": f"{digits} in score", "log ratio": f"ε = {digits}"}.get(
            self.unit, f"{digits} {self.unit}"
        )

    def to_dict(self) -> dict[str, Any]:
        numbers = ("gap", "low", "high", "tolerance", "ratio", "ratio_low", "ratio_high")
        words = ("verdict", "unit", "highest", "lowest", "rate", "reason", "rows_needed")
        result = {name: plain(getattr(self, name)) for name in numbers}
        optional = {
            "rates": {key: rates.to_dict(self.groups) for key, rates in self.rates.items()},
            "parts": {key: part.to_dict() for key, part in self.parts.items()},
            "too_small": list(self.too_small),
            "lacking": list(self.lacking),
            "notes": list(self.notes),
        }
        present = {name: value for name, value in optional.items() if value}
        return result | {name: getattr(self, name) for name in words} | present | self.figures
