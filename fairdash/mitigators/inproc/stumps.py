"""AdaBoost over decision stumps, on binned columns.

scikit-learn's AdaBoost sorts the rows again for every stump and cannot change the weights between
rounds. Here a round is two sums over bins, and the ensemble is a table of votes by bin.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from fairdash.mitigators.inproc.questions import Questions

CUTS = 64
TINY = 1e-12


@dataclass(frozen=True, eq=False)
class Votes:
    """A sum of stumps. A row's margin is its log-odds of a positive label."""

    by_bin: np.ndarray
    offset: float

    def margins(self, bins: sparse.csr_array) -> np.ndarray:
        return bins @ self.by_bin + self.offset


class Boosting:
    """The ensemble so far, with its margins on the training rows."""

    def __init__(self, questions: Questions, bins: sparse.csr_array, y: np.ndarray) -> None:
        self.says_yes, self.members, self.y = questions.says_yes, bins.T.tocsr(), y == 1
        self.weights = np.full(len(y), 1 / len(y))
        self.margins = np.zeros(len(y))
        self.votes = Votes(np.zeros(bins.shape[1]), 0.0)

    def _best_stump(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """By Gini impurity: the bins and rows that say yes, and each side's positive share."""
        weights, positive = self.weights, self.weights * self.y
        # The question added last gets no yes, so that there is always one.
        sums = np.array([np.r_[self.says_yes @ (self.members @ w), 0] for w in (weights, positive)])
        sides = np.array([np.array([[weights.sum()], [positive.sum()]]) - sums, sums])
        shares = np.clip(sides[:, 1] / np.maximum(sides[:, 0], TINY), 0, 1)
        best = int((sides[:, 0] * shares * (1 - shares)).sum(axis=0).argmin())
        bins, yes = np.zeros(0, np.intp), np.zeros(len(weights), np.intp)
        if best < self.says_yes.shape[0]:
            bins = _columns(self.says_yes, best, best + 1)
            # A question's bins are neighbours.
            yes[_columns(self.members, bins.min(), bins.max() + 1)] = 1
        return bins, yes, shares[:, best]

    def add_stump(self) -> tuple[float, np.ndarray, np.ndarray]:
        """Returns its vote, the rows that it gets wrong, and how sure it is of each row."""
        bins, yes, shares = self._best_stump()
        signs = np.where(shares > 0.5, 1.0, -1.0)
        wrong = (shares > 0.5)[yes] != self.y
        error = float(np.clip(self.weights @ wrong, TINY, 0.5))
        vote = float(np.log((1 - error) / error))
        by_bin = self.votes.by_bin.copy()
        by_bin[bins] += vote * (signs[1] - signs[0])
        self.votes = Votes(by_bin, self.votes.offset + vote * signs[0])
        self.margins += (vote * signs)[yes]
        return vote, wrong, np.maximum(shares, 1 - shares)[yes]

    def reweigh(self, factors: np.ndarray) -> None:
        self.weights *= factors
        self.weights /= self.weights.sum()


def _columns(matrix: sparse.csr_array, start: int, stop: int) -> np.ndarray:
    """Where these lines have entries. Slicing the matrix would cost more than the round."""
    return matrix.indices[matrix.indptr[start] : matrix.indptr[stop]]


def adaboost(questions: Questions, bins: sparse.csr_array, y: np.ndarray, rounds: int) -> Votes:
    boosting = Boosting(questions, bins, y)
    for _ in range(rounds):
        vote, wrong, _ = boosting.add_stump()
        boosting.reweigh(np.where(wrong, np.exp(vote), 1.0))
    return boosting.votes
