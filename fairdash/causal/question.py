"""A dataset, a graph and one sensitive column: all that a causal figure depends on."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from fairdash.causal.effects import Effects, estimate_effects
from fairdash.causal.graph import CausalGraph, Edges
from fairdash.causal.starter import completed
from fairdash.causal.structural import StructuralModel
from fairdash.data.dataset import Dataset
from fairdash.data.matching import find_column, match_key
from fairdash.data.screening import screen
from fairdash.errors import InputError
from fairdash.lazy import lazy
from fairdash.words import listed

DECISION = "the decision"
MOST_PEOPLE = 1_000_000
LARGE_GROUP = 100


def outcome_column(dataset: Dataset) -> str:
    """The column that the graph leads to: the label or, without one, the recorded decision."""
    roles = dataset.roles
    return str(roles.label or roles.decision or roles.score)


def input_columns(dataset: Dataset) -> tuple[str, ...]:
    """The columns that may stand between the group and the outcome."""
    roles = dataset.roles
    results = {roles.label, roles.decision, roles.score, roles.count, *roles.sensitive}
    named = (*dataset.features, *([roles.given] if roles.given else []))
    return tuple(column for column in dict.fromkeys(named) if column not in results)


def graph_of(dataset: Dataset, edges: Edges) -> CausalGraph:
    """The graph in force, spelled as the table is, with guesses where the edges say nothing."""
    columns = list(dataset.frame.columns)
    try:
        edges = tuple((find_column(columns, a), find_column(columns, b)) for a, b in edges)
    except InputError as problem:
        raise InputError(f"The causal graph does not fit the table. {problem}") from problem
    inputs = input_columns(dataset)
    if dataset.roles.audited and not edges:
        # An audit's columns have not been screened, and an ID or a name is nobody's cause.
        unfit = screen(dataset.frame, list(inputs), dataset.label)
        inputs = tuple(column for column in inputs if column not in unfit)
    return completed(edges, dataset.roles.sensitive, inputs, outcome_column(dataset))


@dataclass(frozen=True, eq=False)
class Question:
    dataset: Dataset
    graph: CausalGraph
    column: str
    """The sensitive column whose value is imagined to change."""

    @lazy
    def groups(self) -> pd.Categorical:
        """Each row's group in this column; missing for those that are not compared."""
        compared = self.dataset.grouping.compared(self.dataset.sensitive)
        return pd.Categorical(compared[self.column]).remove_unused_categories()

    @lazy
    def names(self) -> tuple[str, ...]:
        """The groups, largest first."""
        sizes = np.bincount(self.groups.codes.astype(np.intp) + 1, self.dataset.weight)[1:]
        return tuple(self.groups.categories[np.argsort(-sizes, kind="stable")])

    def group_named(self, name: object) -> str:
        for known in self.names:
            if match_key(known) == match_key(name):
                return known
        raise InputError(
            f'{self.column} has no group "{name}". Its groups are {listed(self.names, most=30)}.'
        )

    def widest_pair(self) -> tuple[str, str]:
        """The group that fares worst and the one that fares best, passing over small ones."""
        dataset = self.dataset
        outcome = dataset.label if dataset.label is not None else dataset.decision
        assert outcome is not None
        people = np.ones(len(outcome)) if dataset.weight is None else dataset.weight
        sums = pd.DataFrame({"people": people, "positive": people * outcome}).groupby(self.groups)
        sums = sums.sum()
        large = sums[sums.people >= LARGE_GROUP]
        sums = large if len(large) > 1 else sums
        order = (sums.positive / sums.people).sort_values(ascending=not dataset.roles.harmful).index
        return order[0], order[-1]

    def deciding(self) -> "Question":
        """The same, with a node for decisions, which may rest on any input in the graph."""
        inputs = {*input_columns(self.dataset), *self.dataset.roles.sensitive}
        arrows = [(node, DECISION) for node in self.graph.nodes if node in inputs]
        return replace(self, graph=CausalGraph([*self.graph.edges, *arrows]))

    def effects(
        self,
        outcome: str,
        values: np.ndarray,
        group: str,
        reference: str,
        rows: np.ndarray | None = None,
        seed: int = 0,
    ) -> Effects:
        """The effects on the node `outcome`, whose `values` belong to `rows` (by default, all)."""
        rows = np.arange(len(values)) if rows is None else rows
        kept = np.flatnonzero(self.groups.codes[rows] >= 0)
        notes = []
        if self.dataset.weight is not None:
            counts = self.dataset.weight[rows[kept]]
            if counts.sum() > MOST_PEOPLE:
                counts = counts * MOST_PEOPLE / counts.sum()
                notes.append(f"The counts were scaled down to {MOST_PEOPLE:,} people.")
            kept = np.repeat(kept, np.diff(np.rint(np.cumsum(counts)), prepend=0).astype(int))
        paths = self.graph.paths(self.column, outcome)
        if self.column not in self.graph.parents(outcome):
            notes.append(
                f"The graph has no arrow from {self.column} to {outcome}. The direct effect is "
                "estimated all the same: if it is not zero, the graph lacks an arrow."
            )
        frame = self.dataset.frame[[*paths.confounders, *paths.mediators]]
        effects = estimate_effects(
            frame.take(rows[kept]),
            self.groups[rows[kept]],
            values[kept],
            group=group,
            reference=reference,
            paths=paths,
            seed=seed,
        )
        return replace(effects, notes=(*effects.notes, *notes))

    def structure(self) -> StructuralModel:
        """How the inputs follow from the group. Other sensitive columns are the person's own."""
        sensitive = self.dataset.roles.sensitive
        frame = self.dataset.frame[[*sensitive, *input_columns(self.dataset)]]
        if self.dataset.weight is not None:
            frame = frame.sample(20_000, replace=True, weights=self.dataset.weight, random_state=0)
        return StructuralModel(frame, self.graph, sensitive)

    def value_in(self, group: str) -> Any:
        """What a twin in this group has in the sensitive column: its middle or commonest value."""
        values = self.dataset.frame[self.column][np.asarray(self.groups == group)]
        if self.column in self.dataset.grouping.bands:
            return values.quantile(0.5, interpolation="lower")
        return values.value_counts().index[0]
