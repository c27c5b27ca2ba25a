"""Every method's quality against its gap, with the frontier; and the tables beside that."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairdash.charts.chart import Chart
from fairdash.charts.gaps import whiskers
from fairdash.charts.sentences import interval
from fairdash.charts.style import (
    BAND,
    BASELINE,
    CALM,
    GROUPS,
    MITIGATED,
    VERDICT_SIGNS,
    figure,
    plain,
)
from fairdash.mitigators.catalogue import CATALOGUE, STAGES
from fairdash.notions import NOTIONS, Finding
from fairdash.study.analysis import Analysis
from fairdash.study.comparing import Candidate, Comparison
from fairdash.study.planning import TOO_SLOW
from fairdash.study.promising import Promise
from fairdash.study.quality import Quality
from fairdash.words import counted, percent

MARKERS = {
    "pre": {"color": GROUPS[0], "symbol": "diamond"},
    "in": {"color": GROUPS[2], "symbol": "triangle-up"},
    "post": {"color": GROUPS[1], "symbol": "circle"},
    "hybrid": {"color": GROUPS[7], "symbol": "cross"},
}
READING_NOTE = (
    "Up and to the left is better, except for a cost. Compare points with a like share of "
    "positive decisions, since accuracy alone rewards saying no more often when no is usually "
    "right. A point picked by eye looks a little better than it will on new people."
)


def comparison_chart(
    comparison: Comparison, current: Candidate | None = None, height: int = 440
) -> Chart:
    """Each point's `customdata` is its position in `comparison.candidates`."""
    quality, baseline = comparison.wishes.quality, comparison.baseline
    places = {id(found): place for place, found in enumerate(comparison.candidates)}

    def trace(name: str, shown: Sequence[Candidate], marker: dict[str, Any]) -> dict[str, Any]:
        known = [places.get(id(found), -1) for found in shown]
        return _trace(name, shown, quality) | {"marker": marker, "customdata": known}

    frontier = trace("Frontier", comparison.frontier, {})
    line = {"mode": "lines", "line": {"color": CALM, "width": 2.5}, "hoverinfo": "skip"}
    traces = [frontier | line, _band(comparison.frontier, quality)]
    for stage, name in STAGES.items():
        shown = [c for way, sweep in comparison.sweeps if way.entry.stage == stage for c in sweep]
        traces.append(trace(name, shown, MARKERS[stage] | {"size": 9, "opacity": 0.85}))
    marked = [("Baseline", baseline, {"color": BASELINE, "size": 13, "symbol": "square"})]
    if current and current.study != baseline.study:
        ring = {"color": MITIGATED, "size": 20, "symbol": "circle-open", "line": {"width": 3}}
        marked.append(("You are here", current, ring))
    traces += [trace(name, [c], marker) | _intervals(c, quality) for name, c, marker in marked]
    unit = ", in points" if baseline.finding.unit == "points" else ""
    layout = {
        "xaxis": {
            "title": {"text": f"{NOTIONS[baseline.study.notion].name} gap{unit}"},
            "rangemode": "tozero",
        },
        "yaxis": {"title": {"text": quality.name}, "ticksuffix": "%" * quality.is_share},
        "hovermode": "closest",
    }
    traces.append(_one_answer(comparison, current))
    drawn = figure([trace for trace in traces if len(trace["x"])], height, **layout)
    title = f"{quality.name} against gap, by method"
    slow = list(comparison.left_out.values()).count(TOO_SLOW)
    absent = {"Left out as slow": slow, "Failed": len(comparison.failed)}
    more = "".join(f" {why}: {counted(n, 'method')}." for why, n in absent.items() if n)
    return Chart(title, _sentence(comparison) + more, drawn, candidates_table(comparison))


def _across(found: Finding) -> int:
    return 100 if found.unit == "points" else 1


def _up(quality: Quality) -> int:
    return 100 if quality.is_share else 1


def _trace(name: str, shown: Sequence[Candidate], quality: Quality) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": [_across(found.finding) * found.finding.gap for found in shown],
        "y": [_up(quality) * found.quality.value for found in shown],
        "hoverinfo": "text",
        "hovertext": [
            f"<b>{plain(found.title)}</b><br>{plain(_figures(found, quality))}"
            f"<br>{plain(percent(found.acceptance))} get the positive decision"
            for found in shown
        ],
        "unselected": {"marker": {"opacity": 0.85}},
    }


def _figures(found: Candidate, quality: Quality) -> str:
    value, low, high = map(quality.written, found.quality)
    gap = f"{found.finding.written(found.finding.gap)} ({interval(found.finding)})"
    return f"{quality.name} {value} ({low} to {high}), gap {gap}"


def _intervals(found: Candidate, quality: Quality) -> dict[str, Any]:
    finding = found.finding
    gap = _across(finding) * np.array([[finding.gap], [finding.low], [finding.high]])
    value = _up(quality) * np.array(found.quality)[:, None]
    return {"error_x": whiskers(*gap), "error_y": whiskers(*value)}


def _band(frontier: Sequence[Candidate], quality: Quality) -> dict[str, Any]:
    around = [(c, c.quality.high) for c in frontier] + [(c, c.quality.low) for c in frontier[::-1]]
    return {
        "type": "scatter",
        "mode": "none",
        "name": "Its 95% interval",
        "x": [_across(found.finding) * found.finding.gap for found, _ in around],
        "y": [_up(quality) * value for _, value in around],
        "fill": "toself",
        "fillcolor": BAND,
        "hoverinfo": "skip",
    }


def _one_answer(comparison: Comparison, current: Candidate | None) -> dict[str, Any]:
    quality, baseline = comparison.wishes.quality, comparison.baseline.finding
    gaps = [found.finding.gap for found in [*comparison.candidates, *filter(None, [current])]]
    return {
        "type": "scatter",
        "mode": "lines",
        "name": f"One answer for all ({plain(quality.written(comparison.one_answer))})",
        "x": [0, _across(baseline) * np.nanmax([*gaps, baseline.high])],
        "y": [_up(quality) * comparison.one_answer] * 2,
        "line": {"color": BASELINE, "dash": "dash", "width": 1.5},
        "hoverinfo": "skip",
    }


def _sentence(comparison: Comparison) -> str:
    quality, baseline = comparison.wishes.quality, comparison.baseline
    written, tolerance = baseline.finding.written, baseline.finding.tolerance
    ran = (
        f"{counted(len(comparison.sweeps), 'method')} in {len(comparison.candidates) - 1} settings"
    )
    if not comparison.frontier or not comparison.sweeps:
        return f"The baseline has a gap of {written(baseline.finding.gap)}."
    within = [found for found in comparison.frontier if found.finding.gap <= tolerance]
    best = within[-1] if within else comparison.frontier[0]
    if best is baseline:
        return f"Of {ran}, none improves on the baseline, whose gap is {written(best.finding.gap)}."
    which = (
        "the best within the tolerance" if within else "none is within the tolerance. The nearest"
    )
    return (
        f"Of {ran}, {which} is {best.title}: the gap goes from {written(baseline.finding.gap)} to "
        f"{written(best.finding.gap)}, and {_lower(quality)} from "
        f"{quality.written(baseline.quality.value)} to {quality.written(best.quality.value)}."
    )


def _lower(quality: Quality) -> str:
    return quality.name if quality.name.isupper() else quality.name.lower()


def candidates_table(comparison: Comparison) -> pd.DataFrame:
    """The frontier first, from the smallest gap up."""
    quality, frontier = comparison.wishes.quality, comparison.frontier
    others = [found for found in comparison.candidates if found not in frontier]
    return pd.DataFrame(
        {
            "Setting": found.title + " (nearly one answer for all)" * found.collapsed,
            "Gap": found.finding.written(found.finding.gap),
            "Gap, 95% interval": interval(found.finding),
            quality.name: quality.written(found.quality.value),
            "95% interval": " to ".join(map(quality.written, found.quality[1:])),
            "Positive decisions": percent(found.acceptance),
            "On the frontier": found in frontier,
        }
        for found in [*frontier, *others]
    )


def side_effects_table(analysis: Analysis, comparison: Comparison) -> pd.DataFrame:
    """Each method at its default strength, against every notion."""
    records = []
    for found in [comparison.baseline, *comparison.at_defaults]:
        findings = analysis.with_study(found.study).assessment.findings
        gaps = {NOTIONS[key].name: _signed(finding) for key, finding in findings.items()}
        records.append({"Method": found.title} | gaps)
    return pd.DataFrame(records)


def _signed(found: Finding) -> str:
    return f"{VERDICT_SIGNS[found.verdict]} {found.written(found.gap).removesuffix(' points')}"


def gains_table(comparison: Comparison) -> pd.DataFrame:
    """Each method at its default strength: people in each group who gain and who lose."""
    shown = comparison.at_defaults or [comparison.baseline]
    table = pd.concat([found.gains.assign(Method=found.title) for found in shown])
    return table[["Method", *table.columns.drop("Method")]].reset_index(drop=True)


def absent_table(left_out: dict[str, str], failed: dict[str, str]) -> pd.DataFrame:
    reasons = {key: f"It failed. {reason}" for key, reason in failed.items()} | left_out
    rows = [(CATALOGUE[key].name, reason) for key, reason in reasons.items()]
    return pd.DataFrame(rows, columns=["Method", "Why it is not shown"])


def promise_sentences(promise: Promise) -> list[str]:
    """The choice, and how it fared."""
    found, bound, quality = promise.result.finding, promise.choice.trial.bound, promise.quality
    limit = found.written(promise.max_gap)
    title = promise.study.title if promise.study.mitigators else "the model as it is"
    tried = counted(promise.choice.tried, "setting")
    if promise.supported:
        choice = f"To keep the gap under {limit}, use {title}: the best of {tried} tried."
    elif bound < (1 if found.unit == "points" else math.inf):
        # Rounded up, so that asking for this figure succeeds.
        choice = (
            f"These data cannot support a gap under {limit} with the methods tried. The tightest "
            f"promise is {found.written(math.ceil(1000 * bound) / 1000)}, with {title}."
        )
    else:
        choice = f"There are too few rows to promise any gap. The nearest is {title}."
    fared = (
        f"On {counted(len(promise.analysis.evaluated), 'row')} that had no part in the choice, the "
        f"gap is {found.written(found.gap)} (95% interval: {interval(found)})"
        f"{'' if promise.held else ', which is over the limit'}. {quality.name}: "
        f"{quality.written(promise.result.quality.value)}."
    )
    nested = (
        "The choice was made anew for each fold, without its rows, so these figures differ a "
        "little from those of that one setting."
    )
    return [choice, fared, *[nested] * promise.nested]
