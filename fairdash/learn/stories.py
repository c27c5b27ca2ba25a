"""Six guided stories."""

from dataclasses import replace
from typing import Any

from fairdash.data.samples import SAMPLES
from fairdash.learn.scenes import Exercise, Scene, Story, accuracy, found, gap, rate, rates
from fairdash.study.affected import split
from fairdash.study.analysis import Analysis
from fairdash.study.caveats import changed_decisions
from fairdash.study.study import Step, Study
from fairdash.words import percent, points


def _study(sample: str, *mitigators: str, **changes: Any) -> Study:
    preset = Study(roles=SAMPLES[sample].roles, graph=SAMPLES[sample].graph)
    return replace(preset.with_steps(*map(Step.of, mitigators)), **changes)


def _cost(analysis: Analysis) -> str:
    before, after = accuracy(analysis.baseline), accuracy(analysis)
    return f"Accuracy goes from {percent(before)} to {percent(after)}."


def _moves(analysis: Analysis, key: str = "selection") -> str:
    return "; ".join(
        f"{group} from {percent(rate(analysis.baseline, key, group), 0)} "
        f"to {percent(rate(analysis, key, group), 0)}"
        for group in analysis.dataset.compared
    )


_SCORES = _study("compas", roles=SAMPLES["compas"].audit_roles, notion="predictive_equality")
_COMPAS = Story(
    "compas",
    "COMPAS: ProPublica and Northpointe are both right",
    (
        Scene(
            "hundred",
            "compas",
            _SCORES,
            lambda a: (
                "COMPAS scores a defendant's risk from 1 to 10. ProPublica looked at those who "
                f"were not charged again: the share flagged all the same is {rates(a, 'fpr')}."
            ),
        ),
        Scene(
            "explore",
            "compas",
            replace(_SCORES, notion="predictive_parity"),
            lambda a: (
                "Northpointe, its maker, looked at those who were flagged: the share charged again "
                f"is {rates(a, 'ppv')}. A flag means much the same in both groups."
            ),
        ),
        Scene(
            "data",
            "compas",
            _SCORES,
            lambda a: (
                f"Both are right, because the rates of a new charge differ: {rates(a, 'base_rate')}."
                " Then no imperfect score can be equal in both senses. And a charge also records "
                "whom the police watch."
            ),
        ),
        Scene(
            "explore",
            "compas",
            replace(_SCORES, notion="equalized_odds").with_steps(Step.of("threshold_optimizer")),
            lambda a: (
                "Give each group its own threshold. ProPublica's gap goes from "
                f"{gap(a.baseline, 'predictive_equality')} to {gap(a, 'predictive_equality')}, and "
                f"Northpointe's from {gap(a.baseline, 'predictive_parity')} to "
                f"{gap(a, 'predictive_parity')}. Which matters more is a choice, not a sum."
            ),
        ),
    ),
    Exercise(
        "Set the strength to 50%. How many points is the predictive parity gap?",
        lambda a: 100 * found(a, "predictive_parity").gap,
        "The slider is in the sidebar. Read the mitigated bar of predictive parity.",
        0.3,
        (Step.of("threshold_optimizer", 0.5),),
    ),
)

_PROXIES = Story(
    "proxies",
    "Deleting the sensitive column does not remove the gap",
    (
        Scene(
            "explore",
            "adult",
            _study("adult"),
            lambda a: (
                "A model predicts who earns over $50,000, as a lender might. It says yes to "
                f"{rates(a, 'selection')}. What if it could not see sex?"
            ),
        ),
        Scene(
            "explore",
            "adult",
            _study("adult", "unawareness"),
            lambda a: (
                f"Now the column is gone, and the gap goes from {gap(a.baseline)} to {gap(a)}. "
                "Other columns, such as being a husband or a wife, carry the same information."
            ),
        ),
        Scene(
            "explore",
            "adult",
            _study("adult", "reweighing"),
            lambda a: (
                "Reweighing looks at sex on purpose, to balance the training rows. The gap goes "
                f"from {gap(a.baseline)} to {gap(a)}. {_cost(a)}"
            ),
        ),
    ),
    Exercise(
        "Switch on Unawareness as well. How many points is the statistical parity gap?",
        lambda a: 100 * found(a).gap,
        "Read the figure after the arrow, above the charts.",
        0.3,
        (Step.of("unawareness"),),
    ),
)

_BERKELEY = Story(
    "berkeley",
    "Berkeley: the pooled figure misleads",
    (
        Scene(
            "explore",
            "berkeley",
            _study("berkeley"),
            lambda a: (
                f"In 1973 Berkeley's six largest departments admitted {rates(a, 'selection')}. "
                "Were the committees biased?"
            ),
        ),
        Scene(
            "groups",
            "berkeley",
            _study("berkeley"),
            lambda a: (
                f"{split(a, 'selection').sentence} Why people apply where they do is another "
                "question, which this table cannot answer."
            ),
            {"group-tabs": "Split by a column"},
        ),
    ),
    Exercise(
        "In department A, what percentage of women were admitted?",
        lambda a: 100 * _admitted(a, "A"),
        "Hover over the mark for department A, or read the table below the chart.",
    ),
)


def _admitted(analysis: Analysis, department: str) -> float:
    frame = analysis.frame
    chosen = (frame["department"] == department) & frame["gender"].str.match("(?i)f|w")
    return float(analysis.outcomes.decision[chosen].mean())


def _crossed(*columns: str) -> Study:
    return _study("crossed", roles=replace(SAMPLES["crossed"].roles, sensitive=columns))


_INTERSECTION = Story(
    "intersection",
    "Fair for each group, unfair for their intersection",
    (
        Scene(
            "explore",
            "crossed",
            _crossed("gender"),
            lambda a: f"A made-up firm checks its offers by gender: {rates(a, 'selection')}.",
        ),
        Scene(
            "explore",
            "crossed",
            _crossed("age_group"),
            lambda a: f"It checks by age too: {rates(a, 'selection')}. Nothing to report?",
        ),
        Scene(
            "groups",
            "crossed",
            _crossed("gender", "age_group"),
            lambda a: (
                f"Together the two columns show a gap of {gap(a)}, between {found(a).highest} and "
                f"{found(a).lowest}. Checking one column at a time can miss it entirely."
            ),
            {"group-tabs": "Heat map"},
        ),
    ),
    Exercise(
        "What is the lowest group's offer rate as a percentage of the highest group's?",
        lambda a: 100 * found(a).ratio,
        "Divide the smallest figure in the heat map by the largest. Under 80 is below four-fifths.",
    ),
)

_COST = Story(
    "cost",
    "What fairness costs, who pays, and levelling down",
    (
        Scene(
            "explore",
            "adult",
            _study("adult", "threshold_optimizer"),
            lambda a: (
                f"Group thresholds take the gap from {gap(a.baseline)} to {gap(a)}. {_cost(a)} "
                f"That sounds small, yet {changed_decisions(a):,.0f} people get another decision."
            ),
        ),
        Scene(
            "hundred",
            "adult",
            _study("adult", "threshold_optimizer"),
            lambda a: (
                f"Who pays? The share selected moves: {_moves(a)}. Closing a gap by taking from "
                "the group that was ahead is called levelling down."
            ),
        ),
        Scene(
            "hundred",
            "adult",
            _study("adult", "levelling_up"),
            lambda a: (
                f"Levelling up lowers nobody: {_moves(a)}. {_cost(a)} Whoever makes the decisions "
                "now pays, by saying yes to more people."
            ),
        ),
    ),
    Exercise(
        "Of 100 women, how many are now wrongly selected?",
        lambda a: 100 * rate(a, "fpr", "Female") * (1 - rate(a, "base_rate", "Female")),
        "Count the triangles in the women's grid after mitigation.",
    ),
)

_SMALL = Story(
    "small",
    "Twelve people cannot tell you",
    (
        Scene(
            "explore",
            "hiring",
            _study("hiring"),
            lambda a: (
                f"Of twelve applicants, the share selected is {rates(a, 'selection')}: a gap of "
                f"{gap(a)}. But the true gap could be anything from {points(found(a).low)} to "
                f"{points(found(a).high)}."
            ),
        ),
        Scene(
            "explore",
            "berkeley",
            _study("berkeley"),
            lambda a: (
                f"With {len(a.evaluated):,} people, a gap of {gap(a)} is pinned between "
                f"{points(found(a).low)} and {points(found(a).high)}. Ask how many people stand "
                "behind a figure before you quote it."
            ),
        ),
        Scene(
            "explore",
            "hiring",
            _study("hiring"),
            lambda a: "Back to the twelve. “Too little data” is not the same as “no gap”.",
        ),
    ),
    Exercise(
        "About how many rows would settle it, if the rates stayed as they are?",
        lambda a: found(a).rows_needed or 0,
        "It is in the line under the headline.",
        5,
    ),
)

STORIES = {s.key: s for s in (_COMPAS, _PROXIES, _BERKELEY, _INTERSECTION, _COST, _SMALL)}
