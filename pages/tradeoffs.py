"""Every mitigator's price in accuracy, and the best one for a given gap."""

import streamlit as st

from fairdash.charts.comparison import (
    READING_NOTE,
    absent_table,
    candidates_table,
    gains_table,
    side_effects_table,
)
from fairdash.errors import InputError
from fairdash.study.comparing import candidate
from fairdash.study.planning import checked, unmitigated
from fairdash.ui import state
from fairdash.ui.comparison import live_comparison, show_promise, show_wishes, wishes
from fairdash.ui.text import escape
from fairdash.ui.widgets import bound, show_table

analysis = state.analysis()

st.header("Trade-offs", anchor=False)
st.markdown("What does it cost to close the gap, and which method costs least?")
try:
    checked(unmitigated(analysis), wishes())
except InputError as lack:
    st.info(escape(lack), icon=":material/info:")
    st.stop()
show_wishes(analysis)
with st.container(border=True):
    show_promise(analysis)
with st.container(border=True):
    comparison = live_comparison(analysis)
    st.caption(f"Click a point to use it. {READING_NOTE}")

absent = absent_table(comparison.left_out, comparison.failed)
settings, side_effects, people, missing = st.tabs(
    ["Every setting", "Side effects", "Who gains and who loses", "Methods not shown"],
    key="tradeoff-tables",
    on_change="rerun",
)
if settings.open:
    with settings:
        studies = {found.title: found.study for found in comparison.candidates}
        bound(
            st.selectbox,
            "Use a setting",
            "use-setting",
            next((title for title, study in studies.items() if study == analysis.study), None),
            lambda title: state.set_study(studies.get(title, analysis.study)),
            options=list(studies),
            width=420,
        )
        show_table(candidates_table(comparison), "settings")
if side_effects.open:
    with side_effects:
        st.caption(
            "Each method at its usual strength, against every notion. Gaps are in points unless "
            "they say otherwise: ▲ a gap, ✓ within the tolerance, ? too little data."
        )
        pinned = {"Method": st.column_config.TextColumn(pinned=True)}
        show_table(side_effects_table(analysis, comparison), "side-effects", column_config=pinned)
if people.open:
    with people:
        st.caption("People whose decision turns better or worse for them than the baseline's.")
        if analysis.study.mitigators:
            st.markdown(f"**In use: {escape(analysis.study.title)}**")
            gains = candidate(analysis, comparison.wishes.quality).gains
            show_table(gains, "gains-and-losses", width="content")
        show_table(gains_table(comparison), "gains-and-losses-by-method")
if missing.open:
    with missing:
        show_table(absent, "methods-not-shown")
