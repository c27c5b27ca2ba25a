"""What the catalogue says of one mitigator. Controls, docs and the contract test read it."""

import pkgutil
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Literal

from fairdash.models.settings import Setting


class Slot(IntEnum):
    """Where a method sits in a stack, from the learner outward."""

    TRAINING = 0
    """Changes or replaces the learner. One at most."""
    WEIGHTS = 1
    LABELS = 2
    COLUMNS = 3
    """Removes or repairs columns."""
    ENSEMBLE = 4
    DECISION = 5
    """A `PostProcessor`. One at most."""


@dataclass(frozen=True)
class Entry:
    key: str
    name: str
    summary: str
    """One plain line on what it does."""
    stage: Literal["pre", "in", "post", "hybrid"]
    slot: Slot
    family: str
    """Its branch of the surveys' taxonomy."""
    source: str
    path: str
    """ "module:Class" below `fairdash.mitigators`, imported on first use."""
    notions: tuple[str, ...] = ()
    """The notions that it aims at. With several, it follows the study's."""
    settings: tuple[Setting, ...] = ()
    strength: float = 1.0
    """The default."""
    has_strength: bool = True
    """False for a method that is only on or off."""
    tasks: tuple[str, ...] = ("classification",)
    models: tuple[str, ...] | None = None
    """The base learners that it can wrap; None for all."""
    own_model: str | None = None
    """The model that it brings, in words. Its baseline is then itself at strength 0."""
    needs_group_to_train: bool = True
    needs_group_to_decide: bool = False
    randomises: bool = False
    needs_probabilities: bool = False
    """For supplied scores: whether they must lie between 0 and 1."""
    needs_label: bool = True
    """For supplied scores: False if it can aim at statistical parity with no true outcome."""
    constrains: bool = False
    """Whether it promises a gap of (1 − strength) × the baseline's, not merely a smaller one."""
    uses_graph: bool = False
    """Whether it takes the study's causal graph, as its parameter `graph`."""
    departs: str = ""
    """Where it departs from its source."""
    cost: float = 1.0
    """Its work in fits of logistic regression, roughly, so that cheap methods can run first."""
    featured: bool = False
    """Whether its toggle is in view, rather than under "More methods"."""

    def estimator_class(self) -> Any:
        return pkgutil.resolve_name(f"fairdash.mitigators.{self.path}")

    def aim(self, notion: str) -> str:
        """The notion that it works toward when the study's is this one."""
        return notion if notion in self.notions or not self.notions else self.notions[0]
