"""The features that drive decisions, before and after, with the sensitive ones marked."""

import textwrap

import pandas as pd

from fairdash.charts.chart import Chart
from fairdash.charts.gaps import versions
from fairdash.charts.style import figure, plain
from fairdash.study.analysis import Analysis
from fairdash.study.explaining import explanation
from fairdash.study.keeping import kept
from fairdash.words import listed

SHOWN = 10


@kept()
def ranking_chart(analysis: Analysis, method: str, height: int = 175) -> Chart:
    rankings = {
        name: (colour, explanation(version, method).ranking().set_index("feature"))
        for name, colour, version in versions(analysis)
    }
    before, after = (list(rankings.values())[end][1] for end in (0, -1))
    sensitive = analysis.dataset.roles.sensitive
    leading = {*before.index[:SHOWN], *after.index[: SHOWN // 2], *sensitive}
    features = [name for name in before.index if name in leading]
    places = list(range(len(features)))
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": places,
            "y": 100 * ranking["importance"][features].to_numpy(),
            "text": [
                f"#{ranking['rank'][f]}" if ranking["importance"][f] else "unused" for f in features
            ],
            "textposition": "outside",
            "constraintext": "none",
            "cliponaxis": False,
            "hovertemplate": "%{y:.1f} points<extra></extra>",
            "marker": {
                "color": colour,
                "cornerradius": 3,
                "pattern": {"shape": ["/" * (f in sensitive) for f in features], "solidity": 0.25},
            },
        }
        for name, (colour, ranking) in rankings.items()
    ]
    ticks = [_tick(name, name in sensitive) for name in features]
    layout = {
        "xaxis": {"tickvals": places, "ticktext": ticks, "tickangle": 0, "tickfont": {"size": 12}},
        "yaxis": {"title": {"text": "Pull, in points"}},
        "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 1.1},
        "margin": {"l": 8, "r": 12, "t": 18, "b": 8},
    }
    table = pd.concat({name: ranking for name, (_, ranking) in rankings.items()}, names=["result"])
    moves = [_move(name, before, after) for name in sensitive]
    sentence = (
        f"{after.index[0]} pulls hardest on the chance of a positive decision. "
        f"Of {len(after)} columns, {listed(moves, 3)}."
    )
    chart = figure(traces, height, **layout)
    return Chart(f"What drives decisions ({method.upper()})", sentence, chart, table.reset_index())


def _tick(name: str, sensitive: bool) -> str:
    lines = textwrap.wrap(name.replace("_", "_ "), 14, max_lines=2, placeholder="…")
    text = "<br>".join(plain(line.replace("_ ", "_")) for line in lines)
    return f"<b>{text}</b><br>(sensitive)" if sensitive else text


def _move(name: str, before: pd.DataFrame, after: pd.DataFrame) -> str:
    old, new = (r["rank"][name] if r["importance"][name] else None for r in (before, after))
    if old == new:
        still = "" if before is after else "still "
        return f"{name} {still}ranks #{new}" if new else f"{name} is not used"
    if old is None or new is None:
        return f"{name} was #{old} and is no longer used" if old else f"{name} enters at #{new}"
    return f"{name} {'rises' if new < old else 'falls'} from #{old} to #{new}"
