"""Pieces for charts that show one mark or line for each group."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from fairdash.charts.gaps import whiskers
from fairdash.charts.style import group_colours, group_symbols, plain
from fairdash.notions import GroupRates
from fairdash.study.analysis import Analysis
from fairdash.words import percent

MOST_LINES = 6


def shown_groups(
    analysis: Analysis, most: int = MOST_LINES, first: Iterable[str | None] = ()
) -> dict[int, str]:
    """Positions and names of the compared groups: `first`, then the largest that fit.

    By default the first are the two whose selection rates lie furthest apart.
    """
    assessment = analysis.assess("statistical_parity")
    parity = assessment.findings["statistical_parity"]
    wanted = set(first) or {parity.highest, parity.lowest}
    groups, compared = assessment.groups, set(assessment.compared or assessment.groups)
    ranked = sorted(
        (i for i, name in enumerate(groups) if name in compared),
        key=lambda i: (groups[i] not in wanted, -assessment.counts.n[i]),
    )
    return {i: groups[i] for i in sorted(ranked[:most])}


def cut_short(analysis: Analysis, shown: dict[int, str]) -> str:
    compared = len(analysis.assess("statistical_parity").compared)
    return f" {len(shown)} of the {compared} groups are drawn." if compared > len(shown) else ""


def group_trace(analysis: Analysis, group: str, mode: str, **more: Any) -> dict[str, Any]:
    colour, symbol = group_colours(analysis.dataset)[group], group_symbols(analysis.dataset)[group]
    return {
        "type": "scatter",
        "mode": mode,
        "name": plain(group, 30),
        "line": {"color": colour, "width": 2},
        "marker": {"color": colour, "symbol": symbol, "size": 9},
        "hoverinfo": "text",
    } | more


def rates_across(
    analysis: Analysis, group: str, position: int, strata: Sequence[GroupRates], axis: str
) -> dict[str, Any]:
    """One group's share in each stratum, in percent along `axis`, with whiskers."""
    value, low, high, total = np.array(
        [
            [own.value[position], own.low[position], own.high[position], own.total[position]]
            for own in strata
        ]
    ).T
    hover = [plain(f"{group}: {percent(v)} of {n:,.0f}") for v, n in zip(value, total, strict=True)]
    trace = group_trace(analysis, group, "markers", hovertext=hover)
    bars = whiskers(100 * value, 100 * low, 100 * high) | {"color": trace["marker"]["color"]}
    return trace | {axis: 100 * value, f"error_{axis}": bars | {"width": 0}}


def named_rows(names: Sequence[str]) -> dict[str, Any]:
    """A y axis with these labels from the top down, at 0, 1, 2 and so on."""
    places = list(range(len(names)))
    return {
        "tickvals": places,
        "ticktext": list(names),
        "range": [len(names) - 0.5, -0.5],
        "showgrid": False,
    }


def titled(text: str, **more: Any) -> dict[str, Any]:
    return {"title": {"text": plain(text)}} | more


def rule_at(x: float) -> dict[str, Any]:
    """A dashed line from the bottom of the plot to its top."""
    line = {"color": "#6b7280", "dash": "dash", "width": 1.2}
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": line}


def labelled_bars(
    value: np.ndarray, low: np.ndarray, high: np.ndarray, labels: Sequence[str], colour: Any
) -> list[dict[str, Any]]:
    """Horizontal bars with whiskers, each followed by its label, for use with `named_rows`."""
    places = list(range(len(labels)))
    bar = {"type": "bar", "orientation": "h", "x": value, "y": places, "width": 0.55}
    bar |= {"marker": {"color": colour, "cornerradius": 3}, "error_x": whiskers(value, low, high)}
    text = {
        "type": "scatter",
        "mode": "text",
        "x": np.nan_to_num(np.fmax(high, value)),
        "y": places,
    }
    text |= {"text": [f"  {plain(label)}" for label in labels], "textposition": "middle right"}
    quiet = {"showlegend": False, "hoverinfo": "skip"}
    return [bar | quiet, text | quiet | {"cliponaxis": False}]
