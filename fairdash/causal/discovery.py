"""A suggested graph, from the PC algorithm in causal-learn."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from sklearn.metrics import mutual_info_score

from fairdash.causal.graph import CausalGraph, Edge, Edges
from fairdash.causal.regression import common_codes, finite_numbers
from fairdash.causal.starter import fixed_at_birth

MOST_COLUMNS = 10
MOST_ROWS = 5_000
LEVELS = 6


def coarse_codes(column: pd.Series) -> np.ndarray:
    """A few codes for any column, so that one test serves numbers, categories and curves."""
    numbers = finite_numbers(column)
    if numbers is not None and numbers.nunique() > LEVELS:
        cuts = np.unique(numbers.quantile(np.arange(1, LEVELS) / LEVELS))
        column = pd.Series(np.searchsorted(cuts, numbers)).where(numbers.notna().to_numpy())
    return common_codes(column, LEVELS + 1)


def suggest_graph(
    frame: pd.DataFrame, sensitive: Sequence[str], outcome: str, seed: int = 0
) -> Edges:
    """Arrows among the sensitive columns, the outcome and the columns most tied to them.

    Data alone seldom settles a direction. So arrows leave the sensitive columns and what is fixed
    at birth, arrows enter the outcome, and any still open follow the order of the columns.
    """
    from causallearn.search.ConstraintBased.PC import pc

    frame = frame.sample(min(len(frame), MOST_ROWS), random_state=seed)
    codes = {name: coarse_codes(column) for name, column in frame.items()}
    anchors = [*sensitive, outcome]
    ties = {
        name: sum(mutual_info_score(codes[name], codes[anchor]) for anchor in anchors)
        for name in codes
        if name not in anchors
    }
    chosen = sorted(ties, key=lambda name: -ties[name])[: max(MOST_COLUMNS - len(anchors), 0)]

    def tier(name: str) -> int:
        return 3 if name == outcome else 0 if fixed_at_birth(name) else 2 - (name in sensitive)

    names = sorted((name for name in codes if name in anchors or name in chosen), key=tier)
    data = np.column_stack([codes[name] for name in names])
    marks = pc(data, 0.01, "chisq", show_progress=False, max_k=2).G.graph

    edges: list[Edge] = []
    for first, second in zip(*np.nonzero(np.triu(marks)), strict=True):
        cause, effect = names[first], names[second]
        if tier(effect) == 0:
            continue
        found_reversed = marks[first, second] == 1 and marks[second, first] == -1
        if found_reversed and tier(cause) == tier(effect):
            cause, effect = effect, cause
        closes_cycle = cause in CausalGraph(edges).descendants(effect)
        edges.append((effect, cause) if closes_cycle else (cause, effect))
    return tuple(dict.fromkeys([*edges, *((column, outcome) for column in sensitive)]))
