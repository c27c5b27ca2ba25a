"""What cannot be had together: notions, privacy, and likeness between individuals."""

import streamlit as st

from fairdash.ui import state
from fairdash.ui.drivers import open_tab
from fairdash.ui.privacy import show_limit, show_price
from fairdash.ui.tensions import show_notions, show_strength

VIEWS = {
    "Notion against notion": show_notions,
    "What privacy costs": show_price,
    "What privacy forbids": show_limit,
    "Groups against individuals": show_strength,
}

analysis = state.analysis()

st.header("Tensions", anchor=False)
st.caption("Some aims cannot be had together. See which, on your data, and what each one costs.")

open_tab(VIEWS, "tension-view", analysis)
