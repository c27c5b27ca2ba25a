"""For a sample, the page's address carries the study, so that a link or a refresh restores it."""

import base64
import zlib

import msgspec
import streamlit as st

from fairdash.data.samples import SAMPLES
from fairdash.study.saving import dump_study, load_study
from fairdash.study.study import Study
from fairdash.ui import state

MOST_BYTES = 100_000


def packed(study: Study) -> str:
    compact = msgspec.json.format(dump_study(study), indent=-1)
    return base64.urlsafe_b64encode(zlib.compress(compact, 9)).decode()


def unpacked(text: str) -> Study:
    return load_study(zlib.decompressobj().decompress(base64.urlsafe_b64decode(text), MOST_BYTES))


def restore() -> None:
    """On a visitor's first run, open what their link names."""
    key = st.query_params.get("sample")
    if "visitor" in st.session_state or key not in SAMPLES:
        return
    state.open_sample(key)
    try:
        if text := st.query_params.get("study"):
            state.set_study(unpacked(text))
    except (ValueError, zlib.error):
        st.toast("The link's settings are damaged, so the sample opened with its own.")


def publish() -> None:
    # An address can reach logs and other people, so it says nothing of an upload.
    me = state.visitor()
    wanted = {key: text for key, text in st.query_params.items() if key == "room"}
    if me.sample:
        wanted["sample"] = me.sample.key
        if me.study != Study.preset(me.sample):
            wanted["study"] = packed(me.study)
    if wanted != st.query_params.to_dict():
        st.query_params.from_dict(wanted)
