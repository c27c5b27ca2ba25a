"""A study's causal effects: on the recorded outcome, and on the decisions before and after."""

from dataclasses import dataclass, replace

import numpy as np

from fairdash.causal.assumptions import effect_assumptions
from fairdash.causal.discovery import suggest_graph
from fairdash.causal.effects import Effects
from fairdash.causal.graph import CausalGraph, Edges
from fairdash.causal.question import DECISION, Question, graph_of, input_columns, outcome_column
from fairdash.causal.variants import plausible_graphs
from fairdash.errors import InputError
from fairdash.study.analysis import Analysis
from fairdash.study.keeping import kept, the_pipeline, the_rows
from fairdash.study.study import Study
from fairdash.words import listed
from fairdash.workers import offload

LABEL, BASELINE, MITIGATED = "Recorded outcome", "Baseline decisions", "Mitigated decisions"


@dataclass(frozen=True)
class Comparison:
    """Two groups of one sensitive column."""

    column: str
    group: str
    reference: str


def the_graph(study: Study) -> object:
    return the_rows(study), study.graph


@kept(the_graph)
def _edges(analysis: Analysis) -> Edges:
    dataset = analysis.dataset
    graph = graph_of(dataset, analysis.study.graph)
    for column in dataset.roles.sensitive:
        graph.paths(column, outcome_column(dataset))  # Refuses an outcome that causes the group.
    return graph.edges


@kept(lambda study: (the_rows(study), study.seed))
def suggested_graph(analysis: Analysis) -> Edges:
    dataset = analysis.dataset
    sensitive, outcome = dataset.roles.sensitive, outcome_column(dataset)
    frame = dataset.frame[[*sensitive, *input_columns(dataset), outcome]]
    return offload(suggest_graph, frame, sensitive, outcome, analysis.study.seed)


def question_of(analysis: Analysis, column: str | None = None) -> Question:
    """About this sensitive column, by default the first."""
    if analysis.study.task != "classification":
        raise InputError("Causal effects are measured on yes-or-no outcomes only.")
    dataset = analysis.dataset
    column = column or dataset.roles.sensitive[0]
    question = Question(dataset, CausalGraph(_edges(analysis)), column)
    if len(question.names) < 2:
        raise InputError(f"{column} has only one group, so there is nothing to compare.")
    return question


def default_comparison(analysis: Analysis, column: str | None = None) -> Comparison:
    question = question_of(analysis, column)
    worst, best = question.widest_pair()
    chosen = analysis.dataset.roles.reference
    reference = chosen if chosen in question.names else best
    return Comparison(question.column, best if worst == reference else worst, reference)


def subjects(analysis: Analysis) -> list[str]:
    """What the effects can be measured on in this study."""
    labelled = analysis.dataset.label is not None
    return [*[LABEL] * labelled, BASELINE, *[MITIGATED] * analysis.mitigated]


def effects_on(analysis: Analysis, subject: str, comparison: Comparison) -> Effects:
    return _effects_in(analysis, subject, comparison, _posed(analysis, subject, comparison)[0])


def across_graphs(analysis: Analysis, subject: str, comparison: Comparison) -> dict[str, Effects]:
    """The effects under the graph as drawn, then under other plausible ones, by what differs."""
    question, outcome = _posed(analysis, subject, comparison)
    variants = plausible_graphs(
        question.graph, analysis.dataset.frame, question.groups.codes, question.column, outcome
    )
    return {
        variant.change: _effects_in(analysis, subject, comparison, question, variant.edges)
        for variant in variants
    }


def assumptions(analysis: Analysis, comparison: Comparison) -> list[str]:
    """What the effects rest on, and every note on them."""
    found = {subject: effects_on(analysis, subject, comparison) for subject in subjects(analysis)}
    first = next(iter(found))
    lines = effect_assumptions(found[first].paths, comparison.column, outcome_node(analysis, first))
    added = [c for c in found[BASELINE].paths.mediators if c not in found[first].paths.mediators]
    if added:
        lines.append(f"For decisions, the indirect effect also runs through {listed(added)}.")
    for note in dict.fromkeys(note for effects in found.values() for note in effects.notes):
        about = [subject.lower() for subject in found if note in found[subject].notes]
        lines.append(note if len(about) == len(found) else f"{listed(about).capitalize()}: {note}")
    return lines


def outcome_node(analysis: Analysis, subject: str) -> str:
    recorded = subject == LABEL or analysis.dataset.label is None
    return outcome_column(analysis.dataset) if recorded else DECISION


def _posed(analysis: Analysis, subject: str, comparison: Comparison) -> tuple[Question, str]:
    question, outcome = question_of(analysis, comparison.column), outcome_node(analysis, subject)
    return question.deciding() if outcome == DECISION else question, outcome


def _effects_in(
    analysis: Analysis,
    subject: str,
    comparison: Comparison,
    question: Question,
    edges: Edges | None = None,
) -> Effects:
    edges = tuple(sorted(question.graph.edges if edges is None else edges))
    if subject == LABEL:
        return _label_effects(analysis, comparison, edges)
    measured = analysis if subject == MITIGATED else analysis.baseline
    effects = _decision_effects(measured, comparison, edges)
    outside = [c for c in input_columns(analysis.dataset) if c not in question.graph.nodes]
    if not outside or not analysis.trains:
        return effects
    note = (
        f"The model also reads {listed(outside, most=5)}, which the graph leaves out. "
        "Any gap that they carry counts as direct."
    )
    return replace(effects, notes=(*effects.notes, note))


def _estimated(
    analysis: Analysis,
    comparison: Comparison,
    edges: Edges,
    outcome: str,
    values: np.ndarray,
    rows: np.ndarray | None = None,
) -> Effects:
    question = Question(analysis.dataset, CausalGraph(edges), comparison.column)
    pair = comparison.group, comparison.reference
    return offload(question.effects, outcome, values, *pair, rows, analysis.study.seed)


@kept(lambda study: (the_rows(study), study.seed))
def _label_effects(analysis: Analysis, comparison: Comparison, edges: Edges) -> Effects:
    label = analysis.dataset.label
    assert label is not None
    return _estimated(analysis, comparison, edges, outcome_node(analysis, LABEL), label)


@kept(the_pipeline)
def _decision_effects(analysis: Analysis, comparison: Comparison, edges: Edges) -> Effects:
    outcome, decision = outcome_node(analysis, BASELINE), analysis.outcomes.decision
    return _estimated(analysis, comparison, edges, outcome, decision, analysis.evaluated)
