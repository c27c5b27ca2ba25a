"""Notions against each other, and groups against individuals."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from fairdash.charts.chart import Chart
from fairdash.charts.gaps import whiskers
from fairdash.charts.sentences import interval
from fairdash.charts.style import ALERT, BAND, GROUPS, MITIGATED, SYMBOLS, WHISKER, figure, plain
from fairdash.learn.compromise import Question, Rule
from fairdash.learn.impossibility import EXCEPTIONS, conflicting, forced, rates_of, ways_out
from fairdash.learn.strengths import Measures
from fairdash.notions import NOTIONS, Counts, Finding, assess_counts
from fairdash.notions.counts import BASE_RATE
from fairdash.words import listed, percent, points

NOTION_COLOURS = (MITIGATED, GROUPS[6], GROUPS[7])
PARITY = "statistical_parity"
PATTERNS = ("", "/", ".")
DEEDS = {
    "tpr": "finds {} of the true cases",
    "fpr": "wrongly picks {} of the others",
    "selection": "says yes to {} of people",
    "ppv": "is right in {} of its yeses",
    "npv": "is right in {} of its noes",
}
INDIVIDUALS = {
    "look_alikes": "Decided unlike their look-alike in another group",
    "switched": "Decision changes with their group alone",
}


def level(counts: Counts) -> bool:
    return bool(np.ptp(BASE_RATE(counts)) < 1e-9)


def _perfect(counts: Counts) -> Counts:
    """The outcomes as if they were decisions, so that their gap can be tested."""
    return Counts(n=counts.n, selected=counts.tp + counts.fn)


def ruling(question: Question, counts: Counts) -> tuple[str, str]:
    """Whether the notions can hold together at these outcome rates, in a line, and why."""
    rates, base = rates_of(question.notions), BASE_RATE(counts)
    one, other = (f"“{name}”" for name in question.pair)
    if level(counts):
        return (
            f"No conflict: the outcome rate is {percent(base[0])} in both groups.",
            "Any rule with the same error rates in both now meets all these notions at once. "
            "A gap that remains is chance, or a score that is better or coarser for one group.",
        )
    differ = f"the outcome rate is {percent(base[0])} for {one} and {percent(base[1])} for {other}"
    if not conflicting(rates):
        both = listed(DEEDS[rate.key].format("the same share") for rate in rates)
        return (
            f"These can hold together in principle, although {differ}.",
            f"They ask only for a rule that, in both groups, {both}. The difference between the "
            "groups then shows in the shares that you left free.",
        )
    why = "Three equal shares would force the outcome rates to be equal too."
    if example := forced(rates, counts):
        shared, third, (first, second) = example
        given = listed(DEEDS[rate.key].format(percent(v, 0)) for rate, v in shared.items())
        why = (
            f"Say that in both groups a rule {given}. Then, by arithmetic, it "
            f"{DEEDS[third.key].format(percent(first))} for {one}, but {percent(second)} for "
            f"{other}."
        )
    exits = listed((EXCEPTIONS[key] for key in ways_out(rates)), last="or")
    out = f"The only exception is a rule that {exits}." if exits else "No rule is an exception."
    if assess_counts(question.pair, _perfect(counts), notions=[PARITY]).findings[PARITY].low == 0:
        out += " With this many people, the difference in outcome rates may itself be chance."
    return f"These cannot all hold exactly, because {differ}.", f"{why} {out}"


def measured(findings: Sequence[Finding], axis: str = "y") -> dict[str, Any]:
    """The part of a trace that draws gaps with their intervals."""
    scale = 100 if findings[0].unit == "points" else 1
    gap, low, high = scale * np.array([(f.gap, f.low, f.high) for f in findings]).T
    return {
        axis: gap,
        f"error_{axis}": whiskers(gap, low, high),
        "hoverinfo": "text",
        "hovertext": [f"{f.written(f.gap)} (95% interval: {interval(f)})" for f in findings],
    }


def _tolerated(tolerance: float, axis: str, across: str) -> dict[str, Any]:
    return {
        "type": "rect",
        f"{axis}0": 0,
        f"{axis}1": 100 * tolerance,
        f"{across}ref": "paper",
        f"{across}0": 0,
        f"{across}1": 1,
        "fillcolor": BAND,
        "line": {"width": 0},
        "layer": "below",
    }


def rules_chart(question: Question, rules: Mapping[str, Rule]) -> Chart:
    """Each notion's gap under each rule. The last rule is the one to speak of."""
    # Names sit above their bars, which leaves a phone's whole width to the bars.
    above = {"xref": "paper", "x": 0, "xanchor": "left", "yanchor": "bottom", "showarrow": False}
    names = [
        above | {"y": y - 0.27, "text": f"<b>{name}</b>: {percent(rule.assessment.accuracy)} right"}
        for y, (name, rule) in enumerate(rules.items())
    ]
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": NOTIONS[key].label,
            "y": list(range(len(rules))),
            "marker": {"color": colour, "pattern": {"shape": pattern, "fillmode": "overlay"}},
            **measured([rule.assessment.findings[key] for rule in rules.values()], "x"),
        }
        for key, colour, pattern in zip(question.notions, NOTION_COLOURS, PATTERNS, strict=False)
    ]
    last = list(rules.values())[-1]
    chart = figure(
        traces,
        100 + 60 * len(rules),
        bargap=0.46,
        annotations=names,
        xaxis={"title": {"text": "Gap in points; green is tolerated"}, "rangemode": "tozero"},
        yaxis={"range": [len(rules) - 0.6, -0.7], "visible": False},
        shapes=[_tolerated(last.assessment.tolerance, "x", "y")],
    )
    title = "The best that useful thresholds do" if last.thresholds else "The decisions as they are"
    return Chart(title, _reached(last), chart, _rules_table(question, rules))


def _reached(rule: Rule) -> str:
    worst = rule.worst
    if worst.verdict == "undefined":
        return f"A gap is undefined here. {worst.reason}"
    verdicts = {finding.verdict for finding in rule.assessment.findings.values()}
    judged = "too close to the tolerance to call"
    if "gap" in verdicts or verdicts == {"within"}:
        judged = "beyond the tolerance" if "gap" in verdicts else "within the tolerance"
    start = "The best compromise leaves a gap of" if rule.thresholds else "The largest gap is"
    return f"{start} {points(worst.gap)} ({interval(worst)}): {judged}."


def _rules_table(question: Question, rules: Mapping[str, Rule]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Rule": name,
            **{
                f"Threshold: {group}": threshold
                for group, threshold in zip(
                    question.pair, rule.thresholds or [None] * 2, strict=True
                )
            },
            "People": round(rule.assessment.counts.n.sum()),
            "Accuracy": percent(rule.assessment.accuracy),
            **{
                NOTIONS[key].name: f"{points(found.gap)} ({interval(found)})"
                for key, found in rule.assessment.findings.items()
            },
        }
        for name, rule in rules.items()
    )


def _apart(rule: Rule) -> float:
    return float(np.ptp(BASE_RATE(rule.assessment.counts)))


def closing_chart(rules: Sequence[Rule], here: Rule) -> Chart:
    """The best compromise, from today's outcome rates to equal ones."""
    line = {"type": "scatter", "name": "Best compromise", "line": {"color": WHISKER}}
    mark = {"type": "scatter", "name": "You are here", "mode": "markers", "cliponaxis": False}
    traces = [
        line | {"x": [100 * _apart(rule) for rule in rules]} | measured([r.worst for r in rules]),
        mark
        | {"x": [100 * _apart(here)], "marker": {"color": ALERT, "size": 15, "symbol": "diamond"}}
        | measured([here.worst]),
    ]
    chart = figure(
        traces,
        340,
        xaxis={"title": {"text": "Points between the outcome rates"}, "autorange": "reversed"},
        yaxis={"title": {"text": "Largest gap left, in points"}, "rangemode": "tozero"},
        shapes=[_tolerated(here.assessment.tolerance, "y", "x")],
    )
    sentence = (
        f"At today's difference the best leaves {points(rules[0].worst.gap)}. With equal outcome "
        f"rates it leaves {points(rules[-1].worst.gap)}."
    )
    return Chart("As the outcome rates meet", sentence, chart)


def strength_charts(notion: str, found: Mapping[float, Measures], at: float) -> tuple[Chart, Chart]:
    """The gap between groups, and the shares of individuals who are treated unlike."""
    before, after = found[0.0], found[at]

    def drawn(names: Mapping[str, str], colours: Sequence[str], title: str) -> Any:
        traces = [
            {
                "type": "scatter",
                "name": plain(name),
                "x": [100 * strength for strength in found],
                "marker": {"color": colour, "symbol": symbol, "size": 9},
                **measured([measures[key] for measures in found.values()]),
            }
            for (key, name), colour, symbol in zip(names.items(), colours, cycle(SYMBOLS))
        ]
        here = {"type": "line", "x0": 100 * at, "x1": 100 * at, "yref": "paper", "y0": 0, "y1": 1}
        return figure(
            traces,
            340,
            xaxis={"title": {"text": "Strength"}, "ticksuffix": "%", "dtick": 25},
            yaxis={"title": {"text": title}, "rangemode": "tozero"},
            shapes=[here | {"line": {"color": WHISKER, "dash": "dot"}}],
            showlegend=True,
        )

    gap, name = after["groups"], NOTIONS[notion].name
    groups = Chart(
        "Between groups",
        f"At {at:.0%} strength the {name.lower()} gap goes from "
        f"{gap.written(before['groups'].gap)} to {gap.written(gap.gap)}.",
        drawn({"groups": name}, [MITIGATED], "Gap" + ", in points" * (gap.unit == "points")),
    )
    names = {
        key: text
        for key, text in INDIVIDUALS.items()
        if key in after and after[key].verdict != "undefined"
    }
    said = [
        f"{text}: from {100 * before[key].gap:.0f} to {100 * after[key].gap:.0f} in 100."
        for key, text in names.items()
    ]
    sentence = " ".join(said) or str(after["look_alikes"].reason)
    people = drawn(names, NOTION_COLOURS[1:], "People in 100")
    return groups, Chart("Between individuals", sentence, people)


def strength_ruling(before: Measures, after: Measures) -> str:
    """Only a change that takes one interval clear of the other is called one."""
    shared = [key for key in INDIVIDUALS if key in after]
    worse = any(after[key].low > before[key].high for key in shared)
    better = any(after[key].high < before[key].low for key in shared)
    if not after["groups"].gap < before["groups"].gap:
        return "At this strength the gap between groups does not narrow."
    if worse:
        by = "by one measure, " if better else ""
        return f"The groups come closer, but {by}similar people are treated less alike."
    if better:
        return "The groups come closer, and similar people are treated more alike."
    return "The groups come closer, with no clear change in how alike similar people are treated."
