"""What methods that repair each group's columns have in common."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any

import pandas as pd

from fairdash.mitigators.base import Wrapper
from fairdash.mitigators.rows import Rows


class Repair(Wrapper):
    """Trains on repaired columns. The sensitive ones go, or the model would undo the repair."""

    @abstractmethod
    def _fit_repair(self, rows: Rows) -> None: ...

    @abstractmethod
    def _repaired(self, rows: Rows) -> pd.DataFrame: ...

    def _fit(self, rows: Rows) -> None:
        # Not `dropped_`: the group still chooses the repair, so it still affects the decision.
        self.hidden_ = list(rows.sensitive)
        if self.strength:
            self._fit_repair(rows.without(self.hidden_))
        self._fit_inner(rows)

    def _inputs(self, rows: Rows) -> Rows:
        if not self.strength:
            return rows
        return replace(rows, X=self._repaired(rows.without(self.hidden_)))

    def transform(self, X: Any, *, sensitive_features: Any) -> pd.DataFrame:
        """The columns that the model reads."""
        return self._inputs(self._rows(X, sensitive_features)).X
