"""Who is affected: impact ratios, intersections, the split and the subgroup search."""

from collections.abc import Iterator
from dataclasses import replace

from fairdash.charts.affected import (
    columns_table,
    impact_chart,
    law_tables,
    no_subgroup,
    split_chart,
    subgroups_chart,
)
from fairdash.charts.heat_map import heat_map
from fairdash.notions.local_law import CAVEAT
from fairdash.notions.pooling import MOST_VALUES
from fairdash.report.section import Block, Section
from fairdash.study import affected
from fairdash.study.analysis import Analysis


def blocks(analysis: Analysis) -> Iterator[Block]:
    sensitive, given = analysis.dataset.roles.sensitive, analysis.outcomes.given
    chart = impact_chart(analysis)
    assert chart.table is not None
    yield replace(chart, table=None)
    yield "Impact ratios by group", chart.table
    if len(sensitive) > 1:
        yield heat_map(analysis, "selection", *sensitive[:2])
        yield "Gaps for each column alone, and for their intersections", columns_table(analysis)
    if given is not None and len(given.categories) <= MOST_VALUES:
        sentence = affected.split(analysis, "selection").sentence
        yield replace(split_chart(analysis, "selection"), sentence=sentence)
    search = affected.subgroup_search(analysis)
    yield subgroups_chart(search) if search.confirmed else no_subgroup(search)
    yield from _local_law(analysis)


def _local_law(analysis: Analysis) -> Iterator[Block]:
    """Only for an audit of a decision that helps, by both sex and race."""
    roles = analysis.dataset.roles
    sex, race = affected.law_columns(list(roles.sensitive))
    if sex is None or race is None or analysis.trains or analysis.mitigated or roles.harmful:
        return
    unknown = affected.unknown_values(analysis, sex, race)
    audit = affected.bias_audit(analysis, sex, race, roles.decision is None, True, unknown)
    yield f"The next three tables are laid out for New York City's Local Law 144. {CAVEAT}"
    for title, table, line in law_tables(analysis, audit):
        yield f"Local Law 144: {title.lower()}", table
        yield line


SECTION = Section("Who is affected", 30, blocks)
