"""Runs an experiment over ten folds. Each fold is kept, so every visitor shares the work."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairdash.data.table import Table
from fairdash.explain import make_probe
from fairdash.learn.survey.experiments import (
    BASELINE,
    FIXOUT,
    FOLDS,
    METHODS,
    NOTION_KEYS,
    Contrast,
    Experiment,
)
from fairdash.mitigators.rows import Rows, fit_on, strata_of, unseen_scores
from fairdash.models.splits import Split, folds
from fairdash.notions import NOTIONS, Assessment, Outcomes, assess
from fairdash.notions.intervals import difference, wilson
from fairdash.progress import steps
from fairdash.study.analysis import Analysis
from fairdash.study.keeping import kept, the_pipeline, the_scorer, the_splits
from fairdash.study.pipeline import Pipeline, build_scorer, build_step
from fairdash.workers import offload

EXPLAINED_PER_FOLD = 50


class Difference(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def clear(self) -> bool:
        """Whether the 95% interval excludes zero."""
        return self.low > 0 or self.high < 0


@kept(the_splits)
def _splits(analysis: Analysis) -> list[Split]:
    dataset = analysis.dataset
    return folds(strata_of(dataset.groups.codes, dataset.label), FOLDS, analysis.study.seed)


def _training(analysis: Analysis, fold: int, columns: tuple[str, ...]) -> tuple[Pipeline, Rows]:
    """An unfitted pipeline whose mitigators are shown these sensitive columns, and its rows."""
    dataset, seen = analysis.dataset, _splits(analysis)[fold][0]
    assert dataset.label is not None
    grouping = replace(dataset.grouping, columns=columns)
    pipeline = Pipeline(dataset.features, grouping, None, None, analysis.study)
    return pipeline, pipeline.rows(dataset.frame.take(seen), dataset.label[seen])


@kept(the_scorer)
def _scoring(analysis: Analysis, fold: int, columns: tuple[str, ...]) -> Pipeline:
    pipeline, rows = _training(analysis, fold, columns)
    return replace(pipeline, scorer=offload(fit_on, build_scorer(analysis.study), rows))


@kept(the_pipeline)
def _chances(analysis: Analysis, fold: int, columns: tuple[str, ...]) -> np.ndarray:
    study, pipeline = analysis.study, _scoring(analysis, fold, columns)
    if step := study.deciding_step:
        rows = _training(analysis, fold, columns)[1]
        scores = offload(unseen_scores, pipeline.scorer, rows, study.seed)
        post = build_step(step, study).fit_scores(scores, rows.y, sensitive_features=rows.sensitive)
        pipeline = replace(pipeline, post=post)
    return pipeline.chance(analysis.dataset.frame.take(_splits(analysis)[fold][1]))


def _rankings(
    pipelines: dict[str, Pipeline], seen: pd.DataFrame, unseen: pd.DataFrame, seed: int
) -> pd.DataFrame:
    probe = make_probe("lime", seen, unseen.sample(EXPLAINED_PER_FOLD, random_state=seed), seed)
    rankings = {
        method: probe.explain(own.score(probe.samples), own.used_columns()).ranking()
        for method, own in pipelines.items()
    }
    return pd.concat(rankings, names=["method"])


@kept()
def _explained(analysis: Analysis, fold: int) -> pd.DataFrame:
    """The baseline's and FixOut's rankings, on the same unseen people."""
    study, dataset = analysis.study, analysis.dataset
    pipelines = {
        method: _scoring(analysis.varied(mitigators=METHODS[method]), fold, study.roles.sensitive)
        for method in (BASELINE, FIXOUT)
    }
    seen, unseen = (dataset.frame[list(dataset.features)].take(p) for p in _splits(analysis)[fold])
    return offload(_rankings, pipelines, seen, unseen, study.seed + fold)


@kept(the_pipeline)
def _assessed(analysis: Analysis, column: str, columns: tuple[str, ...], text: str) -> Assessment:
    dataset = analysis.dataset
    chance = np.empty(len(dataset.frame))
    for fold, (_, unseen) in steps(list(enumerate(_splits(analysis))), text):
        chance[unseen] = _chances(analysis, fold, columns)
    outcomes = Outcomes(pd.Categorical(dataset.sensitive[column]), chance, dataset.label)
    return assess(outcomes, notions=list(NOTION_KEYS.values()))


@dataclass(frozen=True, eq=False)
class Repeat:
    """An experiment's results, each computed on first use from the pooled unseen rows."""

    experiment: Experiment
    analysis: Analysis

    @classmethod
    def of(cls, experiment: Experiment, table: Table) -> "Repeat":
        return cls(experiment, Analysis(table, experiment.study))

    @property
    def _columns(self) -> tuple[str, ...]:
        return self.analysis.study.roles.sensitive

    def assessment(self, contrast: Contrast, method: str) -> Assessment:
        # As in the survey, one FixOut serves both sensitive columns; the others treat one each.
        together = method in (BASELINE, FIXOUT)
        columns = self._columns if together else (contrast.column,)
        text = f"{self.experiment.title}: {method}, {FOLDS} folds"
        own = self.analysis.varied(mitigators=METHODS[method])
        return _assessed(own, contrast.column, columns, text)

    def difference(self, contrast: Contrast, method: str, notion: str) -> Difference:
        """The contrast's group minus the rest, with Newcombe's interval."""
        result, (rate,) = self.assessment(contrast, method), NOTIONS[NOTION_KEYS[notion]].rates
        named = result.groups.index(contrast.group)
        group, rest = (
            (rate(own), *wilson(rate.numerator(own), rate.denominator(own)))
            for own in (result.counts[named], result.counts[1 - named])
        )
        return Difference(*map(float, difference(group, rest)))

    def folds_fixed(self) -> int:
        """In how many folds FixOut found a sensitive column to act on."""
        own, columns = self.analysis.varied(mitigators=METHODS[FIXOUT]), self._columns
        return sum(bool(_scoring(own, fold, columns).scorer.members_) for fold in range(FOLDS))

    def reliance(self, contrast: Contrast, method: str) -> pd.DataFrame:
        """The column's `signed` contribution, `importance` and `rank` by LIME, a row a fold."""
        text = f"{self.experiment.title}: explaining by LIME"
        rankings = [_explained(self.analysis, n).loc[method] for n in steps(range(FOLDS), text)]
        return pd.concat(rankings).set_index("feature").loc[contrast.column]
