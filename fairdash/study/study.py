"""One frozen value that holds every choice. All results are pure functions of it."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from fairdash.data.roles import Roles
from fairdash.data.samples import Sample
from fairdash.data.table import ReadOptions
from fairdash.mitigators.catalogue import entry_for
from fairdash.mitigators.entry import Entry, Slot
from fairdash.models.settings import changed_settings

DEFAULT_NOTION = "statistical_parity"


@dataclass(frozen=True)
class Step:
    """One mitigator, switched on."""

    key: str
    strength: float
    settings: dict[str, Any] = field(default_factory=dict)
    """Only those that differ from their default."""

    @classmethod
    def of(cls, key: str, strength: float | None = None, **settings: Any) -> Self:
        entry = entry_for(key)
        strength = entry.strength if strength is None else float(strength)
        return cls(entry.key, strength, changed_settings(entry.key, entry.settings, settings))

    @property
    def entry(self) -> Entry:
        return entry_for(self.key)

    @property
    def title(self) -> str:
        entry = self.entry
        return f"{entry.name} {self.strength:.0%}" if entry.has_strength else entry.name


@dataclass(frozen=True)
class Study:
    data: str = ""
    """The table's fingerprint."""
    reading: ReadOptions = field(default_factory=ReadOptions)
    roles: Roles = field(default_factory=Roles)
    task: str = "classification"
    model: str = "logistic"
    model_settings: dict[str, Any] = field(default_factory=dict)
    mitigators: tuple[Step, ...] = ()
    notion: str = DEFAULT_NOTION
    tolerance: float = 0.05
    seed: int = 0
    graph: tuple[tuple[str, str], ...] = ()
    """The causal graph, as (cause, effect) pairs."""
    epsilon: float | None = None
    """The privacy budget, if the model is trained with differential privacy."""

    @classmethod
    def preset(cls, sample: Sample) -> Self:
        return cls(roles=sample.roles, graph=sample.graph)

    @property
    def stack(self) -> tuple[Step, ...]:
        """The mitigators from the learner outward, whatever order they were switched on in."""
        return tuple(sorted(self.mitigators, key=lambda step: (step.entry.slot, step.key)))

    @property
    def scoring_steps(self) -> tuple[Step, ...]:
        return tuple(step for step in self.stack if step.entry.slot != Slot.DECISION)

    @property
    def deciding_step(self) -> Step | None:
        return next((step for step in self.stack if step.entry.slot == Slot.DECISION), None)

    @property
    def title(self) -> str:
        return " + ".join(step.title for step in self.stack if step.strength) or "Baseline"

    def with_steps(self, *steps: Step) -> Self:
        return replace(self, mitigators=tuple(sorted(steps, key=lambda step: step.key)))

    def step(self, key: str) -> Step | None:
        return next((step for step in self.mitigators if step.key == key), None)

    def without_step(self, key: str) -> Self:
        return self.with_steps(*(step for step in self.mitigators if step.key != key))

    def with_step(self, step: Step) -> Self:
        """The study with this mitigator switched on, or changed if it is on already."""
        return self.with_steps(*self.without_step(step.key).mitigators, step)

    def unmitigated(self) -> Self:
        """The same model with no intervention: a method's own model, at strength 0."""
        own = [replace(step, strength=0.0) for step in self.mitigators if step.entry.own_model]
        return self.with_steps(*own)
