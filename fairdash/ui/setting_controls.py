"""A control for each declared setting of a model or mitigator."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from fairdash.models.settings import Setting, changed_settings, with_defaults
from fairdash.ui import state
from fairdash.ui.widgets import bound


def show_settings(
    owner: str,
    declared: Sequence[Setting],
    given: Mapping[str, Any],
    save: Callable[[dict[str, Any]], None],
) -> None:
    def save_one(key: str, value: Any) -> None:
        save(changed_settings(owner, declared, {**given, key: value}))

    values = with_defaults(declared, given)
    for setting in declared:
        widget, value, options = _control(setting, values[setting.key])
        key = f"setting-{owner}-{setting.key}"
        bound(widget, setting.label, key, value, partial(save_one, setting.key), **options)


def _control(setting: Setting, value: Any) -> tuple[Callable[..., Any], Any, dict[str, Any]]:
    if setting.columns:
        roles = state.study().roles
        others = [name for name in state.table().frame.columns if name != roles.label]
        columns = list(roles.sensitive) if setting.columns == "sensitive" else others
        if isinstance(setting.default, tuple):
            return st.multiselect, [name for name in value if name in columns], {"options": columns}
        options = {"options": [setting.default, *columns], "format_func": lambda n: n or "None"}
        return st.selectbox, value if value in columns else setting.default, options
    if setting.choices:
        choices = setting.choices
        return st.selectbox, value, {"options": list(choices), "format_func": choices.get}
    if setting.limits:
        low, high = map(type(setting.default), setting.limits)
        return st.number_input, value, {"min_value": low, "max_value": high}
    return st.checkbox if isinstance(value, bool) else st.text_input, value, {}
