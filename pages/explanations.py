"""What drives the decisions, what makes the gap, and what stands in for a sensitive column."""

import streamlit as st

from fairdash.ui import state
from fairdash.ui.drivers import open_tab, show_effects, show_gap_shares, show_proxies, show_rankings
from fairdash.ui.offers import offer_training

analysis = state.analysis()

st.header("Explanations", anchor=False)
st.markdown("Which columns drive the decisions, which make the gap, and which give a group away.")

views = {
    "Rankings": show_rankings,
    "Column by column": show_effects,
    "What makes the gap": show_gap_shares,
    "Proxies": show_proxies,
}
if analysis.trains:
    open_tab(views, "explanation-view", analysis)
else:
    st.info(
        "These decisions were read from the file, so there is no model to explain: only proxies "
        "can be shown. Rankings need a model.",
        icon=":material/info:",
    )
    offer_training()
    show_proxies(analysis)
