"""Massaging (Kamiran and Calders 2012)."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fairdash.mitigators.base import Wrapper
from fairdash.mitigators.rows import Rows, fit_on, scores_of, trust
from fairdash.models.model import Model


class Massaging(Wrapper):
    """Changes the most doubtful training labels until each group has the overall outcome rate."""

    def _fit(self, rows: Rows) -> None:
        sizes, positives = rows.sum_by_group(), rows.sum_by_group(rows.y)
        lacking = sizes * positives.sum() / max(sizes.sum(), 1) - positives
        self.changes_ = np.rint(self.strength * trust(sizes) * lacking).astype(int)
        """For each group, the positive labels gained, or if negative, lost."""
        self.tables_["Training labels changed"] = pd.DataFrame(
            {
                "Group": rows.group_names,
                "Made positive": np.maximum(self.changes_, 0),
                "Made negative": np.maximum(-self.changes_, 0),
            }
        )
        self._fit_inner(replace(rows, y=self._massaged(rows)) if self.changes_.any() else rows)

    def _massaged(self, rows: Rows) -> np.ndarray:
        # A flexible ranker would fit the labels so well that none looked doubtful.
        scores = scores_of(fit_on(Model("logistic"), rows), rows)
        lots = np.random.default_rng(self.random_state).random(len(rows))
        order = np.lexsort((lots, np.where(rows.y == 1, scores, -scores)))
        labels, groups = rows.y[order], rows.groups[order]
        massaged = rows.y.copy()
        for group, change in enumerate(self.changes_):
            doubtful_first = order[(groups == group) & (labels == (change < 0))]
            massaged[doubtful_first[: abs(change)]] = change > 0
        return massaged
