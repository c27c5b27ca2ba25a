"""Who is like whom: the distance's weights, a person's neighbours and the individual notions."""

from typing import Any

import pandas as pd
import streamlit as st

from fairdash.charts.gaps import versions
from fairdash.charts.individuals import pairs_chart
from fairdash.charts.persons import decision_words, name_of, score_words, side_by_side
from fairdash.charts.sentences import interval
from fairdash.charts.style import VERDICT_SIGNS
from fairdash.notions import VERDICT_WORDS, Finding
from fairdash.study import individuals, persons
from fairdash.study.analysis import Analysis
from fairdash.study.keeping import digest
from fairdash.ui.drivers import switch
from fairdash.ui.text import escape
from fairdash.ui.widgets import bound, folded, fragment, show_chart, show_table
from fairdash.words import percent

WORST_PAIRS = 15
SLIDERS = 15


def chosen_weights(analysis: Analysis) -> dict[str, float]:
    """The weights that the visitor has moved away from 1, for this table."""
    return st.session_state.setdefault(f"likeness-{analysis.table.fingerprint}", {})


def _show_weights(analysis: Analysis) -> None:
    if not (fold := folded("Set what makes two people alike", "likeness")).open:
        return
    weights, columns = chosen_weights(analysis), individuals.likeness_columns(analysis)
    with fold:
        st.caption(
            "Give more weight to what should matter to the decision, and 0 to what should not. "
            "Sensitive columns never count. Numbers are compared by their percentiles."
        )
        grid, names = st.columns(5, gap="medium"), columns[:SLIDERS]
        if more := columns[SLIDERS:]:
            names += st.multiselect("More columns", more, key="likeness-more")
        for place, name in enumerate(names):
            with grid[place % len(grid)]:
                bound(
                    st.slider,
                    escape(name),
                    f"weight-{digest(name)[:8]}",
                    weights.get(name, 1.0),
                    lambda value, name=name: weights.update({name: value}),  # type: ignore[misc]
                    min_value=0.0,
                    max_value=5.0,
                    step=0.5,
                    format="%g",
                )
        with st.container(horizontal=True):
            st.button("Set all to 1", on_click=weights.clear)
            st.button("Set all to 0", on_click=weights.update, args=(dict.fromkeys(columns, 0.0),))


@fragment
def show_neighbours(analysis: Analysis, person: int) -> None:
    _show_weights(analysis)
    near = persons.neighbours(analysis, person, chosen_weights(analysis))
    st.markdown("The closest people in other groups. Distance runs from 0, alike, to 100.")
    people = analysis.dataset.frame.take([person, *near.index])
    rows = [persons.row_number(analysis, other) for other in near.index]
    titles = ["This person", *(f"{place}. Row {row:,}" for place, row in enumerate(rows, 1))]
    table = side_by_side(analysis, person, people, titles)
    distances = pd.DataFrame(
        [["Distance", "", *(f"{100 * d:.1f}" for d in near)]], columns=table.columns
    )
    show_table(pd.concat([distances, table]), "look-alikes", height="content")


@fragment
def show_individual_notions(analysis: Analysis) -> None:
    weights = chosen_weights(analysis)
    of: Any = "decision"
    cards, controls = st.container(), st.container()
    with controls:
        if analysis.outcomes.score is not None:
            of = switch(
                "Compare look-alikes by", {"score": "Score", "decision": "Decision"}, "alike-of"
            )
        _show_weights(analysis)
    measures: dict[str, Any] = {
        "disparate_treatment": individuals.disparate_treatment,
        "fairness_through_awareness": lambda version: individuals.awareness(version, weights, of),
    }
    for column, (key, measure) in zip(cards.columns(2, border=True), measures.items(), strict=True):
        with column, st.container(key=key):
            meaning = individuals.MEANINGS[key].replace("score", of)
            st.markdown(f"**{individuals.NAMES[key]}**  \n{meaning}")
            results = versions(analysis)
            for cell, (name, _, version) in zip(st.columns(len(results)), results, strict=True):
                with cell:
                    _show_finding(name, measure(version))
    if individuals.awareness(analysis, weights, of).verdict != "undefined":
        with st.container(border=True):
            show_chart(pairs_chart(analysis, weights, of), "pairs")
        st.markdown("**The worst pairs.** To study one, pick its row under “One person”.")
        show_table(_worst_pairs(analysis, weights, of), "worst-pairs")


def _show_finding(name: str, finding: Finding) -> None:
    if finding.verdict == "undefined":
        st.caption(escape(f"Undefined. {finding.reason}"))
        return
    st.metric(name, percent(finding.gap))
    verdict = f"{VERDICT_SIGNS[finding.verdict]} {VERDICT_WORDS[finding.verdict]}"
    detail = (
        f"{finding.figures['count']:,.0f} of {finding.figures['total']:,} people; 95% interval "
        f"{interval(finding)}; tolerance {finding.written(finding.tolerance)}."
    )
    st.caption(f"**{escape(verdict)}.** {escape(' '.join([detail, *finding.notes]))}")


def _worst_pairs(analysis: Analysis, weights: dict[str, float], of: Any) -> pd.DataFrame:
    pairs, outcomes = individuals.look_alike_pairs(analysis, weights, of), analysis.outcomes
    # Two people who are each other's look-alike are one pair.
    ends = pairs[["person", "other"]]
    repeated = pd.concat([ends.min(axis=1), ends.max(axis=1)], axis=1).duplicated()
    pairs = pairs[~repeated].head(WORST_PAIRS)

    def result(row: int) -> str:
        score = "" if outcomes.score is None else f" ({score_words(analysis, outcomes.score[row])})"
        return decision_words(analysis, outcomes.decision[row]) + score

    return pd.DataFrame(
        {
            "Person": name_of(analysis, analysis.evaluated[pair.person]),
            "Their result": result(pair.person),
            "Look-alike": name_of(analysis, analysis.evaluated[pair.other]),
            "Look-alike's result": result(pair.other),
            "Distance": round(100 * pair.distance, 1),
            "Points apart": round(100 * pair.apart, 1),
        }
        for pair in pairs.itertuples()
    )
