"""The choices that every page shares."""

import streamlit as st

from fairdash.data.samples import SAMPLES
from fairdash.models.learners import LEARNERS
from fairdash.notions import NOTIONS
from fairdash.ui import state
from fairdash.ui.mitigator_controls import show_mitigators
from fairdash.ui.privacy import show_stop
from fairdash.ui.role_controls import show_outcome, show_sensitive
from fairdash.ui.setting_controls import show_settings
from fairdash.ui.text import escape
from fairdash.ui.widgets import bound, presenting

UPLOAD = "upload"


def show_sidebar() -> None:
    show_source()
    if state.visitor().table is not None:
        if not presenting():
            show_outcome()
            show_sensitive()
            if not state.study().roles.audited:
                _show_model()
        show_stop("privacy-stop")
        _show_notion()
        show_mitigators()
    st.toggle(
        "Presenting", key="presenting", persist_state="session", help="Large type, few controls."
    )


def show_source() -> None:
    me = state.visitor()
    titles = {key: sample.title for key, sample in SAMPLES.items()}
    if me.upload:
        titles = {UPLOAD: f"Your file: {me.upload.name}"} | titles
    about = me.sample and escape(f"{me.sample.description} Source: {me.sample.credit}.")
    current = me.sample.key if me.sample else UPLOAD
    bound(
        st.selectbox,
        "Data",
        "source",
        current,
        _open,
        options=list(titles),
        format_func=titles.get,
        help=about,
    )
    if presenting():
        return
    st.file_uploader(
        "Or your own CSV, Excel or Parquet file",
        key="upload",
        on_change=_take_upload,
        help="It stays on the machine that runs fairdash, in memory only.",
    )


def _open(key: str) -> None:
    if key in SAMPLES:
        state.open_sample(key)
    else:
        state.return_to_upload()


def _take_upload() -> None:
    if file := st.session_state.upload:
        state.open_upload(state.Upload(file.name, file.getvalue()))
    else:
        state.close_upload()


def _show_model() -> None:
    study = state.study()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
        bound(
            st.selectbox,
            "Model",
            "model",
            study.model,
            lambda key: state.update(model=key, model_settings={}),
            options=list(LEARNERS),
            format_func=lambda key: LEARNERS[key].name,
        )
        popover = st.popover("Tune", key="tune", on_change="rerun")
    if popover.open:
        with popover:
            show_settings(
                study.model,
                LEARNERS[study.model].settings,
                study.model_settings,
                lambda settings: state.update(model_settings=settings),
            )


def _show_notion() -> None:
    study = state.study()
    roles = study.roles
    has = {"label": roles.label, "score": roles.score or not roles.audited, "given": roles.given}
    offered = [
        key
        for key, notion in NOTIONS.items()
        if key == study.notion or all(has[need] for need in notion.needs)
    ]
    bound(
        st.selectbox,
        "Fairness notion to aim at",
        "notion",
        study.notion,
        lambda key: state.update(notion=key),
        options=offered,
        format_func=lambda key: NOTIONS[key].name,
        help=NOTIONS[study.notion].meaning,
    )
