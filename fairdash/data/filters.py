"""Row filters as people type them: "age >= 18", "state = NY|NJ", "job != intern"."""

import operator
import re

import numpy as np
import pandas as pd

from fairdash.data.matching import as_categories, find_column, match_key
from fairdash.errors import InputError
from fairdash.words import listed

ORDERINGS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_SIGN = re.compile(r">=|<=|!=|==|[=<>]")


def parse_filter(columns: list[str], text: str) -> tuple[str, str, str]:
    """The column, the sign and the value. Names and values may hold signs too, as ">50K" does."""
    readings = [(text[: at.start()], at[0], text[at.end() :]) for at in _SIGN.finditer(text)]
    if not readings:
        raise InputError(f'The filter "{text}" needs a column, a sign and a value: age >= 18.')
    known = set(map(match_key, columns))
    name, sign, value = next((r for r in readings if match_key(r[0]) in known), readings[0])
    return find_column(columns, name.strip()), sign, value.strip()


def passes(frame: pd.DataFrame, text: str) -> np.ndarray:
    name, sign, value = parse_filter(list(frame.columns), text)
    column = frame[name]
    if sign not in ORDERINGS:
        values = as_categories(column)
        return _is_one_of(values, value, name) != (sign == "!=")
    if column.dtype.kind not in "fM":
        raise InputError(f'{name} holds text, so the filter "{text}" can only use = or !=.')
    dates = column.dtype.kind == "M"
    try:
        limit = pd.to_datetime(value, format="ISO8601") if dates else float(value)
    except ValueError:
        wanted = "a date such as 2024-01-31" if dates else "a number such as 1.5"
        raise InputError(f'The filter "{text}" needs {wanted}.') from None
    return ORDERINGS[sign](column, limit).to_numpy()


def _is_one_of(values: pd.Categorical, wanted: str, name: str) -> np.ndarray:
    keys = [*map(match_key, values.categories), ""]
    parts = [wanted] if match_key(wanted) in keys else wanted.split("|")
    for part in parts:
        if match_key(part) not in keys:
            raise InputError(f'{name} has no value "{part}". It has {listed(values.categories)}.')
    chosen = set(map(match_key, parts))
    return np.array([key in chosen for key in keys])[values.codes]
