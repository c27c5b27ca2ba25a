"""A rate for two columns alone and for their intersections."""

from typing import Any

import numpy as np
import pandas as pd

from fairdash.charts.chart import Chart
from fairdash.charts.style import figure, plain
from fairdash.notions import MISSING, RATES
from fairdash.notions.counts import divide
from fairdash.notions.intervals import wilson
from fairdash.study.affected import crossed
from fairdash.study.analysis import Analysis
from fairdash.words import percent

FEW = 30
"""Below this many people a cell keeps its figures but gets no colour."""
MOST_ROWS, MOST_COLUMNS = 16, 9
ALL = "All"
WORSE_TO_BETTER = [[0, "#f0954a"], [0.5, "#f7f5f2"], [1, "#5fb0e0"]]


def heat_map(analysis: Analysis, key: str, down: str, across: str | None) -> Chart:
    rate, (rows, columns, counts) = RATES[key], crossed(analysis, down, across)
    counts = counts.map(lambda a: np.vstack([a, a.sum(0)]))
    if across:
        counts = counts.map(lambda a: np.column_stack([a, a.sum(1)]))
    rows, columns = (*rows, ALL), (*columns, ALL) if across else (ALL,)
    count, total = rate.numerator(counts), rate.denominator(counts)
    value, (low, high) = divide(count, total), wilson(count, total)
    cells = pd.MultiIndex.from_product([rows, columns], names=["Row", "Column"]).to_frame(False)
    figures = {"Count": count, "Out of": total, "Rate": value, "Low": low, "High": high}
    cells = cells.assign(**{name: array.ravel() for name, array in figures.items()})

    ys, xs = _largest(total[:, -1], MOST_ROWS), _largest(total[-1], MOST_COLUMNS)
    drawn = np.ix_(ys, xs)
    better = (value - value[-1, -1]) * (-1 if rate.more_is_worse(analysis.outcomes.harmful) else 1)
    few = total < FEW
    reach = max(np.abs(np.nan_to_num(better[~few])).max(initial=0), 0.2)
    cell: dict[str, Any] = {"type": "heatmap", "xgap": 3, "ygap": 3, "showscale": False}
    cell |= {"texttemplate": "%{text}", "hoverinfo": "text", "hoverongaps": False}
    cell["textfont"] = {"size": 13, "color": "#1f2430"}
    text = np.array([[_text(value[y, x], total[y, x]) for x in xs] for y in ys])
    cell["hovertext"] = [
        [
            plain(f"95% interval: {low[y, x]:.1%} to {high[y, x]:.1%}") * bool(total[y, x])
            for x in xs
        ]
        for y in ys
    ]
    coloured = {"z": np.where(few, np.nan, better)[drawn], "zmin": -reach, "zmax": reach}
    coloured |= {"colorscale": WORSE_TO_BETTER, "text": np.where(few[drawn], "", text)}
    grey = {"z": np.where(few, 0, np.nan)[drawn], "colorscale": [[0, "#d4d7dc"], [1, "#d4d7dc"]]}
    grey["text"] = np.where(few[drawn], text, "")
    layout = {
        "xaxis": _axis(across or "", [columns[x] for x in xs]) | {"side": "top"},
        "yaxis": _axis(down, [rows[y] for y in ys]) | {"autorange": "reversed"},
    }
    sentence = _sentence(rate.name, rows, columns, value, few, bool(across))
    if len(ys) < len(rows) or len(xs) < len(columns):
        sentence += " Only the largest categories are drawn."
    table = cells.set_axis([f"By {down}", f"And by {across or 'nothing'}", *figures], axis=1)
    picture = figure([cell | coloured, cell | grey], 75 + 50 * len(ys), **layout)
    title = f"{rate.name.capitalize()} by {down}" + (f" and {across}" if across else "")
    return Chart(
        title, sentence, picture, table if across else table.drop(columns=table.columns[1])
    )


def _largest(sizes: np.ndarray, most: int) -> np.ndarray:
    """The positions of the largest categories, and of the total after them."""
    return np.append(np.sort(np.argsort(-sizes[:-1], kind="stable")[:most]), len(sizes) - 1)


def _axis(title: str, names: list[str]) -> dict[str, Any]:
    ticks = [*(plain(name, 22) for name in names[:-1]), f"<b>{ALL}</b>"]
    axis = {"tickvals": list(range(len(names))), "ticktext": ticks, "showgrid": False}
    return axis | {"title": {"text": plain(title, 40)}, "ticks": ""}


def _text(value: Any, total: Any) -> str:
    if np.isnan(value):
        return "nobody"
    if total < FEW:
        return f"<i>{100 * value:.0f}&#37;<br>of only {total:,.0f}</i>"
    return f"<b>{100 * value:.0f}&#37;</b><br>of {total:,.0f}"


def _sentence(
    name: str,
    rows: tuple[str, ...],
    columns: tuple[str, ...],
    value: np.ndarray,
    few: np.ndarray,
    crossing: bool,
) -> str:
    solid = [
        (value[y, x], f"{row} & {column}" if crossing else row)
        for y, row in enumerate(rows[:-1])
        for x, column in enumerate(columns[:-1] if crossing else columns)
        if not few[y, x] and MISSING not in (row, column)
    ]
    grey = f" Grey cells have under {FEW} people: too few to read much into." * bool(few.any())
    if len(solid) < 2:
        return f"Fewer than two groups are large enough to compare.{grey}"
    (least, lowest), (most, highest) = min(solid), max(solid)
    return (
        f"The {name} runs from {percent(least, 0)} for “{lowest}” to {percent(most, 0)} for "
        f"“{highest}”. Orange is worse for the person than the overall rate, and blue better.{grey}"
    )
