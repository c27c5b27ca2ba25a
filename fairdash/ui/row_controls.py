"""Controls for which rows are used, and how they are grouped and counted."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from fairdash.data.dataset import Dataset
from fairdash.data.filters import passes
from fairdash.data.grouping import MOST_UNBANDED, Grouping
from fairdash.data.matching import as_categories, as_text, match_key
from fairdash.data.table import Table
from fairdash.errors import InputError
from fairdash.ui import state
from fairdash.ui.text import escape
from fairdash.ui.widgets import bound
from fairdash.words import counted

MOST_OPTIONS = 1_000
NO_COUNT = "None: each row is one person"
NO_REFERENCE = "The best-treated group"
EQUALITIES = {"=": "is", "!=": "is not"}
ORDERINGS = {">=": "is at least", "<=": "is at most", ">": "is over", "<": "is under"}


def show_row_controls(table: Table, dataset: Dataset | None) -> None:
    filters, merging = st.columns(2, border=True)
    count, reference = st.columns(2, border=True)
    with filters:
        _show_filters(table.frame)
    with merging:
        _show_merging(table.frame)
    with count:
        _show_count(table.frame)
    with reference:
        _show_reference(dataset)


def _show_filters(frame: pd.DataFrame) -> None:
    st.markdown("**Filter the rows**")
    where = state.study().roles.where
    for place, text in enumerate(where):
        remove = partial(state.update_roles, where=where[:place] + where[place + 1 :])
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(escape(f"Only rows where {text}"), width="stretch")
            st.button("Remove", key=f"unfilter-{place}", on_click=remove)
    first, second = st.columns([3, 2])
    name = first.selectbox("Keep rows where", frame.columns, key="filter-column")
    column = frame[name]
    signs = ORDERINGS if column.dtype.kind == "M" else EQUALITIES
    if column.dtype.kind == "f":
        amounts = column.nunique() > MOST_UNBANDED
        signs = ORDERINGS if amounts else EQUALITIES | ORDERINGS
    sign = second.selectbox("Condition", signs, format_func=signs.__getitem__, key="filter-sign")
    value = _ask_value(column, sign)
    text = f"{name} {sign} {value}"
    kept = 0 if value is None else int(passes(frame, text).sum())
    with st.container(horizontal=True, vertical_alignment="center"):
        add = partial(state.update_roles, where=(*where, text))
        st.button(
            "Add the filter", key="filter-add", on_click=add, disabled=not kept or text in where
        )
        if value is not None:
            st.caption(f"It keeps {kept:,} of {counted(len(frame), 'row')}.")


def _ask_value(column: pd.Series, sign: str) -> str | None:
    key = f"filter-{column.name}"
    if sign in EQUALITIES:
        values = as_categories(column).categories[:MOST_OPTIONS]
        return "|".join(st.multiselect("Values", values, key=f"{key}-values")) or None
    if column.dtype.kind == "M":
        span = {"min_value": column.min(), "max_value": column.max()} if column.count() else {}
        day = st.date_input("Date", None, key=f"{key}-date", **span)
        return day.isoformat() if day else None
    number = st.number_input("Value", value=None, format="%g", key=f"{key}-number")
    return None if number is None else as_text(number)


def _show_count(frame: pd.DataFrame) -> None:
    count = state.study().roles.count
    numeric = [name for name, dtype in frame.dtypes.items() if dtype.kind == "f"]
    st.markdown("**If a row stands for several people**")
    bound(
        st.selectbox,
        "Column with their number",
        "count",
        count,
        lambda name: state.update_roles(count=name),
        options=list(dict.fromkeys([None, *numeric, count])),
        format_func=lambda name: name or NO_COUNT,
        placeholder=NO_COUNT,
    )


def _show_merging(frame: pd.DataFrame) -> None:
    roles = state.study().roles
    st.markdown("**Merge or rename groups**")
    names = [name for name in roles.sensitive if name in frame.columns]
    if not names:
        st.caption("Choose a sensitive column in the sidebar first.")
        return
    for name in names:
        for place, (new, olds) in enumerate(_by_new_name(roles.merge.get(name, {})).items()):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.markdown(escape(f"“{new}” stands for {', '.join(olds)}"), width="stretch")
                undo = partial(_rename, name, dict.fromkeys(olds))
                st.button("Undo", key=f"unmerge-{name}-{place}", on_click=undo)
    name = st.selectbox("Sensitive column", names, key="merge-column") if names[1:] else names[0]
    try:
        grouping = Grouping.learn(frame, replace(roles, sensitive=(name,)))
    except InputError:
        return  # The top of the page says what is wrong with this column.
    groups = grouping.unmerged(frame[name]).categories[:MOST_OPTIONS]
    with st.form(f"merge-{name}", clear_on_submit=True, border=False):
        st.multiselect(f"Groups of {escape(name)}", groups, key="merge-groups")
        st.text_input(
            "Their new name", key="merge-name", placeholder="By default, their names joined"
        )
        st.form_submit_button("Merge or rename", key="merge-add", on_click=partial(_merge, name))


def _by_new_name(merges: dict[str, str]) -> dict[str, list[str]]:
    return {new: [old for old in merges if merges[old] == new] for new in merges.values()}


def _merge(name: str) -> None:
    olds = st.session_state["merge-groups"]
    _rename(name, dict.fromkeys(olds, st.session_state["merge-name"].strip() or " or ".join(olds)))


def _rename(name: str, renames: dict[str, str | None]) -> None:
    """None gives a group its own name back. The groups to compare follow their new names."""
    roles = state.study().roles
    before = roles.merge.get(name, {})
    after = {old: new for old, new in (before | renames).items() if new}
    chosen = set(map(match_key, roles.groups.get(name, ())))
    members = [old for old in before if match_key(before[old]) in chosen]
    members += [group for group in roles.groups.get(name, ()) if group not in before.values()]
    state.update_roles(
        merge=roles.merge | {name: after},
        groups=roles.groups | {name: tuple(dict.fromkeys(after.get(old, old) for old in members))},
        reference=None,
    )


def _show_reference(dataset: Dataset | None) -> None:
    reference = state.study().roles.reference
    st.markdown("**Reference group**")
    bound(
        st.selectbox,
        "Impact ratios are taken against",
        "reference",
        reference,
        lambda name: state.update_roles(reference=name),
        options=list(dict.fromkeys([None, *(dataset.compared if dataset else ()), reference])),
        format_func=lambda name: name or NO_REFERENCE,
        placeholder=NO_REFERENCE,
    )
