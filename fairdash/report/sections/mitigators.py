"""What each mitigator does, what it changed and what it cost."""

from collections.abc import Iterator

from fairdash.charts.tradeoff import tradeoff_chart
from fairdash.report.section import Block, Section
from fairdash.study.analysis import Analysis
from fairdash.study.caveats import caveats, changed_decisions, method_notes, method_tables
from fairdash.study.frontier import threshold_frontier
from fairdash.study.gains import gains_and_losses
from fairdash.study.points import Point
from fairdash.study.study import Step
from fairdash.words import counted, percent


def blocks(analysis: Analysis) -> Iterator[Block]:
    if not analysis.mitigated:
        return
    yield [_described(step) for step in analysis.study.stack if step.strength]
    key = analysis.study.notion
    before, after = (Point(a.study, a.assess(key)) for a in (analysis.baseline, analysis))
    yield (
        f"{counted(changed_decisions(analysis), 'decision')} would change. The share of positive "
        f"decisions goes from {percent(before.acceptance)} to {percent(after.acceptance)}."
    )
    if said := [*caveats(analysis), *method_notes(analysis)]:
        yield said
    if after.assessment.accuracy is not None and key in after.assessment.findings:
        yield tradeoff_chart(before, after, threshold_frontier(analysis), ())
    yield "Who gains and who loses", gains_and_losses(analysis.baseline.outcomes, analysis.outcomes)
    yield from method_tables(analysis).items()


def _described(step: Step) -> str:
    entry = step.entry
    sentences = (
        f"{step.title} ({entry.source}). {entry.summary}",
        "It needs each person's group to decide, which some laws forbid."
        * entry.needs_group_to_decide,
        "It can draw lots, so like people may get unlike decisions." * entry.randomises,
        entry.departs and f"Unlike its source: {entry.departs}",
    )
    return " ".join(filter(None, sentences))


SECTION = Section("What the mitigators change", 40, blocks)
