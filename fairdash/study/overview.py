"""What the first page needs of a study, so that it can be computed ahead of a click."""

from fairdash.study.analysis import Analysis
from fairdash.study.caveats import caveats
from fairdash.study.explaining import explanation


def compute_overview(analysis: Analysis) -> None:
    caveats(analysis)
    if analysis.trains:
        explanation(analysis, "lime")
