"""A story's words and buttons, above whichever page it has opened."""

from dataclasses import dataclass

import streamlit as st

from fairdash.charts.stage import HEIGHT, VIEWS
from fairdash.learn.scenes import Exercise, Scene, Story
from fairdash.study.analysis import Analysis
from fairdash.study.caveats import caveats
from fairdash.ui import state
from fairdash.ui.grids import show_grids
from fairdash.ui.navigation import go_to
from fairdash.ui.text import escape
from fairdash.ui.widgets import presenting, show_chart


@dataclass(frozen=True)
class Place:
    story: Story
    number: int

    @property
    def scene(self) -> Scene:
        return self.story.scenes[self.number]


def open_scene(story: Story, number: int = 0) -> None:
    st.session_state.place = place = Place(story, number)
    state.open_sample(place.scene.sample, place.scene.study)
    if presenting():
        go_to("stories")
    _open_page(place.scene)


def _open_page(scene: Scene) -> None:
    st.session_state.arriving = True
    go_to(scene.page)


def show_stage(scene: Scene) -> None:
    """The scene's one chart, which follows the sidebar's mitigators."""
    analysis = state.analysis()
    if state.visitor().table is not state.sample_table(scene.sample) or (
        analysis.study.roles != scene.study.roles
    ):
        st.info("The data has changed. Restore this scene to see its chart.")
        return
    if scene.view == "hundred":
        show_grids(analysis, grid_height=105)
    else:
        chart = VIEWS[scene.view](analysis)
        chart.figure.update_layout(height=HEIGHT)
        show_chart(chart, "stage")
    for warning in caveats(analysis):
        st.warning(escape(warning), icon=":material/warning:")
    if st.button("Open the whole page", key="story-page", type="tertiary"):
        _open_page(scene)


def show_story() -> None:
    place: Place | None = st.session_state.get("place")
    if place is None:
        return
    story, number, scene = place.story, place.number, place.scene
    if st.session_state.pop("arriving", False):
        st.session_state.update(scene.tabs)
    last = number == len(story.scenes) - 1
    with st.container(border=True, key="story"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{story.title}** · {number + 1} of {len(story.scenes)}", width="stretch")
            changed = state.study() != scene.study
            restore = changed and st.button("Restore this scene", key="story-restore")
            back = st.button("Back", key="story-back", disabled=number == 0)
            forward = st.button("Finish" if last else "Next", key="story-next", type="primary")
            leave = st.button("Leave", key="story-leave", type="tertiary")
        if leave or (forward and last):
            del st.session_state.place
            if forward:
                go_to("stories")
            st.rerun()
        if back or forward or restore:
            open_scene(story, number + forward - back)
        # The words are about the scene's own study, whatever has been toggled since.
        told = Analysis(state.sample_table(scene.sample), scene.study)
        st.markdown(escape(scene.words(told)))
        if last:
            _show_exercise(story.exercise, story.key, told)


def _show_exercise(exercise: Exercise, key: str, scene: Analysis) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**Try it.** {escape(exercise.question)}", width="content")
        given = st.number_input(
            "Your answer",
            value=None,
            format="%g",
            key=f"answer-{key}",
            label_visibility="collapsed",
            placeholder="Answer",
            width=170,
        )
        if given is not None:
            right = exercise.is_right(given, scene)
            verdict = (
                ":green-badge[Right]"
                if right
                else f":orange-badge[Not yet] {escape(exercise.hint)}"
            )
            st.markdown(verdict, width="content")
