"""The landing page: gaps, their price in accuracy, and what drives the decisions."""

import streamlit as st

from fairdash.charts.gaps import gaps_chart, rates_table, selection_chart
from fairdash.charts.ranking import ranking_chart
from fairdash.charts.tradeoff import tradeoff_chart
from fairdash.study.caveats import how_measured
from fairdash.study.frontier import threshold_frontier
from fairdash.study.summary import notes
from fairdash.ui import state
from fairdash.ui.offers import offer_audit
from fairdash.ui.overview import draw_ahead, point_of, show_headline, show_learnt, tried_so_far
from fairdash.ui.representation import show_representation
from fairdash.ui.text import escape
from fairdash.ui.warming import WARMER
from fairdash.ui.widgets import bound, folded, show_chart, show_table

analysis = state.analysis()
current = point_of(analysis)
measurable = analysis.study.notion in current.assessment.findings
has_tradeoff = analysis.dataset.label is not None and measurable

offer_audit()
show_headline(analysis)
left, right = st.columns([6, 5], border=True)
with left:
    show_chart(gaps_chart(analysis), "gaps")
with right:
    if has_tradeoff:
        frontier, tried = threshold_frontier(analysis), tried_so_far(analysis)
        show_chart(
            tradeoff_chart(point_of(analysis.baseline), current, frontier, tried), "tradeoff"
        )
    else:
        show_chart(selection_chart(analysis, height=310), "selection")

if analysis.trains:
    with st.container(border=True, key="drivers"):
        method = st.segmented_control(
            "Explain by",
            ["lime", "shap"],
            default="lime",
            required=True,
            format_func=str.upper,
            key="explainer",
            label_visibility="collapsed",
            persist_state="session",
        )
        show_chart(ranking_chart(analysis, method), "ranking")
elif has_tradeoff:
    with st.container(border=True):
        show_chart(selection_chart(analysis, height=175), "selection")

show_learnt(analysis)
show_representation(analysis)

if (fold := folded("Each group's own rates", "rates")).open:
    with fold:
        st.caption("Each rate is followed by the people it is taken over and its 95% interval.")
        show_table(rates_table(analysis), "group-rates")

if (fold := folded("How this was measured", "measured")).open:
    with fold:
        lines = (how_measured(analysis), *notes(analysis))
        st.markdown("\n".join(f"- {escape(line)}" for line in lines))
        bound(
            st.slider,
            "Tolerance, in percentage points",
            "tolerance",
            100 * analysis.study.tolerance,
            lambda value: state.update(tolerance=value / 100),
            min_value=0.0,
            max_value=max(20.0, 100 * analysis.study.tolerance),
            step=0.5,
        )
        bound(
            st.number_input,
            "Seed: another one splits the rows differently",
            "seed",
            analysis.study.seed,
            lambda seed: state.update(seed=seed),
            min_value=0,
            max_value=2**31 - 1,
        )

WARMER.suggest(analysis, draw_ahead)
