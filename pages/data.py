"""What is in my data: what was understood, and how the groups differ before any model."""

import streamlit as st

from fairdash.errors import InputError
from fairdash.ui import data_views, state
from fairdash.ui.reading_controls import show_guesses
from fairdash.ui.row_controls import show_row_controls
from fairdash.ui.text import escape

table = state.table()
dataset, problem = None, None
try:
    dataset = state.analysis().dataset
except InputError as error:
    # This page is where a wrong filter or type gets put right, so it opens all the same.
    problem = error

st.header("My data", anchor=False)
st.markdown(escape(data_views.summary(table, dataset)))
if problem:
    st.warning(escape(problem), icon=":material/warning:")

overview, columns, rows, reading = st.tabs(
    ["Overview", "Columns", "Filter and regroup", "How the file was read"],
    key="data-tabs",
    on_change="rerun",
)
if overview.open:
    with overview:
        data_views.show_overview(table, dataset)
if columns.open:
    with columns:
        data_views.show_columns(table, dataset)
if rows.open:
    with rows:
        show_row_controls(table, dataset)
        if dataset:
            data_views.show_base_rates(dataset)
if reading.open:
    with reading:
        show_guesses(table)
        data_views.show_preview(table.frame)
