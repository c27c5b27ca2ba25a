"""A first graph for a table that has none, from one simple role for each column."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product

from fairdash.causal.graph import CausalGraph, Edges
from fairdash.data.matching import name_words

CONFOUNDER, MEDIATOR, OTHER = "confounder", "mediator", "other"

_FIXED_AT_BIRTH = {"age", "sex", "gender", "race", "ethnicity", "birth", "born", "dob", "native"}


def fixed_at_birth(column: str) -> bool:
    """Whether the name suggests something that no other column can have caused."""
    return not _FIXED_AT_BIRTH.isdisjoint(name_words(str(column)))


def guess_causal_roles(columns: Iterable[str]) -> dict[str, str]:
    """The cautious guess: the group may have shaped anything that is not fixed at birth."""
    return {column: CONFOUNDER if fixed_at_birth(column) else MEDIATOR for column in columns}


def graph_from_roles(
    roles: Mapping[str, str], sensitive: Sequence[str], outcome: str | None = None
) -> Edges:
    """Confounders act on the group, the mediators and the outcome; mediators on the outcome.

    Columns with the role "other" stay out of the graph.
    """
    confounders, mediators = (
        [column for column in roles if roles[column] == role and column not in sensitive]
        for role in (CONFOUNDER, MEDIATOR)
    )
    causes = [*sensitive, *confounders]
    return (
        *product(confounders, [column for column in sensitive if not fixed_at_birth(column)]),
        *product(causes, mediators),
        *product([*causes, *mediators], [] if outcome is None else [outcome]),
    )


def completed(
    edges: Edges, sensitive: Sequence[str], inputs: Sequence[str], outcome: str | None = None
) -> CausalGraph:
    """The graph, with guessed arrows for a sensitive column or an outcome that it does not name.

    Without them, a graph drawn for another question would answer this one with "no effect".
    """
    guessed = graph_from_roles(guess_causal_roles(inputs), sensitive, outcome)
    if not edges:
        return CausalGraph(guessed)
    named = CausalGraph(edges).nodes
    edges += tuple(edge for edge in guessed if edge[0] in sensitive and edge[0] not in named)
    if outcome is not None and outcome not in named:
        edges += tuple((column, outcome) for column in named if column in (*inputs, *sensitive))
    return CausalGraph(edges)
