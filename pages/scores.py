"""How the scores behave in each group, and what other thresholds would do."""

import streamlit as st

from fairdash.charts.scores import calibration_chart, distribution_chart, roc_chart
from fairdash.ui import state
from fairdash.ui.thresholds import show_thresholds
from fairdash.ui.widgets import show_chart, show_table


def show_scores() -> None:
    if analysis.outcomes.label is None:
        show_chart(distribution_chart(analysis), "distribution")
        st.info(
            "Calibration and ROC curves need the true outcome. Choose it under **Outcome and "
            "roles** in the sidebar."
        )
        return
    left, right = st.columns(2, border=True)
    with left:
        show_chart(distribution_chart(analysis), "distribution")
    with right:
        show_chart(calibration_chart(analysis), "calibration")
    left, right = st.columns(2, border=True)
    with left:
        show_chart(roc := roc_chart(analysis), "roc")
    with right:
        st.markdown("**AUC by group**  \n0.5 is a coin toss and 1 is perfect. With 95% intervals.")
        assert roc.table is not None
        show_table(roc.table, "auc")


analysis = state.analysis()

st.header("Scores and thresholds", anchor=False)
st.markdown("Does a score treat the groups alike, and what would another threshold change?")

if analysis.outcomes.score is None:
    st.info(
        "These decisions come without a score. Choose a score column, or train a model, under "
        "**Outcome and roles** in the sidebar."
    )
else:
    names = ["How scores behave", "Try other thresholds"]
    scores, thresholds = st.tabs(names, key="score-tabs", on_change="rerun")
    if scores.open:
        with scores:
            show_scores()
    if thresholds.open:
        with thresholds:
            show_thresholds(analysis)
