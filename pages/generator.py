"""Made-up data with dials, where the truth is known."""

import streamlit as st

from fairdash.charts.truth import truth_chart
from fairdash.data.reading import read_table
from fairdash.learn.generator import ROLES, Dials, generate
from fairdash.mitigators.catalogue import CATALOGUE
from fairdash.report.spreadsheet import as_csv
from fairdash.study.analysis import Analysis
from fairdash.study.study import Step, Study
from fairdash.ui.grids import show_grids
from fairdash.ui.widgets import download, show_chart

SHARES = {
    "base_rate_a": ("Truly qualified in group A", 0.1, 0.9),
    "base_rate_b": ("Truly qualified in group B", 0.1, 0.9),
    "label_bias": ("Label bias: qualified people of B recorded as not", 0.0, 0.9),
    "proxy_strength": ("Proxy strength: how well district tells the group", 0.0, 1.0),
}
METHODS = ("unawareness", "reweighing", "threshold_optimizer")

st.header("Make your own data", anchor=False)
st.markdown(
    "Real labels can be biased, and nobody can tell by how much. These applicants are made up, so "
    "the truth is known. The model learns from the records, a test score and a district."
)
dials, results = st.columns([1, 3], gap="medium")
with dials:
    shares = {
        key: st.slider(label, low, high, getattr(Dials, key), 0.05, "percent", key=key)
        for key, (label, low, high) in SHARES.items()
    }
    size_b = st.select_slider("People in group B", [10, 30, 100, 300, 1000, 2000], Dials.size_b)
    st.caption(f"Group A has {Dials.size_a:,}.")
    chosen = [key for key in METHODS if st.toggle(CATALOGUE[key].name, key=f"made-up-{key}")]

people = generate(Dials(**shares, size_b=size_b))
analysis = Analysis(read_table(people), Study(roles=ROLES).with_steps(*map(Step.of, chosen)))
with results.container(border=True):
    show_chart(truth_chart(analysis), "truth")
with results.container(border=True):
    st.markdown("**In 100 people of each group**, with right and wrong by the records")
    show_grids(analysis)
download("Save these people as CSV", lambda: as_csv(people), "made-up-applicants.csv")
