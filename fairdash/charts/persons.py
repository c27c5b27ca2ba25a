"""People side by side, with the decisions that they get."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairdash.charts.contributions import written
from fairdash.charts.gaps import versions
from fairdash.charts.sentences import verb
from fairdash.study.analysis import Analysis
from fairdash.study.persons import fold_of, leading_columns, row_number
from fairdash.words import percent

MOST_COLUMNS = 40


def decision_words(analysis: Analysis, chance: float) -> str:
    if 0 < chance < 1:
        return f"{verb(analysis).capitalize()} by lot, {percent(chance, 0)}"
    return verb(analysis).capitalize() if chance else f"Not {verb(analysis)}"


def score_words(analysis: Analysis, score: float) -> str:
    return percent(score) if analysis.trains else f"{score:g}"


def name_of(analysis: Analysis, person: int) -> str:
    group = analysis.dataset.groups[person]
    return f"Row {row_number(analysis, person):,} · {written(group)}"


def side_by_side(
    analysis: Analysis, person: int, people: pd.DataFrame, titles: Sequence[str]
) -> pd.DataFrame:
    """A column for each of `people`: what `person`'s own model decides, and then their values.

    In an audit `people` are rows of the dataset, and the decisions are those made.
    """
    lines = {}
    for name, _, version in versions(analysis):
        score: np.ndarray | None
        if analysis.trains:
            score, chance = fold_of(version, person).pipeline.outputs(people)
        else:
            rows = analysis.frame.index.get_indexer(people.index)
            outcomes = version.outcomes
            chance = outcomes.decision[rows]
            score = None if outcomes.score is None else outcomes.score[rows]
        when = f" ({name.lower()})" * analysis.mitigated
        lines[f"Decision{when}"] = [decision_words(analysis, value) for value in chance]
        if score is not None:
            lines[f"Score{when}"] = [score_words(analysis, value) for value in score]
    dataset = analysis.dataset
    inputs = dict.fromkeys([*dataset.grouping.columns, *dataset.features])
    columns = (leading_columns(analysis.baseline) if analysis.trains else list(inputs))[
        :MOST_COLUMNS
    ]
    values = people[columns].astype(object).map(written).to_numpy().T
    # Only what differs from the first is written out, so that it stands out.
    values[:, 1:] = np.where(values[:, 1:] == values[:, :1], "same", values[:, 1:])
    table = pd.DataFrame([*lines.values(), *values], columns=list(titles))
    table.insert(0, " ", [*lines, *columns])
    return table
