"""Reject option classification (Kamiran, Karim and Zhang 2012)."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from fairdash.mitigators.post.curves import Curve
from fairdash.mitigators.post.one_rate import OneRate


class RejectOption(OneRate):
    """Overturns decisions in the narrowest band around the threshold that closes the gap.

    >>> scores, group = np.r_[np.linspace(0.2, 1, 81), np.linspace(0, 0.8, 81)], [0] * 81 + [1] * 81
    >>> fitted = RejectOption().fit_scores(scores, sensitive_features=group)
    >>> [round(min(rule), 1) for rule in fitted.rules_]
    [0.6, 0.4]
    """

    def _targets(
        self, start: np.ndarray, leading: np.ndarray, curves: Sequence[Curve]
    ) -> np.ndarray:
        allowed = (1 - self.strength) * np.ptp(start[leading])
        # Both rise along a curve: the rate, and how far the threshold has been lowered.
        paths = [
            (self.threshold - curve.thresholds, curve.rates(self._rate))
            for curve, leads in zip(curves, leading, strict=True)
            if leads
        ]

        def reach(width: float) -> np.ndarray:
            """The lowest and the highest group's rate, once each has used the whole band."""
            raised = min(rates[moved.searchsorted(width, "right") - 1] for moved, rates in paths)
            lowered = max(rates[moved.searchsorted(-width)] for moved, rates in paths)
            return np.array([raised, lowered])

        widths = np.sort(np.abs(np.concatenate([moved for moved, _ in paths])))
        narrowest = bisect_left(widths, True, key=lambda w: np.diff(reach(w))[0] <= allowed)
        middle = reach(widths[narrowest]).mean()
        return np.clip(start, middle - allowed / 2, middle + allowed / 2)
