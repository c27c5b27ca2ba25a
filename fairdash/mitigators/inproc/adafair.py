"""AdaFair (Iosifidis and Ntoutsi 2019)."""

import numpy as np
from scipy.special import expit

from fairdash.mitigators.base import Mitigator
from fairdash.mitigators.cells import Cells
from fairdash.mitigators.inproc.questions import Questions
from fairdash.mitigators.inproc.stumps import CUTS, Boosting
from fairdash.mitigators.rows import Rows
from fairdash.progress import steps


class AdaFair(Mitigator):
    """Boosted stumps, with more weight on mistakes in the groups that the ensemble serves worst."""

    notion: str = "equalized_odds"
    rounds: int = 100
    balance: float = 0.5
    """The paper's c: how far balanced error, not plain error, decides how many stumps to keep."""

    def _fit(self, rows: Rows) -> None:
        self.questions_ = Questions(rows.X, CUTS)
        boosting = Boosting(self.questions_, self.questions_.bins(rows.X), rows.y)
        cells = Cells.of(rows, self.notion)
        label_sizes = np.bincount(rows.y)[rows.y]
        stakes = (1 - self.balance) / len(rows) + self.balance / (2 * label_sizes)
        least = np.inf
        for done in steps(range(self.rounds), "Boosting"):
            vote, wrong, confidence = boosting.add_stump()
            decisions = boosting.margins >= 0
            behind = self._behind(decisions, rows, cells)
            cost = stakes @ (decisions != rows.y)
            cost += self.strength * behind.max(axis=1, initial=0).sum()
            # One answer for everyone has no gap, but is of no use.
            cost += decisions.all() or not decisions.any()
            if cost < least:
                least, self.votes_, self.rounds_kept_ = cost, boosting.votes, done + 1
            extra = self.strength * cells.spread(behind) if done else np.zeros(len(rows))
            if self.notion == "statistical_parity":
                extra *= rows.y == self.favourable
            boosting.reweigh(np.where(wrong, (1 + extra) * np.exp(vote * confidence), 1.0))

    def _behind(self, decisions: np.ndarray, rows: Rows, cells: Cells) -> np.ndarray:
        """How far each cell lags the best group: in right decisions, or in favourable ones."""
        wanted = self.favourable if self.notion == "statistical_parity" else rows.y
        deviations, trusted = cells.deviations(decisions == wanted), cells.trusted
        best = (deviations * (trusted == 1)).max(axis=1, keepdims=True, initial=0)
        return trusted * np.maximum(best - deviations, 0)

    def _score(self, rows: Rows) -> np.ndarray:
        return expit(self.votes_.margins(self.questions_.bins(rows.X)))
