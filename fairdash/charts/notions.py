"""Every notion in one table, and one notion group by group."""

import math
from typing import Any

import numpy as np
import pandas as pd

from fairdash.charts.by_group import (
    cut_short,
    labelled_bars,
    named_rows,
    rates_across,
    shown_groups,
    titled,
)
from fairdash.charts.chart import Chart
from fairdash.charts.sentences import evidence, headline, interval
from fairdash.charts.style import VERDICT_SIGNS, figure, group_colours, plain
from fairdash.notions import NOTIONS, RATES, VERDICT_WORDS, Finding, GroupRates
from fairdash.study.analysis import Analysis
from fairdash.words import counted, is_undefined, listed, percent

MOST_BARS = 14
MOST_STRATA = 20


def verdict_words(finding: Finding) -> str:
    return f"{VERDICT_SIGNS[finding.verdict]} {VERDICT_WORDS[finding.verdict]}"


def with_interval(value: float, low: float, high: float, digits: int = 2) -> str:
    if math.isnan(value):
        return ""
    upper = f"{high:.{digits}f}" if math.isfinite(high) else "any"
    return f"{value:.{digits}f}" + ("" if math.isnan(low) else f" ({low:.{digits}f} to {upper})")


def notions_table(analysis: Analysis) -> pd.DataFrame:
    records = []
    for key, found in analysis.assessment.findings.items():
        record = {"Notion": NOTIONS[key].name, "Verdict": verdict_words(found)}
        if analysis.mitigated:
            before = analysis.baseline.assessment.findings.get(key, Finding())
            record["Before"] = f"{VERDICT_SIGNS[before.verdict]} {before.written(before.gap)}"
        record |= {
            "Gap": found.written(found.gap),
            "95% interval": interval(found),
            "Ratio": with_interval(found.ratio, found.ratio_low, found.ratio_high),
            "Highest": found.highest or "",
            "Lowest": found.lowest or "",
        }
        records.append(record)
    return pd.DataFrame(records)


def counts_table(analysis: Analysis) -> pd.DataFrame:
    assessment = analysis.assess("statistical_parity")
    names = {"n": "People", "selected": "Positive decisions", "tp": "True positives"}
    names |= {"fp": "False positives", "fn": "False negatives", "tn": "True negatives"}
    counts = {names[key]: array.round(1) for key, array in assessment.counts.arrays().items()}
    return pd.DataFrame({"Group": assessment.groups} | counts)


def overview(analysis: Analysis) -> str:
    verdicts = [found.verdict for found in analysis.assessment.findings.values()]
    phrases = {
        "gap": "a gap on {}",
        "within": "{} within the tolerance",
        "unsure": "too little data for {}",
        "undefined": "{} undefined",
    }
    parts = [text.format(verdicts.count(key)) for key, text in phrases.items() if key in verdicts]
    return f"{counted(len(verdicts), 'notion')} measured: {listed(parts)}."


def unavailable_lines(analysis: Analysis) -> list[str]:
    names: dict[str, list[str]] = {}
    for key, need in analysis.assessment.unavailable.items():
        names.setdefault(need.removesuffix("."), []).append(NOTIONS[key].name)
    return [f"{need}: {listed(own, most=len(own))}." for need, own in names.items()]


def particulars(key: str, found: Finding) -> list[str]:
    """The ratio, and the figures that only this notion has."""
    lines, figures = [], found.figures
    if found.rate and (ratio := with_interval(found.ratio, found.ratio_low, found.ratio_high)):
        name = found.rates[found.rate].name
        lines.append(f"Ratio of the {name}, “{found.lowest}” over “{found.highest}”: {ratio}.")
    if "fn_over_fp" in figures:
        each = (
            f"{'undefined' if value is None else f'{value:.2f}'} for “{group}”"
            for group, value in figures["fn_over_fp"].items()
        )
        lines.append(f"Misses for each false alarm: {listed(each)}.")
    if "worst" in figures:
        lines.append(f"“{found.lowest}” is served worst, at {percent(figures['worst'])} accuracy.")
    if not is_undefined(figures.get("normalised")):
        lines.append(f"Normalised to run from 0 to 1, the index is {figures['normalised']:.3f}.")
    if "subgroup" in figures:
        lines.append(f"The subgroup that stands out most, for its size: {figures['subgroup']}.")
    if found.verdict != "undefined" and key not in ("calibration", "well_calibration"):
        lines.append(f"The tolerance is {found.written(found.tolerance)}.")
    return [*(note for note in found.notes if note not in evidence(found)), *lines]


def notion_chart(analysis: Analysis, key: str) -> Chart | None:
    """Each group's own figures. None where the notion has none to show."""
    found = analysis.assess(key).findings[key]
    if not found.rates:
        return None
    sentence = headline(analysis, key)
    if found.verdict != "undefined":
        said = sentence.endswith(f"gap is {found.written(found.gap)}.")
        sentence = evidence(found) if said else f"{sentence} {evidence(found)}"
    if "calibration" in key:
        return strata_chart(analysis, found, NOTIONS[key].name, sentence, "Positive outcomes")
    if "given" in NOTIONS[key].needs:
        return strata_chart(analysis, found, NOTIONS[key].name, sentence, "Selection rate")
    shown = shown_groups(analysis, MOST_BARS, (found.highest, found.lowest))
    parts = list(found.rates)
    if len(parts) * len(shown) > MOST_BARS:
        parts = [found.rate or parts[0]]
    scale = 1 if found.unit == "score" else 100
    rows = [(found.rates[part], i) for part in parts for i in shown]
    value, low, high = scale * np.array([(r.value[i], r.low[i], r.high[i]) for r, i in rows]).T
    colours = group_colours(analysis.dataset)
    labels = [_label(rates, i, found.unit) for rates, i in rows]
    traces = labelled_bars(value, low, high, labels, [colours[shown[i]] for _, i in rows])
    old: list[float] = []
    if analysis.mitigated and (before := analysis.baseline.assess(key).findings.get(key)):
        old = [scale * before.rates[p].value[i] for p in parts if p in before.rates for i in shown]
        marker = {"symbol": "triangle-down", "size": 9, "color": "#6b7280"}
        mark: dict[str, Any] = {
            "type": "scatter",
            "mode": "markers",
            "name": "Baseline",
            "marker": marker,
        }
        mark["cliponaxis"] = False
        traces.append(mark | {"x": old, "y": np.arange(len(old)) - 0.36, "hoverinfo": "x"})
    small = "<br><span style='font-size:11px'>{}</span>" if len(parts) > 1 else ""
    names = [plain(shown[i], 26) + small.format(rates.name) for rates, i in rows]
    measure = rows[0][0].name.capitalize() if len(parts) == 1 else "Rate"
    ends = np.nan_to_num([*low, *high, *old, 0])
    span = [ends.min(), ends.max() + 0.45 * (np.ptp(ends) or 1)]
    layout: dict[str, Any] = {
        "xaxis": titled(measure + ", in percent" * (scale == 100), range=span),
        "yaxis": named_rows(names),
        "showlegend": analysis.mitigated,
    }
    picture = figure(traces, max(190, 80 + 38 * len(rows)), **layout)
    return Chart(NOTIONS[key].name, sentence + cut_short(analysis, shown), picture, _rates(found))


def _label(rates: GroupRates, i: int, unit: str) -> str:
    if math.isnan(rates.value[i]):
        return "undefined"
    value = f"{rates.value[i]:,.4g}" if unit == "score" else percent(rates.value[i])
    joint = " of " if rates.count is not None else ", among "
    return f"{value}{joint}{rates.total[i]:,.0f}"


def _rates(found: Finding) -> pd.DataFrame:
    return pd.DataFrame(
        [
            (own.name, group, own.value[i], own.low[i], own.high[i], own.total[i])
            for own in found.rates.values()
            for i, group in enumerate(found.groups)
        ],
        columns=["Measure", "Group", "Value", "Low", "High", "Out of"],
    )


def strata_chart(
    analysis: Analysis,
    found: Finding,
    title: str,
    sentence: str,
    measure: str,
    pooled: GroupRates | None = None,
) -> Chart:
    """The groups side by side in each stratum: those with a gap, then the largest."""
    gaps = {name for name, part in found.parts.items() if part.verdict == "gap"}
    ranked = sorted(
        found.rates, key=lambda name: (name not in gaps, -found.rates[name].total.sum())
    )
    kept = [name for name in found.rates if name in ranked[:MOST_STRATA]]
    names = [plain(name, 24) + f" {VERDICT_SIGNS['gap']} gap" * (name in gaps) for name in kept]
    strata = [found.rates[name] for name in kept]
    if pooled:
        names, strata = ["<b>All, pooled</b>", *names], [pooled, *strata]
    shown = shown_groups(analysis, first=(found.highest, found.lowest))
    offsets = (np.arange(len(shown)) - (len(shown) - 1) / 2) * 0.6 / max(len(shown), 1)
    traces = [
        rates_across(analysis, group, i, strata, "x") | {"y": np.arange(len(strata)) + offset}
        for (i, group), offset in zip(shown.items(), offsets, strict=True)
    ]
    stripe = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "layer": "below"}
    stripe |= {"fillcolor": "rgba(128, 128, 128, 0.09)", "line": {"width": 0}}
    layout = {
        "xaxis": titled(f"{measure}, in percent", rangemode="tozero"),
        "yaxis": named_rows(names),
        "shapes": [stripe | {"y0": y - 0.5, "y1": y + 0.5} for y in range(0, len(names), 2)],
    }
    sentence += cut_short(analysis, shown)
    if len(kept) < len(ranked):
        sentence += f" {len(kept)} of the {len(ranked):,} values are drawn."
    picture = figure(traces, 100 + (22 + 8 * len(shown)) * len(names), **layout)
    return Chart(title, sentence, picture, _rates(found))


def offered_rates(analysis: Analysis) -> dict[str, str]:
    """The rates that the columns allow, in words for a menu."""
    done = "flagged" if analysis.dataset.roles.harmful else "selected"
    words = {
        "selection": f"Share {done}",
        "tpr": f"Share of true cases {done}",
        "fpr": f"Share wrongly {done}",
        "ppv": f"Share of those {done} who are true cases",
        "accuracy": "Share judged correctly",
    }
    keys = list(words) if analysis.outcomes.label is not None else ["selection"]
    return {key: f"{words[key]} ({RATES[key].name})" for key in keys}
