"""The single charts that a story shows on a projector, where a whole page would not fit."""

from collections.abc import Callable
from functools import partial

import numpy as np

from fairdash.charts.affected import split_chart
from fairdash.charts.by_group import labelled_bars, named_rows, shown_groups
from fairdash.charts.chart import Chart
from fairdash.charts.drivers import proxies_chart
from fairdash.charts.gaps import gap_bars, versions
from fairdash.charts.heat_map import heat_map
from fairdash.charts.sentences import evidence, verb
from fairdash.charts.style import figure, group_colours, plain
from fairdash.notions import RATES
from fairdash.notions.counts import divide
from fairdash.notions.intervals import wilson
from fairdash.study.analysis import Analysis
from fairdash.words import percent

HEIGHT = 250
"""Before presenting enlarges it: what is left of a screen 720 pixels high."""
TITLES = {
    "selection": "The share {verb}",
    "tpr": "Of the true cases, the share {verb}",
    "ppv": "Of those {verb}, the share rightly {verb}",
    "base_rate": "The share of true cases in each group",
}
NOTIONS_SHOWN = ("statistical_parity", "predictive_equality", "predictive_parity")


def rate_chart(analysis: Analysis, key: str) -> Chart:
    """One rate for each group, before and after, with the people behind it."""
    rate, colours, bars = RATES[key], group_colours(analysis.dataset), []
    for position, group in shown_groups(analysis).items():
        for result, _, version in versions(analysis):
            counts = version.assess("statistical_parity").counts[position]
            name = plain(group, 30) + f", {result.lower()}" * analysis.mitigated
            bars.append((name, colours[group], rate.numerator(counts), rate.denominator(counts)))
    names, shades, count, total = map(np.array, zip(*bars, strict=True))
    value, (low, high) = divide(count, total), wilson(count, total)
    labels = [f"{percent(v, 0)} of {n:,.0f}" for v, n in zip(value, total, strict=True)]
    layout = {
        "xaxis": {"range": [0, 1.2 * np.nanmax(high)], "tickformat": ".0%"},
        "yaxis": named_rows(names.tolist()),
    }
    sentence = "Whiskers are 95% intervals."
    if key == "selection":
        sentence = evidence(analysis.assess("statistical_parity").findings["statistical_parity"])
    traces = labelled_bars(value, low, high, labels, shades)
    title = TITLES[key].format(verb=verb(analysis))
    return Chart(title, sentence, figure(traces, HEIGHT, **layout))


def _gaps(analysis: Analysis) -> Chart:
    shown = {name: (colour, own.assess(*NOTIONS_SHOWN)) for name, colour, own in versions(analysis)}
    bars = gap_bars(shown, NOTIONS_SHOWN, analysis.study, HEIGHT)
    return Chart("The gaps between the groups", "Whiskers are 95% intervals.", bars)


VIEWS: dict[str, Callable[[Analysis], Chart]] = {
    **{key: partial(rate_chart, key=key) for key in TITLES},
    "gaps": _gaps,
    "proxies": lambda analysis: proxies_chart(analysis, analysis.dataset.roles.sensitive[0]),
    "split": partial(split_chart, key="selection"),
    "heat map": lambda analysis: heat_map(analysis, "selection", *analysis.dataset.roles.sensitive),
}
