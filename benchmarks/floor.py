"""Streamlit's floor: a toggle and the Explore page's three charts, made ahead of time."""

import streamlit as st

from fairdash.charts.gaps import gaps_chart
from fairdash.charts.ranking import ranking_chart
from fairdash.charts.tradeoff import tradeoff_chart
from fairdash.data.samples import SAMPLES
from fairdash.study.analysis import Analysis
from fairdash.study.frontier import threshold_frontier
from fairdash.study.study import Step, Study
from fairdash.ui.overview import point_of
from fairdash.ui.state import sample_table


@st.cache_resource
def figures(mitigated: bool) -> dict[str, object]:
    study = Study(roles=SAMPLES["adult"].roles, mitigators=(Step.of("reweighing"),) * mitigated)
    analysis = Analysis(sample_table("adult"), study)
    points = point_of(analysis.baseline), point_of(analysis), threshold_frontier(analysis), []
    return {
        "gaps": gaps_chart(analysis).figure,
        "tradeoff": tradeoff_chart(*points).figure,
        "ranking": ranking_chart(analysis, "lime").figure,
    }


st.set_page_config(layout="wide")
st.markdown("The floor")
on = st.sidebar.toggle("Reweighing", key="mitigator-reweighing")
for place, (key, figure) in zip([*st.columns(2), st], figures(on).items(), strict=True):
    place.plotly_chart(figure, key=key)
