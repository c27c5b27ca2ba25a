"""Causal effects and counterfactual twins, for the groups that lie furthest apart."""

from collections.abc import Iterator

from fairdash.causal.question import outcome_column
from fairdash.charts.causal_graph import graph_table
from fairdash.charts.causes import effects_chart, flips_chart, graphs_chart
from fairdash.errors import InputError
from fairdash.report.section import Block, Section
from fairdash.study.analysis import Analysis
from fairdash.study.causes import assumptions, default_comparison, question_of, subjects
from fairdash.study.twins import assumption_for


def blocks(analysis: Analysis) -> Iterator[Block]:
    yield "Every figure here is only as right as the causal graph that it assumes." + (
        "" if analysis.study.graph else " Nobody drew this one: it is a guess from column names."
    )
    for column in analysis.dataset.roles.sensitive:
        try:
            yield from _about(analysis, column)
        except InputError as problem:
            yield str(problem)


def _about(analysis: Analysis, column: str) -> Iterator[Block]:
    comparison, graph = default_comparison(analysis, column), question_of(analysis, column).graph
    outcome = outcome_column(analysis.dataset)
    yield f"The graph, seen from {column}", graph_table(graph, column, outcome)
    yield effects_chart(analysis, comparison)
    yield assumptions(analysis, comparison)
    if analysis.trains:
        yield flips_chart(analysis, comparison)
        yield assumption_for(analysis, column)
    yield graphs_chart(analysis, subjects(analysis)[-1], comparison)


SECTION = Section("Causes", 70, blocks, slow=True)
