"""Editing a person's values, by hand or by search, to see the decision move."""

from typing import Any

import pandas as pd
import streamlit as st

from fairdash.charts.contributions import written
from fairdash.charts.gaps import versions
from fairdash.charts.persons import decision_words, score_words
from fairdash.data.guessing import SENSITIVE_NAMES
from fairdash.data.matching import name_words
from fairdash.explain.recourse import MOST_CHANGES, MOST_COLUMNS
from fairdash.study import persons
from fairdash.study.analysis import Analysis
from fairdash.study.keeping import digest, kept, the_rows
from fairdash.ui.text import escape
from fairdash.ui.widgets import fragment
from fairdash.words import listed

FIELDS = 12
FIELDS_ACROSS = 4
MOST_OPTIONS = 200
FIXED_WORDS = frozenset({"birth", "born", "native", "origin"}).union(*SENSITIVE_NAMES)


@kept(the_rows)
def _choices(analysis: Analysis, name: str) -> dict[str, Any]:
    """What a column's field offers: its commonest values, or a step that suits its numbers."""
    column = analysis.dataset.frame[name]
    if column.dtype.kind != "f":
        return {"options": column.value_counts().index[:MOST_OPTIONS].tolist()}
    whole = (column.dropna() % 1 == 0).all()
    return {"step": max(float(f"{column.std() / 10:.0e}") or 1.0, float(whole))}


def _field(analysis: Analysis, column: pd.Series, key: str) -> object:
    name, value = str(column.name), None if column.isna().iloc[0] else column.iloc[0]
    options: dict[str, Any] = {"label": escape(name), "key": key}
    if column.dtype.kind == "M":
        span = {"min_value": pd.Timestamp.min.ceil("D"), "max_value": pd.Timestamp.max.floor("D")}
        day = st.date_input(value=value, **span, **options)
        return value if value is not None and day == value.date() else day
    choices = _choices(analysis, name)
    if "step" in choices:
        return st.number_input(
            value=value, format="%.10g", placeholder="(missing)", **choices, **options
        )
    values = list(dict.fromkeys([value, *choices["options"]]))
    return st.selectbox(options=values, format_func=written, **options)


def show_what_if(analysis: Analysis, person: int) -> None:
    """All that an edit does not change is looked up here, so that an edit only asks the models."""
    pipelines = {name: persons.fold_of(one, person).pipeline for name, _, one in versions(analysis)}
    row = persons.row_of(analysis, person)
    real = {name: pipeline.outputs(row) for name, pipeline in pipelines.items()}
    columns = persons.leading_columns(analysis.baseline)
    whose = digest((analysis.table.fingerprint, persons.row_number(analysis, person)))[:8]
    places = {name: place for place, name in enumerate(row.columns)}
    label = analysis.dataset.roles.label
    footnote = f"In the table, {label} is {written(row[label].iloc[0])}."
    if not persons.is_unseen(analysis, person):
        footnote += " The model learned from this row, so it may do better here than on others."

    @fragment
    def edit() -> None:
        fields, result = st.columns([5, 3], border=True)
        resets = st.session_state.get("what-if-resets", 0)
        with fields:
            grid, names = st.container(), columns[:FIELDS]
            if len(columns) > FIELDS:
                names += st.multiselect(
                    "More columns",
                    columns[FIELDS:],
                    key="what-if-more",
                    placeholder="Edit more columns",
                    label_visibility="collapsed",
                )
            values = {}
            for place, name in enumerate(names):
                if place % FIELDS_ACROSS == 0:
                    cells = grid.columns(FIELDS_ACROSS)
                with cells[place % FIELDS_ACROSS]:
                    key = f"edit-{places[name]}-{whose}-{resets}"
                    values[name] = _field(analysis, row[name], key)
        changed = persons.edited(row, values)
        edits = not changed.equals(row)
        with result, st.container(key="what-if-result", gap="xsmall"):
            for cell, (name, pipeline) in zip(
                st.columns(len(real)), pipelines.items(), strict=True
            ):
                now = pipeline.outputs(changed) if edits else real[name]
                with cell:
                    _show_decision(analysis, name, real[name], now, edits)
            st.caption(escape(footnote) + " Edit a value to see the decision move." * (not edits))
            if edits:
                reset = {"what-if-resets": resets + 1}
                st.button(
                    "Undo my edits", on_click=st.session_state.update, args=(reset,), key="undo"
                )

    edit()


def _show_decision(analysis: Analysis, name: str, real: Any, now: Any, edited: bool) -> None:
    was, is_now = (decision_words(analysis, outputs.chance[0]) for outputs in (real, now))
    scores = [score_words(analysis, outputs.score[0]) for outputs in ([real] * edited + [now])]
    flipped = f"  \n:orange[**was {escape(was.lower())}**]" * (was != is_now)
    title = name if analysis.mitigated else "Decision"
    st.markdown(
        f":small[{title}]\n#### {is_now}\nScore {' → '.join(scores)}{flipped}", anchors=False
    )


@fragment
def show_flip(analysis: Analysis, person: int) -> None:
    sensitive = analysis.dataset.roles.sensitive
    offered = [name for name in persons.leading_columns(analysis.baseline) if name not in sensitive]
    guessed = [name for name in offered if FIXED_WORDS.isdisjoint(name_words(name))]
    changeable = st.multiselect(
        "Columns that a person could change",
        offered,
        guessed[:FIELDS],
        max_selections=MOST_COLUMNS,
        key=f"changeable-{digest(sorted(offered))[:8]}",
        persist_state="session",
    )
    row = persons.row_of(analysis, person)
    for name, _, version in versions(analysis):
        flip = persons.flip_for(version, person, changeable)
        if flip is None:
            found = f"no change to up to {MOST_CHANGES} of these columns was found to flip it."
        else:
            old, new = row.iloc[0], flip.person.iloc[0]
            changes = [f"{c} from {written(old[c])} to {written(new[c])}" for c in flip.changed]
            outcome = decision_words(analysis, flip.chance).lower()
            found = f"change {listed(changes)}, and this person is {outcome}."
        st.markdown(f"**{name}:** {escape(found)}")
    st.caption(
        "The smallest change that a search found, among values that real people have. It shows "
        "how the model reacts, and is no advice: some things, such as a past record, cannot be "
        "undone. Remove those from the list."
    )
