"""Where participants join a room and vote, usually on a phone."""

import streamlit as st

from fairdash.ui.ballot import browser_token, show_ballot
from fairdash.ui.rooms import ROOMS
from fairdash.ui.widgets import bound

voter, code = browser_token(), st.query_params.get("room", "")

with st.container(width=480):
    st.header("Join a vote", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        bound(
            st.text_input,
            "Room code, from your teacher",
            "room-code",
            code,
            lambda typed: st.query_params.update(room=typed),
            autocomplete="off",
        )
        # Leaving the box is what sends the code, and a phone needs something to tap.
        st.button("Join", key="join")
    if code:
        show_ballot(ROOMS.find(code), voter)
    else:
        st.markdown("Type the code, then say which columns you find it fair for a model to use.")
