"""How the scores behave in each group."""

from collections.abc import Iterator

from fairdash.charts.scores import calibration_chart, distribution_chart, roc_chart
from fairdash.report.section import Block, Section
from fairdash.study.analysis import Analysis


def blocks(analysis: Analysis) -> Iterator[Block]:
    if analysis.outcomes.score is None:
        return
    yield distribution_chart(analysis)
    if analysis.outcomes.label is not None:
        yield calibration_chart(analysis)
        yield roc_chart(analysis)


SECTION = Section("Scores", 20, blocks)
