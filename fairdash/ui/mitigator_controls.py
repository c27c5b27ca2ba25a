"""The toggles, all made from the catalogue."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from fairdash.mitigators.catalogue import CATALOGUE, STAGES
from fairdash.mitigators.entry import Entry, Slot
from fairdash.study.pairings import why_not
from fairdash.study.study import Step
from fairdash.ui import state
from fairdash.ui.setting_controls import show_settings
from fairdash.ui.text import escape
from fairdash.ui.widgets import bound, folded

SITUATIONS: dict[str, Callable[[Entry], bool]] = {
    "Aims at my notion": lambda entry: state.study().notion in entry.notions,
    "Groups are not recorded": lambda entry: not entry.needs_group_to_train,
    "Group may not be used to decide": lambda entry: not entry.needs_group_to_decide,
    "The model cannot be retrained": lambda entry: entry.slot == Slot.DECISION,
    "The kind of model is fixed": lambda entry: not entry.own_model,
    "No drawing of lots": lambda entry: not entry.randomises,
}


def show_mitigators() -> None:
    study = state.study()
    st.markdown("**Mitigators**")
    offered = [entry for entry in CATALOGUE.values() if study.task in entry.tasks]
    in_view = [entry for entry in offered if entry.featured or study.step(entry.key)]
    for entry in in_view:
        show_mitigator(entry)
    others = [entry for entry in offered if entry not in in_view]
    if (more := folded("More methods", "more-methods")).open:
        with more:
            _show_others(others)


def _show_others(entries: list[Entry]) -> None:
    wanted = st.text_input("Search", key="method-search", persist_state="session").lower().split()
    situation = st.multiselect(
        "My situation", list(SITUATIONS), key="method-situation", persist_state="session"
    )
    found = [
        entry
        for entry in entries
        if all(SITUATIONS[need](entry) for need in situation)
        and all(word in _searchable(entry) for word in wanted)
    ]
    if not found:
        st.caption("No other method fits.")
    for stage, title in STAGES.items():
        if members := [entry for entry in found if entry.stage == stage]:
            st.caption(title)
            for entry in members:
                show_mitigator(entry)


def _searchable(entry: Entry) -> str:
    return f"{entry.key} {entry.name} {entry.summary} {entry.family} {entry.source}".lower()


def described(entry: Entry) -> str:
    """What the method does, and what using it commits to."""
    facts = [
        entry.summary,
        "Needs the person's group to decide, which is unlawful in some settings, such as US "
        "hiring tests."
        if entry.needs_group_to_decide
        else "Does not itself need the person's group to decide.",
        "May draw lots." if entry.randomises else "Draws no lots.",
        f"Brings its own model: {entry.own_model}." if entry.own_model else "",
    ]
    return " ".join(filter(None, facts))


def _badges(entry: Entry) -> str:
    facts = {
        "needs the group to decide": entry.needs_group_to_decide,
        "may draw lots": entry.randomises,
        "own model": entry.own_model,
    }
    return " ".join(f":orange-badge[{fact}]" for fact, holds in facts.items() if holds)


def switch(key: str, on: bool, desk: Any = state) -> None:
    study = desk.study()
    desk.set_study(study.with_step(Step.of(key)) if on else study.without_step(key))


def show_mitigator(entry: Entry, desk: Any = state) -> None:
    """`desk` holds the study: the main one, or that of a page with its own."""
    step, refusal = desk.study().step(entry.key), why_not(entry, desk.study())
    bound(
        st.toggle,
        entry.name,
        f"mitigator-{entry.key}",
        step is not None,
        lambda on: switch(entry.key, on, desk),
        help=escape(f"Not available. {refusal}" if refusal else described(entry)),
        disabled=refusal is not None,
    )
    if step is None:
        return

    def change(**changes: Any) -> None:
        desk.set_study(desk.study().with_step(replace(step, **changes)))

    with st.container(key=f"tuning-{entry.key}"):
        st.caption(f"{escape(entry.summary)} {_badges(entry)}")
        if entry.has_strength:
            bound(
                st.slider,
                "Strength",
                f"strength-{entry.key}",
                step.strength,
                lambda strength: change(strength=round(strength, 4)),
                min_value=0.0,
                max_value=1.0,
                step=0.05,
                format="percent",
            )
        if (
            entry.settings
            and (more := folded("Settings", f"more-{entry.key}", type="compact")).open
        ):
            with more:
                show_settings(
                    entry.key, entry.settings, step.settings, lambda s: change(settings=s)
                )
