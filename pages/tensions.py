"""What cannot be had together: notions, privacy, and likeness between individuals."""

from functools import partial

import streamlit as st

from fairdash.ui import state
from fairdash.ui.drivers import open_tab
from fairdash.ui.privacy import show_limit, show_price
from fairdash.ui.tensions import or_what_it_needs, show_notions, show_strength

VIEWS = {
    "Notion against notion": show_notions,
    "What privacy costs": show_price,
    "What privacy forbids": show_limit,
    "Groups against individuals": show_strength,
}

analysis = state.analysis()

st.header("Tensions", anchor=False)
st.markdown("Some aims cannot be had together. See which, on your data, and what each one costs.")

views = {name: partial(or_what_it_needs, show) for name, show in VIEWS.items()}
open_tab(views, "tension-view", analysis)
