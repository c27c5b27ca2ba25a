"""The correlation remover of Fairlearn."""

import numpy as np
import pandas as pd

from fairdash.mitigators.cells import Cells
from fairdash.mitigators.pre.repair import Repair
from fairdash.mitigators.rows import Rows, trust
from fairdash.models.encoding import Encoder


class CorrelationRemover(Repair):
    """Shifts every encoded column so that it has the same mean in every group.

    That is the residual of a regression on the groups. Fairlearn's class solves the regression
    with a dense column for each group, which a table of many groups and rows cannot afford.

    >>> X, group = pd.DataFrame({"pay": [1, 3] * 20 + [5, 7] * 20}), ["a"] * 40 + ["b"] * 40
    >>> fitted = CorrelationRemover().fit(X, [0, 1] * 40, sensitive_features=group)
    >>> fitted.transform(X, sensitive_features=group).round(2).iloc[[0, 40], 0].tolist()
    [-0.45, -0.45]
    """

    def _fit_repair(self, rows: Rows) -> None:
        self.encoder_ = Encoder("sparse").fit(rows.X)
        members = Cells.of(rows, "statistical_parity").members
        sums = (members @ self.encoder_.transform(rows.X)).toarray()
        sizes = rows.sum_by_group()[:, None]
        deviations = sums / np.maximum(sizes, 1) - sums.sum(axis=0) / max(sizes.sum(), 1)
        shifts = self.strength * trust(sizes) * deviations
        # The last line is for rows that have no group.
        self.shifts_ = np.vstack([shifts, np.zeros(shifts.shape[1])])

    def _repaired(self, rows: Rows) -> pd.DataFrame:
        matrix = self.encoder_.transform(rows.X).toarray()
        matrix -= self.shifts_[rows.groups]
        return pd.DataFrame(matrix, index=rows.X.index, copy=False).add_prefix("decorrelated ")
