"""Causal effects, how they move across graphs, and the decisions that flip for a twin."""

import math
from collections.abc import Mapping, Sequence
from textwrap import wrap
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairdash.causal.effects import Effects, Estimate
from fairdash.charts.chart import Chart
from fairdash.charts.gaps import versions, whiskers
from fairdash.charts.sentences import verb
from fairdash.charts.style import BASELINE, MITIGATED, figure, plain
from fairdash.study import causes
from fairdash.study.analysis import Analysis
from fairdash.study.causes import Comparison
from fairdash.study.twins import flips
from fairdash.words import listed, percent, points

LOOKS = ("#b0793a", "diamond"), (BASELINE, "circle"), (MITIGATED, "square")
SUBJECT_LOOKS = dict(zip((causes.LABEL, causes.BASELINE, causes.MITIGATED), LOOKS, strict=True))
PART_LOOKS = {
    "total": ("#8a6fdf", "circle"),
    "direct": ("#e69f00", "square"),
    "indirect": ("#2b9fd8", "diamond"),
}
EFFECT_NAMES = {
    "observed": ("Observed gap", "the plain difference"),
    "total": ("Total effect", "if only the group changed"),
    "direct": ("Direct part", "not through a mediator"),
    "indirect": ("Indirect part", "through the mediators"),
    "ett": ("Effect on the treated", "total, for the reference group"),
}
Series = Mapping[str, tuple[tuple[str, str], Sequence[Estimate]]]
"""A name to its colour and marker, and one estimate for each row of a chart."""


def subject_name(analysis: Analysis, subject: str) -> str:
    return "Decisions" if subject == causes.BASELINE and not analysis.mitigated else subject


def effects_chart(analysis: Analysis, comparison: Comparison) -> Chart:
    found = {s: causes.effects_on(analysis, s, comparison) for s in causes.subjects(analysis)}
    series = {
        subject_name(analysis, subject): (
            SUBJECT_LOOKS[subject],
            [getattr(effects, kind) for kind in EFFECT_NAMES],
        )
        for subject, effects in found.items()
    }
    ticks = [
        f"{name}<br><span style='font-size:11px'>{meaning}</span>"
        for name, meaning in EFFECT_NAMES.values()
    ]
    sentence = _effects_sentence(analysis, comparison, list(found.values())[-1])
    table = _table(series, "Effect", [name for name, _ in EFFECT_NAMES.values()], "On")
    chart = _dots(series, ticks, _axis_title(comparison))
    return Chart("Where the gap comes from", sentence, chart, table)


def _effects_sentence(analysis: Analysis, comparison: Comparison, effects: Effects) -> str:
    gap, total = effects.observed.value, effects.total.value
    if math.isnan(gap):
        return "One of the two groups has nobody among the evaluated rows."
    text = (
        f"{'After mitigation, people' if analysis.mitigated else 'People'} in the group "
        f"“{comparison.group}” are {verb(analysis)} {points(abs(gap))} "
        f"{'less' if gap < 0 else 'more'} often than those in “{comparison.reference}”."
    )
    if math.isnan(total):
        return f"{text} How much of that {comparison.column} causes cannot be estimated."
    text += f" Under this graph, the effect of {comparison.column} is {_signed(total)} points"
    text += "" if effects.total.sign else ", which may be chance"
    if math.isnan(effects.direct.value) or not effects.paths.mediators:
        return text + "."
    mediators = effects.paths.mediators
    route = listed(mediators) if len(mediators) <= 3 else f"{len(mediators)} other columns"
    return (
        f"{text}: {_signed(effects.direct.value)} directly and {_signed(effects.indirect.value)} "
        f"through {route}."
    )


def graphs_chart(analysis: Analysis, subject: str, comparison: Comparison) -> Chart:
    found = causes.across_graphs(analysis, subject, comparison)
    series = {
        kind.capitalize(): (look, [getattr(effects, kind) for effects in found.values()])
        for kind, look in PART_LOOKS.items()
    }
    ticks = ["<br>".join(map(plain, wrap(change, 26, max_lines=3))) for change in found]
    sentence = " ".join(
        _range_sentence(kind, [getattr(effects, kind) for effects in found.values()])
        for kind in ("total", "direct")
    )
    if len(found) == 1:
        sentence = "The graph has no confounder or mediator whose role could be changed."
    return Chart(
        f"If the graph were different: {subject_name(analysis, subject).lower()}",
        sentence,
        _dots(series, ticks, _axis_title(comparison)),
        _table(series, "Graph", list(found), "Effect"),
    )


def _range_sentence(kind: str, estimates: list[Estimate]) -> str:
    known = [estimate for estimate in estimates if not math.isnan(estimate.value)]
    if len(known) < 2:
        return f"The {kind} effect can be estimated under {len(known)} of {len(estimates)} graphs."
    values, signs = [e.value for e in known], {e.sign for e in known}
    if len(signs) > 1:
        verdict = "whether there is one" if not {-1, 1} <= signs else "its direction"
        verdict += " depends on the graph"
    else:
        verdict = "no graph tells it from zero" if signs == {0} else "its direction holds"
    return (
        f"The {kind} effect runs from {_signed(min(values))} to {_signed(max(values))} points "
        f"over {len(known)} graphs: {verdict}."
    )


def flips_chart(analysis: Analysis, comparison: Comparison) -> Chart:
    found = {name: flips(version, comparison) for name, _, version in versions(analysis)}
    series = {
        name: (look, [own.share for own in by_group.values()])
        for look, (name, by_group) in zip(LOOKS[1:], found.items(), strict=False)
    }
    group, reference = comparison.group, comparison.reference
    ticks = [
        f"{plain(own, 24)}<br><span style='font-size:11px'>twin: {plain(other, 24)}</span>"
        for own, other in ((group, reference), (reference, group))
    ]
    before, after = (list(found.values())[at][group] for at in (0, -1))
    sentence = (
        f"Of {after.people:,} people in the group “{group}”, {percent(after.share.value)} would "
        f"get the other decision had they been in “{reference}”"
        + (f", against {percent(before.share.value)} before mitigation" * analysis.mitigated)
        + f". {after.to_negative:,.0f} would no longer be {verb(analysis)}, and "
        f"{after.to_positive:,.0f} newly would."
    )
    table = _table(series, "Group", [group, reference], "Result")
    table["People"] = [own.people for by_group in found.values() for own in by_group.values()]
    chart = _dots(series, ticks, "Decisions that flip, in 100", signed=False)
    return Chart("Would their twin get the same decision?", sentence, chart, table)


def _signed(value: float) -> str:
    return f"{round(100 * value, 1) + 0.0:+.1f}".replace("-", "−")


def _axis_title(comparison: Comparison) -> str:
    return f"{plain(comparison.group, 20)} minus {plain(comparison.reference, 20)}, in points"


def _table(series: Series, row_title: str, rows: list[str], series_title: str) -> pd.DataFrame:
    records = [
        (name, row, found.value, found.low, found.high)
        for name, (_, estimates) in series.items()
        for row, found in zip(rows, estimates, strict=True)
    ]
    return pd.DataFrame(records, columns=[series_title, row_title, "Value", "Low", "High"]).round(4)


def _dots(series: Series, ticks: list[str], title: str, signed: bool = True) -> go.Figure:
    """A dot with a whisker and its value for each estimate. An undefined one says so."""
    write = _signed if signed else percent
    traces: list[dict[str, Any]] = []
    ends = [0.0, 1.0]
    for at, (name, ((colour, symbol), estimates)) in enumerate(series.items()):
        value, low, high = 100 * np.array([(e.value, e.low, e.high) for e in estimates]).T
        ends += [*low, *high]
        places = np.arange(len(ticks)) + 0.26 * (at - (len(series) - 1) / 2)
        dots = {"type": "scatter", "mode": "markers", "name": name, "x": value, "y": places}
        dots["marker"] = {"color": colour, "symbol": symbol, "size": 10}
        dots["error_x"] = whiskers(value, low, high) | {"color": colour}
        hover = [f"95% interval: {write(e.low)} to {write(e.high)}" for e in estimates]
        labels = ["undefined" if math.isnan(e.value) else write(e.value) for e in estimates]
        text = {"type": "scatter", "mode": "text", "x": np.nan_to_num(high), "y": places}
        text |= {"text": [f"  {label}" for label in labels], "textposition": "middle right"}
        text |= {"showlegend": False, "hoverinfo": "skip", "textfont": {"size": 12}}
        traces += [dots | {"hovertext": hover, "hoverinfo": "text"}, text]
    least, most = np.nanmin(ends), np.nanmax(ends)
    span = most - least
    stripe = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "line": {"width": 0}}
    stripe |= {"fillcolor": "rgba(141, 150, 163, 0.1)", "layer": "below"}
    return figure(
        traces,
        90 + len(ticks) * max(44, 20 * len(series)),
        xaxis={
            "range": [least - 0.04 * span, most + 0.25 * span],
            "title": {"text": title},
            "zeroline": True,
            "zerolinecolor": BASELINE,
        },
        yaxis={
            "tickvals": list(range(len(ticks))),
            "ticktext": ticks,
            "range": [len(ticks) - 0.5, -0.5],
            "showgrid": False,
        },
        shapes=[stripe | {"y0": at - 0.5, "y1": at + 0.5} for at in range(0, len(ticks), 2)],
        showlegend=len(series) > 1,
    )
