"""Drawing and editing the study's causal graph, and choosing the two groups to compare."""

from functools import partial

import streamlit as st

from fairdash.causal.graph import CausalGraph, Edges
from fairdash.causal.question import Question, input_columns, outcome_column
from fairdash.causal.starter import CONFOUNDER, MEDIATOR, graph_from_roles
from fairdash.charts.causal_graph import graph_source, roles_in
from fairdash.errors import InputError
from fairdash.study.analysis import Analysis
from fairdash.study.causes import Comparison, default_comparison, question_of, suggested_graph
from fairdash.study.keeping import digest
from fairdash.ui import state
from fairdash.ui.text import escape
from fairdash.ui.widgets import bound

REFUSAL = "graph-refusal"
ROLE_LABELS = {
    CONFOUNDER: "Confounders: act on the outcome, and are not shaped by the group",
    MEDIATOR: "Mediators: are shaped by the group, and act on the outcome",
}


def choose_comparison(analysis: Analysis) -> Comparison:
    columns = analysis.dataset.roles.sensitive
    with st.container(horizontal=True):
        column = _pick("Sensitive column", "column", columns, columns[0]) if columns[1:] else None
        usual, names = default_comparison(analysis, column), question_of(analysis, column).names
        reference = _pick("Reference group", "reference", names, usual.reference)
        others = tuple(name for name in names if name != reference)
        first = usual.group if usual.group in others else usual.reference
        return Comparison(usual.column, _pick("Compared with", "group", others, first), reference)


def _pick(label: str, name: str, options: tuple[str, ...], default: str) -> str:
    # The key follows the options, so that a choice made for other data is not carried over.
    key = f"causes-{name}-{digest(options)[:8]}"
    at = options.index(default)
    return st.selectbox(label, options, at, key=key, width=260, persist_state="session")


def show_graph(question: Question, graph: CausalGraph) -> None:
    outcome = outcome_column(question.dataset)
    with st.container(horizontal_alignment="center"):
        st.graphviz_chart(graph_source(graph, question.column, outcome))


def show_reset() -> None:
    sample = state.visitor().sample
    first = sample.graph if sample else ()
    st.button(
        "Back to the starting graph",
        key="graph-reset",
        type="tertiary",
        icon=":material/undo:",
        disabled=state.study().graph == first,
        on_click=lambda: state.update(graph=first),
    )


def edit_graph(analysis: Analysis, question: Question) -> None:
    if refusal := st.session_state.pop(REFUSAL, None):
        st.error(escape(f"The graph was not changed. {refusal}"), icon=":material/error:")
    names = ["Simple roles", "Single arrows", "Suggest a graph"]
    roles, arrows, suggestion = st.tabs(names, key="graph-editor", on_change="rerun")
    with roles:
        _edit_roles(question)
    with arrows:
        _edit_arrows(question)
    if suggestion.open:
        with suggestion:
            _suggest(analysis, question)
    show_reset()


def _save(question: Question, edges: Edges) -> None:
    outcome = outcome_column(question.dataset)
    # A sensitive column or outcome with no arrow at all would be given guessed ones.
    named = {column for edge in edges for column in edge}
    columns = question.dataset.roles.sensitive
    edges += tuple((column, outcome) for column in columns if not {column, outcome} <= named)
    try:
        graph = CausalGraph(edges)
        for column in columns:
            graph.paths(column, outcome)
    except InputError as problem:
        st.session_state[REFUSAL] = str(problem)
    else:
        state.update(graph=graph.edges)


def _edit_roles(question: Question) -> None:
    sensitive, outcome = question.dataset.roles.sensitive, outcome_column(question.dataset)
    roles = roles_in(question.graph, question.column, outcome)
    roles = {column: role for column, role in roles.items() if column not in (*sensitive, outcome)}
    options = list(dict.fromkeys([*input_columns(question.dataset), *roles]))

    def save(role: str, chosen: list[str]) -> None:
        kept = {column: other for column, other in roles.items() if other != role}
        _save(question, graph_from_roles(kept | dict.fromkeys(chosen, role), sensitive, outcome))

    for role, label in ROLE_LABELS.items():
        chosen = [column for column in roles if roles[column] == role]
        bound(st.multiselect, label, f"graph-{role}s", chosen, partial(save, role), options=options)
    st.caption("Other columns stay out of the graph. A change here redraws every arrow.")


def _edit_arrows(question: Question) -> None:
    dataset, graph = question.dataset, question.graph
    outcome = outcome_column(dataset)
    known = {outcome, *dataset.roles.sensitive, *input_columns(dataset), *graph.nodes}
    columns = tuple(column for column in dataset.frame.columns if column in known)
    effect = _pick("Column", "effect", columns, outcome)

    def save(chosen: list[str]) -> None:
        kept = (edge for edge in graph.edges if edge[1] != effect)
        _save(question, (*kept, *((cause, effect) for cause in chosen)))

    options = [column for column in columns if column != effect]
    causes = list(graph.parents(effect))
    bound(st.multiselect, "Its direct causes", "graph-causes", causes, save, options=options)


def _suggest(analysis: Analysis, question: Question) -> None:
    st.caption(
        "Only a suggestion, from patterns in the data (the PC algorithm). Data seldom settles "
        "which way an arrow points, so check each against what you know."
    )
    edges = suggested_graph(analysis)
    show_graph(question, CausalGraph(edges))
    st.button("Use this graph", key="graph-accept", on_click=_save, args=(question, edges))
