"""Reweighing (Kamiran and Calders 2012)."""

import numpy as np
import pandas as pd

from fairdash.mitigators.base import Wrapper
from fairdash.mitigators.rows import Rows, resampled, trust


class Reweighing(Wrapper):
    """Weights each group and label by P(group)·P(label) / P(group, label).

    >>> X = pd.DataFrame({"score": range(80)})
    >>> y, group = [1] * 30 + [0] * 10 + [1] * 10 + [0] * 30, ["a"] * 40 + ["b"] * 40
    >>> Reweighing().fit(X, y, sensitive_features=group).weights_.round(2).tolist()
    [[2.0, 0.67], [0.67, 2.0]]
    """

    resample: bool = False
    """Draw rows in proportion to the weights, instead of passing the weights on."""

    def _fit(self, rows: Rows) -> None:
        sizes, positives = rows.sum_by_group(), rows.sum_by_group(rows.y)
        observed = np.column_stack([sizes - positives, positives])
        expected = np.outer(sizes, observed.sum(axis=0)) / max(sizes.sum(), 1)
        # No weight can balance a group that has only one of the labels.
        balanceable = observed.all(axis=1, keepdims=True)
        full = np.divide(expected, observed, out=np.ones_like(expected), where=balanceable)
        self.weights_ = 1 + (full - 1) * self.strength * trust(sizes)[:, None]
        self.tables_["Row weights"] = pd.DataFrame(
            self.weights_, index=rows.group_names, columns=["Negative label", "Positive label"]
        ).reset_index(names="Group")

        weights = np.vstack([self.weights_, [1, 1]])[rows.groups, rows.y]
        if (weights == 1).all():
            self._fit_inner(rows)
        elif self.resample:
            self._fit_inner(rows.take(resampled(weights, self.random_state)))
        else:
            self._fit_inner(rows, weights)
