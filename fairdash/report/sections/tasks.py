"""The findings on amounts, a shortlist, segments or an assignment."""

from collections.abc import Iterator

from fairdash.charts.sentences import evidence
from fairdash.charts.task_gaps import figures_table, groups_table
from fairdash.charts.task_tradeoff import task_tradeoff_chart
from fairdash.charts.tasks import drivers_chart, task_charts
from fairdash.explain import METHODS
from fairdash.report.section import Block, Section
from fairdash.study.analysis import Analysis
from fairdash.tasks.kinds import TASKS
from fairdash.tasks.summary import caveats, review_of


def blocks(analysis: Analysis) -> Iterator[Block]:
    review, task = review_of(analysis), TASKS[analysis.study.task]
    yield f"{task.question} {review.headline}"
    if review.findings:
        yield [f"{task.gaps[key]}. {evidence(found)}" for key, found in review.findings.items()]
    if said := [*caveats(analysis), *review.said]:
        yield said
    yield "The main figures", figures_table(analysis)
    yield from task_charts(analysis)
    if analysis.mitigated:
        yield task_tradeoff_chart(analysis)
    if len(review.groups):
        yield "By group", groups_table(analysis)
    yield from review.tables.items()
    if task.key == "regression" and analysis.trains:
        yield from (drivers_chart(analysis, method) for method in METHODS)


SECTION = Section("Findings", 0, blocks, tasks=tuple(TASKS))
