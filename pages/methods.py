"""Every mitigator: its idea, its source, and how it behaved on the samples."""

import streamlit as st

from fairdash.mitigators.catalogue import CATALOGUE, STAGES
from fairdash.mitigators.entry import Entry
from fairdash.study.measured import behaviour
from fairdash.study.methods import aims, by_family, needs
from fairdash.study.pairings import why_not
from fairdash.tasks.kinds import TASKS
from fairdash.ui import state
from fairdash.ui.mitigator_controls import switch
from fairdash.ui.navigation import go_to, link_to
from fairdash.ui.text import escape

STAGE_IDEAS = {
    "pre": "These change the training data, and leave the choice of model free.",
    "in": "These change what the model is trained to do.",
    "post": "These change only the final decision, so they also work on a vendor's scores.",
    "hybrid": "These act at more than one stage.",
}


def choose(key: str) -> None:
    st.session_state["method-shown"] = key


def show_family(family: str, entries: list[Entry], shown: Entry) -> None:
    label, members = st.columns([2, 5], gap="xsmall", vertical_alignment="center")
    label.caption(escape(family))
    with members.container(horizontal=True, gap="xxsmall"):
        for entry in entries:
            st.button(
                escape(entry.name),
                key=f"about-{entry.key}",
                type="primary" if entry is shown else "secondary",
                icon=":material/check:" if state.study().step(entry.key) else None,
                on_click=choose,
                args=(entry.key,),
            )


def show_switch(entry: Entry) -> None:
    is_on, refusal = bool(state.study().step(entry.key)), why_not(entry, state.study())
    with st.container(horizontal=True):
        st.button(
            "Switch off" if is_on else "Switch on for my data",
            key="method-switch",
            type="secondary" if is_on else "primary",
            disabled=refusal is not None,
            on_click=switch,
            args=(entry.key, not is_on),
        )
        if is_on and st.button("See the result", type="primary", key="method-result"):
            go_to("explore")
    if refusal:
        st.caption(escape(f"Not available now. {refusal}"))


def show_method(entry: Entry) -> None:
    st.subheader(escape(entry.name), anchor=False)
    st.markdown(escape(entry.summary))
    facts = {
        "Aims at": aims(entry),
        "Needs": needs(entry),
        "Source": entry.source,
        "Differs from its source": entry.departs,
    }
    st.markdown("\n".join(f"- **{name}:** {escape(text)}" for name, text in facts.items() if text))
    if "classification" not in entry.tasks:
        task = TASKS[entry.tasks[0]]
        link_to(task.title.lower(), f"Try it on the {task.title} page")
        return
    show_switch(entry)
    st.markdown("**With its defaults, on rows that it never saw**")
    measured = behaviour(entry.key)
    if measured.empty:
        st.caption("It has not been measured on the samples.")
        return
    st.table(measured.set_index("Sample").T.map(escape))
    st.caption(
        "Before → after, averaged over runs that split the rows differently. Narrower counts "
        "those runs. The lead is the accuracy gained over giving everyone the same answer."
    )


st.header("Methods", anchor=False)
st.markdown(f"What each of the {len(CATALOGUE)} mitigators does, and how well it has worked.")
in_use = [step.key for step in state.study().stack]
shown = CATALOGUE[st.session_state.setdefault("method-shown", [*in_use, "reweighing"][0])]

left, right = st.columns([2, 3], border=True)
with left:
    tabs = st.tabs(list(STAGES.values()), default=STAGES[shown.stage])
    for stage, tab in zip(STAGES, tabs, strict=True):
        with tab:
            st.markdown(STAGE_IDEAS[stage])
            members = (entry for entry in CATALOGUE.values() if entry.stage == stage)
            for family, entries in by_family(members).items():
                show_family(family, entries, shown)
with right:
    show_method(shown)
