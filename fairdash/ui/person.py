"""Choosing a person, and the reasons for their decision."""

from contextlib import suppress

import pandas as pd
import streamlit as st

from fairdash.charts.contributions import person_chart
from fairdash.charts.persons import name_of, side_by_side
from fairdash.errors import InputError
from fairdash.explain import METHODS
from fairdash.explain.libraries import MOST_COLUMNS
from fairdash.study import persons
from fairdash.study.analysis import Analysis
from fairdash.study.twins import twins_of
from fairdash.ui.drivers import choose_output
from fairdash.ui.look_alikes import chosen_weights
from fairdash.ui.navigation import link_to
from fairdash.ui.text import escape
from fairdash.ui.widgets import fragment, show_chart, show_table
from fairdash.words import listed

ANY_ROW = "Any row"


def choose_person(analysis: Analysis) -> int:
    # Closest calls are the baseline's, so that a person stays on view while mitigators change.
    finders = {
        "Closest calls": lambda: persons.closest_calls(analysis.baseline),
        "Changed by mitigation": lambda: persons.changed_people(analysis),
        "Look-alikes decided differently": lambda: persons.split_look_alikes(
            analysis, chosen_weights(analysis)
        ),
    }
    with st.container(horizontal=True, gap="medium", vertical_alignment="bottom"):
        kind = st.selectbox(
            "Show", [*finders, ANY_ROW], key="telling", width=280, persist_state="session"
        )
        found = []
        with suppress(InputError):
            found = finders[kind]() if kind in finders else []
        if found:
            names = {name_of(analysis, person): person for person in found}
            return names[st.selectbox("Person", list(names), key="person", width=340)]
        number = st.number_input(
            "Row of the table",
            1,
            len(analysis.table.frame),
            persons.row_number(analysis, analysis.evaluated[0]),
            width=200,
            key=f"row-{analysis.table.fingerprint[:8]}",
            help="The first row under the column names is row 1.",
        )
        if kind != ANY_ROW:
            off = kind == "Changed by mitigation" and not analysis.mitigated
            st.caption("No mitigator is switched on." if off else "Nobody fits that here.")
    return persons.person_in_row(analysis, number)


@fragment
def show_reasons(analysis: Analysis, person: int) -> None:
    of = choose_output()
    for column, method in zip(st.columns(2, border=True), METHODS, strict=True):
        with column:
            show_chart(person_chart(analysis, person, method, of), f"person-{method}")
    wide = len(persons.leading_columns(analysis)) > MOST_COLUMNS
    st.caption(
        "Computed by the lime and shap libraries, for the row as it is in the table."
        + f" Only the {MOST_COLUMNS} most important columns are varied." * wide
    )


@fragment
def show_twins(analysis: Analysis, person: int) -> None:
    column, *others = sensitive = analysis.dataset.roles.sensitive
    if others:
        column = st.selectbox("Had they differed in", sensitive, key="twin-column", width=280)
    row = persons.row_of(analysis, person)
    twins = twins_of(analysis, row, column)
    shown = twins.frame.head(persons.NEIGHBOURS)
    inputs = set(analysis.dataset.features) - {column}
    moved = {name: None for group in shown.index for name in twins.changed[group] if name in inputs}
    follows = f"{listed(moved)} would differ too" if moved else "no other input would differ"
    st.markdown(
        escape(f"This person, had their {column} been different. By the causal graph, {follows}.")
    )
    titles = ["This person", *(f"As “{group}”" for group in shown.index)]
    show_table(
        side_by_side(analysis, person, pd.concat([row, shown]), titles), "twins", height="content"
    )
    st.caption(escape(twins.assumption))
    link_to("causes", "See or change the causal graph")
