"""Which methods a comparison runs. It goes by declared cost, not the clock, so it repeats."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from fairdash.errors import InputError
from fairdash.mitigators.catalogue import CATALOGUE, entry_for
from fairdash.mitigators.entry import Entry, Slot
from fairdash.notions import NOTIONS
from fairdash.study.analysis import Analysis
from fairdash.study.fitting import splits
from fairdash.study.pairings import why_not
from fairdash.study.quality import AGREEMENT, QUALITIES, Quality
from fairdash.study.study import Step, Study
from fairdash.words import listed

# Work is counted in fits of logistic regression on Adult's training rows.
ADULT_CELLS = 34_000 * 13
LEAST_WORK = 0.25
"""What a fit takes however small the table."""
MODEL_WORK = {"logistic": 1, "tree": 2, "boosting": 4}
OTHER_MODEL_WORK = 12
STARTING_WORK = 10
"""A method with its own model has libraries to load, or code to compile."""
TOO_SLOW = "It is slow on a table of this size, so it runs only on request."
HIDING = "unawareness"


@dataclass(frozen=True)
class Wishes:
    quality: Quality = field(default_factory=Quality)
    no_group: bool = False
    no_random: bool = False
    all_methods: bool = False
    methods: tuple[str, ...] = ()
    """If any are named, these alone, however slow."""
    quick: bool = False
    """Whether a comparison keeps to the cheapest methods, being only the setting for a promise."""


@dataclass(frozen=True)
class Line:
    """A method whose strength is varied, and the study that it is added to."""

    entry: Entry
    under: Study

    def at(self, strength: float) -> Study:
        return self.under.with_step(Step.of(self.entry.key, strength))

    @property
    def name(self) -> str:
        others = (step.entry.name for step in self.under.stack if step.key != self.entry.key)
        return " + ".join([*others, self.entry.name])


@dataclass(frozen=True)
class Plan:
    lines: tuple[Line, ...]
    """The cheapest first."""
    left_out: dict[str, str]
    """A method's key to the reason."""


def unmitigated(analysis: Analysis) -> Analysis:
    """The study's own model with no mitigator: what every method is compared with."""
    return analysis.with_study(analysis.study.with_steps())


def checked(base: Analysis, wishes: Wishes) -> Wishes:
    """The wishes as they apply to this study. Raises InputError if there is nothing to compare."""
    study, quality = base.study, wishes.quality
    if quality.key not in (*QUALITIES, AGREEMENT):
        raise InputError(f"The quality must be {listed(QUALITIES, last='or')}, not {quality.key}.")
    if not quality.miss_cost > 0:
        raise InputError("The cost of a miss must be above 0: at 1 it equals a false alarm's.")
    if study.task != "classification":
        raise InputError("Mitigators are compared on yes-or-no decisions only.")
    if study.roles.audited and (study.roles.score is None or study.roles.threshold is None):
        raise InputError(
            "These decisions are already made, so there is nothing to adjust. To compare "
            "mitigators, give a score column with its threshold, or train a model."
        )
    assessment, name = base.assess(study.notion), NOTIONS[study.notion].name
    found = assessment.findings.get(study.notion)
    if found is None or found.verdict == "undefined":
        reason = found.reason if found else assessment.unavailable[study.notion]
        raise InputError(f"{name} cannot be measured here, so choose another notion. {reason}")
    quality = quality if study.roles.label else Quality(AGREEMENT)
    return replace(wishes, quality=quality, methods=tuple(entry_for(k).key for k in wishes.methods))


def starting_point(base: Analysis, wishes: Wishes) -> Study:
    """What each method is added to. A model that reads a sensitive column decides by the group."""
    reads_group = base.trains and set(base.dataset.features) & set(base.dataset.roles.sensitive)
    hide = wishes.no_group and reads_group
    return base.study.with_step(Step.of(HIDING)) if hide else base.study


def plan(base: Analysis, wishes: Wishes, budget: float, fits: Callable[[Entry], float]) -> Plan:
    """The methods that the budget allows, if each is fitted `fits(entry)` times on each split."""
    under, notion = starting_point(base, wishes), base.study.notion
    offered = [key for key, entry in CATALOGUE.items() if under.task in entry.tasks]
    entries = [CATALOGUE[key] for key in dict.fromkeys(wishes.methods or offered)]
    left_out = {e.key: reason for e in entries if (reason := _unwanted(e, under, wishes))}
    work = {e.key: _work(e, base, fits(e)) for e in entries if e.key not in left_out}
    unlimited = wishes.all_methods or wishes.methods

    def urgency(key: str) -> tuple[bool, bool, float]:
        return not CATALOGUE[key].featured, notion not in CATALOGUE[key].notions, work[key]

    for key in sorted(work, key=urgency):
        # Post-processors refit no model, so they always run.
        if CATALOGUE[key].slot == Slot.DECISION or key == HIDING:
            continue
        if work[key] <= budget or unlimited:
            budget -= work[key]
        else:
            left_out[key] = TOO_SLOW
    chosen = sorted((key for key in work if key not in left_out), key=work.__getitem__)
    return Plan(tuple(Line(CATALOGUE[key], under) for key in chosen), left_out)


def _unwanted(entry: Entry, under: Study, wishes: Wishes) -> str | None:
    if wishes.no_group and entry.needs_group_to_decide:
        return "It needs each person's group to decide."
    if wishes.no_random and entry.randomises:
        return "It can draw lots."
    return why_not(entry, under)


def _work(entry: Entry, base: Analysis, fits: float) -> float:
    parts = splits(base)
    size = max(len(parts[0][0]) * len(base.dataset.features) / ADULT_CELLS, LEAST_WORK)
    work = entry.cost * fits * len(parts) * size
    if entry.own_model:
        return work + STARTING_WORK
    return work * MODEL_WORK.get(base.study.model, OTHER_MODEL_WORK)
