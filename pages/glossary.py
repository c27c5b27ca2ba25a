"""Every term, searchable."""

import streamlit as st

from fairdash.learn.glossary import glossary
from fairdash.ui.text import escape

terms = glossary()

st.header("Glossary", anchor=False)
with st.container(horizontal=True, vertical_alignment="bottom", width=900):
    wanted = st.text_input("Search", key="term").lower().split()
    kind = st.segmented_control("Show only", sorted({term.kind for term in terms}), key="term-kind")

lines = [
    f"**{escape(term.name)}.** {escape(term.meaning)}"
    for term in terms
    if kind in (None, term.kind) and all(word in " ".join(term).lower() for word in wanted)
]
st.container(width=900).markdown("\n\n".join(lines) or "No term matches.")
