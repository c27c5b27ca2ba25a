"""The switch for private training, and the Tensions page's two views of privacy."""

import streamlit as st

from fairdash.charts.privacy import accuracy_chart, data_set_chart, gap_chart, price, runs_table
from fairdash.charts.sentences import verb
from fairdash.learn.privacy import (
    EPSILONS,
    PEOPLE,
    RUNS,
    least_odds,
    made_private,
    plain_logistic,
    privacy_runs,
    two_data_sets,
)
from fairdash.study.analysis import Analysis
from fairdash.ui import state
from fairdash.ui.tensions import choose_pair, show_answer, side_by_side
from fairdash.ui.widgets import folded, show_table
from fairdash.words import counted


def _choose_epsilon(key: str) -> float:
    return st.select_slider(
        "Privacy budget ε: smaller is more private", EPSILONS, 1.0, "{:g}".format, key=key
    )


def show_stop(key: str) -> None:
    """While the study is private: says so, and offers the way back."""
    if (now := state.study().epsilon) is not None:
        label = f"Private at ε = {now:g}: switch off"
        st.button(
            label, key=key, icon=":material/lock:", on_click=lambda: state.update(epsilon=None)
        )


def _show_switch(plain: Analysis, epsilon: float) -> None:
    show_stop("privacy-off")
    if state.study().epsilon != epsilon:
        st.button(
            f"Use ε = {epsilon:g} on every page",
            key="privacy-on",
            on_click=state.set_study,
            args=(made_private(plain, epsilon),),
            help="Trains logistic regression privately, with no mitigators, and drops the columns "
            "that are left out now.",
        )


def show_price(analysis: Analysis) -> None:
    plain = plain_logistic(analysis)
    left, right = st.columns(2, gap="medium", vertical_alignment="center")
    with left:
        epsilon = _choose_epsilon("privacy-epsilon")
    with right.container(horizontal=True):
        _show_switch(plain, epsilon)
    runs = privacy_runs(plain)
    show_answer(price(runs, epsilon))
    st.markdown(
        f"Noise in training hides each person: adding or removing one makes any model at most "
        f"about {1 / least_odds(epsilon, 1):,.1f} times as likely. **The figures on this "
        "dashboard are not private**; only a model trained with ε for new people is."
    )
    side_by_side("privacy", accuracy_chart(plain, runs, epsilon), gap_chart(plain, runs, epsilon))
    st.caption(
        f"Logistic regression with no mitigator, on {counted(len(plain.evaluated), 'unseen row')}. "
        f"Bands run from the lowest to the highest of {RUNS} draws of the noise. All these models "
        "read numbers on fixed scales, so “No privacy” differs a little from the other pages'."
    )
    if (more := folded("Every run", "privacy-runs")).open:
        with more:
            show_table(runs_table(runs), "privacy")


def show_limit(analysis: Analysis) -> None:
    show_answer("A private learner cannot promise exact equal opportunity and still be of use.")
    controls = st.container(horizontal=True, vertical_alignment="center", gap="medium")
    with controls:
        first, second, pair = st.container(), st.container(), choose_pair(analysis)
    sets = two_data_sets(analysis, pair)
    swaps = 1
    if sets.most_swaps > 1:
        swaps = first.slider("People swapped", 1, sets.most_swaps, key="privacy-swaps")
    with second:
        epsilon = _choose_epsilon("limit-epsilon")
    st.markdown(
        f"Take your study's rule, and from your data {PEOPLE} people of each group whose outcome "
        f"is positive. Filled marks are {verb(analysis)}. The second data set is the same, but "
        f"for {counted(swaps, 'person', 'people')} in a box."
    )
    side_by_side("limit", *(data_set_chart(analysis, sets, count) for count in (0, swaps)))
    odds = least_odds(epsilon, swaps)
    chance = f"at least {int(100 * odds)}% as often" if odds >= 0.01 else "too, however rarely"
    st.markdown(
        f"1. A learner may give this rule for the first data set.\n"
        f"2. Privacy forbids it to notice the swap: at ε = {epsilon:g} it must give the same rule "
        f"for the second **{chance}**.\n"
        "3. There the rule breaks equal opportunity, so the promise is broken too.\n\n"
        "Only a rule that gives everyone the same chance escapes. What a private learner can still "
        "offer is a small gap, most of the time."
    )
    st.caption("For pure differential privacy, where neighbouring data sets differ by one swap.")
