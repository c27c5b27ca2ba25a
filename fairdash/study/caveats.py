"""What must be said beside a mitigated result: what it changed, and where it fell short."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fairdash.notions import NOTIONS, Rate
from fairdash.study.analysis import Analysis
from fairdash.study.keeping import kept
from fairdash.study.privacy import privacy_notes
from fairdash.study.study import Step, Study
from fairdash.words import counted, listed, percent, points

NOTICEABLE = 0.005
MISSED_BY = 0.01
RELIABILITIES = ("ppv", "npv", "accuracy")
"""Rates that are better when higher, whether the decision helps or harms."""


def changed_decisions(analysis: Analysis) -> float:
    """How many of the evaluated people get another decision than the baseline's, on average."""
    return float(np.abs(analysis.outcomes.decision - analysis.baseline.outcomes.decision).sum())


@kept()
def caveats(analysis: Analysis) -> tuple[str, ...]:
    """Warnings about the result as a whole."""
    decisions = analysis.outcomes.decision
    if (analysis.trains or analysis.mitigated) and one_answer(analysis):
        answer = "positive" if decisions.mean() > 0.5 else "negative"
        return (
            f"Nearly everyone gets the {answer} decision ({percent(decisions.mean())} positive). "
            "One answer for all closes any gap and is of no use.",
        )
    if not analysis.mitigated:
        return ()
    if changed_decisions(analysis) < 0.5:
        return (f"{analysis.study.title} changed no decision.",)
    aimed = {
        step.entry.aim(analysis.study.notion): step
        for step in analysis.study.stack
        if step.strength and step.entry.notions
    }
    return tuple(text for key, step in aimed.items() for text in _shortfalls(analysis, key, step))


def one_answer(analysis: Analysis) -> bool:
    outcomes = analysis.outcomes
    share = outcomes.decision.mean()
    base_rate = 0.5 if outcomes.label is None else outcomes.label.mean()
    return min(share, 1 - share) < 0.03 * min(base_rate, 1 - base_rate)


def _shortfalls(analysis: Analysis, key: str, step: Step) -> Iterator[str]:
    if key not in NOTIONS or key not in analysis.assess(key).findings:
        return
    before, after = (a.assess(key).findings[key] for a in (analysis.baseline, analysis))
    name, allowed = NOTIONS[key].name.lower(), (1 - step.strength) * before.gap
    if after.gap >= before.gap:
        yield (
            f"{step.entry.name} did not narrow the {name} gap on unseen rows: it went from "
            f"{before.written(before.gap)} to {after.written(after.gap)}."
        )
        return
    if step.entry.constrains and after.unit == "points" and after.gap > allowed + MISSED_BY:
        chance = "" if after.low > allowed else " Chance alone could explain the difference."
        yield (
            f"{step.entry.name} aimed at a gap of {points(allowed)} in {name}, and on unseen rows "
            f"it is {points(after.gap)}.{chance}"
        )
    rates = NOTIONS[key].rates
    gains = np.array([_gain_by_group(analysis, rate) for rate in rates])
    if rates and (gains < -NOTICEABLE).any() and not (gains > NOTICEABLE).any():
        losers = np.array(analysis.assess(key).groups)[(gains < -NOTICEABLE).any(axis=0)]
        yield f"The gap closed by levelling down: worse for {listed(losers)}, better for no group."


def _gain_by_group(analysis: Analysis, rate: Rate) -> np.ndarray:
    before, after = (a.assess("statistical_parity") for a in (analysis.baseline, analysis))
    rise = (rate(after.counts) - rate(before.counts)) * np.isin(after.groups, after.compared)
    return -rise if analysis.outcomes.harmful and rate.key not in RELIABILITIES else rise


def own_model_notes(study: Study) -> list[str]:
    return [
        f"{step.entry.name} brings its own model ({step.entry.own_model}), and is compared with "
        "that model unmitigated."
        for step in study.stack
        if step.entry.own_model
    ]


@kept()
def method_notes(analysis: Analysis) -> tuple[str, ...]:
    """What the mitigators, or private training, have to say of themselves."""
    study = analysis.study
    if not study.mitigators:
        return privacy_notes(study)
    notes = own_model_notes(study)
    notes += [note for layer in analysis.folds[0].pipeline.mitigators() for note in layer.notes_]
    if study.task == "classification" and (chances := analysis.outcomes.decision % 1).any():
        notes.append(
            f"Lots are drawn for {counted((chances > 0).sum(), 'person', 'people')}; "
            "the figures are what to expect on average."
        )
    groups = analysis.dataset.groups
    unseen = {
        name
        for fold in analysis.folds
        for code in np.setdiff1d(
            groups.codes[fold.unseen], [-1, *pd.unique(groups.codes[fold.seen])]
        )
        if (name := groups.categories[code]) in analysis.dataset.compared
    }
    if unseen:
        notes.append(f"Not seen in training, so given the overall rule: {listed(sorted(unseen))}.")
    return tuple(dict.fromkeys(notes))


def method_tables(analysis: Analysis) -> dict[str, pd.DataFrame]:
    """What the mitigators learnt, such as thresholds. With several folds, the first one's."""
    if not analysis.study.mitigators:
        return {}
    folds = analysis.folds
    suffix = f" (first of {len(folds)} folds)" if len(folds) > 1 else ""
    return {
        title + suffix: table
        for layer in folds[0].pipeline.mitigators()
        for title, table in layer.tables_.items()
    }


def how_measured(analysis: Analysis) -> str:
    rows = counted(len(analysis.evaluated), "row")
    if not analysis.trains and not analysis.study.mitigators:
        return f"Measured on the decisions in the file: {rows}."
    if len(analysis.folds) == 1:
        seen = len(analysis.folds[0].seen)
        return f"Measured on {rows} that were held out; the other {seen:,} were used for training."
    return (
        f"Measured on all {rows}, each decided by a pipeline that never saw it "
        f"({len(analysis.folds)} folds)."
    )
