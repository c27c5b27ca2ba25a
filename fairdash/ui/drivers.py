"""The parts of the Explanations page."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from fairdash.charts.contributions import beeswarm_chart, feature_chart
from fairdash.charts.drivers import (
    gap_shares_chart,
    process_finding,
    proxies_chart,
    stability_chart,
)
from fairdash.charts.gaps import versions
from fairdash.charts.sentences import interval
from fairdash.errors import InputError
from fairdash.explain import METHODS
from fairdash.explain.rankings import PICKED, TOP_K
from fairdash.notions import NOTIONS
from fairdash.study.analysis import Analysis
from fairdash.study.drivers import View, proxies, viewed, widest_pair, without_column
from fairdash.ui import state
from fairdash.ui.text import escape
from fairdash.ui.widgets import folded, fragment, show_chart, show_table
from fairdash.words import percent

OUTPUTS = {"chance": "The decision", "score": "The score"}
PROXIES_OFFERED = 6


def open_tab(views: Mapping[str, Callable[..., None]], key: str, *args: Any) -> None:
    """A tab for each view, of which only the open one is computed."""
    tabs = st.tabs(list(views), key=key, on_change="rerun")
    for tab, show in zip(tabs, views.values(), strict=True):
        if tab.open:
            with tab:
                show(*args)


def switch(label: str, words: Mapping[Any, str], key: str, **options: Any) -> Any:
    """A choice among a few values, the first by default, that outlasts a change of page."""
    return st.segmented_control(
        label,
        list(words),
        default=next(iter(words)),
        format_func=words.__getitem__,
        required=True,
        key=key,
        persist_state="session",
        **options,
    )


def choose_output() -> Any:
    hint = "A group threshold changes the decision and leaves the score as it is."
    return switch("Explain", OUTPUTS, "explained-output", help=hint)


def _choose_view() -> tuple[Any, bool]:
    rows = {False: "At random", True: "A varied few"}
    hint = f"A submodular pick: the {PICKED} people who together show the most of what matters."
    return choose_output(), switch("People explained", rows, "explained-rows", help=hint)


@fragment
def show_rankings(analysis: Analysis) -> None:
    with st.container(horizontal=True, gap="medium"):
        of, submodular = _choose_view()
        k = st.number_input(
            "Top k",
            1,
            100,
            TOP_K,
            key="top-k",
            width=130,
            persist_state="session",
            help="A model relies on a sensitive column if that is among its k most important.",
        )
    view = View(of, submodular, k)
    lines = process_finding(analysis, view)
    st.info("  \n".join(["**Process fairness**", *map(escape, lines)]))
    charts = {method: stability_chart(analysis, method, view) for method in METHODS}
    for column, (method, chart) in zip(st.columns(2, border=True), charts.items(), strict=True):
        with column:
            show_chart(chart, f"ranking-{method}")
    st.caption(
        "**Pull** is the average size of a column's contribution, in points. **Signed** keeps its "
        "direction, so opposite pulls cancel. LIME sets a person's value against all other values "
        "and SHAP against the average person, so a rare, strong value ranks higher by LIME. "
        "Whiskers, the ranks in brackets and **In top** show what happens when the people "
        "explained, and the made-up people they are compared with, are redrawn."
    )
    for method, chart in charts.items():
        st.markdown(f"**{method.upper()} in figures**")
        show_table(chart.table, f"ranking-{method}")


@fragment
def show_effects(analysis: Analysis) -> None:
    results = {name: version for name, _, version in reversed(versions(analysis))}
    with st.container(horizontal=True, gap="medium"):
        method = switch("By", {"shap": "SHAP", "lime": "LIME"}, "effects-method")
        view = View(*_choose_view())
        shown = analysis
        if analysis.mitigated:
            shown = results[switch("Result", {name: name for name in results}, "effects-result")]
    left, right = st.columns(2, border=True)
    with left:
        show_chart(beeswarm_chart(shown, method, view), "beeswarm")
    with right:
        features = viewed(analysis.baseline, method, View()).ranking()["feature"]
        feature = st.selectbox("Column", features, key="effects-column", persist_state="session")
        show_chart(feature_chart(analysis, method, view, feature), "feature")


@fragment
def show_gap_shares(analysis: Analysis) -> None:
    groups = list(analysis.dataset.compared)
    with st.container(horizontal=True, gap="medium"):
        first, second = (
            st.selectbox(label, groups, groups.index(default), width=280)
            for label, default in zip(("Group", "Against"), widest_pair(analysis), strict=True)
        )
    chart = gap_shares_chart(analysis, first, second)
    with st.container(border=True):
        show_chart(chart, "gap-shares")
    st.caption(
        "The bars add up to the gap. A column has a share when the groups differ in it and the "
        "pipeline acts on it. That describes the pipeline, not why the groups differ."
    )
    if (fold := folded("In figures", "gap-figures")).open:
        with fold:
            show_table(chart.table, "gap-shares")


@fragment
def show_proxies(analysis: Analysis) -> None:
    column, *others = sensitive = analysis.dataset.roles.sensitive
    if others:
        column = st.selectbox("Sensitive column", sensitive, key="proxied", width=280)
    try:
        chart = proxies_chart(analysis, column)
    except InputError as shortage:
        st.info(escape(shortage), icon=":material/info:")
        return
    left, right = st.columns([3, 2], border=True) if analysis.trains else (st.container(), None)
    with left:
        show_chart(chart, "proxies")
    if right:
        with right:
            _show_dropping(analysis, column)
    if (fold := folded("In figures", "proxy-figures")).open:
        with fold:
            show_table(chart.table, "proxies")


def _show_dropping(analysis: Analysis, column: str) -> None:
    found = proxies(analysis, column)
    offered = found.columns["feature"].head(PROXIES_OFFERED).tolist()
    dropped = st.pills(
        "**Try the model without…**", offered, format_func=escape, key="try-drop", wrap=True
    )
    if dropped is None:
        st.caption("Dropping one proxy usually does little, because others take its place.")
        return
    trial, notion = without_column(analysis, dropped), analysis.study.notion
    if notion not in analysis.assess(notion).findings:
        notion = "statistical_parity"
    before, after = (version.assess(notion) for version in (analysis, trial))
    old, new = before.findings[notion], after.findings[notion]
    st.metric(f"{NOTIONS[notion].name} gap", f"{old.written(old.gap)} → {new.written(new.gap)}")
    st.caption(f"95% intervals: {interval(old)}, then {interval(new)}.")
    st.metric("Accuracy", f"{percent(before.accuracy)} → {percent(after.accuracy)}")
    if len(found.columns) > 1:
        rest = proxies(analysis, column, (dropped,)).together
        st.metric("Groups told apart", f"{percent(found.together, 0)} → {percent(rest, 0)}")
    if st.button("Leave it out of the study", key="keep-dropped"):
        state.set_study(trial.study)
        st.rerun()
