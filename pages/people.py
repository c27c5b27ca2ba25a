"""One person's decision and what would change it, and whether similar people fare alike."""

import streamlit as st

from fairdash.ui import state
from fairdash.ui.drivers import open_tab
from fairdash.ui.look_alikes import show_individual_notions, show_neighbours
from fairdash.ui.offers import offer_training
from fairdash.ui.person import choose_person, show_reasons, show_twins
from fairdash.ui.what_if import show_flip, show_what_if

VIEWS = {
    "Why": show_reasons,
    "What would flip it": show_flip,
    "Look-alikes in other groups": show_neighbours,
    "Counterfactual twin": show_twins,
}

analysis = state.analysis()

st.header("People", anchor=False)
st.markdown("Why one person got their decision, and whether similar people get similar ones.")

one, everyone = st.tabs(["One person", "Similar people"], key="people-view", on_change="rerun")
with everyone if everyone.open else one:
    if everyone.open:
        show_individual_notions(analysis)
    elif analysis.trains:
        person = choose_person(analysis)
        show_what_if(analysis, person)
        open_tab(VIEWS, "person-view", analysis, person)
    else:
        show_neighbours(analysis, choose_person(analysis))
        st.info(
            "These decisions were read from the file, so there is no model to ask why, or what "
            "would change one.",
            icon=":material/info:",
        )
        offer_training()
