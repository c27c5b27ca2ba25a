"""What surrounds every page: the menu, the sidebar, progress and messages."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from fairdash.ui import address, state
from fairdash.ui.navigation import Link, current_page
from fairdash.ui.reading_controls import show_problem
from fairdash.ui.sidebar import show_sidebar
from fairdash.ui.storytelling import show_story
from fairdash.ui.widgets import presenting, working

STYLE, LARGE_TYPE = (
    Path(__file__).with_name(name).read_text(encoding="utf-8")
    for name in ("style.css", "presenting.css")
)


def main() -> None:
    st.set_page_config(page_title="fairdash", page_icon="⚖️", layout="wide")
    st.html(f"<style>{STYLE}{LARGE_TYPE * presenting()}</style>")
    page, link = current_page()
    show_page(link, page.run)


def show_page(link: Link, run: Callable[[], object]) -> None:
    address.restore()
    if link.sidebar:
        with st.sidebar:
            show_sidebar()
    address.publish()
    with working():
        if link.sidebar and (problem := state.visitor().problem):
            show_problem(problem)
        else:
            show_story()
            run()
