"""What all charts share. The colours work on light and dark, and for colour-blind readers."""

import html
from collections.abc import Iterable
from itertools import cycle
from typing import Any

import plotly.graph_objects as go

from fairdash.data.dataset import Dataset

BASELINE = "#a9b1bd"
MITIGATED = "#6f88f5"
WHISKER = "#737d91"
ALERT = "#d55e00"
CALM = "#009e73"
BAND = "rgba(0, 158, 115, 0.13)"
GROUPS = ("#e69f00", "#2b9fd8", "#cc79a7", "#009e73", "#d55e00", "#8a6fdf", "#a89b19", "#9c6644")
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross", "x", "star", "hexagon", "bowtie")
VERDICT_SIGNS = {"gap": "▲", "within": "✓", "unsure": "?", "undefined": "–"}


def plain(text: object, most: int = 200) -> str:
    """Text that plotly shows as it is, in a label or in hover text, cut to `most` letters."""
    text = str(text)
    text = text if len(text) <= most else text[: most - 1] + "…"
    return html.escape(text, quote=False).replace("%", "&#37;").replace("$", "&#36;")


def _ordered_groups(dataset: Dataset) -> list[str]:
    return list(dict.fromkeys([*dataset.compared, *dataset.groups.categories]))


def group_colours(dataset: Dataset) -> dict[str, str]:
    """Each group's colour, the same on every page."""
    return dict(zip(_ordered_groups(dataset), cycle(GROUPS))) | {"(missing)": BASELINE}


def group_symbols(dataset: Dataset) -> dict[str, str]:
    """Each group's marker, so that colour is never the only signal."""
    return dict(zip(_ordered_groups(dataset), cycle(SYMBOLS))) | {"(missing)": "circle-open"}


def figure(traces: Iterable[Any], height: int = 320, **layout: Any) -> go.Figure:
    """A figure from traces (plain dicts are the quickest) and layout, in the house style."""
    axis = {"automargin": True, "fixedrange": True, "zeroline": False, "title": {"standoff": 8}}
    house = {
        "colorway": GROUPS,
        "margin": {"l": 8, "r": 12, "t": 8, "b": 8},
        "xaxis": axis,
        "yaxis": axis,
        "hoverlabel": {"align": "left"},
    }
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "title": {"text": ""}}
    defaults = {"template": {"layout": house}, "legend": legend, "dragmode": False}
    return go.Figure(
        list(traces), defaults | {"height": height, "margin": house["margin"]} | layout
    )
