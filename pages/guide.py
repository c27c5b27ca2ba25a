"""The teacher's guide."""

import streamlit as st

from fairdash.paths import APP_FOLDER

st.container(width=900).markdown((APP_FOLDER / "docs/teaching.md").read_text(encoding="utf-8"))
