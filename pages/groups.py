"""Who is affected: intersections, splits, subgroups and impact ratios."""

import streamlit as st

from fairdash.ui import group_views, state

VIEWS = {
    "Heat map": group_views.show_heat_map,
    "Split by a column": group_views.show_split,
    "Worst-treated subgroups": group_views.show_subgroups,
    "Impact ratios": group_views.show_impact,
    "Local Law 144": group_views.show_local_law,
}

analysis = state.analysis()

st.header("Groups", anchor=False)
after = " These figures are after mitigation." * analysis.mitigated
st.markdown(f"Who is affected, and does the overall figure hide anyone?{after}")

tabs = st.tabs(list(VIEWS), key="group-tabs", on_change="rerun")
for tab, show in zip(tabs, VIEWS.values(), strict=True):
    if tab.open:
        with tab:
            show(analysis)
