"""Every notion that the columns allow, and one of them in detail."""

import streamlit as st

from fairdash.charts.notions import counts_table, notions_table, overview, unavailable_lines
from fairdash.notions import NOTIONS
from fairdash.ui import state
from fairdash.ui.navigation import link_to
from fairdash.ui.notion_view import aim_button, badge, show_definition, show_finding
from fairdash.ui.widgets import folded, show_table

analysis = state.analysis()
findings = analysis.assessment.findings

st.header("Fairness notions", anchor=False)
st.markdown(
    f"Each notion asks for a different thing to be equal across groups. {overview(analysis)}"
)

left, right = st.columns([2, 3], border=True)
with left:
    aimed = analysis.study.notion
    key = st.radio(
        "Notion",
        list(findings),
        index=list(findings).index(aimed) if aimed in findings else 0,
        format_func=lambda key: (
            f"{NOTIONS[key].name} {badge(findings[key], findings[key].written(findings[key].gap))}"
        ),
        key="notion-shown",
        label_visibility="collapsed",
        persist_state="session",
    )
    st.caption("▲ gap · ✓ within the tolerance · ? too little data to tell")
    link_to("choose_notion")
with right:
    st.subheader(f"{NOTIONS[key].name} {badge(findings[key])}", anchor=False)
    st.markdown(f"**What it asks:** {NOTIONS[key].meaning}")
    show_finding(analysis, key)
    show_definition(key)
    aim_button(key)

if lines := unavailable_lines(analysis):
    st.markdown("**Not measured here.** Add columns under *Outcome and roles* in the sidebar.")
    st.markdown("\n".join(f"- {line}" for line in lines))

if (fold := folded("All notions in one table: differences and ratios", "all-notions")).open:
    with fold:
        st.caption("A ratio is the lowest group's rate over the highest's, with its 95% interval.")
        show_table(notions_table(analysis), "notions", height="content")

if (fold := folded("The counts behind them", "counts")).open:
    with fold:
        show_table(counts_table(analysis), "counts")
