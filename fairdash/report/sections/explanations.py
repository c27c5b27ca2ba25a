"""What drives the decisions and the gap, and which columns are proxies."""

from collections.abc import Iterator

from fairdash.charts.drivers import (
    gap_shares_chart,
    process_finding,
    proxies_chart,
    stability_chart,
)
from fairdash.errors import InputError
from fairdash.explain import METHODS
from fairdash.report.section import Block, Section
from fairdash.study.analysis import Analysis
from fairdash.study.drivers import View, widest_pair


def blocks(analysis: Analysis) -> Iterator[Block]:
    if analysis.trains:
        yield "A process is under suspicion when a sensitive column is among its main drivers."
        yield process_finding(analysis, View())
        yield from (stability_chart(analysis, method, View()) for method in METHODS)
        try:
            yield gap_shares_chart(analysis, *widest_pair(analysis))
        except InputError as problem:
            yield str(problem)
    for column in analysis.dataset.roles.sensitive:
        try:
            yield proxies_chart(analysis, column)
        except InputError as problem:
            yield str(problem)


SECTION = Section("Drivers and proxies", 50, blocks)
