"""The fairness-aware ensemble, FAE (Iosifidis, Fetahu and Ntoutsi 2019)."""

from typing import Any

import numpy as np
from scipy.special import expit, logit
from sklearn.cluster import MiniBatchKMeans

from fairdash.mitigators.base import Mitigator
from fairdash.mitigators.inproc.questions import Questions
from fairdash.mitigators.inproc.stumps import CUTS, adaboost
from fairdash.mitigators.post.shifted_boundary import ShiftedBoundary
from fairdash.mitigators.rows import TRUSTED_SIZE, Rows, chances_of, fit_on, scores_of, strata_of
from fairdash.models.encoding import Encoder
from fairdash.progress import steps

STUMPS = 25
MOST_BAGS = 20
CLUSTERS = 8
SMALLEST_BAG = 400


class BalancedBags(Mitigator):
    """FAE's first half: AdaBoost on bags that hold as many rows of each group and label."""

    def _fit(self, rows: Rows) -> None:
        rng = np.random.default_rng(self.random_state)
        self.questions_ = Questions(rows.X, CUTS)
        bins = self.questions_.bins(rows.X)
        strata = strata_of(rows.groups, rows.y)
        cells = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata)]
        sizes = np.array([len(cell) for cell in cells])
        # The paper draws as many as there are favourable labels in the protected group.
        favoured = rows.sum_by_group(rows.y == self.favourable)
        each = favoured[favoured >= TRUSTED_SIZE].min(initial=sizes.max())
        each = max(each, SMALLEST_BAG / len(cells))
        equal = np.minimum(sizes, each)
        plain = sizes * equal.sum() / len(rows)
        draws = np.rint(plain + self.strength * (equal - plain)).astype(int).clip(1)

        matrix = Encoder("sparse").fit_transform(rows.X)
        clusters = [self._clusters(matrix[cell], n) for cell, n in zip(cells, draws, strict=True)]
        self.bags_ = []
        for _ in steps(range(min(2 * int(sizes.max() // each + 1), MOST_BAGS)), "Boosting bags"):
            drawn = zip(cells, clusters, draws, strict=True)
            bag = np.concatenate([cell[_spread(labels, n, rng)] for cell, labels, n in drawn])
            self.bags_.append(adaboost(self.questions_, bins[bag], rows.y[bag], STUMPS))
        # Bags overstate the rarer label. Left in, that would cost far more than the fairness.
        shares = np.clip([rows.y.mean(), rows.y[bag].mean()], 1e-6, 1 - 1e-6)
        self.correction_ = logit(shares[0]) - logit(shares[1])

    def _clusters(self, matrix: Any, drawn: int) -> np.ndarray:
        if min(matrix.shape) == 0 or drawn >= matrix.shape[0] or drawn < TRUSTED_SIZE:
            return np.zeros(matrix.shape[0])
        means = MiniBatchKMeans(CLUSTERS, max_iter=1, random_state=self.random_state)
        return means.fit_predict(matrix)

    def _score(self, rows: Rows) -> np.ndarray:
        bins = self.questions_.bins(rows.X)
        total = sum(expit(bag.margins(bins) + self.correction_) for bag in self.bags_)
        return np.asarray(total) / len(self.bags_)


def _spread(clusters: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Positions of `count` rows, from each cluster in proportion to its size."""
    order = np.argsort(clusters + rng.random(len(clusters)))
    return order[((np.arange(count) + rng.random()) * len(order) / count).astype(int)]


class FairnessAwareEnsemble(Mitigator):
    """Balanced bags of boosted stumps, then a kinder threshold for the disadvantaged groups."""

    notion: str = "equal_opportunity"

    def _fit(self, rows: Rows) -> None:
        shared = self.get_params()
        self.ensemble_ = fit_on(ShiftedBoundary(estimator=BalancedBags(**shared), **shared), rows)
        self.tables_ = self.ensemble_.tables_

    def _score(self, rows: Rows) -> np.ndarray:
        return scores_of(self.ensemble_, rows)

    def _chance(self, rows: Rows) -> np.ndarray:
        return chances_of(self.ensemble_, rows)
