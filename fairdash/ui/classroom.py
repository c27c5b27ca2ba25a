"""The teacher's side of a room: opening it, inviting people, and the live result."""

from urllib.parse import urlencode, urlsplit

import streamlit as st

from fairdash.charts.votes import acceptance_sentence, price_chart, support_chart
from fairdash.learn.voting import Ballot, choices, columns_in_use
from fairdash.study.analysis import Analysis
from fairdash.ui.access import access_code, addresses, is_loopback
from fairdash.ui.rooms import HOURS_OPEN, MOST_COLUMNS, MOST_VOTERS, ROOMS, Room
from fairdash.ui.text import escape
from fairdash.ui.widgets import show_chart, show_table
from fairdash.words import listed

LOOK_EVERY = 2.0


def _votable(analysis: Analysis) -> list[str]:
    dataset = analysis.dataset
    return list(dict.fromkeys([*dataset.grouping.columns, *dataset.features]))


def show_opening(analysis: Analysis, teacher: str) -> None:
    offered, outcome = _votable(analysis), analysis.dataset.roles.label
    with st.container(border=True, width=900):
        shared = st.multiselect(
            "Column names to share and vote on",
            offered,
            offered[:MOST_COLUMNS],
            max_selections=MOST_COLUMNS,
        )
        named = st.checkbox(f"Also share the name of what is predicted: {escape(outcome)}", True)
        st.caption(
            "Participants see these names and nothing else of your data. A room takes "
            f"{MOST_VOTERS} voters, lives in memory only, and closes after {HOURS_OPEN} hours."
        )
        if st.button("Open a room", key="open-room", type="primary"):
            ROOMS.open(teacher, shared, outcome if named else None)
            st.rerun()


def room_links(room: Room, page_address: str) -> list[str]:
    """A teacher at the server sees it as localhost, which no phone can reach."""
    roots = [page_address.rpartition("/")[0]]
    if is_loopback(urlsplit(page_address).hostname or "localhost"):
        roots = addresses()
    query = {"room": room.code} | ({"code": code} if (code := access_code()) else {})
    return [f"{root}/vote?{urlencode(query)}" for root in roots]


def show_invitation(room: Room) -> None:
    links = room_links(room, st.context.url or "")
    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.metric("Room code", room.code, width="content")
            st.code("\n".join(links), language=None, wrap_lines=True)
            st.button("Close the room", key="close-room", on_click=ROOMS.close, args=[room.teacher])
        how = "Participants open the link, or type the code under Learn, Join a vote."
        if is_loopback(urlsplit(links[0]).hostname or ""):
            how = "Only this machine can join. For a class, start with `fairdash --host 0.0.0.0`."
        st.caption(f"{how} The room closes by itself {HOURS_OPEN} hours after opening.")


@st.fragment(run_every=LOOK_EVERY)
def follow(room: Room, shown: list[Ballot]) -> None:
    """Redraw the page when a vote arrives or the room closes."""
    if ROOMS.of_teacher(room.teacher) is not room or room.ballots != shown:
        st.rerun()


def show_result(analysis: Analysis, room: Room, ballots: list[Ballot]) -> None:
    votable = _votable(analysis)
    if gone := [name for name in room.columns if name not in votable]:
        st.info(
            f"The study no longer has {escape(listed(gone, 3))}. The votes are kept: go back to "
            "the room's data, or close the room and open another."
        )
        return
    in_use = columns_in_use(analysis)
    used = in_use.intersection(room.columns)
    st.container(key="headline").subheader(acceptance_sentence(ballots, used), anchor=False)
    left, right = st.columns(2, border=True)
    with left:
        show_chart(support_chart(room.columns, ballots, used), "support")
    price = price_chart(room.columns, choices(analysis, room.columns, ballots), len(ballots))
    with right:
        show_chart(price, "price")
    assert price.table is not None
    wide = {"Leaves out": st.column_config.TextColumn(width="large")}
    show_table(price.table, "accepted-sets", column_config=wide)
    note = (
        "Someone accepts a set if they accept every column in it. Each set trains the study's "
        "model with no mitigator. Whiskers are 95% intervals; a room is no random sample of the "
        "public."
    )
    if unshared := [name for name in analysis.dataset.features if name not in room.columns]:
        note += f" Not put to the vote, and so in every set: {listed(unshared, 5)}."
    st.caption(escape(note))
