"""`fairdash.compare`."""

import math
from dataclasses import dataclass, field
from typing import Any

from fairdash.api.building import Source, build_analysis
from fairdash.api.calls import checked_call, on_scheduler
from fairdash.api.result import Result, finished, write_files
from fairdash.charts.comparison import promise_sentences
from fairdash.mitigators.catalogue import CATALOGUE
from fairdash.notions.findings import plain
from fairdash.study import comparing
from fairdash.study.analysis import Analysis
from fairdash.study.comparing import Candidate, Comparison
from fairdash.study.planning import TOO_SLOW, Wishes
from fairdash.study.promising import Promise, keep_gap_under
from fairdash.study.quality import Quality
from fairdash.words import listed


@dataclass(frozen=True, eq=False)
class Compared(Result):
    wishes: Wishes = field(repr=False)
    max_gap: float | None

    def study(self) -> bytes:
        """The chosen study. What each fold chose for itself is no part of it."""
        return Result(self.analysis.with_study(self.analysis.study), self.figures).study()

    def report(self) -> str:
        """The report, with the comparison."""
        from fairdash.report.document import render_report
        from fairdash.report.sections.comparison import section_for

        return render_report(self.analysis, [section_for(self.wishes, self.max_gap)])


def compare(table: Source, **options: Any) -> Result:
    """Run the mitigators over their strengths, and find the frontier of quality against gap.

    With `max_gap`, choose the best pipeline that keeps within it: the figures are then that
    pipeline's. The options are the command line's, with `_` for `-`.
    """
    options = checked_call("compare", table, options)
    analysis = build_analysis(table, options)
    with on_scheduler(options):
        return _compared(analysis, options)


def _compared(analysis: Analysis, options: dict[str, Any]) -> Result:
    wishes, max_gap = _wishes(options), options.get("max_gap")
    promise = None if max_gap is None else keep_gap_under(analysis, max_gap, wishes)
    comparison = comparing.compare(analysis, wishes)
    extra = _comparison_figures(comparison)
    if promise:
        analysis, extra["promise"] = promise.analysis, _promise_figures(promise)
    elif all(found.study != analysis.study for found in comparison.candidates):
        own = comparing.candidate(analysis, comparison.wishes.quality)
        extra["candidates"].append(_candidate_figures(own, comparison))
    measuring = {name: value for name, value in options.items() if name in ("explain", "subgroups")}
    figures = finished(analysis, measuring, **extra).figures
    said = [*(promise_sentences(promise) if promise else ()), *_absences(comparison)]
    result = Compared(analysis, figures | {"notes": [*said, *figures["notes"]]}, wishes, max_gap)
    write_files(result, options)
    return result


def _wishes(options: dict[str, Any]) -> Wishes:
    key = options.get("quality", "cost" if "miss_cost" in options else "accuracy")
    return Wishes(
        Quality(key.strip().lower().replace("-", "_"), options.get("miss_cost", 1.0)),
        options.get("no_group", False),
        options.get("no_random", False),
        options.get("all_methods", False),
        tuple(map(str, options.get("method", ()))),
        quick="max_gap" in options,
    )


def _comparison_figures(comparison: Comparison) -> dict[str, Any]:
    return {
        "candidates": [_candidate_figures(found, comparison) for found in comparison.candidates],
        "quality": comparison.wishes.quality.key,
        "one_answer": plain(comparison.one_answer),
        "left_out": comparison.left_out,
        "failed": comparison.failed,
    }


def _candidate_figures(found: Candidate, comparison: Comparison) -> dict[str, Any]:
    accuracy, key = found.assessment.accuracy, comparison.wishes.quality.key
    numbers = {} if accuracy is None else {"accuracy": accuracy}
    numbers |= dict(zip((key, f"{key}_low", f"{key}_high"), found.quality, strict=True))
    numbers |= {"gap": found.finding.gap, "low": found.finding.low, "high": found.finding.high}
    return {
        "mitigate": {step.key: step.strength for step in found.study.stack},
        **{name: plain(value) for name, value in numbers.items()},
        "acceptance": found.acceptance,
        "frontier": found in comparison.frontier,
        "collapsed": found.collapsed,
        "gains": found.gains.rename(columns=str.lower).set_index("group").to_dict("index"),
    }


def _promise_figures(promise: Promise) -> dict[str, Any]:
    bound = promise.choice.trial.bound
    return {
        "max_gap": promise.max_gap,
        "mitigate": {step.key: step.strength for step in promise.study.stack},
        "supported": bool(promise.supported),
        "bound": bound if math.isfinite(bound) else None,
        "held": bool(promise.held),
        "tried": promise.choice.tried,
        "left_out": promise.choice.left_out,
        "failed": promise.choice.failed,
    }


def _absences(comparison: Comparison) -> list[str]:
    notes = [f"{CATALOGUE[key].name} failed. {why}" for key, why in comparison.failed.items()]
    slow = [key for key, reason in comparison.left_out.items() if reason == TOO_SLOW]
    if slow:
        notes.append(f"Left out as slow, unless you add --all-methods: {listed(slow, len(slow))}.")
    for reason in dict.fromkeys(comparison.left_out.values()):
        keys = [key for key, why in comparison.left_out.items() if why == reason != TOO_SLOW]
        notes += [f"Left out: {listed(keys, len(keys))}. {reason}"] * bool(keys)
    return notes
