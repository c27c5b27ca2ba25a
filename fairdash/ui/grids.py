"""The grids of 100 people: side by side on a screen, and one under the other on a phone."""

import pandas as pd
import streamlit as st

from fairdash.charts.hundred import GRID_HEIGHT, hundred_charts
from fairdash.study.analysis import Analysis
from fairdash.ui.widgets import show_chart

WIDEST = 620


def show_grids(analysis: Analysis, grid_height: int = GRID_HEIGHT) -> pd.DataFrame:
    """Returns the figures behind them."""
    charts = hundred_charts(analysis, grid_height)
    for chart, column in zip(charts, st.columns(len(charts)), strict=True):
        with column:
            show_chart(chart, f"hundred-{chart.title}", analysis.mitigated, width=WIDEST)
    return pd.concat([chart.table for chart in charts])
