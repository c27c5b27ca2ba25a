"""The Tensions page's views of notions against each other, and of groups against individuals."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from fairdash.charts.chart import Chart
from fairdash.charts.tensions import (
    closing_chart,
    level,
    rules_chart,
    ruling,
    strength_charts,
    strength_ruling,
)
from fairdash.errors import InputError
from fairdash.learn.compromise import Pair, Question, as_it_is, best_for, comparable, pair_counts
from fairdash.learn.impossibility import FAMILIES
from fairdash.learn.strengths import STRENGTHS, by_strength, dials
from fairdash.notions import NOTIONS
from fairdash.notions.counts import BASE_RATE
from fairdash.study.analysis import Analysis
from fairdash.study.keeping import digest
from fairdash.ui.text import escape
from fairdash.ui.widgets import folded, show_chart, show_table
from fairdash.words import percent

CLOSED = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0)
FIRST_NOTIONS = ("equalized_odds", "conditional_use_accuracy_equality")


def or_what_it_needs(show: Callable[[Analysis], None], analysis: Analysis) -> None:
    """A view that cannot apply to this study is no error."""
    try:
        show(analysis)
    except InputError as need:
        st.info(escape(need), icon=":material/info:")


def show_answer(text: str) -> None:
    st.subheader(escape(text), anchor=False)


def side_by_side(key: str, *charts: Chart) -> None:
    for number, column in enumerate(st.columns(len(charts), border=True)):
        with column:
            show_chart(charts[number], f"{key}-{number}")


def choose_pair(analysis: Analysis) -> Pair:
    """The two largest groups, unless the visitor picks others."""
    groups = comparable(analysis)
    if len(groups) == 2:
        return groups[0], groups[1]
    key = f"tension-pair-{digest(groups)[:8]}"
    with st.popover("Groups"):
        one = st.selectbox("Compare", groups, key=key)
        other = st.selectbox("With", [name for name in groups if name != one], key=f"{key}-other")
    return one, other


def _ask(analysis: Analysis) -> Question:
    comparable(analysis)  # Says what is missing before any control is drawn.
    left, right = st.columns([3, 2], gap="medium")
    notions = left.multiselect(
        "Pick two or three notions",
        list(FAMILIES),
        FIRST_NOTIONS,
        format_func=lambda key: f"{NOTIONS[key].label} ({FAMILIES[key]})",
        max_selections=3,
        wrap=True,
        key="tension-notions",
        persist_state="session",
    )
    with right.container(horizontal=True, vertical_alignment="center", gap="medium"):
        slider, pair = st.container(), choose_pair(analysis)
    today = pair_counts(analysis, pair)
    rates = " and ".join(percent(rate) for rate in BASE_RATE(today))
    closed = slider.select_slider(
        "Drag the outcome rates together",
        CLOSED,
        format_func=lambda share: {0: "Today", 1: "Equal"}.get(share, f"{share:.0%} closer"),
        key="tension-closed",
        disabled=level(today),
        help=f"The base rates, today {rates}: the share of each group whose outcome is positive. "
        "Dragging imagines other people in the groups, and keeps the score as good as it is.",
    )
    return Question(pair, tuple(notions), closed)


def show_notions(analysis: Analysis) -> None:
    question = _ask(analysis)
    if len(question.notions) < 2:
        st.info("Pick two or three notions to see whether they can hold together.")
        return
    rules = {"As decided now": as_it_is(analysis, question)}
    answer, why = ruling(question, rules["As decided now"].assessment.counts)
    show_answer(answer + " (Imagined.)" * bool(question.closed))
    st.markdown(escape(why))
    if analysis.outcomes.score is None:
        show_chart(rules_chart(question, rules), "tension-rules")
        st.info("To search for the best thresholds, choose a score column or train a model.")
        return
    charts, more = st.container(), folded("The thresholds, and how they are chosen", "tension-more")
    skill = more.slider(
        "Each group keeps at least this much of the score's power to tell the outcomes apart",
        10,
        100,
        round(100 * question.skill),
        10,
        "%d%%",
        key="tension-skill",
        help="True minus false positive rate, against the best threshold's. With no such floor "
        "the winner would be a rule that says no to nearly everyone.",
    )
    question = replace(question, skill=skill / 100)
    for key in question.notions:
        rules[f"{NOTIONS[key].label}, alone"] = best_for(analysis, question, (key,))
    rules["Best compromise"] = here = best_for(analysis, question, question.notions)
    path = [best_for(analysis, replace(question, closed=c), question.notions) for c in CLOSED]
    with charts:
        side_by_side("tension", chart := rules_chart(question, rules), closing_chart(path, here))
    if more.open and chart.table is not None:
        with more:
            st.caption(
                "Each group gets one threshold, with no drawing of lots. The gaps are measured on "
                "people whom the thresholds were not chosen on, and come with 95% intervals."
            )
            show_table(chart.table, "thresholds")


def show_strength(analysis: Analysis) -> None:
    if analysis.study.epsilon is not None:
        st.caption("Mitigators cannot be trained privately, so this view leaves privacy out.")
        analysis = analysis.varied(epsilon=None)
    names = {entry.key: entry.name for entry in dials(analysis)}
    left, right = st.columns(2, gap="medium")
    key = left.selectbox(
        "Mitigator, alone", list(names), format_func=names.__getitem__, key="tension-dial"
    )
    at = right.select_slider(
        "Strength", STRENGTHS[1:], 1.0, "{:.0%}".format, key="tension-strength"
    )
    found = by_strength(analysis, key)
    show_answer(strength_ruling(found[0.0], found[at]))
    side_by_side("strength", *strength_charts(analysis.study.notion, found, at))
    st.caption(
        "Where groups differ in what the model reads, closing the gap can mean deciding two "
        "similar people differently. Look-alikes are nearest over all non-sensitive columns, "
        "equally weighted. Whiskers are 95% intervals."
    )
