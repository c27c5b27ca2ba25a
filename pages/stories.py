"""The guided stories, and the teacher's guide."""

import streamlit as st

from fairdash.learn.stories import STORIES
from fairdash.ui.navigation import link_to
from fairdash.ui.storytelling import open_scene

st.header("Stories")
st.markdown(
    "Each story steps through the real dashboard, takes about five minutes and ends with an "
    "exercise. For a projector, switch on **Presenting** in the sidebar."
)

stories = list(STORIES.values())
for start in range(0, len(stories), 3):
    for column, story in zip(st.columns(3, border=True), stories[start : start + 3], strict=True):
        with column:
            st.subheader(story.title, anchor=False)
            st.space("stretch")
            if st.button(
                f"Start: {len(story.scenes)} steps", key=f"start-{story.key}", type="primary"
            ):
                open_scene(story)

link_to("guide", "The teacher's guide: 90 minutes, no preparation")
