"""Other graphs that a reasonable person might have drawn, to see whether a finding survives."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import mutual_info_score

from fairdash.causal.discovery import coarse_codes
from fairdash.causal.graph import CausalGraph, Edges
from fairdash.causal.starter import fixed_at_birth

MOST_SINGLE_CHANGES = 4


@dataclass(frozen=True)
class Variant:
    change: str
    edges: Edges


def plausible_graphs(
    graph: CausalGraph, frame: pd.DataFrame, groups: np.ndarray, sensitive: str, outcome: str
) -> list[Variant]:
    """The graph as drawn, then graphs that give the columns most tied to the group another role.

    Graphs that lead to the same estimate are listed once.
    """
    paths = graph.paths(sensitive, outcome)
    ties = {
        column: mutual_info_score(groups, coarse_codes(frame[column]))
        for column in (*paths.mediators, *paths.confounders)
    }
    variants = [Variant("As drawn", graph.edges)]
    for column in sorted(ties, key=lambda name: -ties[name])[:MOST_SINGLE_CHANGES]:
        if column in paths.mediators:
            edges = _as_confounders(graph, sensitive, (column,))
            variants.append(Variant(f"{column} is not shaped by {sensitive}", edges))
        elif fixed_at_birth(column):
            edges = tuple(edge for edge in graph.edges if column not in edge)
            variants.append(Variant(f"{column} plays no part", edges))
        else:
            edges = _as_mediator(graph, sensitive, column)
            variants.append(Variant(f"{column} is shaped by {sensitive}", edges))
    edges = _as_confounders(graph, sensitive, paths.mediators)
    variants.append(Variant(f"Nothing else is shaped by {sensitive}", edges))
    edges = tuple(edge for edge in graph.edges if edge[0] not in paths.confounders)
    variants.append(Variant("There are no confounders", edges))

    distinct: dict[frozenset[tuple[str, bool]], Variant] = {}
    for variant in variants:
        found = CausalGraph(variant.edges).paths(sensitive, outcome)
        roles = frozenset((c, c in found.mediators) for c in (*found.confounders, *found.mediators))
        distinct.setdefault(roles, variant)
    return list(distinct.values())


def _as_confounders(graph: CausalGraph, sensitive: str, columns: tuple[str, ...]) -> Edges:
    """Cut every chain from the group to the columns, so their own causes are freed too."""
    freed = {*columns, *graph.ancestors(*columns)}
    return tuple(edge for edge in graph.edges if edge[0] != sensitive or edge[1] not in freed)


def _as_mediator(graph: CausalGraph, sensitive: str, column: str) -> Edges:
    shaped = {column, *graph.descendants(column)}
    kept = (edge for edge in graph.edges if edge[1] != sensitive or edge[0] not in shaped)
    return (*kept, (sensitive, column))
