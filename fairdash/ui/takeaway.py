"""The parts of the report page that take a file: a second table, and a saved study."""

from dataclasses import replace

import streamlit as st

from fairdash.data.reading import read_table
from fairdash.data.samples import SAMPLES
from fairdash.data.table import AmbiguousFile, ReadOptions
from fairdash.errors import InputError
from fairdash.report.spreadsheet import as_csv
from fairdash.study.analysis import Analysis
from fairdash.study.decisions import decide_on, why_no_rule
from fairdash.study.saving import load_study
from fairdash.study.study import Study
from fairdash.ui import state
from fairdash.ui.text import escape
from fairdash.ui.widgets import download, fragment
from fairdash.words import counted

PREVIEW_ROWS = 100


@fragment
def show_second_file(analysis: Analysis) -> None:
    if reason := why_no_rule(analysis):
        st.info(reason)
        return
    file = st.file_uploader(
        "A file of new people, with the same columns. It needs no outcome.", key="second-file"
    )
    if file is None:
        return
    reading = ReadOptions()
    while True:
        try:
            decided = decide_on(analysis, file.getvalue(), reading)
            break
        except AmbiguousFile as doubt:
            if getattr(reading, doubt.field) is not None:
                raise
            words = {escape(meaning): value for value, meaning in doubt.choices.items()}
            answer = st.radio(escape(doubt.question), list(words), index=None)
            if answer is None:
                return
            reading = replace(reading, **{doubt.field: words[answer]})
    added = [name for name in decided.columns if name.startswith("fairdash")]
    st.markdown(f"{counted(len(decided), 'row')}. A decision of 1 is the positive one.")
    for note in decided.attrs["notes"]:
        st.warning(escape(note), icon=":material/warning:")
    download("Save the decisions", lambda: as_csv(decided), "new-decisions.csv", type="primary")
    order = [*added, *decided.columns.drop(added)]
    st.dataframe(decided.head(PREVIEW_ROWS)[order], hide_index=True)


def show_reopening() -> None:
    st.file_uploader("Reopen a saved study", type="json", key="saved-study", on_change=_on_file)
    if outcome := st.session_state.pop("reopened", None):
        kind, text = outcome
        getattr(st, kind)(escape(text))


def _on_file() -> None:
    if file := st.session_state["saved-study"]:
        try:
            st.session_state.reopened = reopen(load_study(file.getvalue()))
        except InputError as problem:
            st.session_state.reopened = "error", str(problem)


def reopen(saved: Study) -> tuple[str, str]:
    """Apply the study to its own data if they are at hand, or else to the data in use.

    Returns the kind of message to show, and its text.
    """
    if saved.task != "classification":
        return "error", f"This study is of {saved.task}. Repeat it with fairdash's option --study."
    me = state.visitor()
    table = state.table()
    if me.sample is None and me.upload and saved.reading != me.study.reading:
        table = read_table(me.upload.content, saved.reading, me.upload.name)
    # With its own data the study needs no mark of them, and shares the results made so far.
    unmarked = replace(saved, data="")
    if saved.data != table.fingerprint:
        for key, sample in SAMPLES.items():
            if state.sample_table(key).fingerprint == saved.data:
                state.open_sample(key, unmarked)
                return "success", f"The study is open, with its sample: {sample.title}."
    try:
        Analysis(table, saved).dataset  # noqa: B018
    except InputError as problem:
        raise InputError(
            f"The study does not fit {table.name}, so nothing was changed. Upload the file that "
            f"it was made with, then open it again. {problem}"
        ) from problem
    same = saved.data in ("", table.fingerprint)
    me.table = table
    state.set_study(unmarked if same else saved)
    if same:
        return "success", "The study is open."
    return "warning", (
        f"The study is open, but it was saved with other data than {table.name}, so its figures "
        "may differ from these."
    )
