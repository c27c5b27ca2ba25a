"""The decision rule that threshold methods share: each group's cut-offs, with their chances."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
import pandas as pd

from fairdash.mitigators.base import PostProcessor
from fairdash.mitigators.post.curves import Curve, group_curves
from fairdash.mitigators.rows import Rows

Rule = dict[float, float]
"""Threshold to the chance that it is the one applied. A plain cut-off is `{threshold: 1.0}`."""


class GroupCutoffs(PostProcessor):
    """A post-processor that only has to say which `Rule` each group gets."""

    @abstractmethod
    def _rules(self, curves: Sequence[Curve]) -> list[Rule]: ...

    def _fit_scores(self, scores: np.ndarray, rows: Rows) -> None:
        self.fit_curves(group_curves(scores, rows, self.threshold))

    def fit_curves(self, curves: Sequence[Curve]) -> None:
        """The part of fitting that depends on the strength, so that a sweep sorts only once."""
        acts = self.strength > 0 and len(curves) > 1
        self.rules_ = self._rules(curves) if acts else [{self.threshold: 1.0} for _ in curves]
        self.tables_ = {
            "Thresholds": pd.DataFrame(
                [
                    (name, threshold, chance)
                    for name, rule in zip(self.group_names_, self.rules_, strict=True)
                    for threshold, chance in sorted(rule.items())
                ],
                columns=["Group", "Positive from this score", "Chance that it applies"],
            )
        }

    def decided(self, scores: np.ndarray, rows: Rows) -> np.ndarray:
        # A missing or unseen group keeps the overall threshold.
        chances = (scores >= self.threshold).astype(float)
        for group, rule in enumerate(self.rules_):
            members = np.flatnonzero(rows.groups == group)
            passed = scores[members, None] >= np.array(list(rule))
            chances[members] = (passed @ np.array(list(rule.values()))).round(12)
        return chances
