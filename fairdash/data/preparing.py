"""Applies roles to a table, accounting for every row."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.data.answers import Answers, numbers_in, read_answers
from fairdash.data.dataset import Dataset
from fairdash.data.filters import passes
from fairdash.data.grouping import Grouping, default_cuts, intersect
from fairdash.data.limits import MAX_GROUPS, check_shape
from fairdash.data.matching import as_categories, match_key
from fairdash.data.resolving import resolve
from fairdash.data.roles import Roles
from fairdash.data.screening import screen
from fairdash.data.table import Table
from fairdash.errors import InputError
from fairdash.words import counted, listed


def prepare(table: Table, roles: Roles, task: str = "classification") -> Dataset:
    """The rows that the roles can use. For regression the label stays an amount."""
    roles = resolve(table.frame.columns, roles)
    values, answers = _role_values(table.frame, roles, task)
    used, left_out = _usable_rows(table, roles, values)
    positive = [value for answer in answers.values() for value in answer.positive]
    roles = replace(roles, positive=tuple(dict.fromkeys(positive)))

    positions = np.flatnonzero(used)
    if roles.count and not roles.audited:
        # Splits are of people, so each gets a row.
        people = values.pop("count")[positions]
        check_shape(int(people.sum()), len(table.frame.columns))
        positions = np.repeat(positions, people.astype(np.intp))
    whole = len(positions) == len(used) and used.all()
    frame = table.frame if whole else table.frame.take(positions)
    values = {role: column if whole else column[positions] for role, column in values.items()}
    label = _checked_label(values["label"], roles, task) if roles.label else None

    repeats = None if table.repeats is None else table.repeats[positions]
    if repeats is not None:
        values["count"] = repeats * values.get("count", 1.0)

    grouping = Grouping.learn(frame, roles, repeats)
    sensitive = grouping.sensitive(frame)
    groups = _occurring(intersect(sensitive))
    compared = _compared_groups(grouping, sensitive, groups)
    features, excluded = _model_inputs(frame, roles, label)
    return Dataset(
        frame=frame,
        roles=roles,
        features=features,
        excluded=excluded,
        grouping=grouping,
        sensitive=sensitive,
        groups=groups,
        compared=compared,
        label=label,
        decision=values.get("decision"),
        score=None if roles.score in table.thinned else values.get("score"),
        weight=values.get("count"),
        given=strata(frame[roles.given], repeats) if roles.given else None,
        rows_read=table.count(np.ones_like(used)) + sum(table.skipped.values()),
        left_out=table.skipped | left_out,
        notes=(
            *left_out_notes(left_out),
            *(answer.note for answer in answers.values()),
            *(f"{name} is not a model input: it {why}." for name, why in excluded.items()),
        ),
    )


def strata(column: pd.Series, repeats: np.ndarray | None = None) -> pd.Categorical:
    """A column to split by, with amounts cut into bands."""
    name = str(column.name)
    return Grouping((name,), {name: default_cuts(column, repeats)}, {}, {}).unmerged(column)


def _role_values(
    frame: pd.DataFrame, roles: Roles, task: str
) -> tuple[dict[str, np.ndarray], dict[str, Answers]]:
    """Each role's numbers for every row of the table, NaN where missing."""
    amounts = ["score", "count", *["label"] * (task == "regression")]
    values = {
        role: numbers_in(frame[name], role) for role in amounts if (name := getattr(roles, role))
    }
    if "count" in values and ((values["count"] < 0) | (values["count"] % 1 > 0)).any():
        raise InputError(f"The count column {roles.count} must hold whole numbers from 0 up.")
    if task == "regression":
        # An amount in the file is itself the decision.
        return values | ({"decision": values["score"]} if roles.score else {}), {}
    answers = read_answers(frame, roles)
    return values | {role: answer.values for role, answer in answers.items()}, answers


def outside_filters(frame: pd.DataFrame, roles: Roles) -> dict[str, np.ndarray]:
    return {f'outside the filter "{text}"': ~passes(frame, text) for text in roles.where}


def remaining(table: Table, unusable: dict[str, np.ndarray]) -> tuple[np.ndarray, dict[str, int]]:
    """Which rows are left, and how many were lost, each to the first reason that applies."""
    used, left_out = np.ones(len(table.frame), dtype=bool), {}
    for reason, rows in unusable.items():
        if lost := table.count(used & rows):
            left_out[reason] = lost
            used &= ~rows
    if not used.any():
        reasons = listed(f"{rows:,} {reason}" for reason, rows in left_out.items())
        raise InputError(f"No rows are left: {reasons or 'the table is empty'}.")
    return used, left_out


def left_out_notes(left_out: dict[str, int]) -> tuple[str, ...]:
    return tuple(f"Left out {counted(rows, 'row')} {why}." for why, rows in left_out.items())


def _usable_rows(
    table: Table, roles: Roles, values: dict[str, np.ndarray]
) -> tuple[np.ndarray, dict[str, int]]:
    frame = table.frame
    unusable = outside_filters(frame, roles)
    for role in ("count", "score", "decision", "label"):
        if role in values:
            unusable[f"with no {role}"] = np.isnan(values[role])
    if "count" in values:
        unusable["with a count of zero"] = values["count"] == 0
    used, left_out = remaining(table, unusable)
    if "with no label" in left_out and "decision" in values:
        unlabelled = unusable.pop("with no label")
        decided, _ = remaining(table, unusable)
        _check_labels_are_not_selective(values["decision"], decided, unlabelled, roles)
    return used, left_out


def _check_labels_are_not_selective(
    decision: np.ndarray, used: np.ndarray, unlabelled: np.ndarray, roles: Roles
) -> None:
    # Only those who got the loan can repay it. Among them everyone was selected: no gap at all.
    if len(pd.unique(decision[used & ~unlabelled])) == 1 < len(pd.unique(decision[used])):
        raise InputError(
            f"{roles.label} is known only for people who all got the same decision, so it cannot "
            "judge the decisions. Audit them without a true outcome."
        )


def _checked_label(label: np.ndarray, roles: Roles, task: str) -> np.ndarray:
    if np.ptp(label) == 0:
        if task == "regression":
            raise InputError(f"{roles.label} is the same in every row. Choose another column.")
        same = "positive" if label[0] else "negative"
        raise InputError(
            f"{roles.label} has only one class: it is {same} in every row. "
            "Choose another column, or other positive values."
        )
    return label if task == "regression" else label.astype(np.int8)


def _occurring(groups: pd.Categorical) -> pd.Categorical:
    sizes = np.bincount(groups.codes.astype(np.intp) + 1, minlength=len(groups.categories) + 1)
    return groups if sizes[1:].all() else groups.remove_unused_categories()


def _compared_groups(
    grouping: Grouping, sensitive: pd.DataFrame, groups: pd.Categorical
) -> tuple[str, ...]:
    columns = listed(grouping.columns)
    if len(groups.categories) > MAX_GROUPS:
        raise InputError(
            f"There are {len(groups.categories):,} groups in {columns}, and the limit is "
            f"{MAX_GROUPS}. Choose fewer sensitive columns, or merge groups."
        )
    for name, chosen in grouping.chosen.items():
        present = as_categories(sensitive[name]).categories
        for group in chosen:
            if match_key(group) not in map(match_key, present):
                raise InputError(f'{name} has no group "{group}". It has {listed(present)}.')
    if grouping.chosen:
        groups = _occurring(intersect(grouping.compared(sensitive)))
    compared = tuple(groups.categories)
    if len(compared) < 2:
        found = f'only one group, "{compared[0]}"' if compared else "no group"
        raise InputError(
            f"There is {found}, in {columns}, so there is nothing to compare. "
            "Choose another sensitive column, or more groups."
        )
    return compared


def _model_inputs(
    frame: pd.DataFrame, roles: Roles, label: np.ndarray | None
) -> tuple[tuple[str, ...], dict[str, str]]:
    taken = {roles.label, roles.decision, roles.score, roles.count, *roles.drop}
    candidates = [name for name in frame.columns if name not in taken]
    if roles.audited:
        return tuple(candidates), {}
    doubtful = [name for name in candidates if name not in (*roles.sensitive, *roles.keep)]
    excluded = screen(frame, doubtful, label)
    features = tuple(name for name in candidates if name not in excluded)
    if not features:
        raise InputError("No column is left for the model to learn from. Leave out fewer columns.")
    return features, excluded
