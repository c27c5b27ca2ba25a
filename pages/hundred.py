"""A hundred people from each group, before and after."""

import streamlit as st

from fairdash.charts.hundred import hundred_chart
from fairdash.ui import state
from fairdash.ui.widgets import folded, show_chart, show_table

analysis = state.analysis()
chart = hundred_chart(analysis)

st.header("In 100 people")
show_chart(chart, "hundred", heading=False)
if analysis.dataset.label is None:
    st.caption("With a true outcome, the grids would also show who is wrongly treated.")
st.caption("Each grid stands for a whole group, whatever its size. Explore has the intervals.")
if chart.table is not None and (fold := folded("The figures", "hundred-figures")).open:
    with fold:
        show_table(chart.table, "in-100-people")
