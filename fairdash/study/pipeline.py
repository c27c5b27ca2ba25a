"""A fitted pipeline: from the user's own columns to scores and decisions."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fairdash.data.grouping import Grouping
from fairdash.mitigators.base import Mitigator, PostProcessor, Wrapper, decides_by_score
from fairdash.mitigators.entry import Slot
from fairdash.mitigators.pre.unawareness import Unawareness
from fairdash.mitigators.rows import THRESHOLD, Rows, chances_of, draw, scores_of
from fairdash.models.model import Model
from fairdash.models.privacy import guarantee
from fairdash.study.study import Step, Study


class Outputs(NamedTuple):
    score: np.ndarray
    chance: np.ndarray
    """The chance of a positive decision. For regression it is the predicted amount too."""


def build_step(step: Step, study: Study, inner: Any = None) -> Any:
    entry = step.entry
    kind = entry.estimator_class()
    options = {
        "strength": step.strength,
        "favourable": int(not study.roles.harmful),
        "task": study.task,
        "random_state": study.seed,
        **step.settings,
    }
    if entry.notions:
        options["notion"] = entry.aim(study.notion)
    if entry.uses_graph:
        options["graph"] = study.graph
    if issubclass(kind, Wrapper):
        options["estimator"] = inner
    if issubclass(kind, PostProcessor) and study.roles.audited:
        options["threshold"] = study.roles.threshold
    if entry.slot == Slot.TRAINING and not entry.needs_group_to_train:
        return Unawareness(estimator=kind(**options), task=study.task)
    return kind(**options)


def build_private(epsilon: float, seed: int | None) -> Any:
    # Imported here so that only private training loads JAX.
    from fairdash.mitigators.gradient.private import PrivateModel

    return PrivateModel(guarantee(epsilon), seed)


def build_scorer(study: Study) -> Any:
    """The model inside every mitigator but the post-processor, unfitted."""
    if study.epsilon is not None:
        return build_private(study.epsilon, study.seed)
    scorer = Model(study.model, study.model_settings, study.task, study.seed)
    for step in study.scoring_steps:
        scorer = build_step(step, study, scorer)
    return scorer


@dataclass(frozen=True, eq=False)
class Pipeline:
    features: tuple[str, ...]
    grouping: Grouping
    scorer: Any
    """None in an audit, where the one feature is the score."""
    post: PostProcessor | None
    study: Study

    @property
    def columns(self) -> list[str]:
        """What a frame must hold for the pipeline to decide on it."""
        return list(dict.fromkeys([*self.features, *self.grouping.columns]))

    def rows(self, frame: pd.DataFrame, y: np.ndarray | None = None) -> Rows:
        sensitive = self.grouping.compared(self.grouping.sensitive(frame))
        return Rows.of(frame[list(self.features)], y, sensitive)

    def scored(self, frame: pd.DataFrame) -> Outputs:
        """The outputs before post-processing."""
        if self.scorer is None:
            score = frame[self.features[0]].to_numpy(dtype=float)
            return Outputs(score, (score >= self.study.roles.threshold).astype(float))
        rows = self.rows(frame)
        score = scores_of(self.scorer, rows)
        if self.study.task == "regression":
            return Outputs(score, score)
        if decides_by_score(self.scorer):
            return Outputs(score, (score >= THRESHOLD).astype(float))
        return Outputs(score, chances_of(self.scorer, rows))

    def finished(self, scored: Outputs, frame: pd.DataFrame) -> Outputs:
        if self.post is None:
            return scored
        sensitive = self.grouping.compared(self.grouping.sensitive(frame))
        rows = Rows.of(scored.score, None, sensitive, self.post.group_names_)
        score = self.post.adjusted(scored.score, rows)
        amounts = self.study.task == "regression"
        return Outputs(score, score if amounts else self.post.decided(scored.score, rows))

    def outputs(self, frame: pd.DataFrame) -> Outputs:
        return self.finished(self.scored(frame), frame)

    def score(self, frame: pd.DataFrame) -> np.ndarray:
        return self.outputs(frame).score

    def chance(self, frame: pd.DataFrame) -> np.ndarray:
        return self.outputs(frame).chance

    def predict(self, frame: pd.DataFrame) -> np.ndarray:
        """1 for a positive decision and 0 for a negative one, or the predicted amount."""
        chance = self.chance(frame)
        if self.study.task == "regression":
            return chance
        return draw(chance, frame, self.study.seed).astype(int)

    def mitigators(self) -> Iterator[Mitigator]:
        """The fitted mitigators, from the outside in."""
        if self.post is not None:
            yield self.post
        layer = self.scorer
        while isinstance(layer, Mitigator):
            yield layer
            layer = getattr(layer, "estimator_", None)

    def used_columns(self) -> set[str]:
        """The columns that can move a decision."""
        dropped = {name for layer in self.mitigators() for name in getattr(layer, "dropped_", ())}
        reads_group = any(step.entry.needs_group_to_decide for step in self.study.stack)
        by_group = self.grouping.columns if reads_group else ()
        return (set(self.features) - dropped) | set(by_group)
