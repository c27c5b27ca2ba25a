"""Rankings with their stability, each column's share in the gap, and proxies."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from fairdash.charts.chart import Chart
from fairdash.charts.gaps import versions, whiskers
from fairdash.charts.sentences import verb
from fairdash.charts.style import BASELINE, figure, plain
from fairdash.explain import METHODS
from fairdash.explain.rankings import top_features
from fairdash.study.analysis import Analysis
from fairdash.study.drivers import View, proxies, ranking, shares_of_gap, unread_columns
from fairdash.words import counted, listed, percent, points

SHOWN = 12
UNITS = {"chance": "the chance of a positive decision", "score": "the score"}


def feature_axis(features: Sequence[str], sensitive: Collection[str]) -> dict[str, Any]:
    """A vertical axis with the first feature on top, and the sensitive ones marked."""
    ticks = [
        f"<b>{plain(name, 24)}</b> (sensitive)" if name in sensitive else plain(name, 34)
        for name in features
    ]
    places = list(range(len(features)))
    extent = [len(features) - 0.5, -0.5]
    return {"tickvals": places, "ticktext": ticks, "range": extent, "showgrid": False}


def feature_bars(
    analysis: Analysis,
    tables: Mapping[str, pd.DataFrame],
    value: str,
    title: str,
    start: float = 0,
) -> go.Figure:
    """A bar for each feature and version, in points, from tables that are sorted by size.

    A table's `low` and `high` become whiskers, and its `label` replaces the feature's name.
    """
    colours = {name: colour for name, colour, _ in versions(analysis)} if analysis.trains else {}
    sensitive = analysis.dataset.roles.sensitive
    tables = {name: table.set_index("feature") for name, table in tables.items()}
    first, last = (list(tables.values())[end] for end in (0, -1))
    leading = {*first.index[:SHOWN], *last.index[: SHOWN // 2], *sensitive}
    features = [name for name in first.index if name in leading]
    traces = []
    for name, table in tables.items():
        shown = table.loc[features]
        size = 100 * shown[value].to_numpy()
        bar = {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": size - start,
            "base": start,
            "customdata": size,
            "hovertemplate": "%{customdata:.1f}<extra></extra>",
            "marker": {"color": colours.get(name, BASELINE), "cornerradius": 3},
        }
        if "low" in shown:
            bar["error_x"] = whiskers(size, *(100 * shown[["low", "high"]].to_numpy().T))
        traces.append(bar)
    labels = first.get("label", first.index.to_series())
    axis = feature_axis(labels[features].tolist(), labels[first.index.isin(sensitive)].tolist())
    across = {"title": {"text": title}, "showgrid": True, "zeroline": True}
    height = 90 + len(features) * (14 + 9 * len(tables))
    return figure(traces, height, xaxis=across, yaxis=axis, showlegend=len(tables) > 1)


def _rankings(analysis: Analysis, method: str, view: View) -> dict[str, pd.DataFrame]:
    return {name: ranking(version, method, view) for name, _, version in versions(analysis)}


def stability_chart(analysis: Analysis, method: str, view: View) -> Chart:
    tables = _rankings(analysis, method, view)
    leader = list(tables.values())[-1].iloc[0]
    sentence = (
        f"{leader['feature']} moves {UNITS[view.of]} most: by {points(leader['importance'])} "
        "for the average person."
        if leader["importance"]
        else f"No column moves {UNITS[view.of]} of the people explained."
    )
    bars = feature_bars(analysis, tables, "importance", "Average pull, in points")
    return Chart(f"Ranking by {method.upper()}", sentence, bars, _ranking_table(tables, view.k))


def _ranking_table(tables: Mapping[str, pd.DataFrame], k: int) -> pd.DataFrame:
    """Each version's pull, signed mean, rank with its range, and time in the top k."""
    columns: dict[str, Any] = {}
    for name, table in tables.items():
        table = table.set_index("feature")
        ranks = [
            "no pull"
            if not row.importance
            else f"{row.rank}"
            + f" ({row.best_rank}–{row.worst_rank})" * (row.best_rank != row.worst_rank)
            for row in table.itertuples()
        ]
        figures = {
            "Rank": pd.Series(ranks, table.index),
            "Pull": (100 * table["importance"]).round(1),
            "Signed": (100 * table["signed"]).round(1),
            f"In top {k}": table["in_top"].map("{:.0%}".format),
        }
        when = ("", " after")[name == "Mitigated"]
        columns |= {title + when: values for title, values in figures.items()}
    order = next(iter(tables.values()))["feature"]
    return pd.DataFrame(columns).loc[order].rename_axis("Column").reset_index()


def process_finding(analysis: Analysis, view: View) -> list[str]:
    """For each version, which sensitive columns are in the top k by LIME and by SHAP."""
    sensitive, lines = analysis.dataset.roles.sensitive, []
    for name, _, version in versions(analysis):
        found: dict[str, list[str]] = {}
        for method in METHODS:
            table = ranking(version, method, view)
            for place, feature in enumerate(top_features(table, view.k), 1):
                if feature in sensitive:
                    found.setdefault(feature, []).append(f"#{place} by {method.upper()}")
        places = [f"{feature} ({', '.join(ranks)})" for feature, ranks in found.items()]
        lines.append(
            f"{name}: {listed(places)} {'is' if len(found) == 1 else 'are'} in the top {view.k}."
            if found
            else f"{name}: no sensitive column is in the top {view.k}, by LIME or by SHAP."
        )
    if len(table) <= view.k:
        lines.append(
            f"With only {counted(len(table), 'column')}, any that has a pull is in the top "
            f"{view.k}: go by its rank and its pull."
        )
    return lines


def gap_shares_chart(analysis: Analysis, first: str, second: str) -> Chart:
    tables = {name: shares_of_gap(one, first, second) for name, _, one in versions(analysis)}
    sentences = []
    for name, table in tables.items():
        gap, (feature, share) = table["share"].sum(), table[["feature", "share"]].iloc[0]
        sentences.append(
            f"{name}: “{first}” is {verb(analysis)} {points(abs(gap))} "
            f"{'more' if gap >= 0 else 'less'} often than “{second}”."
            + f" The largest share is that of {feature}, {100 * share:+.1f}."
            * bool(share)
        )
    table = pd.DataFrame(
        {
            f"{name}: {title}": 100 * table.set_index("feature")[column]
            for name, table in tables.items()
            for column, title in {"share": "points", "low": "from", "high": "to"}.items()
        }
    ).loc[tables["Baseline"]["feature"]]
    table = table.round(2).rename_axis("Column").reset_index()
    title = plain(f"Points of the gap: right of zero, “{first}” is {verb(analysis)} more")
    bars = feature_bars(analysis, _with_rest(analysis, tables), "share", title)
    return Chart("What makes the gap", " ".join(sentences), bars, table)


def _with_rest(analysis: Analysis, tables: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """The smaller shares joined into one, so that the bars on view still add up to the gap."""
    names = tables["Baseline"]["feature"]
    if len(names) <= SHOWN:
        return tables
    sizes = pd.concat(tables.values()).groupby("feature")["share"].agg(lambda s: s.abs().max())
    sizes[sizes.index.isin(analysis.dataset.roles.sensitive)] = np.inf
    kept = sizes.nlargest(SHOWN - 1).index
    joined = {}
    for name, table in tables.items():
        shown = table["feature"].isin(kept)
        rest = {"feature": f"the other {(~shown).sum():,}", "share": table["share"][~shown].sum()}
        joined[name] = pd.concat([table[shown], pd.DataFrame([rest])])
    return joined


def proxies_chart(analysis: Analysis, column: str) -> Chart:
    found = proxies(analysis, column)
    best = found.columns.iloc[0]
    sentence = (
        f"Shown two people who differ in {column}, a model that sees only the other columns tells "
        f"which is which {percent(found.together, 0)} of the time (95% interval: "
        f"{percent(found.low, 0)} to {percent(found.high, 0)}; guessing gives 50%). "
    )
    if best["low"] > 0.5:
        sentence += f"{best['feature']} alone reaches {percent(best['auc'], 0)}."
    else:
        sentence += "No single column clearly beats guessing."
    unread = unread_columns(analysis)
    if 0 < len(unread) < len(found.columns):
        sentence += (
            f" Without {listed(unread, 3)}, which the mitigated pipeline does not read, the rest "
            f"reach {percent(proxies(analysis, column, unread).together, 0)}."
        )
    together = {"feature": "(all together)", "auc": found.together}
    table = pd.DataFrame([together | {"low": found.low, "high": found.high}])
    table = pd.concat([table, found.columns], ignore_index=True)
    bars = feature_bars(analysis, {"": table}, "auc", "Told apart, in 100 pairs (AUC)", start=50)
    bars.update_xaxes(range=[min(48, 100 * table["low"][:SHOWN].min()), 100])
    titles = {"feature": "Column", "auc": "AUC", "low": "From", "high": "To"}
    return Chart(f"What gives {column} away", sentence, bars, table.round(3).rename(columns=titles))
