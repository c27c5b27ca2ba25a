"""A hundred people from each group: who is wrongly selected, and who wrongly refused."""

from typing import Any

import numpy as np
import pandas as pd

from fairdash.charts.by_group import cut_short, shown_groups
from fairdash.charts.chart import Chart
from fairdash.charts.gaps import versions
from fairdash.charts.sentences import verb
from fairdash.charts.style import ALERT, BASELINE, CALM, GROUPS, figure, plain
from fairdash.notions import Counts
from fairdash.study.analysis import Analysis
from fairdash.words import listed

MOST_GRIDS = 4
GRID_HEIGHT = 160
ACROSS, DOWN = 20, 5
STEP = DOWN + 1.8


def out_of_100(counts: np.ndarray) -> np.ndarray:
    """Whole people that add up to 100; the largest remainders round up."""
    exact = 100 * counts / counts.sum()
    whole = np.floor(exact).astype(int)
    whole[np.argsort(whole - exact, kind="stable")[: 100 - whole.sum()]] += 1
    return whole


def _kinds(analysis: Analysis, counts: Counts) -> dict[str, tuple[Any, str, str]]:
    """Each kind of person: their counts by group, their colour and their marker."""
    yes, no = verb(analysis), "cleared" if analysis.outcomes.harmful else "refused"
    if not counts.labelled:
        return {
            yes: (counts.selected, CALM, "circle"),
            no: (counts.n - counts.selected, BASELINE, "circle-open"),
        }
    return {
        f"wrongly {yes}": (counts.fp, ALERT, "triangle-up"),
        f"wrongly {no}": (counts.fn, GROUPS[5], "square"),
        f"rightly {yes}": (counts.tp, BASELINE, "circle"),
        f"rightly {no}": (counts.tn, BASELINE, "circle-open"),
    }


def hundred_charts(analysis: Analysis, grid_height: int = GRID_HEIGHT) -> list[Chart]:
    """One chart before mitigation and, if there is any, one after."""
    groups = shown_groups(analysis, MOST_GRIDS)
    return [
        _grids(version, result, groups, grid_height) for result, _, version in versions(analysis)
    ]


def _grids(analysis: Analysis, result: str, groups: dict[int, str], grid_height: int) -> Chart:
    kinds = _kinds(analysis, analysis.assess("statistical_parity").counts)
    traces, titles, records = [], [], []
    for row, (position, group) in enumerate(groups.items()):
        people = out_of_100(np.array([counts[position] for counts, *_ in kinds.values()]))
        records.append({"Group": group, "Result": result, **dict(zip(kinds, people, strict=True))})
        seats, top = np.split(np.arange(100), np.cumsum(people)[:-1]), row * STEP
        traces += [
            {
                "type": "scatter",
                "mode": "markers",
                "name": kind,
                "x": own // DOWN if len(own) else [None],
                "y": top + own % DOWN if len(own) else [None],
                "marker": {"color": colour, "symbol": symbol, "size": 12},
                "showlegend": not row,
                "hovertemplate": f"{len(own)} in 100 {kind}<extra></extra>",
            }
            for (kind, (_, colour, symbol)), own in zip(kinds.items(), seats, strict=True)
        ]
        title = {"text": f"<b>{plain(group, 30)}</b>", "xanchor": "left", "showarrow": False}
        titles.append(title | {"x": -0.4, "y": top - 1.15, "font": {"size": 14}})
    layout = {
        "xaxis": {"visible": False, "range": [-0.8, ACROSS]},
        "yaxis": {"visible": False, "range": [len(groups) * STEP - 2, -2]},
        "annotations": titles,
        "legend": {"orientation": "h", "y": 1, "yanchor": "bottom", "itemclick": False},
    }
    table = pd.DataFrame(records)
    sentence = _sentence(table) + cut_short(analysis, groups)
    return Chart(result, sentence, figure(traces, 50 + grid_height * len(groups), **layout), table)


def _sentence(table: pd.DataFrame) -> str:
    kinds = [kind for kind in table.columns[2:] if kind.startswith("wrongly")] or [table.columns[2]]

    def counted(kind: str) -> str:
        counts = (f"{n} in “{group}”" for group, n in zip(table["Group"], table[kind], strict=True))
        return f"{kind}: {listed(counts)}"

    return f"Of 100 people, {'; '.join(map(counted, kinds))}."
