"""A representation by group, and what a probe recovers from it."""

import pandas as pd

from fairdash.charts.chart import Chart
from fairdash.charts.style import BASELINE, MITIGATED, figure, group_colours, group_symbols, plain
from fairdash.study.analysis import Analysis
from fairdash.study.representation import Leak, code_map, leaks
from fairdash.words import counted

MOST_GROUPS = 8
HEIGHT = 320
REACH = 3.5
"""Deviations shown either way, so that one extreme person does not squash the rest."""
GIVEN = {
    "Other columns": "Non-sensitive columns",
    "Before": "Representation before",
    "After": "Representation after",
}


def map_chart(analysis: Analysis) -> Chart:
    colours, symbols = group_colours(analysis.dataset), group_symbols(analysis.dataset)
    maps = code_map(analysis.baseline), code_map(analysis)
    sizes = maps[1].group.value_counts().head(MOST_GROUPS)
    sizes = sizes[sizes > 0]
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": members.across.clip(-REACH, REACH).round(3),
            "y": members.up.clip(-REACH, REACH).round(3),
            "xaxis": axis,
            "name": plain(group, 40),
            "legendgroup": plain(group),
            "showlegend": axis == "x",
            "hoverinfo": "skip",
            "marker": {"color": colours[group], "symbol": symbols[group], "opacity": 0.55},
        }
        for axis, places in zip(("x", "x2"), maps, strict=True)
        for group in sizes.index
        for members in [places[places.group == group]]
    ]
    bare = {"showticklabels": False, "showgrid": False, "showline": True, "fixedrange": True}
    drawn = figure(
        traces,
        HEIGHT,
        xaxis=bare | {"domain": [0, 0.47], "title": {"text": "Before"}},
        xaxis2=bare | {"domain": [0.53, 1], "title": {"text": "After"}},
        yaxis=bare | {"showline": False},
    )
    sentence = (
        f"{counted(sizes.sum(), 'unseen person', 'unseen people')} as the model sees them. Left to "
        "right is the direction that best tells the groups apart; bottom to top, what else "
        "varies most, or a random spread if nothing does."
    )
    return Chart("Map of the representation", sentence, drawn)


def _change(column: str, before: Leak, after: Leak) -> str:
    figures = f"AUC {before.auc:.2f} before, {after.auc:.2f} after"
    if after.low <= 0.5:
        return f"A new probe cannot be shown to recover {column} any more ({figures})."
    if after.high < before.low:
        return f"A new probe recovers {column} less well, but still in part ({figures})."
    return f"A new probe recovers {column} about as well as before, or better ({figures})."


def probe_chart(analysis: Analysis) -> Chart | None:
    """None where there are too few rows to train a probe."""
    found = leaks(analysis)
    if not found["After"]:
        return None
    table = pd.DataFrame(
        [
            (column, GIVEN[given], leak.auc, leak.low, leak.high, leak.people)
            for column in found["After"]
            for given, by_column in found.items()
            if (leak := by_column.get(column))
        ],
        columns=["Sensitive column", "Probe reads", "AUC", "Low", "High", "People"],
    )
    several = len(found["After"]) > 1
    labels = [f"{plain(c, 24)}: {g.lower()}" if several else g for c, g in table.iloc[:, :2].values]
    after = table["Probe reads"] == GIVEN["After"]
    dots = {
        "type": "scatter",
        "mode": "markers+text",
        "x": table.AUC,
        "y": list(range(len(table))),
        "text": table.AUC.map("{:.2f}".format),
        "textposition": "top center",
        "cliponaxis": False,
        "hoverinfo": "skip",
        "marker": {
            "size": 12,
            "color": [MITIGATED if is_after else BASELINE for is_after in after],
        },
        "error_x": {
            "array": table.High - table.AUC,
            "arrayminus": table.AUC - table.Low,
            "color": BASELINE,
        },
    }
    chance = {"type": "line", "x0": 0.5, "x1": 0.5, "yref": "paper", "y0": 0, "y1": 1}
    drawn = figure(
        [dots],
        max(HEIGHT, 40 * len(table)),
        xaxis={
            "range": [min(0.45, table.Low.min() - 0.02), 1.03],
            "title": {"text": "AUC: 0.5 is guessing, 1 is knowing"},
        },
        yaxis={"tickvals": dots["y"], "ticktext": labels, "range": [len(table) - 0.5, -0.7]},
        shapes=[chance | {"line": {"color": BASELINE, "dash": "dot"}}],
    )
    sentence = " ".join(_change(c, found["Before"][c], leak) for c, leak in found["After"].items())
    return Chart("Can the group still be recovered?", sentence, drawn, table.round(3))
