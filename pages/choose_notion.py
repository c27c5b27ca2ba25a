"""A few plain questions that lead to a notion."""

from typing import Any

import streamlit as st

from fairdash.notions import NOTIONS
from fairdash.notions.advice import Answers, recommend
from fairdash.ui import state
from fairdash.ui.notion_view import aim_button, badge, show_finding
from fairdash.ui.widgets import bound


def ask(question: str, key: str, answers: dict, **options: Any) -> Any:
    return st.radio(
        question,
        list(answers),
        format_func=answers.get,
        key=key,
        persist_state="session",
        **options,
    )


analysis = state.analysis()
harmful = analysis.study.roles.harmful

st.header("Which notion should I use?", anchor=False)
st.markdown("Groups whose outcomes differ cannot meet every notion at once, so you have to choose.")

left, right = st.columns([2, 3], border=True)
with left:
    effects = {False: "It helps: a job, a loan, a place", True: "It punishes: a flag, a denial"}
    bound(
        st.radio,
        "**What does a positive decision do to the person?**",
        "effect",
        harmful,
        lambda value: state.update_roles(harmful=value),
        options=list(effects),
        format_func=effects.get,
    )
    trust = {True: "Yes, they are recorded alike for all", False: "No, they may carry past bias"}
    example = "Arrests depend on where the police look, and ratings on who gives them."
    if analysis.dataset.label is None:
        st.caption("No true outcome is chosen, so only the decisions can be compared.")
        trusted = False
    else:
        trusted = ask("**Can the recorded outcomes be trusted?**", "trust", trust, help=example)
    factor = read = False
    worse: Any = "both"
    if not trusted:
        factors = {False: "No", True: "Yes, such as the job applied for"}
        factor = ask("**May something rightly explain a difference?**", "factor", factors)
    else:
        uses = {False: "As a yes or a no", True: "Someone reads a score and decides"}
        read = ask("**How is the result used?**", "use", uses)
    if trusted and not read:
        errors = {
            "both": "Both matter",
            "miss": "Missing a true case" if harmful else "Turning away someone who qualifies",
            "false_alarm": "Punishing the innocent"
            if harmful
            else "Accepting someone who does not",
        }
        worse = ask("**Which mistake hurts more?**", "worse", errors)

advice = recommend(Answers(harmful, trusted, factor, read, worse))
findings = analysis.assess(advice.notion, advice.also_watch).findings
name, watch = (
    NOTIONS[key].name + (f" {badge(findings[key])}" if key in findings else "")
    for key in (advice.notion, advice.also_watch)
)
with right:
    st.subheader(name, anchor=False)
    st.markdown(f"**Why.** {advice.reason}")
    st.markdown(f"**What it gives up.** {advice.gives_up}")
    st.markdown(f"**Also watch:** {watch}")
    if advice.notion in findings:
        aim_button(advice.notion)
    st.markdown("**In your data**")
    show_finding(analysis, advice.notion)
