"""The smallest change to a person that a search finds to flip the decision."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fairdash.data.kinds import as_numbers, is_quantity
from fairdash.explain.pool import Pipeline, assembled, at_most, stacked
from fairdash.explain.similarity import percentiles

MOST_CHANGES = 4
MOST_COLUMNS = 30
MOST_VALUES = 100
COMBINATIONS = 3000
COST_OF_A_CHANGE = 0.25
"""Added for each column changed, so that one clear change beats several slight ones."""


@dataclass(frozen=True, eq=False)
class Flip:
    person: pd.DataFrame
    """The person after the change."""
    changed: tuple[str, ...]
    chance: float


def smallest_flip(
    pipeline: Pipeline,
    person: pd.DataFrame,
    background: pd.DataFrame,
    changeable: Sequence[str],
    seed: int = 0,
) -> Flip | None:
    """Take the chance of a positive decision across one half, using values that real people have.

    Every single change is tried, then random combinations of up to four; the cheapest that flips
    is then shrunk. A number's change costs the percentiles crossed, and a category's costs 1.
    """
    rng = np.random.default_rng(seed)
    pool = stacked(person, at_most(background, 10_000, rng))
    names = list(changeable[:MOST_COLUMNS])
    if not names:
        return None
    choices, costs = zip(*(_alternatives(pool[name]) for name in names), strict=True)
    was_positive = pipeline(person)[0] >= 0.5

    def cheapest(plans: np.ndarray) -> tuple[np.ndarray, Flip] | None:
        """A plan picks one alternative for each changeable column; 0 leaves it as it is."""
        donors = {name: choices[j][plans[:, j]] for j, name in enumerate(names)}
        unchanged = np.zeros(len(plans), dtype=int)
        people = assembled(pool, lambda j: donors.get(pool.columns[j], unchanged))
        chances = np.asarray(pipeline(people), dtype=float)
        flips = np.flatnonzero((chances >= 0.5) != was_positive)
        if not len(flips):
            return None
        best = flips[np.argmin(sum(cost[plans[flips, j]] for j, cost in enumerate(costs)))]
        changed = tuple(names[j] for j in np.flatnonzero(plans[best]))
        return plans[best], Flip(people.iloc[[best]], changed, float(chances[best]))

    sizes = np.array([len(choice) for choice in choices])
    combined = rng.integers(sizes, size=(COMBINATIONS, len(names)))
    counts = rng.integers(2, MOST_CHANGES + 1, size=(COMBINATIONS, 1))
    combined *= rng.random(combined.shape).argsort(axis=1) < counts
    singles = _varied(np.zeros(len(names), dtype=int), sizes, np.arange(len(names)))
    found = cheapest(np.concatenate([singles, combined]))
    for _ in range(MOST_CHANGES):
        if found is None or len(found[1].changed) < 2:
            break
        found = cheapest(_varied(found[0], sizes, np.flatnonzero(found[0])))
    return found[1] if found else None


def _varied(plan: np.ndarray, sizes: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The plan with each of these columns in turn set to each of its alternatives."""
    plans = np.tile(plan, (sizes[columns].sum(), 1))
    picks = np.concatenate([np.arange(size) for size in sizes[columns]])
    plans[np.arange(len(plans)), np.repeat(columns, sizes[columns])] = picks
    return plans


def _alternatives(column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Positions of the values to try, the person's own first, and what moving to each costs."""
    distinct = column.drop_duplicates().iloc[1:].dropna()
    if is_quantity(column):
        ordered = distinct.sort_values().index.to_numpy()
        picks = np.linspace(0, len(ordered) - 1, min(len(ordered), MOST_VALUES)).astype(int)
        positions = ordered[picks]
        values = as_numbers(column)
        places = percentiles(values[np.append(0, positions)], values)
        costs = np.nan_to_num(np.abs(places[1:] - places[0]), nan=1)
    else:
        shares = column.value_counts(normalize=True).reindex(distinct.array).to_numpy()
        commonest = np.argsort(-shares, kind="stable")[:MOST_VALUES]
        # Of two categories that both flip the decision, the commoner is the more useful to know.
        positions, costs = distinct.index.to_numpy()[commonest], 1 - shares[commonest] / 100
    return np.append(0, positions), np.append(0, costs + COST_OF_A_CHANGE)
