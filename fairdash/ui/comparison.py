"""The controls and live parts of the Trade-offs page."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import streamlit as st

from fairdash.charts.comparison import comparison_chart, promise_sentences
from fairdash.study.analysis import Analysis
from fairdash.study.comparing import Comparison, candidate, growing_comparison
from fairdash.study.keeping import digest
from fairdash.study.planning import TOO_SLOW, Wishes
from fairdash.study.promising import keep_gap_under
from fairdash.study.quality import QUALITIES, Quality
from fairdash.ui import state
from fairdash.ui.background import Background
from fairdash.ui.text import escape
from fairdash.ui.widgets import bound, show_chart
from fairdash.words import counted

REDRAW_SECONDS = 1.5
FIRST_WAIT = 0.3


def wishes() -> Wishes:
    """Kept outside the widgets, so that the report can follow them."""
    return st.session_state.get("wishes", Wishes())


def max_gap() -> float | None:
    return st.session_state.get("max_gap")


def _wish(**changes: object) -> None:
    st.session_state.wishes = replace(wishes(), **changes)  # type: ignore[arg-type]


def show_wishes(analysis: Analysis) -> None:
    now = wishes()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        if analysis.study.roles.label:
            bound(
                st.selectbox,
                "Judge by",
                "quality",
                now.quality.key,
                lambda key: _wish(quality=Quality(key, now.quality.miss_cost)),
                options=list(QUALITIES),
                format_func=QUALITIES.get,
                width=200,
            )
        if analysis.study.roles.label and now.quality.key == "cost":
            bound(
                st.number_input,
                "A miss, in false alarms",
                "miss-cost",
                now.quality.miss_cost,
                lambda cost: _wish(quality=Quality("cost", cost)),
                min_value=0.01,
                step=1.0,
                width=170,
            )
        label = "Decide without the group"
        bound(st.toggle, label, "no_group", now.no_group, lambda on: _wish(no_group=on))
        bound(st.toggle, "Draw no lots", "no_random", now.no_random, lambda on: _wish(no_random=on))


def show_promise(analysis: Analysis) -> None:
    found = analysis.assess(analysis.study.notion).findings.get(analysis.study.notion)
    scale = 100 if found is None or found.unit == "points" else 1
    limit = max_gap()
    asking, answer = st.columns([1, 3], vertical_alignment="center")
    with asking:
        bound(
            st.number_input,
            "**Keep the gap under**" + ", in points" * (scale == 100),
            "max-gap",
            None if limit is None else round(scale * limit, 6),
            lambda gap: st.session_state.update(max_gap=gap and gap / scale),
            min_value=0.0,
            step=0.01 * scale,
            format="%g",
            placeholder=f"For example {0.05 * scale:g}",
        )
    if limit is None:
        answer.caption(
            "Name a limit to have the best pipeline chosen for you, with a margin for chance, "
            "and then checked on rows that had no part in the choice."
        )
        return
    promise = keep_gap_under(analysis, limit, wishes())
    first, *rest = map(escape, promise_sentences(promise))
    with answer:
        say = st.success if promise.supported and promise.held else st.warning
        say(f"**{first}** {' '.join(rest)}")
        with st.container(horizontal=True, vertical_alignment="center"):
            in_use = promise.study == analysis.study
            label = "This pipeline is in use" if in_use else "Use this pipeline"
            use = partial(state.set_study, promise.study)
            st.button(label, "use-promise", on_click=use, type="primary", disabled=in_use)
            if slow := list(promise.choice.left_out.values()).count(TOO_SLOW):
                label = f"Search {counted(slow, 'slower method')} too"
                st.button(label, "all_methods", on_click=_wish, kwargs={"all_methods": True})


def live_comparison(analysis: Analysis) -> Comparison:
    """Draw the points as they come. What is finished stays cached, so stopping loses nothing."""
    everything = replace(wishes(), all_methods=True)
    job = digest((analysis.table.fingerprint, analysis.study.with_steps(), everything))
    stages = partial(growing_comparison, analysis, everything)
    last_job, work = st.session_state.get("compared", ("", None))
    if job != last_job:
        if work:
            work.stop()
        work = Background(next(stages()))
        st.session_state.update(compared=(job, work), stopped=False)
        work.keep_going(stages(), FIRST_WAIT)
    shown = work.latest
    with st.container(key="status"):
        if shown.waiting and st.session_state.stopped:
            label = f"Go on with the other {len(shown.waiting)}"
            st.button(label, "go-on", on_click=st.session_state.update, kwargs={"stopped": False})
        elif shown.waiting:
            _show_progress(work, shown, stages)
    _show_clickable(analysis, shown)
    return shown


@st.fragment(run_every=REDRAW_SECONDS)
def _show_progress(
    work: Background[Comparison], shown: Comparison, stages: Callable[[], Iterator[Comparison]]
) -> None:
    left = len(shown.waiting)
    work.keep_going(stages())
    with st.container(horizontal=True, vertical_alignment="center"):
        text = f"Now: {escape(shown.waiting[0].name)}. {counted(left, 'method')} to go."
        st.progress(len(shown.sweeps) / (len(shown.sweeps) + left), text)
        st.session_state.stopped = st.button("Stop", "stop")
    if st.session_state.stopped:
        work.stop()
    if st.session_state.stopped or len(work.latest.waiting) < left:
        st.rerun()


def _show_clickable(analysis: Analysis, comparison: Comparison) -> None:
    # A key for each study, so that the last click's selection does not linger.
    key = f"comparison-{digest(analysis.study)[:12]}"

    def use_point() -> None:
        for point in st.session_state[key].selection.points[:1]:
            if (place := point.get("customdata", -1)) >= 0:
                state.set_study(comparison.candidates[place].study)

    chart = comparison_chart(comparison, candidate(analysis, comparison.wishes.quality))
    show_chart(chart, key, on_select=use_point, selection_mode="points")
