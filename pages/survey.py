"""The experiments of Alves et al. (2023), run again beside what they printed."""

import pandas as pd
import streamlit as st

from fairdash.charts.survey import (
    accuracy_chart,
    differences_chart,
    reliance_sentence,
    reliance_table,
)
from fairdash.learn.survey.claims import NEAR_ZERO, SAME_ACCURACY, claims
from fairdash.learn.survey.experiments import EXPERIMENTS, FOLDS, TOP_K
from fairdash.learn.survey.repeating import EXPLAINED_PER_FOLD, Repeat
from fairdash.ui.state import sample_table
from fairdash.ui.text import escape
from fairdash.ui.widgets import folded, show_chart, show_table

HOW = f"""
- Logistic regression over {FOLDS} folds. Each figure pools the rows that their model did not see.
  Whiskers are 95% intervals, each on its own. A positive decision is bad news in all three tables.
- Reweighing and the threshold optimiser treat one sensitive column at a time. Reweighing weights
  the rows, where the survey resamples them. The thresholds aim at equalized odds.
- FixOut looks at LIME's top {TOP_K} and treats both sensitive columns together.
- Contributions are LIME's weights for {EXPLAINED_PER_FOLD} unseen rows a fold, on whole columns.
  The survey splits categories into several columns and ranks within its top {TOP_K}, so compare
  the direction of a move, not its digits.
- The survey's bars have no printed values, so they are compared with what its text says of them.
  “Close to zero” means under {100 * NEAR_ZERO:.0f} points here, and the same accuracy means within
  {100 * SAME_ACCURACY:.0f} point.
"""

repeats = {key: Repeat.of(experiment, sample_table(key)) for key, experiment in EXPERIMENTS.items()}

st.header("The survey, repeated", anchor=False)
st.markdown(
    "Section 7 of *Survey on Fairness Notions and Related Tensions* (Alves et al. 2023), run again "
    "on this server. Nothing is tuned to match. The first visit does the work for everyone."
)
chosen = st.segmented_control(
    "Data",
    list(EXPERIMENTS),
    default=next(iter(EXPERIMENTS)),
    required=True,
    format_func=lambda key: EXPERIMENTS[key].title,
    key="survey-data",
    label_visibility="collapsed",
)
repeat, experiment = repeats[chosen], EXPERIMENTS[chosen]
st.caption(escape(f"{len(repeat.analysis.dataset.frame):,} rows. {experiment.preparation}"))

charts = [differences_chart(repeat, contrast) for contrast in experiment.contrasts]
for number, column in enumerate(st.columns(2, border=True)):
    with column:
        show_chart(charts[number], f"differences-{number}")

with st.container(border=True):
    checked = claims(repeat)
    agreed = sum(claim.agrees for claim in checked)
    st.markdown(f"**What the survey says**  \n{agreed} of {len(checked)} statements hold here.")
    verdicts = {True: ":green-badge[✓ Holds]", False: ":orange-badge[≠ Differs]"}
    rows = [(escape(own.printed), verdicts[own.agrees], escape(own.found)) for own in checked]
    st.table(pd.DataFrame(rows, columns=["In short", "Here", "Figures"]), hide_index=True)

with st.container(border=True):
    title = f"Table {experiment.table}: how much the model leans on each sensitive column"
    st.markdown(f"**{title}**  \n{escape(reliance_sentence(repeat))}")
    show_table(reliance_table(repeat), f"survey-table-{experiment.table}")
    st.caption(
        "Rank 1 is the most important column. Brackets give the range over the folds. A "
        "contribution is a mean with signs, which can cancel; its size is the mean without them."
    )

with st.container(border=True):
    accuracy = accuracy_chart(list(repeats.values()))
    show_chart(accuracy, "survey-accuracy")

if (fold := folded("The figures behind the charts", "survey-figures")).open:
    with fold:
        show_table(pd.concat([chart.table for chart in charts]), "survey-differences")
        assert accuracy.table is not None
        show_table(accuracy.table, "survey-accuracy")
st.expander("How this was run, and where it departs from the survey").markdown(HOW)
