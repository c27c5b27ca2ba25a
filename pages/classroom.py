"""The teacher's page of a vote on which columns are fair to use."""

import streamlit as st

from fairdash.ui import state
from fairdash.ui.ballot import browser_token, show_ballot
from fairdash.ui.classroom import follow, show_invitation, show_opening, show_result
from fairdash.ui.navigation import link_to
from fairdash.ui.offers import offer_training
from fairdash.ui.rooms import ROOMS

me = browser_token()
room = ROOMS.of_teacher(me)

st.header("Classroom vote", anchor=False)
if room is None:
    st.markdown(
        "People judge how a decision is made, not only how it falls. Ask a room which columns a "
        "model may use, and see what their answer costs in accuracy. This is process fairness "
        "(Grgić-Hlača et al. 2016)."
    )
else:
    show_invitation(room)

ballots = room.ballots if room else []
if not state.analysis().trains:
    st.info("These decisions were read from the file, so there are no inputs to vote on.")
    offer_training()
elif room is None:
    show_opening(state.analysis(), me)
elif ballots:
    show_result(state.analysis(), room, ballots)
else:
    st.info("No votes yet. They appear here as they arrive.", icon=":material/how_to_vote:")

if room is None:
    link_to("vote", "I have a room code")
else:
    with st.expander("Vote yourself", key="own-vote", width=480):
        show_ballot(room, me)
    follow(room, ballots)
