"""A mitigator's effect on groups and on individuals, as its strength rises."""

from fairdash.errors import InputError
from fairdash.mitigators.catalogue import CATALOGUE
from fairdash.mitigators.entry import Entry
from fairdash.notions import Finding
from fairdash.progress import steps
from fairdash.study.analysis import Analysis
from fairdash.study.individuals import awareness, disparate_treatment
from fairdash.study.keeping import kept
from fairdash.study.pairings import why_not
from fairdash.study.study import Step

STRENGTHS = (0.0, 0.25, 0.5, 0.75, 1.0)
FIRST = "threshold_optimizer"

Measures = dict[str, Finding]
"""The study's notion as "groups", with "look_alikes" and, given a model, "switched"."""


def dials(analysis: Analysis) -> list[Entry]:
    """The mitigators with a strength that can be used alone here, group thresholds first."""
    alone = analysis.study.with_steps()
    usable = [e for e in CATALOGUE.values() if e.has_strength and not why_not(e, alone)]
    if not usable:
        first = CATALOGUE[FIRST]
        raise InputError(f"This needs a mitigator, such as {first.name}. {why_not(first, alone)}")
    return sorted(usable, key=lambda entry: (entry.key != FIRST, entry.cost))


@kept()
def by_strength(analysis: Analysis, key: str) -> dict[float, Measures]:
    study, found = analysis.study, {}
    if reason := analysis.assess(study.notion).unavailable.get(study.notion):
        raise InputError(f"Choose another notion to aim at. {reason}")
    settings = step.settings if (step := study.step(key)) else {}
    for strength in steps(STRENGTHS, "Raising the strength"):
        one = analysis.with_study(study.with_steps(Step.of(key, strength, **settings)))
        found[strength] = {
            "groups": one.assess(study.notion).findings[study.notion],
            "look_alikes": awareness(one, {}, "decision"),
        } | ({"switched": disparate_treatment(one)} if one.trains else {})
    return found
