"""What the charts of every task share: gaps and figures, the baseline beside the mitigated."""

from typing import Any

import numpy as np
import pandas as pd

from fairdash.charts.chart import Chart
from fairdash.charts.gaps import versions, whiskers
from fairdash.charts.sentences import interval
from fairdash.charts.style import BAND, VERDICT_SIGNS, figure, plain
from fairdash.notions import VERDICT_WORDS, Finding
from fairdash.study.analysis import Analysis
from fairdash.tasks.kinds import TASKS
from fairdash.tasks.review import Review, amount
from fairdash.tasks.summary import review_of

HEIGHT = 310


def reviews(analysis: Analysis) -> list[tuple[str, str, Review]]:
    return [(name, colour, review_of(version)) for name, colour, version in versions(analysis)]


def axes(x: str, y: str, **y_axis: Any) -> dict[str, Any]:
    return {"xaxis": {"title": {"text": plain(x)}}, "yaxis": {"title": {"text": y}, **y_axis}}


def figures_table(analysis: Analysis) -> pd.DataFrame:
    shown, own = reviews(analysis), review_of(analysis).figures
    columns = {name: [r.figures[key].written for key in own] for name, _, r in shown}
    names, meanings = zip(*((f.name, f.meaning) for f in own.values()), strict=True)
    return pd.DataFrame({"Figure": names, **columns, "Meaning": meanings})


def groups_table(analysis: Analysis) -> pd.DataFrame:
    parts = {name: review.groups for name, _, review in reviews(analysis)}
    table = pd.concat(parts, names=["result"]).reset_index()
    words = {"n": "people", "mae": "mean absolute error", "rmse": "typical error"}
    return table.rename(columns=words).rename(columns=lambda n: n.replace("_", " ").capitalize())


def task_gaps_chart(analysis: Analysis) -> Chart:
    """The gaps have different units, so each row has its own scale, with its tolerance shaded."""
    names, shown = TASKS[analysis.study.task].gaps, reviews(analysis)
    keys = [key for key in names if key in shown[-1][2].findings]
    rows = [[review.findings[key] for key in keys] for _, _, review in shown]
    tolerance = np.nan_to_num([found.tolerance for found in rows[-1]])
    highs = np.nan_to_num([[found.high for found in row] for row in rows])
    scale = np.maximum(np.maximum(highs.max(0), 2 * tolerance), 1e-12)
    offsets = [0.0] if len(shown) == 1 else [-0.19, 0.19]
    traces = [
        trace
        for (name, colour, _), row, offset in zip(shown, rows, offsets, strict=True)
        for trace in _bars(name, colour, row, scale, offset)
    ]
    band = {"type": "rect", "x0": 0, "layer": "below", "fillcolor": BAND, "line": {"width": 0}}
    bands = [
        band | {"x1": end, "y0": y - 0.45, "y1": y + 0.45, "name": "Tolerance", "showlegend": not y}
        for y, end in enumerate(tolerance / scale)
    ]
    layout = {
        "xaxis": {"range": [0, 1.6], "visible": False},
        "yaxis": {
            "tickvals": list(range(len(keys))),
            "ticktext": [
                names[key].replace(", ", ",<br>").replace(" after", " after<br>") for key in keys
            ],
            "range": [len(keys) - 0.5, -0.5],
            "showgrid": False,
        },
    }
    table = pd.DataFrame(
        [
            (names[key], name, f.written(f.gap), interval(f), VERDICT_WORDS[f.verdict], _pair(f))
            for (name, _, _), row in zip(shown, rows, strict=True)
            for key, f in zip(keys, row, strict=True)
        ],
        columns=["Measure", "Result", "Gap", "95% interval", "Verdict", "Between"],
    )
    clear = sum(found.verdict == "gap" for found in rows[-1])
    sentence = f"A clear gap shows in {clear} of {len(keys)} measures. Each row has its own scale."
    chart = figure(traces, HEIGHT, shapes=bands, barmode="overlay", **layout)
    return Chart("Gaps between groups", sentence, chart, table)


def _pair(found: Finding) -> str:
    return found.reason or f"{found.highest} over {found.lowest}"


def _label(found: Finding) -> str:
    if found.verdict == "undefined":
        return "undefined"
    size = found.written(found.gap) if found.unit == "points" else amount(found.gap)
    return f" {size} {VERDICT_SIGNS[found.verdict]} {found.verdict}"


def _bars(
    name: str, colour: str, row: list[Finding], scale: np.ndarray, offset: float
) -> list[dict[str, Any]]:
    gap, low, high = np.nan_to_num([(f.gap, f.low, f.high) for f in row]).T / scale
    places = np.arange(len(row)) + offset
    bars = {
        "type": "bar",
        "orientation": "h",
        "name": name,
        "x": gap,
        "y": places,
        "width": 0.34 if offset else 0.5,
        "marker": {"color": colour, "cornerradius": 3},
        "error_x": whiskers(gap, low, high),
        "hovertext": [
            f"{plain(_pair(f))}<br>95% interval: {plain(interval(f))}"
            f"<br>Tolerance: {plain(f.written(f.tolerance))}"
            for f in row
        ],
        "hoverinfo": "text",
    }
    labels = {"type": "scatter", "mode": "text", "x": high + 0.02, "y": places, "hoverinfo": "skip"}
    labels |= {"text": list(map(_label, row)), "textposition": "middle right", "showlegend": False}
    return [bars, labels | {"cliponaxis": False}]
