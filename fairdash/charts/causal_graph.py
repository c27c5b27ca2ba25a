"""A causal graph in Graphviz's language, which the page lays out in the browser."""

import html
from textwrap import wrap

import pandas as pd

from fairdash.causal.graph import CausalGraph
from fairdash.causal.starter import CONFOUNDER, MEDIATOR, OTHER
from fairdash.words import listed

MOST_BOXES = 16
GROUP, OUTCOME = "sensitive", "outcome"
FILLS = {
    GROUP: "#f6cf7d",
    CONFOUNDER: "#d9dde3",
    MEDIATOR: "#c3e2f4",
    OUTCOME: "#b2e2d3",
    OTHER: "#f4f5f7",
}


def roles_in(graph: CausalGraph, sensitive: str, outcome: str) -> dict[str, str]:
    paths = graph.paths(sensitive, outcome)
    return (
        dict.fromkeys(graph.nodes, OTHER)
        | dict.fromkeys(paths.confounders, CONFOUNDER)
        | dict.fromkeys(paths.mediators, MEDIATOR)
        | {sensitive: GROUP, outcome: OUTCOME}
    )


def graph_table(graph: CausalGraph, sensitive: str, outcome: str) -> pd.DataFrame:
    rows = [
        (column, role, ", ".join(graph.parents(column)))
        for column, role in roles_in(graph, sensitive, outcome).items()
    ]
    return pd.DataFrame(rows, columns=["Column", "Role", "Direct causes"])


def graph_source(graph: CausalGraph, sensitive: str, outcome: str) -> str:
    """One box for each column or, where they are too many to read, for each role."""
    roles = roles_in(graph, sensitive, outcome)
    box_of = {c: roles[c] if len(roles) > MOST_BOXES else f"n{at}" for at, c in enumerate(roles)}
    lines = [
        'digraph { bgcolor="transparent" rankdir=LR nodesep=0.3 ranksep=0.3',
        'node [shape=box style="rounded,filled" penwidth=0 fontname="Helvetica" fontsize=14',
        'fontcolor="#1f2430" margin="0.04,0.08"]',
    ]
    for box in dict.fromkeys(box_of.values()):
        columns = [column for column in roles if box_of[column] == box]
        role = roles[columns[0]]
        name = wrap(listed(columns, 4), 18, max_lines=6, placeholder="…")
        label = "\\n".join([*map(_as_text, name), f"({role})"])
        lines.append(f'{box} [label="{label}" fillcolor="{FILLS[role]}" tooltip="{role}"]')
    arrows = {(box_of[cause], box_of[effect]): roles[cause] for cause, effect in graph.edges}
    for (start, end), role in arrows.items():
        if start != end:
            look = 'color="#e69f00" penwidth=1.6' if role == GROUP else 'color="#8d96a3"'
            lines.append(f'{start} -> {end} [{look} arrowsize=0.7 tooltip=" "]')
    return "\n".join([*lines, "}"])


def _as_text(text: str) -> str:
    # Graphviz reads entities such as &lt; and escapes such as \N in a label.
    return html.escape("".join(filter(str.isprintable, text))).replace("\\", "\\\\")
