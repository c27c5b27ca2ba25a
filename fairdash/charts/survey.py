"""The survey's bar charts, its tables of contributions and its accuracy chart, repeated."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairdash.charts import style
from fairdash.charts.by_group import titled
from fairdash.charts.chart import Chart
from fairdash.charts.gaps import whiskers
from fairdash.learn.survey.claims import PRINTED_GERMAN_ACCURACY, signed
from fairdash.learn.survey.experiments import (
    BASELINE,
    FIXOUT,
    FOLDS,
    METHODS,
    NOTION_KEYS,
    TOP_K,
    Contrast,
)
from fairdash.learn.survey.repeating import Repeat
from fairdash.notions import NOTIONS
from fairdash.words import listed

COLOURS = dict(zip(METHODS, (style.BASELINE, *style.GROUPS), strict=False))
PATTERNS = dict(zip(METHODS, ("", "/", ".", "x"), strict=True))
MARKERS = dict(zip(METHODS, style.SYMBOLS, strict=False))
OFFSETS = dict(zip(METHODS, (-0.27, -0.09, 0.09, 0.27), strict=True))


def differences_chart(repeat: Repeat, contrast: Contrast) -> Chart:
    found = {m: [repeat.difference(contrast, m, n) for n in NOTION_KEYS] for m in METHODS}
    names = [NOTIONS[key].name for key in NOTION_KEYS.values()]
    ticks = [
        f"<b>{n}</b><br>" + "<br>".join(name.lower().split())
        for n, name in zip(NOTION_KEYS, names, strict=True)
    ]
    traces = []
    for method, row in found.items():
        value, low, high = 100 * np.array(row).T
        pattern = {"shape": PATTERNS[method], "solidity": 0.15, "fillmode": "overlay"}
        traces.append(
            {
                "type": "bar",
                "name": method,
                "x": ticks,
                "y": value,
                "marker": {"color": COLOURS[method], "pattern": pattern},
                "error_y": whiskers(value, low, high),
                "hovertext": [
                    f"{method}: {signed(d.value)} points ({signed(d.low)} to {signed(d.high)})"
                    for d in row
                ],
                "hoverinfo": "text",
            }
        )
    before, *after = (signed(row[0].value) for row in found.values())
    others = listed(
        f"{method} {text}" for method, text in zip(list(METHODS)[1:], after, strict=True)
    )
    table = pd.DataFrame(
        [
            (contrast.name, method, name, *own)
            for method, row in found.items()
            for name, own in zip(names, row, strict=True)
        ],
        columns=["Sensitive column", "Method", "Notion", "Difference", "Low", "High"],
    )
    axis = titled("Difference, in points", zeroline=True, zerolinecolor=style.WHISKER)
    return Chart(
        f"Figure {contrast.figure}: {contrast.sides}",
        f"The share flagged (SP) differs by {before} points. After mitigation: {others}.",
        style.figure(traces, 330, yaxis=axis, xaxis={"tickangle": 0}),
        table,
    )


def reliance_table(repeat: Repeat) -> pd.DataFrame:
    """The survey's table of LIME contributions and ranks, with the repeat's beside them."""
    rows = []
    for contrast in repeat.experiment.contrasts:
        printed = zip(contrast.printed_contribution, contrast.printed_rank, strict=True)
        for method, (contribution, rank) in zip((BASELINE, FIXOUT), printed, strict=True):
            own = repeat.reliance(contrast, method)
            rows.append(
                {
                    "Column": contrast.name,
                    "Model": method,
                    "Contribution, printed": f"{contribution:.4f}",
                    "Contribution, here": _over_folds(own["signed"], 4),
                    "Size, here": f"{own['importance'].mean():.4f}",
                    "Rank, printed": f"{rank:.1f}",
                    "Rank, here": _over_folds(own["rank"], 1),
                }
            )
    return pd.DataFrame(rows)


def _over_folds(values: pd.Series, digits: int) -> str:
    return f"{values.mean():.{digits}f} ({values.min():.{digits}f} to {values.max():.{digits}f})"


def reliance_sentence(repeat: Repeat) -> str:
    def moved(contrast: Contrast) -> str:
        before, after = (repeat.reliance(contrast, m)["rank"].mean() for m in (BASELINE, FIXOUT))
        return (
            f"{contrast.name.lower()} from {before:.1f} to {after:.1f} (printed: "
            f"{contrast.printed_rank[0]:.1f} to {contrast.printed_rank[1]:.1f})"
        )

    return (
        f"Among {len(repeat.analysis.dataset.features)} columns, FixOut moves the rank of "
        f"{listed(map(moved, repeat.experiment.contrasts))}. It acted in {repeat.folds_fixed()} of "
        f"the {FOLDS} folds: those with a sensitive column in the top {TOP_K}."
    )


def accuracy_chart(repeats: Sequence[Repeat]) -> Chart:
    cases = [(repeat, contrast) for repeat in repeats for contrast in repeat.experiment.contrasts]
    records = []
    for place, (repeat, contrast) in enumerate(cases):
        for method in METHODS:
            own = repeat.assessment(contrast, method)
            assert own.accuracy_interval is not None
            german = repeat.experiment.sample == "german"
            printed = PRINTED_GERMAN_ACCURACY.get(method) if german else None
            about = (place + OFFSETS[method], repeat.experiment.title, contrast.name, method)
            records.append((*about, own.accuracy, *own.accuracy_interval, printed))
    names = ["place", "Data", "Sensitive column", "Method", "Accuracy", "Low", "High", "Printed"]
    table = pd.DataFrame(records, columns=names)
    by_method = dict(list(table.groupby("Method", sort=False)))
    traces = [
        _dots(method, own, "Accuracy", COLOURS[method], MARKERS[method])
        | {"error_y": whiskers(own["Accuracy"], own["Low"], own["High"])}
        for method, own in by_method.items()
    ]
    traces.append(_dots("Printed in the survey", table, "Printed", style.ALERT, "star-open"))
    ticks = [f"{repeat.experiment.title}<br>{contrast.name.lower()}" for repeat, contrast in cases]
    base = by_method.pop(BASELINE)["Accuracy"].mean()
    changes = (f"{m} {signed(own['Accuracy'].mean() - base)}" for m, own in by_method.items())
    layout = {
        "xaxis": {"tickvals": list(range(len(cases))), "ticktext": ticks, "showgrid": False},
        "yaxis": titled("Accuracy on unseen rows", tickformat=".0%"),
    }
    return Chart(
        "Figure 8: accuracy",
        f"The average change from the baseline, in points: {listed(changes)}.",
        style.figure(traces, 420, **layout),
        table.drop(columns="place"),
    )


def _dots(name: str, rows: pd.DataFrame, column: str, colour: str, symbol: str) -> dict[str, Any]:
    trace = {"type": "scatter", "mode": "markers", "x": rows["place"], "y": rows[column]}
    marker = {"color": colour, "symbol": symbol, "size": 11}
    return trace | {"name": name, "marker": marker, "hovertemplate": "%{y:.1%}"}
