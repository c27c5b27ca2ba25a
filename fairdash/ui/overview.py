"""The headline figures of a study, and what must be said beside them."""

from dataclasses import replace

import streamlit as st

from fairdash.charts.gaps import gaps_chart
from fairdash.charts.ranking import ranking_chart
from fairdash.charts.sentences import evidence, headline, verb
from fairdash.charts.tree import TREE_TABLE, tree_chart
from fairdash.notions import NOTIONS
from fairdash.study.analysis import Analysis
from fairdash.study.caveats import caveats, changed_decisions, method_notes, method_tables
from fairdash.study.keeping import digest
from fairdash.study.overview import compute_overview
from fairdash.study.points import Point
from fairdash.ui import state
from fairdash.ui.text import escape
from fairdash.ui.widgets import show_chart, show_table
from fairdash.words import percent

MOST_TRIED = 60


def point_of(analysis: Analysis) -> Point:
    return Point(analysis.study, analysis.assess(analysis.study.notion))


def tried_so_far(analysis: Analysis) -> list[Point]:
    """Note this setting, and return all that were tried on the same rows and notion."""

    def footing(point: Point) -> object:
        return replace(point.study, mitigators=(), model="", model_settings={}, graph=())

    tried, current = state.visitor().tried, point_of(analysis)
    tried[digest(analysis.study)] = current
    while len(tried) > MOST_TRIED:
        del tried[next(iter(tried))]
    return [point for point in tried.values() if footing(point) == footing(current)]


def draw_ahead(analysis: Analysis) -> None:
    """Compute what Explore would show of this analysis."""
    compute_overview(analysis)
    gaps_chart(analysis)
    if analysis.trains:
        ranking_chart(analysis, "lime")


def show_headline(analysis: Analysis) -> None:
    key = analysis.study.notion
    before, after = (version.assess(key) for version in (analysis.baseline, analysis))
    warnings, notes = caveats(analysis), method_notes(analysis)
    st.container(key="headline").subheader(escape(headline(analysis, key)), anchor=False)
    if key in after.findings:
        st.caption(escape(evidence(after.findings[key])))

    def change(old: str, new: str) -> str:
        return f"{old.removesuffix(' points')} → {new}" if analysis.mitigated else new

    figures = {}
    if after.accuracy is not None:
        figures["Accuracy"] = change(percent(before.accuracy), percent(after.accuracy))
    if key in after.findings:
        gaps = (found.written(found.gap) for found in (before.findings[key], after.findings[key]))
        figures[f"{NOTIONS[key].name} gap"] = change(*gaps)
    shares = (percent(point_of(version).acceptance) for version in (analysis.baseline, analysis))
    figures[f"Share {verb(analysis)}"] = change(*shares)
    people = after.counts.n.sum()
    if analysis.mitigated:
        figures["Decisions that change"] = f"{changed_decisions(analysis):,.0f} of {people:,.0f}"
    else:
        figures["People measured"] = f"{people:,.0f}"
    for column, (label, value) in zip(st.columns(len(figures)), figures.items(), strict=True):
        column.metric(label, value)
    # One container, always there, so that the charts below keep their place and are not rebuilt.
    with st.container(key="caveats", gap="xsmall"):
        for warning in warnings:
            st.warning(escape(warning), icon=":material/warning:")
        if notes:
            st.info(escape(" ".join(notes)), icon=":material/info:")


def show_learnt(analysis: Analysis) -> None:
    """Thresholds, weights and whatever else the mitigators learnt."""
    for title, table in method_tables(analysis).items():
        st.markdown(f"**{escape(title)}**")
        if title.startswith(TREE_TABLE):
            show_chart(tree_chart(table), "tree", heading=False)
        show_table(table, title, width="content")
