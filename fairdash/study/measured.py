"""How each mitigator behaved on the samples, as recorded by `benchmarks/results.py`."""

from functools import cache
from pathlib import Path

import msgspec
import pandas as pd

from fairdash.notions import NOTIONS
from fairdash.words import percent

FILE = Path(__file__).with_name("measured.json")
SAMPLE_NAMES = {"adult": "Adult", "compas": "COMPAS", "german": "German credit"}
NOTICEABLE = 0.01
USEFUL_CUT = 1 / 3
USEFUL_LEAD = 1 / 2


class Measured(msgspec.Struct, frozen=True, omit_defaults=True):
    """A method's defaults on one sample: means over the seeds, on unseen rows."""

    key: str
    sample: str
    seeds: int
    notion: str = ""
    aimed: bool = True
    """False where the method aims at something else, and the notion is only for comparison."""
    gap_before: float = 0.0
    gap_after: float = 0.0
    accuracy_before: float = 0.0
    accuracy_after: float = 0.0
    one_answer: float = 0.0
    """The accuracy of always giving the commoner answer."""
    narrowed: int = 0
    collapses: int = 0
    """Both count seeds."""
    failure: str = ""
    """Why it did not run."""

    @property
    def lead_kept(self) -> float | None:
        lead = self.accuracy_before - self.one_answer
        return (self.accuracy_after - self.one_answer) / lead if lead > 0 else None

    @property
    def verdict(self) -> str:
        if self.failure:
            return f"Did not run. {self.failure}"
        if self.collapses:
            return f"Collapsed to one answer in {self.collapses} of {self.seeds}"
        if abs(self.gap_after - self.gap_before) < NOTICEABLE:
            effect = "Leaves the gap as it is"
        elif self.gap_after > self.gap_before:
            effect = "Widens the gap"
        elif self.gap_after > (1 - USEFUL_CUT) * self.gap_before:
            effect = "Narrows the gap a little"
        else:
            effect = "Cuts the gap"
        if self.lead_kept is None:
            return f"{effect}, but its model does not beat one answer"
        return f"{effect}; loses most of the lead" if self.lead_kept < USEFUL_LEAD else effect

    def cells(self) -> dict[str, str]:
        figures = {
            "Gap in": self.notion
            and NOTIONS[self.notion].name + " (not its aim)" * (not self.aimed),
            "Gap, points": f"{100 * self.gap_before:.1f} → {100 * self.gap_after:.1f}",
            "Narrower": f"{self.narrowed} of {self.seeds}",
            "Accuracy": f"{percent(self.accuracy_before)} → {percent(self.accuracy_after)}",
            "Lead kept": percent(self.lead_kept, 0),
        }
        return (dict.fromkeys(figures, "") if self.failure else figures) | {"Result": self.verdict}


@cache
def recorded() -> tuple[Measured, ...]:
    return msgspec.json.decode(FILE.read_bytes(), type=tuple[Measured, ...])


def behaviour(key: str) -> pd.DataFrame:
    """One row for each sample that the method has been measured on."""
    rows = (row for row in recorded() if row.key == key)
    return pd.DataFrame([{"Sample": SAMPLE_NAMES[row.sample], **row.cells()} for row in rows])
