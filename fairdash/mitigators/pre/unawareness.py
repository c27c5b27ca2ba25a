"""Fairness through unawareness."""

from fairdash.mitigators.base import Wrapper
from fairdash.mitigators.rows import Rows


class Unawareness(Wrapper):
    """Leaves out the columns of `X` that are named in `sensitive_features`.

    Other columns often stand in for them, so group gaps usually stay.
    """

    def _fit(self, rows: Rows) -> None:
        sensitive = [name for name in rows.sensitive if name in rows.X]
        self.dropped_ = sensitive if self.strength else []
        if not sensitive:
            self.notes_.append("No sensitive column is a model input, so nothing was hidden.")
        self._fit_inner(rows)

    def _inputs(self, rows: Rows) -> Rows:
        return rows.without(self.dropped_)
