"""Each row's score and decision, beside the user's own columns."""

from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from fairdash.data.grouping import intersect, renamed
from fairdash.data.matching import find_column, match_key
from fairdash.data.reading import read_table
from fairdash.data.table import AmbiguousFile, ReadOptions, Table
from fairdash.errors import InputError
from fairdash.study.analysis import Analysis
from fairdash.words import counted, listed

NO_SCORE = "no score, so no decision"
NEW_GROUP = "a missing or new group, given the overall rule"
NEW_VALUE = "a value that the study never saw"
NEW_BLANK = "a blank where the study had none, so the decision is less certain"


def evaluated_decisions(analysis: Analysis) -> pd.DataFrame:
    """The rows that the figures come from, each decided by a pipeline that never saw it."""
    frame, outcomes = analysis.frame, analysis.outcomes
    added = {"row": frame.index.to_numpy() + 1}
    added |= _answers(analysis, frame, outcomes.score, outcomes.decision)
    if analysis.mitigated:
        before = _answers(analysis, frame, None, analysis.baseline.outcomes.decision)
        added |= {f"baseline_{name}": values for name, values in before.items()}
    return beside(frame, added)


def why_no_rule(analysis: Analysis) -> str | None:
    """Why the study cannot decide on new people, or None if it can."""
    roles = analysis.study.roles
    if roles.audited and (roles.score is None or roles.threshold is None):
        return (
            "This study measures decisions that were already made, so it has no rule for new "
            "people. Train a model, or give a score column with its threshold."
        )
    return None


def decide_on(analysis: Analysis, source: Any, reading: ReadOptions | None = None) -> pd.DataFrame:
    """Every row of another file or frame, with the fitted pipeline's score and decision.

    What the user should know of the whole file is in the result's `attrs["notes"]`.
    """
    if reason := why_no_rule(analysis):
        raise InputError(reason)
    pipeline, own = analysis.pipeline, analysis.table.frame
    needed = [name for name in pipeline.columns if name in pipeline.used_columns()]
    table, names = _read_alike(analysis.table, source, needed, reading or ReadOptions())
    known = pd.DataFrame({name: _respelled(table.frame[names[name]], own[name]) for name in names})
    # A column that the pipeline ignores, such as a hidden sensitive one, need not be there.
    absent = [name for name in pipeline.columns if name not in names]
    people = known.join(own[absent].iloc[:0].reindex(known.index))
    outputs = pipeline.outputs(people)
    unscored = np.isnan(outputs.score)
    others = table.frame.drop(columns=list(names.values()))
    content = pd.concat([known, others], axis=1)
    added = _answers(analysis, content, outputs.score, np.where(unscored, np.nan, outputs.chance))
    remarks = {NO_SCORE: unscored} | _unfamiliar(analysis, people, needed)
    remarks = {text: rows for text, rows in remarks.items() if rows.any()}
    if remarks:
        added["note"] = np.select(list(remarks.values()), list(remarks), "")
    result = beside(source if isinstance(source, pd.DataFrame) else table.frame, added)
    result.attrs["notes"] = [
        *(f"{counted(rows.sum(), 'row')}: {text}." for text, rows in remarks.items()),
        *table.notes,
    ]
    return result


def _read_alike(
    first: Table, source: Any, needed: list[str], reading: ReadOptions
) -> tuple[Table, dict[str, str]]:
    """The source with the study's column types, and its name for each of the study's columns."""
    if first.options.header == 0 and reading.header is None:
        reading = replace(reading, header=0)
    table = read_table(source, reading, used=())
    names: dict[str, str] = {}
    for name in first.frame.columns:
        try:
            found = find_column(table.frame.columns, name)
        except InputError:
            continue
        if found not in names.values() and (found == name or found not in first.frame.columns):
            names[name] = found
    if absent := [name for name in needed if name not in names]:
        raise InputError(
            f"The file lacks {listed(absent)}, which the pipeline needs. "
            f"Its columns are {listed(table.frame.columns, 30)}."
        )
    types = {names[name]: first.guessed.types[name] for name in needed}
    if types.items() <= table.guessed.types.items():
        return table, names
    reading = replace(reading, types=types)
    while True:
        try:
            return read_table(source, reading, used=list(types)), names
        except AmbiguousFile as doubt:
            # Numbers and dates that fit either convention follow the first file's.
            usual = getattr(first.guessed, doubt.field)
            if usual is None or getattr(reading, doubt.field) is not None:
                raise
            reading = replace(reading, **{doubt.field: usual})


def _respelled(column: pd.Series, like: pd.Series) -> Any:
    """Text as the study's table spells it. A spreadsheet drops the zeros of a code like "007"."""
    if column.dtype != "category" or like.dtype != "category":
        return column
    if column.cat.categories.isin(like.cat.categories).all():
        return column
    spelling = {match_key(name): name for name in like.cat.categories}
    spelling = {k.lstrip("0") or "0": n for k, n in spelling.items() if k.isdigit()} | spelling
    names = [spelling.get(match_key(name), name) for name in column.cat.categories]
    return renamed(column.cat.codes.to_numpy(), names)


def _unfamiliar(
    analysis: Analysis, people: pd.DataFrame, needed: list[str]
) -> dict[str, np.ndarray]:
    if analysis.study.epsilon is not None:
        return {}  # Saying that a value is new would tell what the training rows hold.
    dataset, found = analysis.dataset, {}
    if set(dataset.grouping.columns) <= set(needed):
        groups = intersect(dataset.grouping.sensitive(people))
        found[NEW_GROUP] = ~groups.isin(dataset.groups.categories)
    inputs = people[[name for name in needed if name not in dataset.grouping.columns]]
    found[NEW_VALUE] = np.zeros(len(people), dtype=bool)
    for name, column in inputs.select_dtypes("category").items():
        seen = dataset.frame[name].dropna().unique().tolist()
        found[NEW_VALUE] |= (column.notna() & ~column.isin(seen)).to_numpy()
    if analysis.trains:
        always_filled = dataset.frame[inputs.columns].notna().all()
        found[NEW_BLANK] = inputs.loc[:, always_filled].isna().any(axis=1).to_numpy()
    return found


def _answers(
    analysis: Analysis, people: pd.DataFrame, score: np.ndarray | None, chance: np.ndarray
) -> dict[str, Any]:
    if analysis.study.task == "regression":
        return {"prediction": chance}
    answers = {} if score is None else {"score": score}
    decision = chance
    if (chance % 1 > 0).any():
        # Imported here so that an audit does not load scikit-learn.
        from fairdash.mitigators.rows import draw

        # A lot must not depend on the outcome, which new people do not have yet.
        content = people.drop(columns=[analysis.dataset.roles.label], errors="ignore")
        answers["chance"] = chance
        decision = np.where(np.isnan(chance), np.nan, draw(chance, content, analysis.study.seed))
    return answers | {"decision": pd.array(decision.astype(float), dtype="Int8")}


def beside(frame: pd.DataFrame, added: dict[str, Any]) -> pd.DataFrame:
    """The frame with new columns, under names that it does not use in any letter case."""
    taken = {match_key(str(name)) for name in frame.columns}
    prefix = next(
        start
        for start in (f"fairdash{number if number > 1 else ''}_" for number in count(1))
        if not any(name.startswith(start) for name in taken)
    )
    return frame.assign(**{prefix + name: values for name, values in added.items()})
