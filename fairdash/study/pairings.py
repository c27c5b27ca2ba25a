"""Which choices can work together, and the reason when they cannot."""

from fairdash.errors import InputError
from fairdash.mitigators.entry import Entry, Slot
from fairdash.models.learners import LEARNERS
from fairdash.notions import NOTIONS
from fairdash.study.privacy import NO_MITIGATORS, check_private
from fairdash.study.study import DEFAULT_NOTION, Step, Study
from fairdash.words import listed


def why_not(entry: Entry, study: Study) -> str | None:
    """Why the mitigator cannot join this study's others, or None if it can."""
    if study.epsilon is not None:
        return NO_MITIGATORS
    if study.task not in entry.tasks:
        return f"It is for {listed(entry.tasks)}, not for {study.task}."
    if study.roles.audited and (reason := _why_not_on_supplied_scores(entry, study)):
        return reason
    if entry.models and not entry.own_model and study.model not in entry.models:
        return f"It needs {listed((LEARNERS[key].name for key in entry.models), last='or')}."
    if len(entry.notions) > 1 and study.notion not in (*entry.notions, DEFAULT_NOTION):
        aims = listed((NOTIONS[key].name.lower() for key in entry.notions), last="or")
        return f"It can aim only at {aims}."
    others = (step.entry for step in study.mitigators if step.key != entry.key)
    return next(filter(None, (_conflict(entry, other) for other in others)), None)


def _why_not_on_supplied_scores(entry: Entry, study: Study) -> str | None:
    roles = study.roles
    if entry.slot != Slot.DECISION:
        return "It retrains the model, and an audit has none to train."
    if roles.score is None or roles.threshold is None:
        return "It needs a score column and its threshold."
    if roles.count:
        return "It needs one row for each person, not a count column."
    if not roles.label and (entry.needs_label or study.notion != DEFAULT_NOTION):
        return "It needs the true outcome."
    return None


def _conflict(one: Entry, other: Entry) -> str | None:
    inner, outer = sorted((one, other), key=lambda entry: entry.slot)
    if inner.slot == outer.slot == Slot.TRAINING:
        return f"It cannot be combined with {other.name}: both decide how the model is trained."
    if inner.slot == outer.slot == Slot.DECISION:
        return f"It cannot be combined with {other.name}: both make the final decision."
    own_rule = inner.randomises or (inner.stage == "hybrid" and inner.needs_group_to_decide)
    if inner.slot == Slot.TRAINING and own_rule and outer.slot >= Slot.ENSEMBLE:
        return f"{outer.name} would overrule the way in which {inner.name} decides."
    return None


def workable(study: Study) -> Study:
    """The study without the mitigators that cannot be used in it."""
    kept = study.with_steps()
    for step in study.mitigators:
        if not why_not(step.entry, kept):
            kept = kept.with_step(_without_stale_columns(step, study))
    return kept


def _without_stale_columns(step: Step, study: Study) -> Step:
    settings = dict(step.settings)
    for setting in step.entry.settings:
        if setting.columns == "sensitive" and isinstance(settings.get(setting.key), tuple):
            settings[setting.key] = [c for c in settings[setting.key] if c in study.roles.sensitive]
    return Step.of(step.key, step.strength, **settings)


def check(study: Study) -> None:
    """Raise InputError if the study cannot be run."""
    if study.model not in LEARNERS:
        raise InputError(f"There is no model {study.model}. Choose {listed(LEARNERS, last='or')}.")
    if study.notion not in NOTIONS:
        raise InputError(f"There is no notion {study.notion}. Choose from {listed(NOTIONS, 99)}.")
    if not 0 <= study.tolerance < 1:
        raise InputError("The tolerance must be from 0 to under 1: 0.05 is five points.")
    if not 0 <= study.seed < 2**31:
        raise InputError(f"The seed must be a whole number from 0 to {2**31 - 1}.")
    check_private(study)
    if len({step.key for step in study.mitigators}) < len(study.mitigators):
        raise InputError("A mitigator is given twice. Give each once, with one strength.")
    for step in study.mitigators:
        if not 0 <= step.strength <= 1:
            raise InputError(f"The strength of {step.key} must be from 0 to 1.")
        if reason := why_not(step.entry, study):
            raise InputError(f"{step.entry.name} ({step.key}) cannot be used here. {reason}")
