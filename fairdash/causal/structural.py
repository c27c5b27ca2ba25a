"""How each column follows from its causes, and so what a person would be like in another group.

Pearl's three steps: find what is the person's own (abduction), switch the group (action), and
recompute each descendant from its changed causes (prediction).
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairdash.causal.graph import CausalGraph
from fairdash.causal.mechanisms import MOST_LEVELS, CategoryMechanism, NumberMechanism
from fairdash.causal.regression import finite_numbers
from fairdash.progress import steps

MOST_FITTING_ROWS = 20_000


class AmountsModel:
    """A mechanism for each amount that descends from the sensitive columns.

    That is all that residuals need, and takes a small part of the time that categories do.
    """

    fits_categories = False

    def __init__(self, frame: pd.DataFrame, graph: CausalGraph, sensitive: Sequence[str]) -> None:
        graph = graph.restricted(set(frame.columns))
        if len(frame) > MOST_FITTING_ROWS * 1.5:
            frame = _sampled(frame, sensitive)
        self.descendants = tuple(c for c in graph.descendants(*sensitive) if c not in sensitive)
        self.mechanisms: dict[str, NumberMechanism | CategoryMechanism] = {}
        for column in steps(self.descendants, "Learning how columns follow from their causes"):
            kind = NumberMechanism if _is_amount(frame[column]) else CategoryMechanism
            if kind is NumberMechanism or self.fits_categories:
                self.mechanisms[column] = kind(frame, column, graph.parents(column), sensitive)

    def residuals(self, people: pd.DataFrame) -> pd.DataFrame:
        """The part of each numeric descendant that is the same for a person and their twin."""
        columns = {
            column: mechanism.residual(people)
            for column, mechanism in self.mechanisms.items()
            if isinstance(mechanism, NumberMechanism)
        }
        return pd.DataFrame(columns, index=people.index)


class StructuralModel(AmountsModel):
    """A mechanism for every descendant of the sensitive columns among the frame's columns."""

    fits_categories = True

    def twins(
        self, people: pd.DataFrame, values: Mapping[str, Any], seed: int | None = None
    ) -> pd.DataFrame:
        """The people as they would be with these sensitive values (one, or one for each row).

        Whether a category changes is a matter of chance. With a seed it is drawn, the same for a
        row whatever the other rows; without one, the twin gets its most likely category.
        """
        twins = people.copy()
        for column, value in values.items():
            switched = pd.Series(value, index=people.index)
            is_category = isinstance(people[column].dtype, pd.CategoricalDtype)
            known = is_category and switched.isin(people[column].cat.categories).all()
            twins[column] = switched.astype(people[column].dtype) if known else switched
        if seed is not None:
            identity = pd.util.hash_pandas_object(people, index=True).to_numpy()
        for at, (column, mechanism) in enumerate(self.mechanisms.items()):
            draws = None
            if seed is not None:
                salt = np.random.default_rng([seed, at]).integers(2**63, dtype=np.uint64)
                draws = pd.util.hash_array(identity ^ salt) / 2.0**64
            twins[column] = mechanism.carried(people, twins, draws)
        return twins


def _is_amount(column: pd.Series) -> bool:
    """A yes or no, or a count that is nearly always the same, can jump but not shift a little."""
    numbers = finite_numbers(column)
    if numbers is None:
        return False
    shares = numbers.value_counts(normalize=True)
    return len(shares) > MOST_LEVELS or (len(shares) > 2 and shares.max() < 0.75)


def _sampled(frame: pd.DataFrame, sensitive: Sequence[str]) -> pd.DataFrame:
    """A seeded sample that spares small groups. That biases nothing: the group is a given."""
    order = np.random.default_rng(0).permutation(len(frame))
    keys = frame[list(sensitive)].iloc[order]
    place = keys.groupby(list(sensitive), observed=True, dropna=False).cumcount().to_numpy()
    return frame.iloc[order[np.argsort(place, kind="stable")[:MOST_FITTING_ROWS]]]
