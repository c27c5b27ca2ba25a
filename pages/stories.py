"""The guided stories, and the stage on which they are presented."""

import streamlit as st

from fairdash.learn.stories import STORIES
from fairdash.ui.navigation import link_to
from fairdash.ui.storytelling import open_scene, show_stage


def show_list() -> None:
    st.header("Stories", anchor=False)
    st.markdown(
        "Each story steps through the real dashboard, takes about five minutes and ends with an "
        "exercise. For a projector, switch on **Presenting** in the sidebar: one chart a step."
    )
    stories = list(STORIES.values())
    columns = [column for _ in stories[::3] for column in st.columns(3, border=True)]
    for column, story in zip(columns, stories, strict=False):
        with column:
            st.subheader(story.title, anchor=False)
            st.space("stretch")
            label = f"Start: {len(story.scenes)} steps"
            if st.button(label, key=f"start-{story.key}", type="primary"):
                open_scene(story)
    link_to("guide", "The teacher's guide: 90 minutes, no preparation")


if place := st.session_state.get("place"):
    show_stage(place.scene)
else:
    show_list()
