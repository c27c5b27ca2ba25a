"""The methods side by side, and the pipeline chosen to keep a gap."""

from collections.abc import Iterator
from functools import partial

from fairdash.charts.comparison import (
    READING_NOTE,
    absent_table,
    comparison_chart,
    gains_table,
    promise_sentences,
    side_effects_table,
)
from fairdash.report.section import Block, Section
from fairdash.study.analysis import Analysis
from fairdash.study.comparing import candidate, compare
from fairdash.study.planning import Wishes
from fairdash.study.promising import keep_gap_under


def blocks(analysis: Analysis, wishes: Wishes, max_gap: float | None) -> Iterator[Block]:
    if max_gap is not None:
        yield " ".join(promise_sentences(keep_gap_under(analysis, max_gap, wishes)))
    comparison = compare(analysis, wishes)
    chart = comparison_chart(comparison, candidate(analysis, comparison.wishes.quality), 380)
    yield chart
    yield READING_NOTE
    assert chart.table is not None
    yield "The frontier", chart.table.head(len(comparison.frontier)).drop(columns="On the frontier")
    yield "Side effects (▲ gap, ✓ within, ? unsure)", side_effects_table(analysis, comparison)
    yield "Who gains and who loses, by method", gains_table(comparison)
    absent = absent_table(comparison.left_out, comparison.failed)
    by_reason = absent.groupby(absent.columns[1], sort=False)["Method"].agg(", ".join)
    if len(absent):
        yield [f"Not shown: {names}. {reason}" for reason, names in by_reason.items()]


def section_for(wishes: Wishes, max_gap: float | None = None) -> Section:
    return Section(
        "Methods compared", 45, partial(blocks, wishes=wishes, max_gap=max_gap), slow=True
    )


SECTION = section_for(Wishes())
