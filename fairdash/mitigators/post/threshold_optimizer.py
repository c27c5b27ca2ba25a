"""The most accurate group thresholds within an allowed gap (Hardt, Price and Srebro 2016)."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.optimize import isotonic_regression, linprog

from fairdash.mitigators.post.curves import Curve
from fairdash.mitigators.post.cutoffs import GroupCutoffs, Rule
from fairdash.mitigators.rows import THRESHOLD, trust
from fairdash.notions import NOTIONS, Rate

BAND_POSITIONS = 400
FINE_STEP = 0.004
"""Thresholds closer than this in rate are not worth drawing lots between."""


class ThresholdOptimizer(GroupCutoffs):
    """Brings the notion's gap down to (1 − strength) × the unmitigated gap.

    >>> scores, group = np.r_[np.linspace(0, 1, 50), np.linspace(0, 0.6, 50)], [0] * 50 + [1] * 50
    >>> fitted = ThresholdOptimizer().fit_scores(scores, sensitive_features=group)
    >>> selected = fitted.decide_scores(scores, sensitive_features=group)
    >>> bool(selected[:50].sum() == selected[50:].sum())
    True
    """

    def _rules(self, curves: Sequence[Curve]) -> list[Rule]:
        rates = NOTIONS[self.notion].rates
        trusted = trust(np.array([min(curve.size(rate) for rate in rates) for curve in curves]))
        # Tiny groups follow the others; they set neither the allowed gap nor where it lies.
        leading = trusted >= np.sort(trusted)[-2]
        if np.sort(trusted)[-2] == 0:
            return [{self.threshold: 1.0} for _ in curves]
        start = np.array([[curve.rates(rate)[curve.start] for rate in rates] for curve in curves])
        allowed = (1 - self.strength) * np.ptp(start[leading], axis=0).max()
        gains = self._gains(curves)
        if len(rates) == 1:
            return _along_curves(curves, rates[0], gains, allowed, trusted, leading)
        return _within_hulls(curves, rates, gains, allowed, trusted)

    def _gains(self, curves: Sequence[Curve]) -> list[np.ndarray]:
        """What each threshold is worth: correct decisions, at the prices the threshold implies.

        Someone who selects only the top tenth has said that a false positive costs more than a
        miss. Maximising plain accuracy would overrule that.
        """
        price = 0.5
        if self.threshold != THRESHOLD:
            sizes = [curve.tp[-1] + curve.fp[-1] for curve in curves]
            price = float(np.average([_marginal_precision(c) for c in curves], weights=sizes))
        return [(1 - price) * curve.tp - price * curve.fp for curve in curves]


def _precisions(curve: Curve) -> np.ndarray:
    """The share of positives that each step down adds, along the curve's convex hull."""
    added = np.diff(curve.tp + curve.fp)
    return isotonic_regression(np.diff(curve.tp) / added, weights=added, increasing=False).x


def _marginal_precision(curve: Curve) -> float:
    return float(_precisions(curve)[max(curve.start - 1, 0) : curve.start + 1].mean())


def _along_curves(
    curves: Sequence[Curve],
    rate: Rate,
    gains: Sequence[np.ndarray],
    allowed: float,
    trusted: np.ndarray,
    leading: np.ndarray,
) -> list[Rule]:
    """One rate: slide a band of the allowed width, moving only the groups outside it."""
    rates = [curve.rates(rate) for curve in curves]
    start = np.array([own[curve.start] for own, curve in zip(rates, curves, strict=True)])
    floors = np.linspace(start[leading].min(), start[leading].max() - allowed, BAND_POSITIONS)
    moves = np.clip(start[:, None], floors, floors + allowed) - start[:, None]
    targets = start[:, None] + trusted[:, None] * moves
    best = np.argmax(sum(map(np.interp, targets, rates, gains)))
    return list(map(_rule_at, curves, rates, gains, targets[:, best]))


def _rule_at(curve: Curve, rates: np.ndarray, gains: np.ndarray, target: float) -> Rule:
    def best_threshold(rate: float) -> float:
        # A true positive rate stands still while the threshold passes negatives.
        same = np.flatnonzero(rates == rate)
        return curve.thresholds[curve.start if curve.start in same else same[gains[same].argmax()]]

    target = np.clip(target, rates[0], rates[-1])
    below, above = rates[rates <= target].max(), rates[rates >= target].min()
    steps = np.diff(rates)
    one_row = steps[steps > 0].min(initial=1.0) if len(rates) > curve.tp[-1] + curve.fp[-1] else 0
    share = (target - below) / (above - below) if above > below else 0.0
    if min(target - below, above - target) <= max(FINE_STEP, one_row):
        return {best_threshold(above if share > 0.5 else below): 1.0}
    return {best_threshold(below): 1 - share, best_threshold(above): share}


def _within_hulls(
    curves: Sequence[Curve],
    rates: Sequence[Rate],
    gains: Sequence[np.ndarray],
    allowed: float,
    trusted: np.ndarray,
) -> list[Rule]:
    """Two rates: a linear program over lotteries between the corners of each ROC curve."""
    corners = [
        np.union1d(np.flatnonzero(np.diff(_precisions(curve))) + 1, [0, len(curve.tp) - 1])
        for curve in curves
    ]
    # Variables: each corner's chance, then the floor of each rate's band.
    group_rates = sparse.vstack(
        [
            sparse.block_diag([[c.rates(rate)[at]] for c, at in zip(curves, corners, strict=True)])
            for rate in rates
        ]
    )
    above_floor = sparse.hstack(
        [group_rates, -sparse.kron(sparse.eye(len(rates)), np.ones((len(curves), 1)))]
    )
    slack = np.tile(1 - trusted / np.sort(trusted)[-2], len(rates)).clip(0)
    sums = sparse.block_diag([np.ones((1, len(at))) for at in corners])
    worth = np.concatenate([gain[at] for gain, at in zip(gains, corners, strict=True)])
    solution = linprog(
        np.r_[-worth, np.zeros(len(rates))],
        A_ub=sparse.vstack([above_floor, -above_floor]),
        b_ub=np.r_[allowed + slack, slack],
        A_eq=sparse.hstack([sums, np.zeros((len(curves), len(rates)))]),
        b_eq=np.ones(len(curves)),
        bounds=[(0, 1)] * len(worth) + [(None, None)] * len(rates),
    ).x
    by_group = np.split(solution, np.cumsum([len(at) for at in corners]))
    rules = []
    for curve, at, chances, share in zip(curves, corners, by_group, trusted, strict=False):
        mixed = np.zeros(len(curve.tp))
        mixed[at] = share * chances
        mixed[curve.start] += 1 - share
        used = mixed > 1e-9
        rules.append(
            dict(zip(curve.thresholds[used], mixed[used] / mixed[used].sum(), strict=True))
        )
    return rules
