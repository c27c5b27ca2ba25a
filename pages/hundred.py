"""A hundred people from each group, before and after."""

import streamlit as st

from fairdash.ui import state
from fairdash.ui.grids import show_grids
from fairdash.ui.widgets import folded, show_table

analysis = state.analysis()

st.header("In 100 people of each group", anchor=False)
figures = show_grids(analysis)
if analysis.dataset.label is None:
    st.caption("With a true outcome, the grids would also show who is wrongly treated.")
st.caption("Each grid stands for a whole group, whatever its size. Explore has the intervals.")
if (fold := folded("The figures", "hundred-figures")).open:
    with fold:
        show_table(figures, "in-100-people")
