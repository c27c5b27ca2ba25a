"""The data before any model: each group's base rate, and one column's values by group."""

import numpy as np
import pandas as pd

from fairdash.charts.by_group import labelled_bars, named_rows, titled
from fairdash.charts.chart import Chart
from fairdash.charts.style import BASELINE, figure, group_colours, plain
from fairdash.data.dataset import Dataset
from fairdash.data.profile import Bins, bin_column, group_totals
from fairdash.notions.intervals import difference, wilson
from fairdash.notions.pairs import LARGE_GROUP
from fairdash.words import counted, listed, percent

MOST_BARS = 12
MOST_GROUPS = 4


def _outcome(dataset: Dataset) -> str:
    roles = dataset.roles
    if roles.label and roles.at_least is not None:
        return f"{roles.label} is at least {roles.at_least:g}"
    if name := roles.label or roles.decision:
        column = set(bin_column(dataset.frame[name]).names)
        values = [value for value in roles.positive if value in column] or list(roles.positive)
        return f"{name} is {listed(values, 3, 'or')}"
    return f"{roles.score} is at least {roles.threshold:g}"


def base_rate_chart(dataset: Dataset) -> Chart:
    totals = group_totals(dataset)
    low, high = wilson(totals.positive.to_numpy(), totals.people.to_numpy())
    totals = totals.assign(rate=totals.positive / totals.people, low=low, high=high)
    shown, colours, outcome = totals.head(MOST_BARS), group_colours(dataset), _outcome(dataset)
    labels = [f"{percent(r, 0)} of {n:,.0f}" for r, n in zip(shown.rate, shown.people, strict=True)]
    rate, low, high = 100 * shown[["rate", "low", "high"]].to_numpy().T
    bars = labelled_bars(rate, low, high, labels, [colours[group] for group in shown.index])
    drawn = figure(
        bars,
        70 + 34 * max(3, len(shown)),
        xaxis=titled(
            f"Share whose {outcome}, with 95% interval",
            range=[0, min(119, 135 * shown.high.max())],
            dtick=20 if shown.high.max() > 0.7 else None,
            ticksuffix="%",
        ),
        yaxis=named_rows([plain(group, 32) for group in shown.index]),
        margin={"l": 8, "r": 40, "t": 8, "b": 8},
    )
    sentence = _base_rate_sentence(_comparable(totals, dataset), outcome)
    if len(totals) > len(shown):
        sentence += f" The {len(shown)} largest of {len(totals)} groups are drawn."
    table = totals.reset_index().set_axis(
        ["Group", "People", "Positive", "Share", "Low", "High"], axis="columns"
    )
    return Chart("Each group's size and base rate", sentence, drawn, table.round(4))


def _comparable(totals: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    """The compared groups, without the tiny ones where there are two large ones."""
    compared = totals[totals.index.isin(dataset.compared)]
    large = compared[compared.people >= LARGE_GROUP]
    return large if len(large) >= 2 else compared


def _base_rate_sentence(compared: pd.DataFrame, outcome: str) -> str:
    ranked = compared.sort_values("rate")
    bottom, top = ranked.iloc[0], ranked.iloc[-1]
    said = (
        f"{outcome} for {percent(top.rate, 0)} of “{top.name}” and {percent(bottom.rate, 0)} of "
        f"“{bottom.name}”."
    )
    # These two were picked as the extremes, so the interval allows for every pair.
    alpha = 0.05 / max(1, len(ranked) * (len(ranked) - 1) / 2)
    ends = ((end.rate, *wilson(end.positive, end.people, alpha)) for end in (top, bottom))
    if difference(*ends)[1] > 0:
        return f"In the data itself, {said} That is more than chance explains."
    return f"In the data itself, {said} Chance alone could explain that."


def column_chart(column: pd.Series, dataset: Dataset | None) -> Chart:
    """The column's values within each of the largest groups, or in all rows without a dataset."""
    bins, name = bin_column(column), str(column.name)
    everyone = np.ones(len(column), dtype=bool)
    members, colours, weight = {"All rows": everyone}, {"All rows": BASELINE}, everyone * 1.0
    if dataset is not None and name not in dataset.roles.sensitive:
        largest = _comparable(group_totals(dataset), dataset).index
        members = {group: dataset.groups == group for group in largest[:MOST_GROUPS]}
        colours = group_colours(dataset)
    if dataset is not None and dataset.weight is not None:
        weight = dataset.weight
    places = np.where(bins.codes < 0, len(bins.names), bins.codes)
    names = bins.names + ["(missing)"] * bool((bins.codes < 0).any())
    shares = pd.DataFrame(
        {
            group: np.bincount(places[rows], weight[rows], len(names)) / weight[rows].sum()
            for group, rows in members.items()
        },
        index=names,
    )
    traces = [
        {
            "type": "bar",
            "name": f"{plain(group, 30)} ({weight[members[str(group)]].sum():,.0f})",
            "x": list(range(len(names))),
            "y": 100 * share,
            "marker": {
                "color": colours[str(group)],
                "pattern": {"shape": pattern, "solidity": 0.85},
            },
            "hovertext": [plain(f"{group}, {at}: {percent(s)}") for at, s in share.items()],
            "hoverinfo": "text",
        }
        for (group, share), pattern in zip(shares.items(), ("", "/", ".", "x"), strict=False)
    ]
    ticks = {"tickvals": traces[0]["x"], "ticktext": [plain(text, 18) for text in names]}
    drawn = figure(
        traces,
        300,
        xaxis=titled(f"{name}, from" if bins.ranges else name, **ticks),
        yaxis=titled("Share of the group" if len(traces) > 1 else "Share", ticksuffix="%"),
    )
    sentence = _column_sentence(shares, bins)
    return Chart(f"Values of {name}", sentence, drawn, shares.round(4).reset_index(names=" "))


def _column_sentence(shares: pd.DataFrame, bins: Bins) -> str:
    compared = len(shares.columns) > 1
    place = int(np.argmax(np.ptp(shares.to_numpy(), axis=1) if compared else shares.iloc[:, 0]))
    row = shares.iloc[place].sort_values()
    at = (
        f"the range from {row.name}" if bins.ranges and place < len(bins.names) else f"“{row.name}”"
    )
    if not compared:
        of = counted(len(bins.codes), "row")
        return f"The commonest is {at}, at {percent(row.iloc[0], 0)}, in {of}."
    return (
        f"The groups differ most in {at}: {percent(row.iloc[-1], 0)} of “{row.index[-1]}” and "
        f"{percent(row.iloc[0], 0)} of “{row.index[0]}”."
    )
