"""The sidebar of a page with its own data: the file, its columns and the task's methods."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from fairdash.data.answers import MOST_ANSWERS
from fairdash.data.grouping import Grouping
from fairdash.data.limits import MAX_GROUPS
from fairdash.errors import InputError
from fairdash.mitigators.catalogue import CATALOGUE
from fairdash.models.learners import LEARNERS
from fairdash.tasks.kinds import model_name, needs_outcome
from fairdash.ui import state
from fairdash.ui.mitigator_controls import show_mitigator
from fairdash.ui.task_state import Desk
from fairdash.ui.text import escape
from fairdash.ui.widgets import bound, folded

NO_SCORE = "A model's predictions"


def show_task_sidebar(desk: Desk) -> None:
    me, key = desk.visitor, desk.task.key
    _show_source(desk)
    if me.table is None:
        return
    frame, own_file = me.table.frame, me.sample is None
    with st.expander("Columns", expanded=own_file):
        if own_file:
            st.caption("These are guesses. Please check them.")
        _show_columns(desk, frame)
    if "sensitive" in desk.task.roles:
        _show_groups(desk, frame)
    _show_sizes(desk)
    if needs_outcome(me.study):
        bound(
            st.selectbox,
            "Model",
            f"{key}-model",
            me.study.model,
            lambda model: desk.update(model=model),
            options=list(LEARNERS),
            format_func=model_name,
        )
    st.markdown("**Methods**")
    offered = (entry for entry in CATALOGUE.values() if key in entry.tasks)
    for entry in sorted(offered, key=lambda entry: len(entry.tasks)):
        show_mitigator(entry, desk)


def _show_source(desk: Desk) -> None:
    me, key = desk.visitor, f"{desk.task.key}-upload"

    def take() -> None:
        if file := st.session_state[key]:
            desk.open_upload(state.Upload(file.name, file.getvalue()))
        else:
            desk.open_sample()

    if me.sample:
        about = escape(f"{me.sample.description} Source: {me.sample.credit}.")
        st.markdown(f"**{escape(me.sample.title)}**", help=about)
    elif me.upload:
        st.markdown(f"**{escape(me.upload.name)}**")
        st.button("Back to the sample", on_click=desk.open_sample, type="tertiary")
    st.file_uploader(
        "Or your own file",
        key=key,
        on_change=take,
        help="CSV, Excel or Parquet. It stays on the machine that runs fairdash, in memory only.",
    )


def _role(desk: Desk, widget: Callable[..., Any], role: str, label: str, **options: Any) -> None:
    def save(new: Any) -> None:
        desk.update_roles(**{role: tuple(new) if isinstance(new, list) else new})

    value = getattr(desk.study().roles, role)
    shown = list(value) if isinstance(value, tuple) else value
    bound(widget, label, f"{desk.task.key}-{role}", shown, save, **options)


def _choose_column(desk: Desk, role: str, name: str) -> None:
    changes: dict[str, Any] = {role: name or None}
    roles = desk.study().roles
    # A column cannot be its own true outcome, so it moves from the one role to the other.
    if name and (other := {"score": "label", "label": "score"}.get(role)):
        changes |= {other: None} if getattr(roles, other) == name else {}
    desk.update_roles(**changes, **({"positive": ()} if "label" in changes else {}))


def _show_columns(desk: Desk, frame: pd.DataFrame) -> None:
    task, names = desk.task.key, list(frame.columns)

    def one(role: str, label: str, numeric: bool = True, none: str = "None") -> None:
        current = getattr(desk.study().roles, role)
        fit = [n for n in names if not numeric or frame[n].dtype.kind == "f" or n == current]
        options = {"options": ["", *fit], "format_func": lambda name: name or none}
        save = partial(_choose_column, desk, role)
        bound(st.selectbox, label, f"{task}-{role}", current or "", save, **options)

    if task == "matching":
        one("reviewer", "Reviewer", numeric=False)
        one("item", "Item", numeric=False)
        one("affinity", "Affinity: how well the two suit")
        return
    if task == "regression":
        one("score", "Amounts to examine", none=NO_SCORE)
        one("label", "True outcome")
        _role(desk, st.multiselect, "legitimate", "Legitimate factors", options=names)
    if task == "ranking":
        one("score", "Rank by, highest first", none=NO_SCORE)
        one("label", "True outcome, higher is better", numeric=False)
        label = desk.study().roles.label
        if label and frame[label].dtype == "category":
            values = list(frame[label].cat.categories[:MOST_ANSWERS])
            _role(desk, st.multiselect, "positive", "Its good values", options=values)
    if not desk.study().roles.audited:
        _role(desk, st.multiselect, "drop", "Columns to leave out", options=names)


def _show_groups(desk: Desk, frame: pd.DataFrame) -> None:
    _role(desk, st.multiselect, "sensitive", "Sensitive columns", options=list(frame.columns))
    roles, key = desk.study().roles, desk.task.key
    if not (fold := folded("Groups to compare", f"{key}-compared", type="compact")).open:
        return

    def save(name: str, chosen: list[str]) -> None:
        desk.update_roles(groups=roles.groups | {name: tuple(chosen)})

    for name in roles.sensitive:
        try:
            grouping = Grouping.learn(frame, replace(roles, sensitive=(name,)))
        except InputError:
            continue  # The page says what is wrong with this column.
        groups = list(grouping.unmerged(frame[name]).categories[:MAX_GROUPS])
        chosen = [group for group in roles.groups.get(name, ()) if group in groups]
        options = {"options": groups, "placeholder": "All"}
        bound(
            fold.multiselect,
            escape(name),
            f"{key}-of-{name}",
            chosen,
            partial(save, name),
            **options,
        )


def _show_sizes(desk: Desk) -> None:
    sizes = {
        "top": ("Places on the shortlist", 1, "A fifth, up to 100"),
        "clusters": ("Segments", 2, ""),
        "per_item": ("Reviewers for each item", 1, "3"),
        "max_load": ("Most items for a reviewer", 1, "As few as possible"),
        "min_load": ("Fewest items for a reviewer", 0, "0"),
    }
    for role, (label, least, default) in sizes.items():
        if role in desk.task.roles:
            options = {"min_value": least, "step": 1, "placeholder": default}
            _role(desk, partial(st.number_input, value=None), role, label, **options)
