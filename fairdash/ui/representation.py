"""What is shown of a method that learns a representation."""

import streamlit as st

from fairdash.study.analysis import Analysis
from fairdash.ui.widgets import show_chart


def show_representation(analysis: Analysis) -> None:
    """The map and the probe. Draws nothing unless the study has such a method."""
    if not analysis.mitigated or not analysis.trains:
        return
    # Imported here so that an audit does not load scikit-learn.
    from fairdash.charts.representation import map_chart, probe_chart
    from fairdash.study.representation import NO_PROBE, READING_A_PROBE, representing_step

    if not representing_step(analysis):
        return
    left, right = st.columns([6, 5], border=True)
    with left:
        show_chart(map_chart(analysis), "representation-map")
    with right:
        if chart := probe_chart(analysis):
            show_chart(chart, "representation-probe")
        st.caption(READING_A_PROBE if chart else NO_PROBE)
