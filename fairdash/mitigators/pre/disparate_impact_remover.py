"""The geometric repair of Feldman et al. 2015."""

import numpy as np
import pandas as pd

from fairdash.data.kinds import as_numbers, is_text
from fairdash.mitigators.pre.repair import Repair
from fairdash.mitigators.rows import Rows, trust
from fairdash.words import listed

QUANTILES = (np.arange(200) + 0.5) / 200

Move = tuple[np.ndarray, np.ndarray]
"""Some of a group's values, in order, and what each becomes."""


class DisparateImpactRemover(Repair):
    """Moves each number toward the groups' median value at its own within-group quantile."""

    def _fit_repair(self, rows: Rows) -> None:
        self.moves_ = {
            name: self._moves(as_numbers(column), rows)
            for name, column in rows.X.items()
            # Two values are a category, however they are written.
            if not is_text(column) and column.nunique() > 2
        }
        if kept := [name for name in rows.X if name not in self.moves_]:
            self.notes_.append(f"Only numbers are repaired, which leaves {listed(kept)} unchanged.")

    def _moves(self, values: np.ndarray, rows: Rows) -> dict[int, Move]:
        known = np.isfinite(values) & (rows.groups >= 0)
        by_group = pd.Series(values[known]).groupby(rows.groups[known])
        if by_group.ngroups < 2:
            return {}
        quantiles = {
            group: np.quantile(own, QUANTILES, method="inverted_cdf") for group, own in by_group
        }
        trusted = trust(by_group.size().to_numpy())
        leading = trusted >= np.sort(trusted)[-2]
        median = np.median(np.array(list(quantiles.values()))[leading], axis=0)
        moves = {}
        for (group, own), share in zip(quantiles.items(), self.strength * trusted, strict=True):
            # People tied on a value stay tied, at the middle of the quantiles that they span.
            knots, first, span = np.unique(own, return_index=True, return_counts=True)
            moves[group] = knots, knots + share * (median[first + span // 2] - knots)
        return moves

    def _repaired(self, rows: Rows) -> pd.DataFrame:
        repaired = rows.X.copy()
        members = pd.Series(rows.groups).groupby(rows.groups).indices
        for name, moves in self.moves_.items():
            values = as_numbers(rows.X[name]).copy()
            for group in moves.keys() & members.keys():
                knots, targets = moves[group]
                own = values[members[group]]
                beyond = own - np.clip(own, knots[0], knots[-1])
                values[members[group]] = np.interp(own, knots, targets) + beyond
            repaired[name] = values
        return repaired
