"""How a score behaves in each group: its spread, its calibration, its ROC curve and its costs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from fairdash.charts.by_group import (
    cut_short,
    group_trace,
    rates_across,
    rule_at,
    shown_groups,
    titled,
)
from fairdash.charts.chart import Chart
from fairdash.charts.sentences import evidence, verb
from fairdash.charts.style import BASELINE, figure, plain
from fairdash.notions import RATES, Assessment
from fairdash.notions.counts import divide
from fairdash.notions.curves import cost_per_hundred
from fairdash.notions.tally import coded, is_probability
from fairdash.study.affected import curves
from fairdash.study.analysis import Analysis
from fairdash.words import percent

MODEL_THRESHOLD = 0.5


def usual_threshold(analysis: Analysis) -> float | None:
    """The one threshold behind the decisions before any mitigator, if there is one."""
    roles = analysis.dataset.roles
    return MODEL_THRESHOLD if analysis.trains else None if roles.decision else roles.threshold


def _diagonal(name: str, top: float = 100) -> dict[str, Any]:
    line = {"color": BASELINE, "dash": "dot", "width": 1.2}
    trace = {"type": "scatter", "mode": "lines", "name": name, "line": line, "hoverinfo": "skip"}
    return trace | {"x": [0, top], "y": [0, 100]}


def distribution_chart(analysis: Analysis) -> Chart:
    found, shown, outcomes = curves(analysis), shown_groups(analysis), analysis.outcomes
    assert outcomes.score is not None
    people = found.histogram.sum(0)
    shares = 100 * divide(found.histogram, people)
    traces = [
        group_trace(analysis, group, "lines+markers", x=found.centres, y=shares[:, i])
        | {"hovertext": [plain(f"{group}: {n:,.0f} people") for n in found.histogram[:, i]]}
        for i, group in shown.items()
    ]
    weighted = outcomes.score * (1 if outcomes.weight is None else outcomes.weight)
    means = divide(np.bincount(coded(outcomes.groups)[0], weighted), people)
    order = sorted(shown, key=lambda i: -means[i])
    ends = (f"{means[i]:,.4g} for “{shown[i]}”" for i in dict.fromkeys((order[0], order[-1])))
    sentence = f"The mean score is {' and '.join(ends)}.{cut_short(analysis, shown)}"
    layout: dict[str, Any] = {
        "xaxis": titled("Score"),
        "yaxis": titled("Percent of the group", rangemode="tozero"),
    }
    if (threshold := usual_threshold(analysis)) is not None and not analysis.study.deciding_step:
        layout["shapes"] = [rule_at(threshold)]
        sentence += f" People are {verb(analysis)} from the dashed line up."
    table = pd.DataFrame({"Group": found.groups, "People": people, "Mean score": means})
    return Chart("How scores are spread", sentence, figure(traces, **layout), table)


def calibration_chart(analysis: Analysis) -> Chart:
    found, score = analysis.assess("calibration").findings["calibration"], analysis.outcomes.score
    assert score is not None
    shown = shown_groups(analysis, first=(found.highest, found.lowest))
    bins, probability = list(found.rates.values()), is_probability(score)
    means = np.array(found.figures["bin_means"], dtype=float)
    traces = [
        rates_across(analysis, group, i, bins, "y") | {"mode": "lines+markers", "x": means[:, i]}
        for i, group in shown.items()
        if bins
    ]
    sentence = evidence(found)
    if found.verdict != "undefined":
        sentence = (
            f"At the same score, “{found.highest}” has a positive outcome "
            f"{found.written(found.gap)} more often than “{found.lowest}”. "
        ) + {
            "gap": "At some scores the gap is real and beyond the tolerance.",
            "within": "At every score that is within the tolerance.",
            "unsure": "No score shows a clear gap, but some have too few people to rule one out.",
        }[found.verdict]
    layout = {"xaxis": titled("Score"), "yaxis": titled("Percent with a positive outcome")}
    picture = figure(traces + [_diagonal("As promised", 1)] * probability, 320, **layout)
    return Chart("Does a score mean the same?", sentence + cut_short(analysis, shown), picture)


def roc_chart(analysis: Analysis) -> Chart:
    found, shown = curves(analysis), shown_groups(analysis)
    auc, now = found.auc, analysis.assess("statistical_parity").counts
    assert auc is not None
    (x, x_now), (y, y_now) = (
        [100 * RATES[k](c) for c in (found.counts, now)] for k in ("fpr", "tpr")
    )
    traces = []
    for i, group in shown.items():
        hover = [plain(f"{group}, from {threshold:,.4g}") for threshold in found.thresholds]
        line = group_trace(analysis, group, "lines", x=x[:, i], y=y[:, i], hovertext=hover)
        dot = group_trace(analysis, group, "markers", x=x_now[[i]], y=y_now[[i]])
        dot["marker"]["size"] = 13
        traces += [line | {"showlegend": False}, dot | {"hovertext": plain(f"{group}, now")}]
    order = sorted((i for i in shown if not np.isnan(auc.value[i])), key=lambda i: -auc.value[i])
    ends = [f"{percent(auc.value[i], 0)} of the time in “{shown[i]}”" for i in order]
    sentence = "No group has both outcomes, so there is no curve."
    if ends:
        sentence = (
            "A true case outscores someone who is not one "
            f"{' and '.join(dict.fromkeys((ends[0], ends[-1])))} (the AUC). "
            f"Markers show today's decisions.{cut_short(analysis, shown)}"
        )
    layout = {
        "xaxis": titled(f"Percent wrongly {verb(analysis)}", range=[-1, 101]),
        "yaxis": titled(f"Percent of true cases {verb(analysis)}", range=[-1, 103]),
    }
    columns = {"AUC": auc.value, "Low": auc.low, "High": auc.high}
    table = pd.DataFrame({"Group": found.groups, "People": auc.total} | columns).round(3)
    picture = figure([*traces, _diagonal("Chance")], 360, **layout)
    return Chart("How well the score sorts people (ROC)", sentence, picture, table)


def threshold_chart(
    analysis: Analysis,
    tried: Assessment,
    shared: float,
    own: Mapping[str, float],
    costs: tuple[float, float],
) -> Chart:
    """The cost of errors at every threshold, or without a label the share selected."""
    found, shown = curves(analysis), shown_groups(analysis, first=own)
    thresholds = {group: own.get(group, shared) for group in tried.groups}
    now, labelled = analysis.assess("statistical_parity").counts, tried.counts.labelled
    every, here, overall, overall_now = (
        cost_per_hundred(counts, *costs) if labelled else 100 * RATES["selection"](counts)
        for counts in (found.counts, tried.counts, tried.counts.map(np.sum), now.map(np.sum))
    )
    traces = []
    for i, group in shown.items():
        line = group_trace(analysis, group, "lines", x=found.thresholds[:-1], y=every[:-1, i])
        dot = group_trace(analysis, group, "markers", x=[thresholds[group]], y=here[[i]])
        dot["marker"]["size"] = 13
        traces += [line | {"showlegend": False, "hoverinfo": "x+y"}, dot | {"hoverinfo": "x+y"}]
    measure = "Cost of errors per 100 people" if labelled else f"Percent {verb(analysis)}"
    sentence = f"{measure}: {overall:,.1f}, against {overall_now:,.1f} with today's decisions."
    counts = tried.counts
    table = pd.DataFrame(
        {
            "Group": tried.groups,
            "Threshold": [thresholds[group] for group in tried.groups],
            "People": counts.n,
            verb(analysis).capitalize(): list(map(percent, RATES["selection"](counts))),
        }
    )
    if labelled:
        table["False alarms"], table["Misses"] = counts.fp, counts.fn
        table["Cost per 100"] = here.round(1)
    layout = {"xaxis": titled("Threshold"), "yaxis": titled(measure, rangemode="tozero")}
    picture = figure(traces, 290, **layout)
    return Chart("At these thresholds", sentence + cut_short(analysis, shown), picture, table)
