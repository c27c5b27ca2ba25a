"""`fairdash.causal_effects`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from fairdash.causal.assumptions import effect_assumptions
from fairdash.causal.effects import Effects
from fairdash.causal.graph import Edges
from fairdash.causal.question import Question, graph_of, outcome_column
from fairdash.data.matching import as_text, match_key
from fairdash.data.preparing import prepare
from fairdash.data.reading import read_table
from fairdash.data.roles import Roles
from fairdash.data.table import ReadOptions
from fairdash.errors import InputError
from fairdash.words import counted


@dataclass(frozen=True)
class CausalEffects:
    rows: dict[str, int]
    reference: str
    effects: dict[str, Effects]
    """For each group but the reference."""
    graph: Edges
    assumptions: tuple[str, ...]
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        paths = next(iter(self.effects.values())).paths
        return {
            "rows": self.rows,
            "reference": self.reference,
            "effects": {group: effects.to_dict() for group, effects in self.effects.items()},
            "graph": [list(edge) for edge in self.graph],
            "confounders": list(paths.confounders),
            "mediators": list(paths.mediators),
            "assumptions": list(self.assumptions),
            "notes": list(self.notes),
        }


def causal_effects(
    table: str | Path | pd.DataFrame,
    *,
    outcome: str,
    sensitive: str,
    positive: Any = None,
    reference: Any = None,
    graph: Iterable[Sequence[str]] = (),
    at_least: float | None = None,
    count: str | None = None,
    encoding: str | None = None,
    seed: int = 0,
) -> CausalEffects:
    """How the chance of a positive outcome changes on moving from the reference to each group.

    `graph` holds (cause, effect) pairs of columns. The reference is by default the group with the
    highest rate. `effects[group]` has the observed gap, the total effect, the effect on
    the reference group's own members (`ett`), and the direct and indirect parts of the total.
    """
    columns, edges = _texts(sensitive), _edges(graph)
    if len(columns) != 1:
        raise InputError("Causal effects are of one sensitive column at a time. Give exactly one.")
    roles = Roles(columns, outcome, _texts(positive), at_least, count=count)
    dataset = prepare(read_table(table, ReadOptions(encoding=encoding)), roles)
    question = Question(dataset, graph_of(dataset, edges), dataset.roles.sensitive[0])
    base = question.widest_pair()[1] if reference is None else question.group_named(reference)
    outcome, label = outcome_column(dataset), dataset.label
    assert label is not None
    effects = {
        group: question.effects(outcome, label, group, base, seed=seed)
        for group in question.names
        if group != base
    }

    notes = [note for found in effects.values() for note in found.notes]
    if len(question.graph.edges) > len({tuple(map(match_key, edge)) for edge in edges}):
        notes.append(
            f"The graph did not name both {question.column} and {outcome}, so arrows were guessed."
        )
    unknown = question.groups.isna()
    if unknown.any():
        notes.append(f"Left out {counted(unknown.sum(), 'row')} with no {question.column}.")
    used = dataset.frame.index[~unknown].nunique()
    paths = question.graph.paths(question.column, outcome)
    return CausalEffects(
        rows={"read": dataset.rows_read, "used": used, "evaluated": used},
        reference=base,
        effects=effects,
        graph=question.graph.edges,
        assumptions=tuple(effect_assumptions(paths, question.column, outcome)),
        notes=tuple(dict.fromkeys([*_row_notes(dataset.notes), *notes])),
    )


def _row_notes(notes: Iterable[str]) -> list[str]:
    # No model is trained here: the graph alone says which columns count.
    return [note for note in notes if "is not a model input" not in note]


def _texts(values: Any) -> tuple[str, ...]:
    if values is None:
        return ()
    return tuple(map(as_text, values if pd.api.types.is_list_like(values) else [values]))


def _edges(graph: Iterable[Sequence[str]] | None) -> Edges:
    edges = []
    for edge in [] if graph is None else graph:
        if len(pair := _texts(edge)) != 2:
            raise InputError(f"Each arrow of the graph is a (cause, effect) pair, unlike {edge!r}.")
        edges.append((pair[0], pair[1]))
    return tuple(edges)
