"""Every notion that the columns allow, with the counts behind them."""

from collections.abc import Iterator

import pandas as pd

from fairdash.charts.notions import (
    counts_table,
    notion_chart,
    notions_table,
    overview,
    unavailable_lines,
)
from fairdash.notions import NOTIONS
from fairdash.report.section import Block, Section
from fairdash.study.analysis import Analysis


def blocks(analysis: Analysis) -> Iterator[Block]:
    findings, aimed = analysis.assessment.findings, analysis.study.notion
    yield f"{overview(analysis)} A ratio is the lowest group's rate over the highest's."
    if aimed in findings and (chart := notion_chart(analysis, aimed)):
        yield chart
    yield "All notions", notions_table(analysis)
    concerns: dict[str, list[str]] = {}
    for key, found in findings.items():
        for note in filter(None, (found.reason, *found.notes)):
            concerns.setdefault(note, []).append(NOTIONS[key].name)
    notes = [
        f"{names[0]}{f' and {len(names) - 1} more' * (len(names) > 1)}: {note}"
        for note, names in concerns.items()
    ]
    if lines := notes + unavailable_lines(analysis):
        yield lines
    yield "Counts by group", counts_table(analysis)
    rows = [(n.name, n.meaning, n.formula, n.source) for k, n in NOTIONS.items() if k in findings]
    yield (
        "What each notion asks",
        pd.DataFrame(rows, columns=["Notion", "Asks", "Formula", "Source"]),
    )


SECTION = Section("Fairness notions", 10, blocks)
