"""The individual notions: their findings in words, and look-alikes' distance against outcome."""

from typing import Literal

import pandas as pd

from fairdash.charts.chart import Chart
from fairdash.charts.contributions import dot
from fairdash.charts.gaps import versions
from fairdash.charts.sentences import interval
from fairdash.charts.style import ALERT, figure
from fairdash.notions import VERDICT_WORDS
from fairdash.study.analysis import Analysis
from fairdash.study.individuals import (
    NAMES,
    SLACK,
    Weights,
    awareness,
    individual_notions,
    look_alike_pairs,
)
from fairdash.words import counted, percent


def individual_table(analysis: Analysis) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Notion": NAMES[key],
            "Result": name,
            "Share of people": percent(found.gap),
            "95% interval": interval(found),
            "People tested": found.figures.get("total", 0),
            "Verdict": VERDICT_WORDS[found.verdict],
            "Note": found.reason or " ".join(found.notes),
        }
        for name, _, version in versions(analysis)
        for key, found in individual_notions(version).items()
    ).sort_values("Notion", kind="stable")


def pairs_chart(analysis: Analysis, weights: Weights, of: Literal["score", "decision"]) -> Chart:
    traces = []
    for name, colour, version in versions(analysis):
        pairs = look_alike_pairs(version, weights, of)
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": name,
                "x": 100 * pairs["distance"],
                "y": 100 * pairs["apart"],
                "hovertemplate": "Distance %{x:.1f}<br>%{y:.1f} points apart<extra></extra>",
                "marker": dot(colour),
            }
        )
    reach = max(100 * pairs["distance"].max(), 5)
    traces.append(
        {
            "type": "scatter",
            "mode": "lines",
            "name": "Most allowed",
            "x": [0, reach],
            "y": [100 * SLACK, 100 * SLACK + reach],
            "line": {"color": ALERT, "dash": "dash", "width": 1.5},
            "hoverinfo": "skip",
        }
    )
    over = awareness(analysis, weights, of).figures["count"]
    sentence = (
        f"Of {counted(len(pairs), 'pair')}, {over:,.0f} have {of}s further apart than their "
        f"distance allows{' after mitigation' * analysis.mitigated}: the dots above the line."
    )
    axes = {
        "xaxis": {"title": {"text": "Distance: 0 is alike, 100 is opposite"}},
        "yaxis": {"title": {"text": f"Difference in {of}, in points"}},
    }
    return Chart("Each person and their closest look-alike", sentence, figure(traces, 340, **axes))
