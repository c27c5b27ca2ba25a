"""Controls that settle an ambiguous file, or override what the reader guessed."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from fairdash.data.reading.blocks import RAGGED
from fairdash.data.reading.columns import CONVENTIONS
from fairdash.data.reading.decoding import ENCODINGS
from fairdash.data.reading.separators import SEPARATORS
from fairdash.data.table import AmbiguousFile, ReadOptions, Table
from fairdash.errors import InputError
from fairdash.ui import state
from fairdash.ui.text import escape
from fairdash.ui.widgets import bound
from fairdash.words import listed

LABELS = {
    "sheet": "Sheet",
    "encoding": "Text encoding",
    "separator": "Separator",
    "decimal": "Numbers",
    "day_first": "Dates",
    "ragged": "Rows with too few or too many cells",
}
CHOICES: dict[str, dict[Any, str]] = {
    "encoding": {name: f"{name}: {meaning}" for name, meaning in ENCODINGS.items()},
    "separator": SEPARATORS,
    "ragged": RAGGED,
    **CONVENTIONS,
}


def override(field: str, value: Any) -> None:
    state.reread(replace(state.study().reading, **{field: value}))


def show_problem(problem: InputError) -> None:
    """Why the file cannot be read, and the ways out."""
    me = state.visitor()
    if isinstance(problem, AmbiguousFile):
        st.header("One question about your file")
        st.info(escape(problem.question), icon=":material/help:")
        with st.container(horizontal=True):
            for place, (value, meaning) in enumerate(problem.choices.items()):
                label = meaning if problem.field == "sheet" else meaning[0].upper() + meaning[1:]
                answer = partial(override, problem.field, value)
                st.button(escape(label), key=f"answer-{place}", on_click=answer, type="primary")
    else:
        st.header("This file cannot be read")
        st.error(escape(problem), icon=":material/error:")
    if me.study.reading != ReadOptions():
        st.button("Go back to the guesses", on_click=state.reread, args=(ReadOptions(),))
    with st.expander("Say how the file is laid out"):
        _show_overrides(ReadOptions(), ("encoding", "separator", "header"))


def show_guesses(table: Table) -> None:
    """Each guess that the reader made, as a control that overrides it."""
    guessed = table.guessed
    fields = ["sheet"] * bool(table.sheets)
    fields += ["encoding", "separator"] * (guessed.encoding is not None)
    fields += ["header"] * (guessed.header is not None)
    fields += ["decimal", "day_first"] + ["ragged"] * (guessed.ragged is not None)
    _show_overrides(guessed, tuple(fields), table.sheets)
    if table.accented:
        words = listed(f"“{word}”" for word in table.accented)
        st.caption(escape(f"If {words} are not spelled right, choose another text encoding."))
    if table.options != ReadOptions():
        st.button("Go back to the guesses", on_click=state.reread, args=(ReadOptions(),))


def _show_overrides(
    guessed: ReadOptions, fields: tuple[str, ...], sheets: tuple[str, ...] = ()
) -> None:
    columns = st.columns(3)
    for place, field in enumerate(fields):
        with columns[place % 3]:
            if field == "header":
                _show_header(guessed.header)
            else:
                choices = {name: name for name in sheets} if field == "sheet" else CHOICES[field]
                _show_choice(field, choices, getattr(guessed, field))


def _show_header(guess: int | None) -> None:
    chosen = state.study().reading.header
    bound(
        st.number_input,
        "Line with the column names (0 for none)",
        "reading-header",
        guess if chosen is None else chosen,
        partial(override, "header"),
        min_value=0,
        step=1,
        placeholder="Guess it",
    )


def _show_choice(field: str, choices: dict[Any, str], guess: Any) -> None:
    chosen = getattr(state.study().reading, field)
    known = chosen is None and guess is not None
    automatic = f"{choices.get(guess, guess)} (guessed)" if known else "Guess it"
    names = {None: automatic} | choices
    bound(
        st.selectbox,
        LABELS[field],
        f"reading-{field}",
        chosen,
        partial(override, field),
        options=list(dict.fromkeys([*names, chosen])),
        format_func=lambda value: names.get(value, value),
        placeholder=automatic,
    )
