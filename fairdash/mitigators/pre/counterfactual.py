"""Counterfactually fair learning (Kusner, Loftus, Russell and Silva, 2017)."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.causal.graph import CausalGraph, Edges
from fairdash.causal.starter import completed
from fairdash.causal.structural import AmountsModel
from fairdash.data.matching import match_key
from fairdash.errors import InputError
from fairdash.mitigators.base import Wrapper
from fairdash.mitigators.rows import Rows
from fairdash.words import listed


class Counterfactual(Wrapper):
    """Trains on what a person shares with their counterfactual twin.

    That is the columns which the group does not affect, and the residual of each number that it
    does. An affected category has no residual that would hide the group, so it is left out.
    """

    graph: Edges = ()
    """(cause, effect) pairs. Without any, the group affects all that is not fixed at birth."""

    def _fit(self, rows: Rows) -> None:
        self.structure_ = None
        self.dropped_: list[str] = []
        if self.strength:
            sensitive = list(rows.sensitive)
            frame = _with_groups(rows)
            graph = completed(_spelled_as(frame, self.graph), sensitive, list(rows.X))
            self.structure_ = AmountsModel(frame, graph, sensitive)
            self._review(rows, self.structure_, graph)
        self._fit_inner(rows)

    def _inputs(self, rows: Rows) -> Rows:
        if self.structure_ is None:
            return rows
        residuals = self.structure_.residuals(_with_groups(rows))
        X = rows.without({*rows.sensitive, *self.structure_.descendants} - {*residuals}).X
        for name, residual in residuals.items():
            X[name] = residual.to_numpy()
        return replace(rows, X=X)

    def _review(self, rows: Rows, structure: AmountsModel, graph: CausalGraph) -> None:
        inputs = self._inputs(rows.take(np.arange(1))).X
        removed = [name for name in structure.descendants if name not in inputs]
        adjusted = [name for name in structure.descendants if name in inputs]
        read = {cause for name in adjusted for cause in structure.mechanisms[name].design.terms}
        self.dropped_ = [name for name in removed if name not in read]
        if not len(inputs.columns):
            raise InputError(
                "Counterfactual training has nothing to learn from: the graph lets the group "
                "affect every column, and none holds an amount. On the Causes page, remove the "
                "arrows into columns that the group does not affect."
            )
        if not self.graph:
            self.notes_.append(
                "No causal graph was given, so the group is taken to affect every column that "
                "is not fixed at birth. Draw one on the Causes page."
            )
        if outside := [name for name in inputs if name not in graph.nodes]:
            self.notes_.append(f"Not in the graph, so used unchanged: {listed(outside, most=5)}.")
        if adjusted:
            self.notes_.append(f"The group's influence was taken out of {listed(adjusted)}.")
        if removed:
            self.notes_.append(
                f"Left out, as categories or rare counts that the group affects: {listed(removed)}."
            )
        if not structure.descendants:
            self.notes_.append(
                "In the graph the group affects no other input, so this equals unawareness."
            )


def _spelled_as(frame: pd.DataFrame, edges: Edges) -> Edges:
    names = {match_key(name): name for name in frame}

    def spelled(name: str) -> str:
        return name if name in frame else names.get(match_key(name), name)

    return tuple((spelled(cause), spelled(effect)) for cause, effect in edges)


def _with_groups(rows: Rows) -> pd.DataFrame:
    """The inputs and the sensitive columns, in their original values where `X` has them."""
    frame = rows.X.copy(deep=False)
    for name, column in rows.sensitive.items():
        if name not in frame:
            frame[name] = column.array
    return frame
