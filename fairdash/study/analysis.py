"""A study of a table, with its results computed on first use."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from fairdash.data.dataset import Dataset
from fairdash.data.preparing import prepare
from fairdash.data.table import Table
from fairdash.lazy import lazy
from fairdash.notions import Assessment, Outcomes, assess
from fairdash.study.keeping import kept, the_rows
from fairdash.study.pairings import check
from fairdash.study.study import Study

if TYPE_CHECKING:
    from fairdash.study.fitting import Fold
    from fairdash.study.pipeline import Pipeline


def _fitting() -> Any:
    # An audit fits nothing, and should not wait a second for scikit-learn to load.
    from fairdash.study import fitting

    return fitting


@dataclass(frozen=True, eq=False)
class Analysis:
    """Cheap to make: what it computes is cached under the table and the choices it depends on."""

    table: Table
    study: Study
    results: dict[Any, Any] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        check(self.study)

    def with_study(self, study: Study) -> Self:
        return replace(self, study=study, results={})

    def varied(self, **changes: Any) -> Self:
        """The analysis with some fields of its study replaced."""
        return self.with_study(replace(self.study, **changes))

    @property
    def mitigated(self) -> bool:
        return self.study != self.study.unmitigated()

    @lazy
    def baseline(self) -> Self:
        """The unmitigated analysis. It is evaluated on the same rows, in the same order."""
        unmitigated = self.study.unmitigated()
        return replace(self, study=unmitigated, results=self.results)

    @lazy
    @kept(the_rows)
    def dataset(self) -> Dataset:
        return prepare(self.table, self.study.roles, self.study.task)

    @property
    def trains(self) -> bool:
        """Whether there is a model, and so something to explain."""
        return not self.study.roles.audited

    @property
    def folds(self) -> "list[Fold]":
        """The fitted pipelines, each with the rows that it has and has not seen."""
        return _fitting().fitted_folds(self)

    @lazy
    def pipeline(self) -> "Pipeline":
        """The pipeline for deciding on new people: the one measured, if there is only one."""
        fitting = _fitting()
        if self.study.epsilon is not None:
            return fitting.released_pipeline(self, self.study.epsilon)
        only_one = len(fitting.splits(self)) == 1
        return fitting.fitted_pipeline(self, 0 if only_one else fitting.ALL_ROWS)

    @lazy
    def _evaluation(self) -> tuple[np.ndarray, np.ndarray | None, np.ndarray]:
        dataset = self.dataset
        if dataset.decision is not None and not self.study.mitigators:
            return np.arange(len(dataset.frame)), dataset.score, dataset.decision
        positions, outputs = _fitting().unseen_outputs(self)
        return positions, *outputs

    @property
    def evaluated(self) -> np.ndarray:
        """The positions in the dataset of the rows that every figure comes from."""
        return self._evaluation[0]

    def _of_evaluated(self, values: Any) -> Any:
        if values is None or len(values) == len(self.evaluated):
            return values
        return values.take(self.evaluated)

    @lazy
    def frame(self) -> pd.DataFrame:
        """The evaluated rows, in the order of `outcomes`."""
        return self._of_evaluated(self.dataset.frame)

    @lazy
    def outcomes(self) -> Outcomes:
        dataset, (_, score, decision) = self.dataset, self._evaluation
        return Outcomes(
            groups=self._of_evaluated(dataset.groups),
            decision=decision,
            label=self._of_evaluated(dataset.label),
            score=score,
            weight=dataset.weight,
            given=self._of_evaluated(dataset.given),
            sensitive=self._of_evaluated(dataset.sensitive),
            compared=dataset.compared,
            harmful=dataset.roles.harmful,
        )

    @kept()
    def assess(self, *notions: str) -> Assessment:
        """These notions alone, or with none named all that the columns allow."""
        return assess(self.outcomes, self.study.tolerance, notions or None)

    @property
    def assessment(self) -> Assessment:
        return self.assess()
