"""A fitted fair tree, drawn from its table of leaves."""

import textwrap
from typing import Any

import pandas as pd

from fairdash.charts import style
from fairdash.charts.chart import Chart
from fairdash.words import counted, percent

TREE_TABLE = "The tree"
"""Its title in `tables_`. Importing it from the method would load that on every page."""
LETTERS_ACROSS = 100
LEAF_HEIGHT = 62
CONDITION, NEGATIVE, POSITIVE = "#5b6472", "#39404a", "#3f57c9"
"""Dark enough for white text."""

Path = tuple[str, ...]


def tree_chart(leaves: pd.DataFrame) -> Chart:
    """Reads from left to right: each line of conditions ends in a result."""
    conditions = leaves.filter(like="Condition").to_numpy()
    paths = [tuple(filter(None, line)) for line in conditions]
    below: dict[Path, list[int]] = {}
    for leaf, path in enumerate(paths):
        for depth in range(len(path) + 1):
            below.setdefault(path[:depth], []).append(leaf)
    heights = {node: sum(own) / len(own) for node, own in below.items()}
    last = conditions.shape[1] + 1
    width = LETTERS_ACROSS // (last + 1)

    boxes, xs, ys = [], [], []
    for node, height in heights.items():
        lines = textwrap.wrap(node[-1] if node else "Everyone", width, max_lines=3, placeholder="…")
        box = _box(len(node), height, "<br>".join(map(style.plain, lines)), CONDITION)
        boxes.append(box | {"hovertext": style.plain(node[-1])} if node else box)
        if node:
            bend = len(node) - 0.5
            xs += [len(node) - 1, bend, bend, len(node), None]
            ys += [heights[node[:-1]], heights[node[:-1]], height, height, None]
    sizes = leaves["Training rows"]
    for leaf, (path, result, size) in enumerate(
        zip(paths, leaves["Prediction"], sizes, strict=True)
    ):
        colour = NEGATIVE if result == "Negative" else POSITIVE
        text = f"<b>{_written(result)}</b><br>{counted(size, 'row')}"
        boxes.append(_box(last, leaf, text, colour))
        xs += [len(path), last, None]
        ys += [leaf, leaf, None]

    line = {"color": style.BASELINE, "width": 1.5}
    figure = style.figure(
        [{"type": "scatter", "mode": "lines", "x": xs, "y": ys, "line": line, "hoverinfo": "skip"}],
        height=LEAF_HEIGHT * len(paths) + 30,
        annotations=boxes,
        showlegend=False,
        xaxis={"visible": False, "range": [-0.4, last + 0.4]},
        yaxis={"visible": False, "range": [len(paths) - 0.5, -0.5]},
    )
    return Chart("The fair tree", _sentence(paths, leaves), figure, leaves)


def _box(x: float, y: float, text: str, colour: str) -> dict[str, Any]:
    look = {"bgcolor": colour, "font": {"color": "white"}, "borderpad": 5, "showarrow": False}
    return {"x": x, "y": y, "text": text} | look


def _written(result: str | float) -> str:
    if isinstance(result, str):
        return result
    return f"{result:,.0f}" if abs(result) >= 1000 else f"{result:.4g}"


def _sentence(paths: list[Path], leaves: pd.DataFrame) -> str:
    if len(paths) == 1:
        return "The tree asks nothing, and gives everyone the same result."
    sizes = leaves["Training rows"].to_numpy()
    most = int(sizes.argmax())
    result = _written(leaves["Prediction"].iloc[most]).lower()
    return (
        f"The tree has {len(paths)} rules. The commonest covers "
        f"{percent(sizes[most] / sizes.sum(), 0)} of the training rows: where "
        f"{' and '.join(paths[most])}, it predicts {result}."
    )
