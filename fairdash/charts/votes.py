"""A room's votes: which columns people accept, and how accurate a model is with only those."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairdash.charts.by_group import labelled_bars, named_rows, titled
from fairdash.charts.chart import Chart
from fairdash.charts.gaps import whiskers
from fairdash.charts.style import BASELINE, MITIGATED, figure, plain
from fairdash.learn.voting import Ballot, Choice, accepting
from fairdash.notions.intervals import wilson
from fairdash.words import counted, listed, percent


def acceptance_sentence(ballots: Sequence[Ballot], used: Collection[str]) -> str:
    count, voters = accepting(ballots, used), len(ballots)
    return (
        f"{count} of {counted(voters, 'voter')} ({percent(count / voters, 0)}) "
        f"{'accepts' if count == 1 else 'accept'} all the shared columns that the model uses."
    )


def support_chart(shared: Sequence[str], ballots: Sequence[Ballot], used: Collection[str]) -> Chart:
    votes = pd.Series({name: accepting(ballots, [name]) for name in shared})
    votes, voters = votes.sort_values(kind="stable"), len(ballots)
    labels = [
        f"{count} of {voters}" + ", not in use" * (n not in used) for n, count in votes.items()
    ]
    colours = [MITIGATED if name in used else BASELINE for name in votes.index]
    counts = votes.to_numpy()
    traces = labelled_bars(counts / voters, *wilson(counts, voters), labels, colours)
    layout = {
        "xaxis": titled(
            "Voters who accept it", range=[0, 1.35], tickvals=[0, 0.5, 1], tickformat=".0%"
        ),
        "yaxis": named_rows([plain(name, 24) for name in votes.index]),
    }
    least = listed(votes.index[counts == counts[0]], 3)
    sentence = f"Least accepted: {least}, by {counts[0]} of {voters}."
    if counts[0] == voters:
        sentence = "Everyone accepts every column."
    return Chart("Column by column", sentence, figure(traces, 80 + 30 * len(votes), **layout))


def price_chart(shared: Sequence[str], choices: Sequence[Choice], voters: int) -> Chart:
    accuracy = np.array([choice.result.accuracy for choice in choices])
    low, high = np.array([choice.result.accuracy_interval for choice in choices]).T
    dots: dict[str, Any] = {
        "type": "scatter",
        "mode": "markers+text",
        "x": accuracy,
        "y": np.arange(len(choices)),
    }
    dots |= {
        "text": list(map(percent, accuracy)),
        "textposition": "top center",
        "cliponaxis": False,
    }
    dots |= {"marker": {"color": MITIGATED, "size": 11}, "error_x": whiskers(accuracy, low, high)}
    names = [f"{own.name}<br>accepted by {own.accepted_by} of {voters}" for own in choices]
    layout = {
        "xaxis": titled("Accuracy on unseen rows", tickformat=".1~%", nticks=3),
        "yaxis": named_rows(names),
    }
    everything, agreed = choices[0], choices[-1]
    sentence = (
        f"With every column the model is right {percent(everything.result.accuracy)} of the time"
    )
    if agreed is not everything:
        left = "" if agreed.columns else " (none)"
        sentence += (
            f", and with those that everyone accepts{left} {percent(agreed.result.accuracy)}"
        )
    table = pd.DataFrame(
        {
            "Set": [choice.name for choice in choices],
            "Accepted by": [f"{choice.accepted_by} of {voters}" for choice in choices],
            "Accuracy": list(map(percent, accuracy)),
            "95% interval": [
                f"{percent(a)} to {percent(b)}" for a, b in zip(low, high, strict=True)
            ],
            "Leaves out": [
                ", ".join(name for name in shared if name not in choice.columns) or "nothing"
                for choice in choices
            ],
        }
    )
    chart = figure([dots | {"hoverinfo": "skip"}], 80 + 52 * len(choices), **layout)
    return Chart("What agreement costs", sentence + ".", chart, table)
