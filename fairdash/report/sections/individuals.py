"""The notions that compare individuals, as totals."""

from collections.abc import Iterator

from fairdash.charts.individuals import individual_table
from fairdash.report.section import Block, Section
from fairdash.study.analysis import Analysis
from fairdash.study.individuals import MEANINGS, NAMES


def blocks(analysis: Analysis) -> Iterator[Block]:
    yield [f"{NAMES[key]}. {meaning}" for key, meaning in MEANINGS.items()]
    yield "Individual notions", individual_table(analysis)
    yield (
        "The distance between two people gives equal weight to every column that is not "
        "sensitive. Other weights would give another figure."
    )


SECTION = Section("Similar people, similar decisions", 60, blocks)
