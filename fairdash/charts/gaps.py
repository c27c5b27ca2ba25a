"""The main notions' gaps, baseline beside mitigated, and each group's own rates."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairdash.charts.chart import Chart
from fairdash.charts.sentences import interval, verb
from fairdash.charts.style import (
    BAND,
    BASELINE,
    MITIGATED,
    VERDICT_SIGNS,
    WHISKER,
    figure,
    group_colours,
    plain,
)
from fairdash.notions import NOTIONS, RATES, VERDICT_WORDS, Assessment, Finding, Notion
from fairdash.study.analysis import Analysis
from fairdash.study.keeping import kept
from fairdash.study.study import Study
from fairdash.words import listed, percent

MAIN_NOTIONS = (
    "statistical_parity",
    "equal_opportunity",
    "predictive_equality",
    "equalized_odds",
    "predictive_parity",
    "negative_predictive_parity",
    "overall_accuracy_equality",
)
SHORT_VERDICTS = {"gap": "gap", "within": "within", "unsure": "unsure", "undefined": ""}
MOST_BARS = 12
IN_POINTS = {"ticksuffix": " points", "showticksuffix": "last"}

Sides = Mapping[str, tuple[str, Assessment]]
"""One or two results to draw side by side: each one's name, colour and findings."""


def versions(analysis: Analysis) -> list[tuple[str, str, Analysis]]:
    """The name, colour and analysis of the baseline and, if there is one, the mitigated result."""
    if not analysis.mitigated:
        return [("Baseline" if analysis.trains else "As decided", BASELINE, analysis)]
    return [("Baseline", BASELINE, analysis.baseline), ("Mitigated", MITIGATED, analysis)]


@kept()
def gaps_chart(analysis: Analysis, height: int = 310) -> Chart:
    wanted = (*MAIN_NOTIONS, "conditional_statistical_parity")
    shown = {name: (colour, own.assess(*wanted)) for name, colour, own in versions(analysis)}
    keys = [key for key in NOTIONS if key in analysis.assess(*wanted).findings]
    rows = [[own.findings[key] for key in keys] for _, own in shown.values()]
    chart = gap_bars(shown, keys, analysis.study, height)
    return Chart("Fairness notions", _sentence(keys, rows), chart, gaps_table(shown, keys))


def gap_bars(shown: Sides, keys: Sequence[str], study: Study, height: int) -> go.Figure:
    offsets = [0.0] if len(shown) == 1 else [-0.21, 0.21]
    traces = [
        trace
        for (name, (colour, own)), offset in zip(shown.items(), offsets, strict=True)
        for trace in _bars(name, colour, [own.findings[key] for key in keys], offset)
    ]
    highs = [own.findings[key].high for _, own in shown.values() for key in keys]
    widest = 100 * np.nanmax([*highs, 2 * study.tolerance, 0.02])
    band = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "x0": 0, "layer": "below"}
    band |= {"x1": 100 * study.tolerance, "fillcolor": BAND, "line": {"width": 0}}
    layout = {
        "xaxis": {"range": [0, 1.2 * widest], "nticks": 5, "tickangle": 0} | IN_POINTS,
        "margin": {"l": 8, "r": 48, "t": 8, "b": 8},
        "yaxis": {
            "tickvals": list(range(len(keys))),
            "ticktext": [_tick(NOTIONS[key], key == study.notion) for key in keys],
            "range": [len(keys) - 0.5, -0.5],
            "showgrid": False,
        },
        "shapes": [band | {"showlegend": True, "name": "Tolerance"}],
        "barmode": "overlay",
    }
    return figure(traces, height, **layout)


def _tick(notion: Notion, aimed_at: bool) -> str:
    name = f"<b>{notion.name}</b>" if aimed_at else notion.name
    return f"{name}<br><span style='font-size:11px'>({notion.label.lower()})</span>"


def gaps_table(shown: Sides, keys: Sequence[str]) -> pd.DataFrame:
    rows = [(key, name, own.findings[key]) for name, (_, own) in shown.items() for key in keys]
    return pd.DataFrame(
        [
            (NOTIONS[k].name, name, f.gap, f.low, f.high, VERDICT_WORDS[f.verdict])
            for k, name, f in rows
        ],
        columns=["Notion", "Result", "Gap", "Low", "High", "Verdict"],
    )


def _bars(name: str, colour: str, row: list[Finding], offset: float) -> list[dict[str, Any]]:
    gap, low, high = 100 * np.nan_to_num([(f.gap, f.low, f.high) for f in row]).T
    places = np.arange(len(row)) + offset
    labels = [
        "undefined"
        if found.verdict == "undefined"
        else f"{100 * found.gap:.1f} {VERDICT_SIGNS[found.verdict]} {SHORT_VERDICTS[found.verdict]}"
        for found in row
    ]
    hover = [
        plain(found.reason or f"{found.highest} against {found.lowest}")
        + f"<br>95% interval: {interval(found)}<br>{VERDICT_WORDS[found.verdict]}"
        for found in row
    ]
    bar = {"type": "bar", "orientation": "h", "name": name, "x": gap, "y": places}
    bar |= {"width": 0.38 if offset else 0.55, "marker": {"color": colour, "cornerradius": 3}}
    bar |= {"hovertext": hover, "hoverinfo": "text", "error_x": whiskers(gap, low, high)}
    text = {"type": "scatter", "mode": "text", "x": np.maximum(high, gap), "y": places}
    text |= {"text": [f"  {label}" for label in labels], "textposition": "middle right"}
    text |= {"cliponaxis": False}
    return [bar, text | {"showlegend": False, "hoverinfo": "skip", "textfont": {"size": 12}}]


def whiskers(value: Any, low: Any, high: Any) -> dict[str, Any]:
    above, below = np.subtract(high, value).clip(0), np.subtract(value, low).clip(0)
    return {"array": above, "arrayminus": below, "thickness": 1.2, "width": 2, "color": WHISKER}


def _sentence(keys: list[str], rows: list[list[Finding]]) -> str:
    if len(keys) == 1:
        verdict = VERDICT_WORDS[rows[-1][0].verdict]
        return f"The verdict: {verdict.lower()}. The other main notions need a true outcome."
    before, after = ([found.verdict == "gap" for found in row] for row in (rows[0], rows[-1]))
    unsure = sum(found.verdict == "unsure" for found in rows[-1])
    counted = f"{sum(after)} of {len(keys)} show a gap"
    if len(rows) == 1:
        return counted + (f", and {unsure} have too little data to tell." if unsure else ".")
    opened = [NOTIONS[k].name.lower() for k, b, a in zip(keys, before, after, strict=True) if a > b]
    return f"{counted}, against {sum(before)} before." + (
        f" New: {listed(opened, 2)}." if opened else ""
    )


def selection_chart(analysis: Analysis, height: int = 260) -> Chart:
    """How often each group gets the positive decision, the largest groups first."""
    assessment = analysis.assess("statistical_parity")
    rates = assessment.findings["statistical_parity"].rates["selection"]
    order = np.argsort(-rates.total, kind="stable")[:MOST_BARS]
    names = [assessment.groups[i] for i in order]
    value, low, high = (100 * values[order] for values in (rates.value, rates.low, rates.high))
    colours = group_colours(analysis.dataset)
    places = list(range(len(names)))
    bar = {"type": "bar", "x": places, "y": value, "error_y": whiskers(value, low, high)}
    bar |= {"marker": {"color": [colours[name] for name in names], "cornerradius": 4}, "width": 0.6}
    ticks = [
        f"{plain(name, 24)}<br>{share:.0f}&#37; of {size:,.0f}"
        for name, share, size in zip(names, value, rates.total[order], strict=True)
    ]
    layout = {
        "xaxis": {"tickvals": places, "ticktext": ticks},
        "yaxis": {"title": {"text": f"{verb(analysis).capitalize()}, in 100"}},
    }
    overall = percent(assessment.counts.selected.sum() / assessment.counts.n.sum(), 0)
    cut = f" These are the {MOST_BARS} largest groups." * (len(assessment.groups) > MOST_BARS)
    sentence = f"Overall, {overall} are {verb(analysis)}. Whiskers are 95% intervals.{cut}"
    chart = figure([bar | {"hoverinfo": "y"}], height, **layout)
    return Chart(f"Who is {verb(analysis)}", sentence, chart)


def rates_table(analysis: Analysis) -> pd.DataFrame:
    """Each group's rates, with their counts and intervals."""
    records = [
        record | {"Result": name}
        for name, _, version in versions(analysis)
        for record in _rate_records(version.assess(*MAIN_NOTIONS))
    ]
    table = pd.DataFrame(records).sort_values("Group", kind="stable")
    return table[["Group", "Result", *table.columns.drop(["Group", "Result"])]]


def _rate_records(assessment: Assessment) -> list[dict[str, Any]]:
    rates = {k: own for found in assessment.findings.values() for k, own in found.rates.items()}
    return [
        {"Group": group, "People": round(assessment.counts.n[i])}
        | {
            RATES[key].name.capitalize(): "undefined"
            if np.isnan(own.value[i])
            else f"{percent(own.value[i])} of {own.total[i]:,.0f} "
            f"({100 * own.low[i]:.0f} to {100 * own.high[i]:.0f})"
            for key, own in rates.items()
        }
        for i, group in enumerate(assessment.groups)
    ]
