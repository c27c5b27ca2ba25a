"""Controls for what the columns mean."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from fairdash.data.answers import MOST_ANSWERS
from fairdash.data.grouping import MOST_UNBANDED, Grouping, default_cuts
from fairdash.data.guessing import guess_positive, middle_cut
from fairdash.data.limits import MAX_GROUPS
from fairdash.data.matching import as_categories, is_missing_marker, match_key
from fairdash.data.roles import Roles
from fairdash.errors import InputError
from fairdash.ui import state
from fairdash.ui.text import escape
from fairdash.ui.widgets import bound, folded
from fairdash.words import listed

MODES = {
    "train": "Train a model",
    "decision": "Audit decisions in the file",
    "score": "Audit scores in the file",
}


def _column(name: str) -> pd.Series:
    return state.table().frame[name]


def _is_amount(column: pd.Series) -> bool:
    return column.dtype.kind == "f" and column.nunique() > MOST_UNBANDED


def _answers(name: str | None) -> list[str]:
    if name is None or _is_amount(_column(name)):
        return []
    values = as_categories(_column(name)).categories[:MOST_ANSWERS]
    return [value for value in values if not is_missing_marker(value)]


def _outcome_summary(roles: Roles) -> str:
    if roles.decision:
        return f"Auditing {roles.decision}"
    if roles.score:
        return f"Auditing {roles.score} from {roles.threshold:g}"
    value = listed(roles.positive, 2, "or") if roles.at_least is None else f"{roles.at_least:g} up"
    return f"Predicting {roles.label}: {value}" if roles.label else "Choose the outcome"


def show_outcome() -> None:
    me = state.visitor()
    roles = me.study.roles
    fold = folded("Outcome and roles", f"outcome-{me.sample is None}", expanded=me.sample is None)
    if not fold.open:
        effect = "harms" if roles.harmful else "helps"
        st.caption(escape(f"{_outcome_summary(roles)}. A positive decision {effect}."))
        return
    with fold:
        if me.sample is None:
            st.caption("These are guesses. Please check them.")
        mode = "decision" if roles.decision else "score" if roles.score else "train"
        options = {"options": list(MODES), "format_func": MODES.get}
        bound(st.selectbox, "What to do", "mode", mode, set_mode, **options)
        if mode == "decision":
            _pick_column("decision", "Decision")
        if mode != "train":
            _pick_column("score", "Score", optional=mode == "decision", numeric=True)
        if roles.score:
            _pick("threshold", st.number_input, "Positive from this score", format="%g")
        _pick_column("label", "True outcome", optional=mode != "train")
        _show_positive(roles)
        effects = {False: "helps the person", True: "harms the person"}
        _pick("harmful", st.radio, "A positive decision", options=effects, format_func=effects.get)
        _pick_column("given", "Compare like with like within", optional=True)
        _pick("drop", st.multiselect, "Columns to leave out", options=state.table().frame.columns)


def _pick(role: str, widget: Any, label: str, **options: Any) -> None:
    value = getattr(state.study().roles, role)
    several = isinstance(value, tuple)

    def save(new: Any) -> None:
        if new is not None:
            state.update_roles(**{role: tuple(new) if several else new})

    shown = [name for name in value if name in options["options"]] if several else value
    bound(widget, label, f"role-{role}", shown, save, **options)


def _pick_column(role: str, label: str, optional: bool = False, numeric: bool = False) -> None:
    kinds = state.table().frame.dtypes
    names = [name for name, dtype in kinds.items() if dtype.kind == "f" or not numeric]
    current = getattr(state.study().roles, role)
    bound(
        st.selectbox,
        label,
        f"role-{role}",
        current if current in names else None,
        lambda name: state.update(roles=_with_column(state.study().roles, role, name)),
        options=[None] * (optional or current not in names) + names,
        format_func=lambda name: "None" if name is None else name,
    )


def _with_column(roles: Roles, role: str, name: str | None) -> Roles:
    """The roles with this column in place, and a fresh guess at what counts as positive."""
    changes: dict[str, Any] = {role: name}
    if role == "score":
        scores = _column(name).dropna() if name else None
        changes["threshold"] = None if scores is None else _guess_threshold(scores)
    if role == "label":
        amounts = name is not None and _is_amount(_column(name))
        changes["at_least"] = middle_cut(_column(name)) if name and amounts else None
    roles = replace(roles, **changes)
    if role in ("label", "decision"):
        positive = [
            value
            for values in map(_answers, (roles.label, roles.decision))
            for value in [v for v in values if v in roles.positive]
            or guess_positive(values)
            or values[-1:]
        ]
        roles = replace(roles, positive=tuple(dict.fromkeys(positive)))
    return roles


def _guess_threshold(scores: pd.Series) -> float:
    return 0.5 if scores.between(0, 1).all() or scores.nunique() < 2 else middle_cut(scores)


def set_mode(mode: str) -> None:
    me = state.visitor()
    roles = replace(me.study.roles, decision=None, score=None, threshold=None)
    free = [n for n in state.table().frame.columns if n not in (roles.label, *roles.sensitive)]
    if mode == "score" and me.sample and (preset := me.sample.audit_roles):
        roles = replace(roles, score=preset.score, threshold=preset.threshold)
    elif mode == "score":
        numeric = [name for name in free if _column(name).dtype.kind == "f"]
        if not numeric:
            st.toast("No column holds numbers, so there is no score to audit.")
            return
        named = [name for name in numeric if "score" in name.lower()]
        roles = _with_column(roles, "score", (named or numeric)[-1])
    elif mode == "decision":
        # Most files of decisions have no true outcome: the column guessed as one is the decision.
        decision = roles.label or next(iter(free[::-1]), None)
        roles = _with_column(replace(roles, label=None, at_least=None), "decision", decision)
    elif not roles.label:
        roles = _with_column(
            roles, "label", me.study.roles.decision or next(iter(free[::-1]), None)
        )
    state.update(roles=roles)


def _show_positive(roles: Roles) -> None:
    if roles.label and roles.at_least is not None:
        _pick("at_least", st.number_input, "Positive from this value up", format="%g")
    worded = (roles.label if roles.at_least is None else None, roles.decision)
    if values := list(dict.fromkeys(value for name in worded for value in _answers(name))):
        keys = set(map(match_key, roles.positive))
        bound(
            st.multiselect,
            "Values that count as positive",
            "role-positive",
            [value for value in values if match_key(value) in keys],
            lambda chosen: state.update_roles(positive=tuple(chosen)),
            options=values,
        )
    if roles.label and _column(roles.label).dtype.kind == "f" and len(_answers(roles.label)) > 2:
        bound(st.checkbox, "Use a cut instead", "role-cut", roles.at_least is not None, _use_cut)


def _use_cut(on: bool) -> None:
    roles = state.study().roles
    assert roles.label is not None
    state.update_roles(at_least=middle_cut(_column(roles.label)) if on else None)


def show_sensitive() -> None:
    me, columns = state.visitor(), list(state.table().frame.columns)
    offered = (*me.sample.roles.sensitive, *me.sample.other_sensitive) if me.sample else ()
    options = list(dict.fromkeys([*offered, *columns]))
    _pick("sensitive", st.multiselect, "Sensitive columns", options=options)
    names = [name for name in me.study.roles.sensitive if name in columns]
    banded = me.sample is None and any(_is_amount(_column(name)) for name in names)
    fold = folded(
        "Bands and groups to compare", f"groups-{banded}", type="compact", expanded=banded
    )
    if fold.open:
        with fold:
            for name in names:
                _show_groups(name)


def _show_groups(name: str) -> None:
    roles, column = state.study().roles, _column(name)
    if column.dtype.kind == "f":
        cuts = ", ".join(f"{cut:g}" for cut in roles.bands.get(name) or default_cuts(column))
        label = f"Bands of {escape(name)} start at"
        bound(st.text_input, label, f"bands-{name}", cuts, partial(_set_bands, name))
    try:
        grouping = Grouping.learn(state.table().frame, replace(roles, sensitive=(name,)))
    except InputError:
        return  # The page says what is wrong with this column.
    groups = list(grouping.sensitive(state.table().frame)[name].cat.categories[:MAX_GROUPS])
    chosen = set(map(match_key, roles.groups.get(name, ())))
    bound(
        st.multiselect,
        f"Groups of {escape(name)} to compare",
        f"groups-of-{name}",
        [group for group in groups if match_key(group) in chosen],
        lambda new: state.update_roles(groups=roles.groups | {name: tuple(new)}),
        options=groups,
        placeholder="All",
    )


def _set_bands(name: str, text: str) -> None:
    roles = state.study().roles
    try:
        cuts = tuple(
            sorted({float(cut) for cut in text.replace(";", ",").split(",") if cut.strip()})
        )
    except ValueError:
        st.toast("Type the bands as numbers with commas between them, such as 25, 45.")
        return
    state.update_roles(bands=roles.bands | {name: cuts}, groups=roles.groups | {name: ()})
