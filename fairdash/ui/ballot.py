"""One visitor's vote in a room."""

import re
import secrets

import streamlit as st

from fairdash.ui.rooms import ROOMS, Room
from fairdash.ui.text import escape

COOKIE = "fairdash_voter"
TOKEN_BYTES = 16


def browser_token() -> str:
    """Random, and kept in a cookie, so that a reload neither votes twice nor loses a room."""
    if "browser-token" not in st.session_state:
        known = str(st.context.cookies.get(COOKIE))
        sound = re.fullmatch(f"[0-9a-f]{{{2 * TOKEN_BYTES}}}", known)
        st.session_state["browser-token"] = known if sound else secrets.token_hex(TOKEN_BYTES)
    token = st.session_state["browser-token"]
    script = f"<script>document.cookie = '{COOKIE}={token}; path=/; samesite=lax'</script>"
    st.html(script, unsafe_allow_javascript=True)
    return token


def show_ballot(room: Room, voter: str) -> None:
    earlier = room.votes.get(voter)
    aim = f"**{escape(room.outcome)}**" if room.outcome else "something about a person"
    with st.form(f"ballot-{room.code}", border=False):
        st.markdown(f"A model is to predict {aim}. Tick each column that you find it fair to use.")
        accepted = [
            name
            for number, name in enumerate(room.columns)
            if st.checkbox(escape(name), name in (earlier or ()), f"accept-{room.code}-{number}")
        ]
        label = "Send my vote" if earlier is None else "Change my vote"
        if st.form_submit_button(label, key="send-vote", type="primary", width="stretch"):
            ROOMS.vote(room.code, voter, accepted)
            st.rerun()
    if earlier is not None:
        st.success(
            f"Your vote is in: you accept {len(earlier)} of {len(room.columns)}.",
            icon=":material/check:",
        )
    st.caption("The vote is anonymous. You can change it until the room closes.")
