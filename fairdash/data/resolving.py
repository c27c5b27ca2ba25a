"""Roles as the user typed them, checked against the table and spelled its way."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from fairdash.data.matching import find_column
from fairdash.data.roles import Roles
from fairdash.errors import InputError

_SINGLE = ("label", "decision", "score", "count", "given", "reviewer", "item", "affinity")
_SEVERAL = ("sensitive", "drop", "keep", "legitimate")
_PER_COLUMN = ("bands", "merge", "groups")


def columns_named(roles: Roles) -> set[str]:
    single = {getattr(roles, role) for role in _SINGLE} - {None}
    return single.union(*(getattr(roles, role) for role in _SEVERAL))


def resolve(columns: Iterable[str], roles: Roles) -> Roles:
    columns = list(columns)
    changes: dict[str, Any] = {}
    for role in _SINGLE:
        if (name := getattr(roles, role)) is not None:
            changes[role] = find_column(columns, name)
    for role in _SEVERAL:
        changes[role] = tuple(dict.fromkeys(find_column(columns, n) for n in getattr(roles, role)))
    for role in _PER_COLUMN:
        given = {find_column(columns, name): value for name, value in getattr(roles, role).items()}
        changes[role] = {name: given[name] for name in changes["sensitive"] if given.get(name)}
    roles = replace(roles, **changes)
    _check(roles)
    return roles


def _check(roles: Roles) -> None:
    if not roles.sensitive:
        raise InputError("Choose at least one sensitive column (--sensitive), such as sex or age.")
    if not roles.label and not roles.audited and not roles.clusters:
        raise InputError("Choose the column that holds the true outcome (--label).")
    if roles.score and not roles.decision and roles.threshold is None:
        raise InputError(
            f"Give the threshold (--threshold) from which {roles.score} is a positive decision."
        )
    for role in _SINGLE:
        if (name := getattr(roles, role)) in roles.sensitive:
            raise InputError(
                f"{name} is both the {role} column and a sensitive column. Change one of them."
            )
