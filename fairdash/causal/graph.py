"""A causal graph over a table's columns, and what it implies for one cause and one outcome."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from fairdash.errors import InputError

Edge = tuple[str, str]
Edges = tuple[Edge, ...]


@dataclass(frozen=True)
class Paths:
    """The columns that matter to the effect of a sensitive column on an outcome."""

    confounders: tuple[str, ...]
    """Held fixed: they act on the outcome or a mediator, and the group does not act on them."""
    mediators: tuple[str, ...]
    """On a chain of arrows from the group to the outcome."""


class CausalGraph:
    """(cause, effect) arrows without a cycle. A column that no arrow names has no relatives.

    Every answer lists causes before their effects, whatever order the arrows were given in.
    """

    def __init__(self, edges: Iterable[Edge]) -> None:
        import networkx as nx

        self.edges: Edges = tuple(dict.fromkeys((cause, effect) for cause, effect in edges))
        graph = nx.DiGraph(self.edges)
        if not nx.is_directed_acyclic_graph(graph):
            loop = [cause for cause, _ in nx.find_cycle(graph)]
            raise InputError(
                f"The arrows form a cycle: {' → '.join(map(str, [*loop, loop[0]]))}. "
                "A column cannot be its own cause, so remove or reverse one of these arrows."
            )
        self.nodes: tuple[str, ...] = tuple(nx.lexicographical_topological_sort(graph, key=str))
        self._graph = graph
        self._reach = nx.transitive_closure_dag(graph)

    def parents(self, *columns: str) -> tuple[str, ...]:
        return self._ordered(cause for cause, _ in self._graph.in_edges(list(columns)))

    def ancestors(self, *columns: str) -> tuple[str, ...]:
        return self._ordered(cause for cause, _ in self._reach.in_edges(list(columns)))

    def descendants(self, *columns: str) -> tuple[str, ...]:
        return self._ordered(effect for _, effect in self._reach.out_edges(list(columns)))

    def paths(self, sensitive: str, outcome: str) -> Paths:
        """The mediators, and the adjustment set that gives the least variance (Henckel et al.)."""
        if outcome in self.ancestors(sensitive):
            raise InputError(
                f"The graph makes {outcome} a cause of {sensitive}, so {sensitive} can have no "
                "effect on it. Reverse or remove that chain of arrows."
            )
        affected = {sensitive, *self.descendants(sensitive)}
        mediators = self._ordered((affected - {sensitive}) & set(self.ancestors(outcome)))
        return Paths(self._ordered(set(self.parents(*mediators, outcome)) - affected), mediators)

    def restricted(self, columns: Collection[str]) -> "CausalGraph":
        """The graph on these columns alone: a chain through any other becomes one arrow."""
        graph = self._graph.copy()
        for node in self.nodes:
            if node not in columns:
                graph.add_edges_from([(a, b) for a in graph.pred[node] for b in graph.succ[node]])
                graph.remove_node(node)
        return CausalGraph(graph.edges)

    def _ordered(self, columns: Iterable[str]) -> tuple[str, ...]:
        chosen = set(columns)
        return tuple(node for node in self.nodes if node in chosen)
