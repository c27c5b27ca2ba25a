"""Accuracy against the chosen gap: the baseline, the frontier, what was tried, and this."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fairdash.charts.chart import Chart
from fairdash.charts.gaps import whiskers
from fairdash.charts.style import BASELINE, CALM, GROUPS, MITIGATED, figure, plain
from fairdash.notions import NOTIONS
from fairdash.study.points import Point
from fairdash.words import percent, points


def tradeoff_chart(
    baseline: Point,
    current: Point,
    frontier: Sequence[Point],
    tried: Sequence[Point],
    height: int = 310,
) -> Chart:
    others = [point for point in tried if point.study not in (baseline.study, current.study)]
    line = {"mode": "lines", "line": {"color": CALM, "width": 2}}
    traces = [
        _trace("Group thresholds", [baseline, *frontier] if frontier else []) | line,
        _trace("Tried", others) | {"marker": {"color": GROUPS[0], "size": 9, "symbol": "diamond"}},
        _marked("Baseline", baseline, {"color": BASELINE, "size": 12, "symbol": "square"}),
    ]
    if current.study != baseline.study:
        traces.append(_marked("You are here", current, {"color": MITIGATED, "size": 15}))
    unit = ", in points" if current.finding.unit == "points" else ""
    layout = {
        "xaxis": {
            "title": {"text": f"{NOTIONS[current.study.notion].name} gap{unit}"},
            "rangemode": "tozero",
        },
        "yaxis": {"title": {"text": "Accuracy"}, "ticksuffix": "%"},
    }
    chart = figure([trace for trace in traces if len(trace["x"])], height, **layout)
    return Chart("Accuracy against gap", _sentence(baseline, current, frontier), chart)


def _scale(point: Point) -> int:
    return 100 if point.finding.unit == "points" else 1


def _accuracy(point: Point) -> float:
    assert point.assessment.accuracy is not None
    return point.assessment.accuracy


def _trace(name: str, shown: Sequence[Point]) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": [_scale(point) * point.finding.gap for point in shown],
        "y": [100 * _accuracy(point) for point in shown],
        "hoverinfo": "text",
        "hovertext": [
            f"{plain(point.study.title)}<br>Accuracy {percent(_accuracy(point))}, gap "
            f"{point.finding.written(point.finding.gap)}<br>{percent(point.acceptance)} positive"
            for point in shown
        ],
    }


def _marked(name: str, point: Point, marker: dict[str, Any]) -> dict[str, Any]:
    trace, finding = _trace(name, [point]), point.finding
    gap_range = _scale(point) * np.array([[finding.low], [finding.high]])
    accuracy_range = 100 * np.array(point.assessment.accuracy_interval)[:, None]
    return trace | {
        "marker": marker,
        "cliponaxis": False,
        "error_x": whiskers(trace["x"], *gap_range),
        "error_y": whiskers(trace["y"], *accuracy_range),
    }


def _sentence(baseline: Point, current: Point, frontier: Sequence[Point]) -> str:
    if current.study != baseline.study:
        return f"This setting: {_price(baseline, current)}."
    if frontier:
        return f"At full strength: {_price(baseline, frontier[-1])}."
    return "Switch on a mitigator to see what it costs."


def _price(before: Point, after: Point) -> str:
    lost, gap = _accuracy(before) - _accuracy(after), after.finding.written(after.finding.gap)
    return f"a gap of {gap}, for {points(abs(lost))} {'less' if lost >= 0 else 'more'} accuracy"
