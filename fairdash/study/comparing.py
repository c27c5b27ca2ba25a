"""Every method over its strengths, each measured on the same unseen rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd

from fairdash.errors import InputError
from fairdash.lazy import lazy
from fairdash.mitigators.entry import Entry, Slot
from fairdash.notions import Outcomes
from fairdash.progress import Cancelled, steps
from fairdash.study.analysis import Analysis
from fairdash.study.gains import gains_and_losses
from fairdash.study.keeping import kept
from fairdash.study.planning import Line, Wishes, checked, plan, starting_point, unmitigated
from fairdash.study.points import Point
from fairdash.study.quality import Estimate, Quality, collapsed

BUDGET, QUICK_BUDGET = 100, 5
"""In fits of logistic regression on Adult."""
FINE_STRENGTHS = (0.2, 0.4, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 1.0)


@dataclass(frozen=True, eq=False)
class Candidate(Point):
    quality: Estimate
    gains: pd.DataFrame
    """Who gains and who loses against the baseline."""
    collapsed: bool

    @property
    def title(self) -> str:
        names = (
            step.title if step.strength else f"{step.entry.name}'s own model, unmitigated"
            for step in self.study.stack
        )
        return " + ".join(names) or "Baseline"


@dataclass(frozen=True, eq=False)
class Comparison:
    wishes: Wishes
    baseline: Candidate
    baseline_allowed: bool
    """False if it reads the group and the user wants no pipeline that does."""
    one_answer: float
    """The quality of giving everyone the same decision."""
    sweeps: tuple[tuple[Line, tuple[Candidate, ...]], ...]
    left_out: dict[str, str]
    failed: dict[str, str]
    waiting: tuple[Line, ...]
    """The methods still to run."""

    @property
    def candidates(self) -> list[Candidate]:
        return [self.baseline, *(found for _, sweep in self.sweeps for found in sweep)]

    @property
    def at_defaults(self) -> list[Candidate]:
        """Each method once, at the strength nearest its default."""
        return [
            min(sweep, key=lambda found: abs(_strength(found, line) - line.entry.strength))
            for line, sweep in self.sweeps
        ]

    @lazy
    def frontier(self) -> list[Candidate]:
        """Those that no other beats on both gap and quality, from the smallest gap up."""
        merit = self.wishes.quality.merit
        usable = [
            found
            for found in self.candidates[not self.baseline_allowed :]
            if not found.collapsed and not math.isnan(found.finding.gap)
        ]
        best: list[Candidate] = []
        for found in sorted(usable, key=lambda c: (c.finding.gap, -merit(c.quality.value))):
            if not best or merit(found.quality.value) > merit(best[-1].quality.value):
                best.append(found)
        return best


def _strength(found: Candidate, line: Line) -> float:
    return next(step.strength for step in found.study.stack if step.key == line.entry.key)


def strengths(entry: Entry) -> tuple[float, ...]:
    if not entry.has_strength:
        return (1.0,)
    if entry.slot == Slot.DECISION:
        return tuple(sorted({*FINE_STRENGTHS, entry.strength}))
    # A method that brings its own model is also shown with that model unmitigated.
    own = (0.0,) if entry.own_model else ()
    return tuple(sorted({*own, 0.5, 0.75 if entry.strength in (0.5, 1) else entry.strength, 1.0}))


def compare(analysis: Analysis, wishes: Wishes) -> Comparison:
    *_, whole = growing_comparison(analysis, wishes)
    return whole


def growing_comparison(analysis: Analysis, wishes: Wishes) -> Iterator[Comparison]:
    """The baseline alone, and then the comparison after each method, the cheapest first."""
    base = unmitigated(analysis)
    wishes = checked(base, wishes)
    budget = QUICK_BUDGET if wishes.quick else BUDGET
    chosen = plan(base, wishes, budget, lambda entry: len(strengths(entry)))
    so_far = Comparison(
        wishes,
        candidate(base, wishes.quality),
        starting_point(base, wishes) == base.study,
        wishes.quality.of_one_answer(judged(base)),
        sweeps=(),
        left_out=chosen.left_out,
        failed={},
        waiting=chosen.lines,
    )
    yield so_far
    for line in steps(chosen.lines, "Comparing methods"):
        found, failed = [], so_far.failed
        for strength in strengths(line.entry):
            result = _attempt(base.with_study(line.at(strength)), wishes.quality)
            if isinstance(result, str):
                failed = failed | {line.entry.key: f"At strength {strength:g}: {result}"}
                break
            found.append(result)
        sweeps = (*so_far.sweeps, (line, tuple(found))) if found else so_far.sweeps
        so_far = replace(so_far, sweeps=sweeps, failed=failed, waiting=so_far.waiting[1:])
        yield so_far


def judged(analysis: Analysis) -> Outcomes:
    """The outcomes with something to be right about: failing a label, the decisions as made."""
    outcomes = analysis.outcomes
    if outcomes.label is not None:
        return outcomes
    return replace(outcomes, label=unmitigated(analysis).outcomes.decision.astype(int))


@kept()
def candidate(analysis: Analysis, quality: Quality) -> Candidate:
    before, study = unmitigated(analysis).outcomes, analysis.study
    return Candidate(
        study,
        analysis.assess(study.notion),
        quality.of(judged(analysis)),
        gains_and_losses(before, analysis.outcomes),
        collapsed(analysis.outcomes.decision.mean(), before.decision.mean()),
    )


@kept()
def _attempt(analysis: Analysis, quality: Quality) -> Candidate | str:
    try:
        return candidate(analysis, quality)
    except Cancelled:
        raise
    except Exception as error:
        return reason_of(error)


def reason_of(error: Exception) -> str:
    """Why a method failed. One method's fault must not cost the user all the others."""
    return str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
