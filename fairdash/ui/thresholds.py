"""Sliders that try other thresholds on the scores, without changing the study."""

import numpy as np
import streamlit as st

from fairdash.charts.by_group import shown_groups
from fairdash.charts.scores import threshold_chart, usual_threshold
from fairdash.charts.sentences import verb
from fairdash.notions import NOTIONS, assess
from fairdash.notions.curves import at_thresholds
from fairdash.notions.tally import MOST_SCORE_VALUES, is_probability
from fairdash.study.affected import curves
from fairdash.study.analysis import Analysis
from fairdash.study.keeping import digest
from fairdash.ui import state
from fairdash.ui.notion_view import badge
from fairdash.ui.text import escape
from fairdash.ui.widgets import fragment, show_chart, show_table

MOST_SLIDERS = 4
WATCHED = ("statistical_parity", "equal_opportunity", "predictive_equality", "predictive_parity")


def _stops(analysis: Analysis) -> tuple[list[float], float]:
    """Where a slider can rest, and where it starts."""
    values = curves(analysis).thresholds[:-1]
    if len(values) > MOST_SCORE_VALUES and is_probability(values):
        values = np.arange(101) / 100
    start = usual_threshold(analysis)
    start = float(values[len(values) // 2] if start is None else start)
    return sorted({start, *values.tolist()}), start


def _slider(label: str, key: str, stops: list[float], start: float) -> float:
    if len(stops) < 2:
        return start
    # The key changes with the scale, so that a threshold never carries over to other scores.
    key = f"threshold-{key}-{digest((stops, start))[:8]}"
    return st.select_slider(
        label, stops, start, format_func="{:,.8g}".format, key=key, persist_state="session"
    )


def _groups_to_move(analysis: Analysis) -> list[str]:
    groups = analysis.assess("statistical_parity").compared
    if len(groups) <= MOST_SLIDERS:
        return list(groups)
    first = list(shown_groups(analysis, 2).values())
    key = f"moved-{digest(groups)[:8]}"
    return st.multiselect("Groups to move", groups, first, key=key, persist_state="session")


def _costs() -> tuple[float, float]:
    false_alarm, miss = (
        column.number_input(
            f"Cost of a {name}", 0.0, 1e9, 1.0, 1.0, "%g", f"cost-{key}", persist_state="session"
        )
        for column, name, key in zip(
            st.columns(2), ("false alarm", "miss"), ("fp", "fn"), strict=True
        )
    )
    return false_alarm, miss


@fragment
def show_thresholds(analysis: Analysis) -> None:
    (stops, start), roles = _stops(analysis), analysis.dataset.roles
    left, right = st.columns([2, 3], border=True)
    with left:
        separate = st.toggle("A threshold for each group", key="separate", persist_state="session")
        shared, own = start, {}
        if separate:
            own = {
                group: _slider(escape(group), digest(group)[:8], stops, start)
                for group in _groups_to_move(analysis)
            }
            if len(own) < len(curves(analysis).groups):
                st.caption(f"Everyone else stays at {start:,.8g}.")
        else:
            shared = _slider(f"{verb(analysis).capitalize()} from this score", "all", stops, start)
        costs = _costs() if analysis.outcomes.label is not None else (1.0, 1.0)
        outcomes = at_thresholds(analysis.outcomes, shared, own)
        tried = assess(outcomes, analysis.study.tolerance, WATCHED)
        lines = (
            f"{NOTIONS[key].name} {badge(found, found.written(found.gap))}"
            for key, found in tried.findings.items()
        )
        st.markdown("**Gaps at these thresholds**  \n" + "  \n".join(lines))
        if (
            roles.score
            and not roles.decision
            and shared != start
            and st.button("Use it everywhere")
        ):
            state.update_roles(threshold=shared)
            st.rerun()
    chart = threshold_chart(analysis, tried, shared, own, costs)
    with right:
        show_chart(chart, "thresholds")
    assert chart.table is not None
    show_table(chart.table, "thresholds")
    st.caption(
        "A threshold picked by looking at these people will do a little worse on new ones. The "
        "group thresholds in the sidebar are learnt on other rows."
    )
