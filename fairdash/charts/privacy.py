"""Accuracy and the gap against the privacy budget, and one rule on two data sets."""

from typing import Any

import numpy as np
import pandas as pd
from plotly.colors import hex_to_rgb

from fairdash.charts.chart import Chart
from fairdash.charts.sentences import interval, verb
from fairdash.charts.style import MITIGATED, WHISKER, figure, group_colours, group_symbols, plain
from fairdash.learn.privacy import PEOPLE, RUNS, TwoDataSets, without_privacy
from fairdash.notions import LARGE_GROUP, NOTIONS
from fairdash.study.analysis import Analysis
from fairdash.words import percent, points

MOST_GROUPS = 5
ORDINARY = np.inf


def _tick(epsilon: float) -> str:
    return "No privacy" if epsilon == ORDINARY else f"ε = {epsilon:g}"


def _spread(values: pd.Series, name: str, colour: str, **marker: Any) -> list[dict[str, Any]]:
    """The mean of the runs, inside a band from the lowest to the highest."""
    runs = values.groupby(level=0).agg(["mean", "min", "max"]).dropna()
    x = [_tick(epsilon) for epsilon in runs.index]
    band = {
        "x": x + x[::-1],
        "y": [*runs["max"], *runs["min"][::-1]],
        "mode": "none",
        "fill": "toself",
        "fillcolor": f"rgba{(*hex_to_rgb(colour), 0.18)}",
        "hoverinfo": "skip",
        "showlegend": False,
    }
    line = {
        "x": x,
        "y": runs["mean"],
        "name": plain(name, 30),
        "mode": "lines+markers",
        "marker": {"color": colour, "size": 8} | marker,
        "customdata": runs[["min", "max"]],
        "hovertemplate": "%{y:.3r} (runs: %{customdata[0]:.3r} to %{customdata[1]:.3r})",
    }
    return [{"type": "scatter", "legendgroup": name} | trace for trace in (band, line)]


def _against_epsilon(traces: list[dict[str, Any]], at: float, **yaxis: Any) -> Any:
    here = {"type": "line", "x0": _tick(at), "x1": _tick(at), "yref": "paper", "y0": 0, "y1": 1}
    return figure(
        traces,
        340,
        xaxis={"type": "category", "title": {"text": "← more private"}},
        yaxis=yaxis,
        shapes=[here | {"line": {"color": WHISKER, "dash": "dot"}}],
    )


def _shown_groups(plain_model: Analysis) -> list[str]:
    measured = plain_model.assess(plain_model.study.notion)
    sizes = pd.Series(measured.counts.n, measured.groups)[list(measured.compared)]
    return list(sizes.nlargest(int(np.clip((sizes >= LARGE_GROUP).sum(), 2, MOST_GROUPS))).index)


def price(runs: pd.DataFrame, at: float) -> str:
    ordinary, private = runs["all", "accuracy"][ORDINARY], runs["all", "accuracy"][at]
    if ordinary <= private.max():
        return f"At {_tick(at)} privacy costs no accuracy beyond the spread of its own runs."
    return f"At {_tick(at)} privacy costs {points(ordinary - private.mean())} of accuracy."


def accuracy_chart(plain_model: Analysis, runs: pd.DataFrame, at: float) -> Chart:
    dataset, groups = plain_model.dataset, _shown_groups(plain_model)
    colours, symbols = group_colours(dataset), group_symbols(dataset)
    traces = _spread(100 * runs["all", "accuracy"], "Everyone", WHISKER, symbol="star", size=12)
    for name in groups:
        traces += _spread(100 * runs["group", name], name, colours[name], symbol=symbols[name])
    means = runs.groupby(level=0).mean()
    lost = (means.loc[ORDINARY] - means.loc[at])["group"][groups]
    lost = lost[(means.loc[ORDINARY] > runs.loc[at].max())["group"][groups]]
    ordinary, private = means["all", "accuracy"][[ORDINARY, at]]
    sentence = f"{percent(private)} at {_tick(at)}, and {percent(ordinary)} with no privacy. " + (
        f"“{lost.idxmax()}” loses most: {points(lost.max())}."
        if len(lost)
        else "No group shown loses in every run."
    )
    chart = _against_epsilon(traces, at, title={"text": "Accuracy"}, ticksuffix="%")
    return Chart("Who pays for privacy", sentence, chart)


def gap_chart(plain_model: Analysis, runs: pd.DataFrame, at: float) -> Chart:
    key = plain_model.study.notion
    ordinary, gaps = without_privacy(plain_model).findings[key], runs["all", "gap"]
    in_points, name = ordinary.unit == "points", f"{NOTIONS[key].name} gap"
    low, high = (ordinary.written(gap) for gap in (gaps[at].min(), gaps[at].max()))
    sentence = (
        f"At {_tick(at)} it is {low.removesuffix(' points')} to {high} over {RUNS} runs. With no "
        f"privacy it is {ordinary.written(ordinary.gap)} (95% interval: {interval(ordinary)})."
    )
    selected = runs["all", "selected"]
    if selected[at].mean() < 0.8 * selected[ORDINARY]:
        sentence += (
            f" Fewer people are {verb(plain_model)}, which alone can shrink a gap: "
            f"{percent(selected[at].mean(), 0)} against {percent(selected[ORDINARY], 0)}."
        )
    traces = _spread(gaps * (100 if in_points else 1), name, MITIGATED)
    title = {"text": "Gap" + ", in points" * in_points}
    return Chart(name, sentence, _against_epsilon(traces, at, title=title, rangemode="tozero"))


def runs_table(runs: pd.DataFrame) -> pd.DataFrame:
    names = [name.capitalize() if of == "all" else f"Accuracy: {name}" for of, name in runs]
    return runs.set_axis(names, axis=1).rename(index=_tick).reset_index(names="Privacy")


def data_set_chart(analysis: Analysis, sets: TwoDataSets, swaps: int) -> Chart:
    """A mark for each person: filled for a yes, hollow for a no, boxed if swapped in."""
    colours, done = group_colours(analysis.dataset), verb(analysis)
    found, places = (sets.found, sets.found - swaps), np.arange(PEOPLE)
    traces: list[dict[str, Any]] = [
        {
            "x": places,
            "y": [line] * PEOPLE,
            "marker": {
                "color": colours[name],
                "size": 15,
                "symbol": np.where(places < yes, "circle", "circle-open"),
                "line": {"width": 2, "color": colours[name]},
            },
        }
        for line, (name, yes) in enumerate(zip(sets.pair, found, strict=True))
    ]
    ring = {"color": WHISKER, "size": 22, "symbol": "square-open", "line": {"width": 2}}
    traces.append({"x": places[found[1] : found[0]], "y": [1] * swaps, "marker": ring})
    chart = figure(
        [{"type": "scatter", "mode": "markers", "hoverinfo": "skip"} | trace for trace in traces],
        130,
        xaxis={"visible": False, "range": [-0.6, PEOPLE - 0.4]},
        yaxis={
            "tickvals": [0, 1],
            "ticktext": [plain(name, 20) for name in sets.pair],
            "range": [1.5, -0.5],
            "showgrid": False,
        },
        showlegend=False,
    )
    if not swaps:
        said = f"{found[0]} of {PEOPLE} are {done} in each group."
        return Chart("First data set: equal opportunity holds", said, chart)
    said = f"{found[0]} of {PEOPLE} against {found[1]}: a gap of {points(swaps / PEOPLE)}."
    return Chart("Second data set: it fails", said, chart)
