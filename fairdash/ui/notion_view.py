"""One notion on the page: its figures, its meaning and where it comes from."""

import streamlit as st

from fairdash.charts.notions import notion_chart, particulars
from fairdash.charts.style import VERDICT_SIGNS
from fairdash.notions import NOTIONS, VERDICT_WORDS, Finding
from fairdash.study.analysis import Analysis
from fairdash.ui import state
from fairdash.ui.text import escape
from fairdash.ui.widgets import show_chart

BADGES = {"gap": "orange", "within": "green", "unsure": "gray", "undefined": "gray"}


def badge(finding: Finding, text: str | None = None) -> str:
    """Markdown for the verdict's sign and colour, around its name or other text."""
    words = text or VERDICT_WORDS[finding.verdict]
    return f":{BADGES[finding.verdict]}-badge[{VERDICT_SIGNS[finding.verdict]} {words}]"


def show_finding(analysis: Analysis, key: str) -> None:
    assessment = analysis.assess(key)
    if key in assessment.unavailable:
        need = assessment.unavailable[key]
        st.info(f"{need} Choose it under **Outcome and roles** in the sidebar.")
        return
    finding = assessment.findings[key]
    if chart := notion_chart(analysis, key):
        show_chart(chart, "notion-chart", heading=False)
    else:
        st.info(escape(finding.reason))
    if lines := particulars(key, finding):
        st.caption("\n".join(f"- {escape(line)}" for line in lines))


def show_definition(key: str) -> None:
    notion = NOTIONS[key]
    lines = [
        f"**Formula:** {escape(notion.formula)}. Ŷ is the decision, Y the true outcome, S the "
        "score and A the group.",
        *[f"**Also called:** {', '.join(notion.synonyms)}."] * bool(notion.synonyms),
        f"**Source:** {notion.source}.",
    ]
    st.caption("  \n".join(lines))


def aim_button(key: str) -> None:
    aimed = state.study().notion == key
    st.button(
        "The study aims at this notion" if aimed else "Aim at this notion",
        key="aim",
        disabled=aimed,
        on_click=lambda: state.update(notion=key),
        help="Mitigators, the trade-off chart and the report then go by it.",
    )
