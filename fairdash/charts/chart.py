"""A figure with what is said about it, as the pages and the report both show it."""

from dataclasses import dataclass

import pandas as pd
import plotly.graph_objects as go

PLOTLY_CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtons": [["toImage"]],
    "toImageButtonOptions": {"format": "png", "filename": "fairdash-chart", "scale": 3},
}


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    sentence: str
    """What the chart shows, computed from the data. Plain text, like the title."""
    figure: go.Figure
    table: pd.DataFrame | None = None
    """The figures behind it."""
