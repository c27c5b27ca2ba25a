"""Calibrated equalized odds (Pleiss et al. 2017)."""

import numpy as np
import pandas as pd

from fairdash.mitigators.base import PostProcessor
from fairdash.mitigators.rows import Rows, trust
from fairdash.words import listed

BALANCED_LABEL = {"balance_positive": 1, "balance_negative": 0}


class CalibratedEqualizedOdds(PostProcessor):
    """Gives some people of the better-served groups their group's outcome rate as their score.

    That makes the score's mean error equal across groups, among the people with one label: the
    one that a balance notion names, or else the favourable one.
    """

    notion: str = "equalized_odds"
    both_labels: bool = False
    """Make the mean error over everyone equal instead."""

    def _fit_scores(self, scores: np.ndarray, rows: Rows) -> None:
        counted = self.both_labels | (rows.y == BALANCED_LABEL.get(self.notion, self.favourable))
        sizes = rows.sum_by_group(counted)
        # The last entry of each fitted array is for rows that have no group.
        base_rates = rows.sum_by_group(rows.y) / np.maximum(rows.sum_by_group(), 1)
        self.base_rates_ = np.r_[base_rates, 0]

        def costs(scored: np.ndarray) -> np.ndarray:
            return rows.sum_by_group(np.abs(rows.y - scored) * counted) / np.maximum(sizes, 1)

        own, trusted = costs(scores), trust(sizes)
        leading = (trusted >= np.sort(trusted)[-2:].min(initial=1)) & (sizes > 0)
        lacking = self.strength * trusted * np.maximum(own[leading].max(initial=0) - own, 0)
        room = np.maximum(costs(self.base_rates_[rows.groups]) - own, 0)
        shares = np.divide(lacking, room, out=np.zeros(len(room)), where=room > 0)
        self.shares_ = np.r_[np.minimum(shares, 1), 0]
        self._describe(rows.group_names, lacking > room)

    def _describe(self, names: tuple[str, ...], short: np.ndarray) -> None:
        self.tables_["Scores replaced"] = pd.DataFrame(
            {"Group": names, "Share": self.shares_[:-1], "Replaced by": self.base_rates_[:-1]}
        )
        if self.shares_.any():
            self.notes_.append(
                "This evens out one kind of error in the scores. Gaps in the decisions can widen. "
                "The scores shown are averages over the draw, and only the drawn scores stay "
                "calibrated."
            )
        if short.any():
            self.notes_.append(
                f"Even with every score replaced, {listed(np.array(names)[short])} would be "
                "better served than the worst-served group, so the gap cannot close."
            )

    def _mixed(self, kept: np.ndarray, replaced: np.ndarray, rows: Rows) -> np.ndarray:
        return kept + self.shares_[rows.groups] * (replaced[rows.groups] - kept)

    def adjusted(self, scores: np.ndarray, rows: Rows) -> np.ndarray:
        return self._mixed(scores, self.base_rates_, rows)

    def decided(self, scores: np.ndarray, rows: Rows) -> np.ndarray:
        kept = (scores >= self.threshold).astype(float)
        return self._mixed(kept, self.base_rates_ >= self.threshold, rows)
