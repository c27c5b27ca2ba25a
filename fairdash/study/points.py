"""A study reduced to its place on the chart of accuracy against gap."""

from dataclasses import dataclass

from fairdash.notions import Assessment, Finding
from fairdash.study.study import Study


@dataclass(frozen=True, eq=False)
class Point:
    study: Study
    assessment: Assessment

    @property
    def finding(self) -> Finding:
        return self.assessment.findings[self.study.notion]

    @property
    def acceptance(self) -> float:
        """The share of positive decisions. Accuracies at different shares mislead."""
        counts = self.assessment.counts
        return float(counts.selected.sum() / counts.n.sum())
