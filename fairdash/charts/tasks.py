"""The charts that are particular to amounts, shortlists, segments and assignments."""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from fairdash.charts.chart import Chart
from fairdash.charts.gaps import versions, whiskers
from fairdash.charts.style import figure, group_colours, group_symbols, plain
from fairdash.charts.task_gaps import HEIGHT, axes, reviews, task_gaps_chart
from fairdash.study.analysis import Analysis
from fairdash.study.explaining import explanation
from fairdash.tasks.regression.reviewing import SHARES
from fairdash.tasks.review import amount
from fairdash.tasks.summary import dataset_of, review_of
from fairdash.words import counted

MOST_LINES = 8
MOST_FEATURES = 10


def _styles(analysis: Analysis) -> dict[str, tuple[str, str]]:
    """Each group's colour and marker, the compared groups first."""
    dataset, present = dataset_of(analysis), review_of(analysis).groups.index
    colours, symbols = group_colours(dataset), group_symbols(dataset)
    return {name: (colour, symbols[name]) for name, colour in colours.items() if name in present}


def _lines(
    analysis: Analysis, points: list[dict[str, tuple[Any, Any]]]
) -> Iterator[dict[str, Any]]:
    """A line for each group, with the baseline's dotted when there is a mitigated one."""
    styles = _styles(analysis)
    for group in [name for name in styles if name in points[-1]][:MOST_LINES]:
        for by_group in points:
            (x, y), (colour, symbol), last = by_group[group], styles[group], by_group is points[-1]
            yield {
                "type": "scatter",
                "mode": "lines+markers" if last else "lines",
                "name": plain(group, 30) + ", baseline" * (not last),
                "x": x,
                "y": y,
                "showlegend": last,
                "line": {"color": colour, "dash": "solid" if last else "dot", "width": 1.5 + last},
                "marker": {"symbol": symbol, "maxdisplayed": 6, "size": 8},
            }


def _dotted(analysis: Analysis) -> str:
    return " Dotted lines are the baseline." * analysis.mitigated


def distributions_chart(analysis: Analysis) -> Chart:
    points = [
        {group: (values, 1 - SHARES) for group, values in review.curves.items()}
        for _, _, review in reviews(analysis)
    ]
    roles, found = analysis.dataset.roles, review_of(analysis).findings["statistical_parity"]
    name = roles.score or f"Predicted {roles.label}"
    layout = axes(name, "Share who get more", tickformat=".0%")
    sentence = f"The lines are up to {found.written(found.gap)} apart.{_dotted(analysis)}"
    return Chart("Who gets how much", sentence, figure(_lines(analysis, points), HEIGHT, **layout))


def drivers_chart(analysis: Analysis, method: str) -> Chart:
    pulls = {
        name: (colour, explanation(version, method).ranking().set_index("feature")["importance"])
        for name, colour, version in versions(analysis)
    }
    table = pd.DataFrame({name: pull for name, (_, pull) in pulls.items()})
    roles = analysis.dataset.roles
    leading = table.max(axis=1).nlargest(MOST_FEATURES).index.union(roles.sensitive)
    shown = table.loc[table.index.isin(leading)].sort_values(table.columns[0], ascending=False)
    ticks = [plain(name, 24) + " (sensitive)" * (name in roles.sensitive) for name in shown.index]
    traces = [
        {"type": "bar", "name": name, "y": shown[name], "marker": {"color": colour}}
        | {"x": np.arange(len(shown))}
        for name, (colour, _) in pulls.items()
    ]
    layout = {
        "xaxis": {"tickvals": np.arange(len(shown)), "ticktext": ticks},
        "yaxis": {"title": {"text": "Pull on the amount"}},
    }
    last = table.iloc[:, -1]
    sentence = (
        f"{last.idxmax()} pulls hardest: by {amount(last.max())} in {roles.label}, on average."
    )
    title = f"What drives the amounts ({method.upper()})"
    return Chart(
        title, sentence, figure(traces, HEIGHT, **layout), table.reset_index(names="Column")
    )


def prefixes_chart(analysis: Analysis) -> Chart:
    review = review_of(analysis)
    lengths, sizes = review.curves["lengths"], review.groups["n"]
    points = [
        {group: (lengths, row) for group, row in zip(sizes.index, r.curves["shares"], strict=True)}
        for _, _, r in reviews(analysis)
    ]
    level = {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "opacity": 0.5, "layer": "below"}
    shares = sizes / sizes.sum()
    levels = [
        level | {"y0": shares[group], "y1": shares[group], "line": {"color": colour, "width": 1}}
        for group, (colour, _) in list(_styles(analysis).items())[:MOST_LINES]
    ]
    layout = axes("Length of the list", "Share of the places", tickformat=".0%")
    chart = figure(_lines(analysis, points), HEIGHT, shapes=levels, **layout)
    table = pd.DataFrame(review.curves["shares"].T, columns=[f"Share: {g}" for g in sizes.index])
    table.insert(0, "Length", lengths)
    sentence = (
        f"A level line is the group's share of all {sizes.sum():,} people.{_dotted(analysis)}"
    )
    return Chart("Who holds the top places", sentence, chart, table)


def segments_chart(analysis: Analysis, title: str) -> Chart:
    review = review_of(analysis)
    counts = np.vstack([review.curves["counts"], review.groups["n"]])
    labels = [*map(str, range(1, len(counts))), "Everyone"]
    ticks = [f"{label}<br>({size:,})" for label, size in zip(labels, counts.sum(1), strict=True)]
    traces = [
        {
            "type": "bar",
            "name": plain(group, 30),
            "x": ticks,
            "y": counts[:, review.groups.index.get_loc(group)] / counts.sum(1),
            "texttemplate": "%{y:.0%}",
            "textfont": {"color": "black"},
            "marker": {
                "color": colour,
                "pattern": {"shape": shape, "solidity": 0.04, "fillmode": "overlay"},
            },
        }
        for (group, (colour, _)), shape in zip(
            _styles(analysis).items(), cycle(["", "/", ".", "\\"])
        )
    ]
    layout = axes("Segment (people in it)", "Share of the segment", tickformat=".0%")
    layout["xaxis"]["type"] = "category"
    lowest, whole = (review.figures[key].written for key in ("balance", "table_balance"))
    sentence = f"The least balanced segment has a balance of {lowest}; the whole table, {whole}."
    chart = figure(traces, HEIGHT, barmode="stack", legend_traceorder="normal", **layout)
    return Chart(title, sentence, chart, review.tables["Segments"])


def placement_chart(analysis: Analysis) -> Chart:
    review = review_of(analysis)
    found = review.findings["statistical_parity"]
    value, low, high = np.array(
        [(r.value, r.low, r.high) for r in found.rates.values()]
    ).T.swapaxes(0, 1)
    traces = [
        {
            "type": "bar",
            "name": plain(group, 30),
            "x": np.arange(len(found.rates)) + 1,
            "y": value[at := found.groups.index(group)],
            "marker": {"color": colour},
            "error_y": whiskers(value[at], low[at], high[at]),
        }
        for group, (colour, _) in list(_styles(analysis).items())[:MOST_LINES]
    ]
    layout = axes("Segment", "Share of the group", tickformat=".0%")
    layout["xaxis"]["dtick"] = 1
    sentence = f"The groups' shares differ by up to {found.written(found.gap)}."
    return Chart("Where each group is placed", sentence, figure(traces, HEIGHT, **layout))


def totals_chart(analysis: Analysis) -> Chart:
    totals = review_of(analysis).curves["totals"]
    traces = [
        {"type": "scatter", "mode": "lines", "name": name, "line": {"color": colour, "width": 3}}
        | {"x": np.arange(len(totals)) + 1, "y": review.curves["totals"]}
        for name, colour, review in reviews(analysis)
    ]
    layout = axes("Items, from the worst served", "Total affinity", rangemode="tozero")
    sentence = f"The items' totals run from {amount(totals[0])} to {amount(totals[-1])}."
    return Chart("How well each item is served", sentence, figure(traces, HEIGHT, **layout))


def loads_chart(analysis: Analysis) -> Chart:
    traces = [
        {"type": "bar", "name": name, "y": review.curves["loads"], "marker": {"color": colour}}
        for name, colour, review in reviews(analysis)
    ]
    taken = np.flatnonzero(review_of(analysis).curves["loads"])
    sentence = f"Reviewers take from {taken[0]} to {counted(taken[-1], 'item')}."
    layout = axes("Items taken", "Reviewers")
    return Chart("The reviewers' loads", sentence, figure(traces, HEIGHT, **layout))


def task_charts(analysis: Analysis) -> list[Chart]:
    """The chart that answers the task's question, and then those that add to it."""
    task = analysis.study.task
    if task == "matching":
        return [totals_chart(analysis), loads_chart(analysis)]
    if task == "clustering":
        charts = [segments_chart(analysis, "Who is in each segment"), placement_chart(analysis)]
        if analysis.mitigated:
            charts.insert(1, segments_chart(analysis.baseline, "The baseline's segments: k-means"))
        return charts
    own = distributions_chart if task == "regression" else prefixes_chart
    return [own(analysis), task_gaps_chart(analysis)]
