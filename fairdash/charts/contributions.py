"""Contributions person by person: a beeswarm, one column against its values, and one person."""

from typing import Any, Literal

import numpy as np
import pandas as pd

from fairdash.charts.chart import Chart
from fairdash.charts.drivers import SHOWN, UNITS, feature_axis, feature_bars
from fairdash.charts.gaps import versions
from fairdash.charts.style import BASELINE, figure, plain
from fairdash.data.kinds import as_numbers, is_quantity
from fairdash.data.matching import as_text
from fairdash.explain.similarity import percentiles
from fairdash.notions.tally import MISSING
from fairdash.study.analysis import Analysis
from fairdash.study.drivers import View, viewed
from fairdash.study.persons import explain_person
from fairdash.words import counted, points

LOW_TO_HIGH = [[0, "#2b9fd8"], [1, "#d55e00"]]
MOST_CATEGORIES = 15
PULL = "Pull, in points"


def written(value: object) -> str:
    """A cell as a person would write it."""
    if pd.isna(value):
        return MISSING
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float):
        value = round(value, 4) if abs(value) >= 1 else float(f"{value:.4g}")
    return as_text(value)


def dot(colour: str) -> dict[str, object]:
    """The baseline is a ring, so that it shows around a mitigated dot in the same place."""
    if colour == BASELINE:
        return {"color": colour, "symbol": "circle-open", "size": 8}
    return {"color": colour, "size": 5, "opacity": 0.7}


def _swarm(values: np.ndarray, step: float) -> np.ndarray:
    """Offsets within ±0.4 that stack the dots whose values fall in the same step."""
    pile = pd.Series(values).groupby(np.round(values / step)).cumcount().to_numpy()
    offsets = (pile + 1) // 2 * (-1.0) ** pile
    return 0.4 * offsets / max(np.abs(offsets).max(), 8)


def beeswarm_chart(analysis: Analysis, method: str, view: View) -> Chart:
    found = viewed(analysis, method, view)
    sensitive, ranked = analysis.dataset.roles.sensitive, found.ranking()["feature"].tolist()
    features = [name for rank, name in enumerate(ranked) if rank < SHOWN or name in sensitive]
    step, dots = np.ptp(100 * found.contributions) / 80 or 1, []
    for place, name in enumerate(features):
        column, pulls = found.rows[name], 100 * found.contributions[:, found.columns.index(name)]
        level = percentiles(*[as_numbers(column)] * 2) if is_quantity(column) else np.nan
        text = [plain(f"{name} = {written(value)}") for value in column]
        dots.append(
            pd.DataFrame(
                {"x": pulls, "y": place + _swarm(pulls, step), "level": level, "text": text}
            )
        )
    everyone = pd.concat(dots, ignore_index=True)
    scale = {"tickvals": [0, 1], "ticktext": ["low value", "high value"], "thickness": 8}
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            **{key: part[key].to_numpy() for key in ("x", "y", "text")},
            "hovertemplate": "%{text}<br>%{x:+.1f} points<extra></extra>",
            "marker": {"size": 5, "opacity": 0.75}
            | (
                {"color": part["level"], "colorscale": LOW_TO_HIGH, "colorbar": scale}
                if numeric
                else {"color": BASELINE}
            ),
        }
        for numeric, part in everyone.groupby(everyone["level"].notna())
    ]
    sentence = (
        f"Each row has a dot for each of {counted(len(found.rows), 'person', 'people')}. Right of "
        f"zero, their value raises {UNITS[view.of]}. Grey dots are categories or missing values."
    )
    across = {"title": {"text": PULL}, "zeroline": True, "showgrid": True}
    axis = feature_axis(features, sensitive)
    swarm = figure(traces, 440, xaxis=across, yaxis=axis, showlegend=False)
    return Chart(f"Every person's pulls ({method.upper()})", sentence, swarm)


def feature_chart(analysis: Analysis, method: str, view: View, feature: str) -> Chart:
    traces: list[dict[str, Any]] = []
    across: dict[str, Any] = {"title": {"text": plain(feature, 60)}}
    for name, colour, version in versions(analysis):
        found = viewed(version, method, view)
        column = found.rows[feature].reset_index(drop=True)
        pulls = pd.Series(found.contributions[:, found.columns.index(feature)])
        labels, places = column.astype(object).map(written), column
        if not is_quantity(column):
            order = labels.value_counts().index[:MOST_CATEGORIES]
            shift = np.linspace(-0.12, 0.12, len(labels)) + 0.15 * analysis.mitigated * (
                2 * len(traces) - 1
            )
            places = labels.map({label: place for place, label in enumerate(order)}) + shift
            ticks = [plain(label, 18) for label in order]
            across |= {"tickvals": list(range(len(order))), "ticktext": ticks}
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": name,
                "x": places,
                "y": 100 * pulls,
                "text": labels.map(plain),
                "hovertemplate": "%{text}<br>%{y:+.1f} points<extra></extra>",
                "marker": dot(colour),
            }
        )
    sentence = f"{name}: {_trend(column, labels, pulls)}"
    if hidden := places.isna().sum():
        sentence += (
            f" {counted(hidden, 'person', 'people')} with a rare or missing value not drawn."
        )
    up = {"title": {"text": PULL}, "zeroline": True}
    dots = figure(traces, 360, xaxis=across, yaxis=up, showlegend=analysis.mitigated)
    return Chart(f"The pull of {feature}", sentence, dots)


def _trend(column: pd.Series, labels: pd.Series, pulls: pd.Series) -> str:
    if not pulls.any():
        return "it has no pull on the people explained."
    if is_quantity(column) and column.nunique() > 2:
        upper = percentiles(*[as_numbers(column)] * 2) > 0.5
        labels = pd.Series(np.where(upper, "higher values", "lower values")).where(column.notna())
    else:
        labels = "“" + labels + "”"
    means = pulls.groupby(labels).mean()[labels.value_counts().index[:MOST_CATEGORIES]]
    if len(means) < 2:
        return f"the pull averages {points(pulls.mean())}."
    return (
        f"the pull averages {100 * means.max():+.1f} points for {means.idxmax()} and "
        f"{100 * means.min():+.1f} for {means.idxmin()}."
    )


def person_chart(
    analysis: Analysis, person: int, method: str, of: Literal["chance", "score"]
) -> Chart:
    tables = {}
    for name, _, version in versions(analysis):
        found = explain_person(version, person, method, of)
        table = found.ranking()
        labels = [
            f"{column} = {written(found.rows[column].iloc[0])}" for column in table["feature"]
        ]
        tables[name] = table.assign(label=labels)
    top = tables[name].iloc[0]
    sentence = (
        f"{top['label']} {'raises' if top['signed'] > 0 else 'lowers'} {UNITS[of]} most, by "
        f"{points(top['importance'])}{' after mitigation' * analysis.mitigated}."
        if top["importance"]
        else f"No column moves {UNITS[of]} for this person."
    )
    return Chart(method.upper(), sentence, feature_bars(analysis, tables, "signed", PULL))
