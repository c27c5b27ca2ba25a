"""A part of the report. It holds totals only, never a person's row."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import pandas as pd

from fairdash.charts.chart import Chart
from fairdash.study.analysis import Analysis

Block = str | list[str] | Chart | tuple[str, pd.DataFrame]
"""A paragraph, a list of points, a chart, or a table with its title. All text is plain."""


@dataclass(frozen=True)
class Section:
    title: str
    order: int
    """Findings 0, notions 10, scores 20, groups 30, mitigators 40, why 50 to 79, method 90."""
    blocks: Callable[[Analysis], Iterable[Block]]
    """Yields nothing where the section does not apply."""
    tasks: tuple[str, ...] = ("classification",)
    slow: bool = False
    """Whether it takes many seconds, and so is included only on request."""
