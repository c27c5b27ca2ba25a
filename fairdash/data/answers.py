"""Labels and decisions as 1, 0 or missing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.data.guessing import YES, guess_positive
from fairdash.data.matching import as_categories, is_missing_marker, match_key
from fairdash.data.roles import Roles
from fairdash.errors import InputError
from fairdash.words import listed

MOST_ANSWERS = 100


@dataclass(frozen=True, eq=False)
class Answers:
    values: np.ndarray
    """1, 0 or NaN for each row."""
    positive: tuple[str, ...]
    note: str


def numbers_in(column: pd.Series, role: str) -> np.ndarray:
    if column.dtype.kind != "f":
        examples = listed(as_categories(column).categories[:3])
        raise InputError(f"The {role} column {column.name} must hold numbers, not {examples}.")
    values = column.to_numpy()
    return np.where(np.isfinite(values), values, np.nan)


def from_cut(column: pd.Series, cut: float, role: str) -> Answers:
    amounts = numbers_in(column, role)
    values = np.where(np.isnan(amounts), np.nan, amounts >= cut)
    return Answers(values, (), f"{column.name} counts as positive from {cut:.12g} up.")


def read_answers(frame: pd.DataFrame, roles: Roles) -> dict[str, Answers]:
    """The label and the decision, under those keys, as far as the roles name them."""
    answers, worded = {}, {}
    if roles.label and roles.at_least is not None:
        answers["label"] = from_cut(frame[roles.label], roles.at_least, "label")
    elif roles.label:
        worded["label"] = _categories(frame[roles.label], "a cut (--at-least)")
    if roles.decision:
        way_out = "it as the score (--score), with a threshold (--threshold)"
        worded["decision"] = _categories(frame[roles.decision], way_out)
    elif roles.score and roles.threshold is not None:
        answers["decision"] = from_cut(frame[roles.score], roles.threshold, "score")

    spelled = {role: _answered(values) for role, values in worded.items()}
    present = [value for values in spelled.values() for value in values]
    for value in roles.positive if worded else ():
        if match_key(value) not in map(match_key, present):
            raise InputError(
                f"No row of {listed([getattr(roles, role) for role in worded], last='or')} has the "
                f'positive value "{value}". Choose from {listed(dict.fromkeys(present))}.'
            )
    for role, values in worded.items():
        others = [value for other in spelled if other != role for value in spelled[other]]
        name = getattr(roles, role)
        positive = _positive_among(name, spelled[role], roles.positive, others)
        answers[role] = _from_values(name, values, positive)
    return answers


def _categories(column: pd.Series, way_out: str) -> pd.Categorical:
    distinct = column.dropna().unique()
    if column.dtype.kind == "f" and len(distinct) > 2:
        if len(distinct) > MOST_ANSWERS or (distinct % 1).any():
            raise InputError(f"{column.name} holds amounts, not yes or no. Give {way_out}.")
    elif len(distinct) > MOST_ANSWERS:
        raise InputError(
            f"{column.name} has {len(distinct):,} different values, too many for an outcome. "
            "Choose a column of answers such as yes and no."
        )
    return as_categories(column)


def _answered(values: pd.Categorical) -> list[str]:
    return [value for value in values.categories if not is_missing_marker(value)]


def _positive_among(
    name: str, values: list[str], wanted: Sequence[str], others: list[str]
) -> tuple[str, ...]:
    keys = set(map(match_key, wanted))
    guessed = guess_positive(values)
    if chosen := {match_key(value) for value in values} & keys:
        if guessed and chosen <= YES:  # "Y", "1" and "TRUE" beside "yes" are no refusals
            chosen |= YES
        return tuple(value for value in values if match_key(value) in chosen)
    if not values or (keys and set(map(match_key, values)) <= set(map(match_key, others))):
        return ()
    # A decision in other words than the label's can be guessed only if "yes" was asked for.
    agrees = not keys or set(map(match_key, guess_positive(others) or ())) == keys
    if guessed and agrees:
        return guessed
    if len(values) == 1:
        raise InputError(f'{name} has only one value, "{values[0]}". Choose another column.')
    amounts = all(value.lstrip("-").isdigit() for value in values) and len(values) > 2
    raise InputError(
        f"Say which value of {name} counts as positive (--positive): {listed(values, last='or')}."
        + " For amounts give a cut: --at-least for a label, --score and --threshold for a decision."
        * amounts
    )


def _from_values(name: str, values: pd.Categorical, positive: tuple[str, ...]) -> Answers:
    negative = [value for value in _answered(values) if value not in positive]
    meaning = dict.fromkeys(negative, 0.0) | dict.fromkeys(positive, 1.0)
    by_code = np.array([*(meaning.get(value, np.nan) for value in values.categories), np.nan])
    sides = (listed([f'"{v}"' for v in side], 20) or "nothing" for side in (positive, negative))
    note = "In {}, counted as positive: {}; as negative: {}.".format(name, *sides)
    answers = by_code[values.codes]
    if not negative and np.isnan(answers).any():
        note += " A blank is missing, never a no. If it means no, fill it in the file."
    return Answers(answers, positive, note)
