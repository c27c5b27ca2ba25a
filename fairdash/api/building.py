"""From a source and options to an analysis."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from fairdash.api.options import number
from fairdash.data.matching import as_text
from fairdash.data.reading import read_table
from fairdash.data.resolving import columns_named
from fairdash.data.streaming import stream_table, too_large_to_hold
from fairdash.errors import InputError
from fairdash.mitigators.catalogue import entry_for
from fairdash.models.learners import LEARNERS
from fairdash.models.settings import changed_settings
from fairdash.study.analysis import Analysis
from fairdash.study.saving import load_study
from fairdash.study.study import Step, Study
from fairdash.tasks.kinds import completed

Source: TypeAlias = str | Path | bytes | pd.DataFrame


def build_analysis(source: Source, options: Mapping[str, Any], stream: bool = False) -> Analysis:
    """`options` as `checked_options` returns them. With `stream`, a huge file may be counted."""
    study = build_study(options)
    roles = study.roles
    path = Path(source).expanduser() if isinstance(source, str | Path) else None
    if stream and path and _needs_only_counts(study, options) and too_large_to_hold(path):
        return Analysis(stream_table(path, study.reading, roles), study)
    # A doubt about a column that an audit never reads must not stop it.
    narrow = roles.audited and not roles.where and not options.get("subgroups")
    table = read_table(source, study.reading, used=columns_named(roles) if narrow else None)
    return Analysis(table, study)


def _needs_only_counts(study: Study, options: Mapping[str, Any]) -> bool:
    needs_rows = study.mitigators or any(map(options.get, ("subgroups", "report", "decisions")))
    return study.roles.audited and study.task == "classification" and not needs_rows


def build_study(options: Mapping[str, Any]) -> Study:
    study = Study()
    if path := options.get("study"):
        try:
            study = load_study(Path(path).read_bytes())
        except OSError as error:
            raise InputError(f"The study {path} cannot be opened: {error.strerror}.") from error
    values = {name: _PARSERS.get(name, lambda v: v)(value) for name, value in options.items()}
    study = _overridden(study, values)
    study = replace(
        study, reading=_overridden(study.reading, values), roles=_overridden(study.roles, values)
    )
    if "mitigate" in values:
        study = study.with_steps(*values["mitigate"])
    return completed(_with_settings(study, values.get("setting", {})))


def _overridden(choices: Any, values: Mapping[str, Any]) -> Any:
    names = (field.name for field in fields(choices))
    return replace(choices, **{name: values[name] for name in names if name in values})


def _pairs(name: str, given: Any, sign: str = "=") -> Iterator[tuple[str, Any]]:
    """A mapping's items, or the same from texts such as "age=25|45"."""
    for item in given.items() if isinstance(given, Mapping) else given:
        parts = item.split(sign, 1) if isinstance(item, str) else item
        if not isinstance(parts, list | tuple) or len(parts) != 2:
            raise InputError(f'{name} takes two parts with "{sign}" between them, not "{item}".')
        yield as_text(parts[0]).strip(), parts[1]


def _parts(value: Any) -> tuple[str, ...]:
    if isinstance(value, str):
        return tuple(part.strip() for part in value.split("|"))
    return _texts(value if pd.api.types.is_list_like(value) else [value])


def _texts(values: Any) -> tuple[str, ...]:
    return tuple(map(as_text, values))


def _key(text: str) -> str:
    return text.strip().lower().replace("-", "_")


def _merges(given: Any) -> dict[str, dict[str, str]]:
    merges: dict[str, dict[str, str]] = {}
    for column, rule in _pairs("merge", given, ":"):
        renames = rule.items() if isinstance(rule, Mapping) else _pairs("merge", [rule])
        for olds, new in renames:
            merges.setdefault(column, {}).update(dict.fromkeys(_parts(olds), as_text(new).strip()))
    return merges


def _steps(given: Any) -> list[Step]:
    if isinstance(given, Mapping):
        chosen = list(given.items())
    else:
        chosen = [(key, text or None) for key, _, text in (str(t).partition("=") for t in given)]
    return [
        Step.of(key, None if strength is None else number(f"The strength of {key}", strength))
        for key, strength in chosen
    ]


_PARSERS: dict[str, Any] = {
    **dict.fromkeys(("sensitive", "positive", "drop", "keep", "where", "legitimate"), _texts),
    **dict.fromkeys(("model", "notion", "task"), _key),
    "bands": lambda given: {
        column: tuple(number("A cut", cut) for cut in _parts(cuts))
        for column, cuts in _pairs("bands", given)
    },
    "groups": lambda given: {column: _parts(names) for column, names in _pairs("groups", given)},
    "merge": _merges,
    "types": lambda given: {column: _key(kind) for column, kind in _pairs("types", given)},
    "graph": lambda given: tuple((a, as_text(b).strip()) for a, b in _pairs("graph", given, "->")),
    "mitigate": _steps,
    "setting": lambda given: dict(_pairs("setting", given)),
}


def _with_settings(study: Study, settings: Mapping[str, Any]) -> Study:
    for path, value in settings.items():
        owner, _, name = map(_key, path.partition("."))
        if owner in ("model", study.model) and study.model in LEARNERS:
            given = study.model_settings | {name: value}
            changed = changed_settings(study.model, LEARNERS[study.model].settings, given)
            study = replace(study, model_settings=changed)
        elif step := study.step(entry_for(owner).key):
            study = study.with_step(Step.of(owner, step.strength, **step.settings | {name: value}))
        else:
            raise InputError(f"The setting {path} is for a mitigator that is not in use.")
    return study
