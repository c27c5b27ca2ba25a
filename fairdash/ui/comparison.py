"""The controls and live parts of the Trade-offs page."""

import time
from dataclasses import replace

import streamlit as st

from fairdash.charts.comparison import comparison_chart, promise_sentences
from fairdash.study.analysis import Analysis
from fairdash.study.comparing import Comparison, candidate, growing_comparison
from fairdash.study.keeping import digest
from fairdash.study.planning import TOO_SLOW, Wishes
from fairdash.study.promising import keep_gap_under
from fairdash.study.quality import QUALITIES, Quality
from fairdash.ui import state
from fairdash.ui.text import escape
from fairdash.ui.widgets import bound, show_chart

REDRAW_SECONDS = 1.0
NOTHING_YET = "", None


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
        for name, label in (
            ("no_group", "Decide without the group"),
            ("no_random", "Draw no lots"),
            ("all_methods", "Run the slow methods too"),
        ):
            bound(st.toggle, label, name, getattr(now, name), lambda on, n=name: _wish(**{n: on}))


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
            options = {"on_click": state.set_study, "args": (promise.study,), "disabled": in_use}
            st.button(label, "use-promise", type="primary", **options)
            if slow := list(promise.choice.left_out.values()).count(TOO_SLOW):
                st.caption(f"{slow} slower methods were not searched.")


def live_comparison(analysis: Analysis) -> Comparison:
    """Draw the points as they come. What is finished stays cached, so stopping loses nothing."""
    job = digest((analysis.table.fingerprint, analysis.study.with_steps(), wishes()))
    last_job, done = st.session_state.get("compared", NOTHING_YET)
    stopped = st.session_state.get("stopped") == job
    chart, status = st.empty(), st.empty()
    if not stopped or last_job != job:
        due = time.monotonic() + REDRAW_SECONDS / 2
        stop = None
        for done in growing_comparison(analysis, wishes()):
            st.session_state.compared = job, done
            if done.waiting and time.monotonic() >= due:
                if stop is None:
                    row = status.container(horizontal=True, vertical_alignment="center")
                    row.button("Stop", "stop", on_click=_set_stopped, args=(job,))
                    stop = row.empty()
                stop.caption(f"Now: {escape(done.waiting[0].name)}. {len(done.waiting)} to go.")
                with chart.container():
                    show_chart(comparison_chart(done), f"growing-{len(done.waiting)}")
                due = time.monotonic() + REDRAW_SECONDS
        status.empty()
    if done.waiting:
        label = f"Go on with the other {len(done.waiting)}"
        status.button(label, "go-on", on_click=_set_stopped, args=(None,))
    with chart.container():
        _show_clickable(analysis, done)
    return done


def _set_stopped(job: str | None) -> None:
    st.session_state.stopped = job


def _show_clickable(analysis: Analysis, comparison: Comparison) -> None:
    # A key for each study, so that the last click's selection does not linger.
    key = f"comparison-{digest(analysis.study)[:12]}"

    def use_point() -> None:
        for point in st.session_state[key].selection.points[:1]:
            if (place := point.get("customdata", -1)) >= 0:
                state.set_study(comparison.candidates[place].study)

    chart = comparison_chart(comparison, candidate(analysis, comparison.wishes.quality))
    show_chart(chart, key, on_select=use_point, selection_mode="points")
