"""“Keep the gap under G”: the best pipeline whose gap should stay under G on new rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from fairdash.errors import InputError
from fairdash.lazy import lazy
from fairdash.mitigators.entry import Entry, Slot
from fairdash.mitigators.rows import INNER_FOLDS
from fairdash.notions import assess
from fairdash.progress import Cancelled, steps
from fairdash.study.analysis import Analysis
from fairdash.study.comparing import Candidate, candidate, reason_of
from fairdash.study.fitting import ALL_ROWS, splits
from fairdash.study.keeping import kept
from fairdash.study.pairings import why_not
from fairdash.study.planning import Line, Wishes, checked, plan, starting_point, unmitigated
from fairdash.study.quality import Quality, collapsed
from fairdash.study.study import Study
from fairdash.study.validating import validation_outcomes

# In fits of logistic regression on Adult. Post-processors are nearly free and seldom beaten, so
# the larger budget is for when none can be used.
BUDGET, BUDGET_WITHOUT_POST = 25, 150
HALVINGS, POST_HALVINGS = 3, 6


@dataclass(frozen=True)
class Trial:
    """A study on validation rows."""

    study: Study
    bound: float
    """The gap that it can be trusted to keep: the measured one, and a margin for sampling error."""
    merit: tuple[float, float]
    acceptance: float


@dataclass(frozen=True)
class Choice:
    trial: Trial
    tried: int
    left_out: dict[str, str]
    failed: dict[str, str]


@dataclass(frozen=True)
class _SplitBySplit(Study):
    """A study of its own kind, so that its results are cached apart from the plain study's."""

    choices: tuple[Study, ...] = ()


@dataclass(frozen=True, eq=False)
class _Nested(Analysis):
    """Each fold's rows are decided by the choice that was made without them."""

    @lazy
    def _evaluation(self) -> tuple[np.ndarray, np.ndarray | None, np.ndarray]:
        assert isinstance(self.study, _SplitBySplit)
        score, decision = np.empty((2, len(self.dataset.frame)))
        for study, (_, unseen) in zip(self.study.choices, splits(self), strict=True):
            outcomes = self.with_study(study).outcomes
            assert outcomes.score is not None
            score[unseen], decision[unseen] = outcomes.score[unseen], outcomes.decision[unseen]
        return np.arange(len(score)), score, decision

    @lazy
    def baseline(self) -> Analysis:
        return self.with_study(self.study.unmitigated())

    @property
    def mitigated(self) -> bool:
        return self.with_study(self.study).mitigated

    def with_study(self, study: Study) -> Analysis:  # type: ignore[override]
        return Analysis(self.table, _plain(study))


def _plain(study: Study) -> Study:
    return Study(**{name: value for name, value in vars(study).items() if name != "choices"})


@dataclass(frozen=True, eq=False)
class Promise:
    max_gap: float
    choice: Choice
    """The pipeline for new people."""
    analysis: Analysis
    """Its figures, from rows that had no part in the choice."""
    result: Candidate
    quality: Quality

    @property
    def study(self) -> Study:
        return self.choice.trial.study

    @property
    def supported(self) -> bool:
        return self.choice.trial.bound <= self.max_gap

    @property
    def held(self) -> bool:
        return self.result.finding.gap <= self.max_gap

    @property
    def nested(self) -> bool:
        return isinstance(self.analysis, _Nested)


def keep_gap_under(analysis: Analysis, max_gap: float, wishes: Wishes) -> Promise:
    """If the data cannot support the gap, the promise is the tightest that they can."""
    base = unmitigated(analysis)
    wishes = checked(base, wishes)
    in_points = base.assess(base.study.notion).findings[base.study.notion].unit == "points"
    if max_gap < 0 or (in_points and max_gap >= 1):
        raise InputError("The largest gap must be from 0 to under 1: 0.03 is three points.")
    folds = range(len(splits(base)))
    wanted = [0] if len(folds) == 1 else [*folds, ALL_ROWS]
    *by_fold, final = (_choose(base, split, max_gap, wishes) for split in steps(wanted, "Choosing"))
    chosen = base.with_study(final.trial.study)
    if by_fold:
        choices = tuple(choice.trial.study for choice in by_fold)
        chosen = _Nested(base.table, _SplitBySplit(**vars(chosen.study), choices=choices))
    return Promise(max_gap, final, chosen, candidate(chosen, wishes.quality), wishes.quality)


def _fits(entry: Entry) -> float:
    return INNER_FOLDS * (1 + HALVINGS * entry.has_strength)


@kept()
def _choose(base: Analysis, split: int, max_gap: float, wishes: Wishes) -> Choice:
    search = _Search(base, split, max_gap, wishes.quality)
    chosen = plan(base, wishes, BUDGET, _fits)
    if not any(line.entry.slot == Slot.DECISION for line in chosen.lines):
        chosen = plan(base, wishes, BUDGET_WITHOUT_POST, _fits)
    search.trial(starting_point(base, wishes))
    for line in steps(chosen.lines, "Searching methods"):
        search.along(line)
    for line in _stacks(search.best().study, chosen.lines):
        search.along(line)
    return Choice(search.best(), len(search.trials), chosen.left_out, search.failed)


def _stacks(best: Study, lines: tuple[Line, ...]) -> Iterator[Line]:
    """The best post-processor again, on the scores of each other method at its default."""
    if last := best.deciding_step:
        for line in lines:
            under = line.at(line.entry.strength)
            if line.entry.slot != Slot.DECISION and not why_not(last.entry, under):
                yield Line(last.entry, under)


@dataclass
class _Search:
    base: Analysis
    split: int
    max_gap: float
    quality: Quality
    trials: list[Trial] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)

    def trial(self, study: Study) -> Trial:
        found = _trial(self.base.with_study(study), self.split, self.quality)
        if self.trials and collapsed(found.acceptance, self.trials[0].acceptance):
            found = replace(found, bound=math.inf)
        self.trials.append(found)
        return found

    def along(self, line: Line) -> None:
        """Look for the least strength that keeps the gap."""
        entry = line.entry

        def keeps(strength: float) -> bool:
            return self.trial(line.at(strength)).bound <= self.max_gap

        try:
            # At full strength some methods overshoot or collapse, so the default comes first.
            enough = next(filter(keeps, dict.fromkeys((entry.strength, 1.0))), None)
            if enough is None or not entry.has_strength:
                return
            too_little = 0.0 if enough == entry.strength else entry.strength
            for _ in range(POST_HALVINGS if entry.slot == Slot.DECISION else HALVINGS):
                middle = round((too_little + enough) / 2, 2)
                too_little, enough = (too_little, middle) if keeps(middle) else (middle, enough)
        except Cancelled:
            raise
        except Exception as error:
            self.failed[entry.key] = reason_of(error)

    def best(self) -> Trial:
        keeping = [trial for trial in self.trials if trial.bound <= self.max_gap]
        if keeping and keeping[0] is self.trials[0]:
            # With the gap kept already, a mitigator could win only by luck.
            return keeping[0]
        if keeping:
            return max(keeping, key=lambda trial: trial.merit)
        return min(self.trials, key=lambda trial: trial.bound)


@kept()
def _trial(analysis: Analysis, split: int, quality: Quality) -> Trial:
    study, outcomes = analysis.study, validation_outcomes(analysis, split)
    assessment = assess(outcomes, study.tolerance, [study.notion])
    found = assessment.findings[study.notion]
    # Two samples err: the one that the gap is measured on here, and the one it is checked on.
    checked_on = sum(len(unseen) for _, unseen in splits(analysis))
    margin = (found.high - found.gap) * math.sqrt(1 + len(outcomes.groups) / checked_on)
    bound = math.inf if math.isnan(margin) else found.gap + margin
    merit = quality.merit(quality.of(outcomes).value), assessment.accuracy or 0.0
    return Trial(study, bound, merit, float(outcomes.decision.mean()))
