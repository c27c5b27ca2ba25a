"""How much of a gap the group itself causes, by which route, and for whom."""

import streamlit as st

from fairdash.charts.causes import effects_chart, flips_chart, graphs_chart, subject_name
from fairdash.errors import InputError
from fairdash.study.causes import assumptions, question_of, subjects
from fairdash.study.twins import assumption_for
from fairdash.ui import state
from fairdash.ui.graph_controls import choose_comparison, edit_graph, show_graph, show_reset
from fairdash.ui.navigation import link_to
from fairdash.ui.text import escape
from fairdash.ui.widgets import folded, show_chart, show_table

st.header("Causes", anchor=False)
st.markdown("Does the group itself cause the gap, and by which route?")
analysis = state.analysis()
try:
    comparison = choose_comparison(analysis)
    question = question_of(analysis, comparison.column)
except InputError:
    show_reset()
    raise

left, right = st.columns([5, 6], border=True)
with left:
    origin = "" if analysis.study.graph else " This one is a guess from the columns' names."
    st.markdown(
        f"**What causes what**  \nEvery figure here is only as right as this graph.{origin}"
    )
    drawing = st.container()
    if (fold := folded("Edit the graph", "edit-graph", expanded=not state.visitor().sample)).open:
        with fold:
            edit_graph(analysis, question)
    with drawing:
        show_graph(question, question.graph)
with right:
    show_chart(effects := effects_chart(analysis, comparison), "effects")
    st.caption("\n".join(f"- {escape(line)}" for line in assumptions(analysis, comparison)))

with st.container(border=True):
    if analysis.trains:
        show_chart(flips_chart(analysis, comparison), "flips")
        st.caption(escape(assumption_for(analysis, comparison.column)))
        link_to("people", "See one person's twin")
    else:
        st.markdown(
            "**Would their twin get the same decision?**  \nThese decisions were read from the "
            "file, so there is no model to ask about a twin. Train one in the sidebar to find out."
        )

if (fold := folded("Does the finding survive other plausible graphs?", "other-graphs")).open:
    with fold:
        options = subjects(analysis)
        subject = st.segmented_control(
            "Effects on",
            options,
            default=options[-1],
            required=True,
            format_func=lambda subject: subject_name(analysis, subject),
        )
        show_chart(graphs_chart(analysis, subject, comparison), "graphs")
        st.caption("Each row changes one assumption. None can test for a cause outside the table.")

if (fold := folded("The effects and their 95% intervals", "effect-figures")).open:
    with fold:
        show_table(effects.table, "causal-effects")
