"""What a learnt representation gives away. Its map shows people, and so is left out."""

from collections.abc import Iterator

from fairdash.report.section import Block, Section
from fairdash.study.analysis import Analysis


def _blocks(analysis: Analysis) -> Iterator[Block]:
    if not analysis.mitigated or not analysis.trains:
        return
    # Imported here so that an audit does not load scikit-learn.
    from fairdash.charts.representation import probe_chart
    from fairdash.study.representation import NO_PROBE, READING_A_PROBE, representing_step

    if representing_step(analysis):
        chart = probe_chart(analysis)
        yield from (chart, READING_A_PROBE) if chart else (NO_PROBE,)


SECTION = Section("What the representation gives away", 45, _blocks)
