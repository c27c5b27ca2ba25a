"""One click between auditing a file's decisions and training a model on it."""

import streamlit as st

from fairdash.ui import state
from fairdash.ui.role_controls import set_mode
from fairdash.ui.text import escape


def offer_audit() -> None:
    """Someone who came to audit their own decisions must not take a new model's for them."""
    me = state.visitor()
    roles = me.study.roles
    # Always there, so that the charts below keep their place when an upload arrives.
    place = st.container(horizontal=True, vertical_alignment="center", key="audit-offer")
    if me.sample or roles.audited or roles.at_least is not None:
        return
    with place:
        st.markdown(
            "These figures are of a **new model** trained on your file. "
            + escape(f"Does “{roles.label}” hold decisions that were already made?"),
            width="content",
        )
        st.button("Audit those instead", "audit-instead", on_click=set_mode, args=("decision",))


def offer_training() -> None:
    """The way on from a page that needs a model, also where presenting hides the roles."""
    st.button("Train a model on this data", "train-instead", on_click=set_mode, args=("train",))
