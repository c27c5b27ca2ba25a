"""Six guided stories."""

from dataclasses import replace
from typing import Any

import pandas as pd

from fairdash.data.samples import SAMPLES
from fairdash.learn.scenes import PEOPLE, Exercise, Scene, Story, accuracy, found, gap, rate, rates
from fairdash.study.analysis import Analysis
from fairdash.study.caveats import changed_decisions
from fairdash.study.drivers import proxies
from fairdash.study.study import Step, Study
from fairdash.words import listed, percent, points


def _study(sample: str, *mitigators: str, **changes: Any) -> Study:
    preset = Study.preset(SAMPLES[sample])
    return replace(preset.with_steps(*map(Step.of, mitigators)), **changes)


def _cost(analysis: Analysis) -> str:
    before, after = accuracy(analysis.baseline), accuracy(analysis)
    return f"Accuracy goes from {percent(before)} to {percent(after)}."


def _gap_move(analysis: Analysis, notion: str = "statistical_parity") -> str:
    return (
        f"from {gap(analysis.baseline, notion).removesuffix(' points')} to {gap(analysis, notion)}"
    )


def _moves(analysis: Analysis, key: str = "selection") -> str:
    def move(group: str) -> str:
        before, after = (percent(rate(one, key, group), 0) for one in (analysis.baseline, analysis))
        change = f"stays at {after}" if before == after else f"goes from {before} to {after}"
        return f"{change} for {PEOPLE[group]}"

    return listed(map(move, analysis.dataset.compared))


_SCORES = _study("compas", roles=SAMPLES["compas"].audit_roles, notion="predictive_equality")
_COMPAS = Story(
    "compas",
    "COMPAS: ProPublica and Northpointe are both right",
    (
        Scene(
            "hundred",
            "hundred",
            "compas",
            _SCORES,
            lambda a: (
                "COMPAS flags defendants as likely to be charged again. ProPublica looked at those "
                "who were not (the triangles and open circles), and found that it had flagged "
                f"{rates(a, 'fpr')}."
            ),
        ),
        Scene(
            "explore",
            "ppv",
            "compas",
            replace(_SCORES, notion="predictive_parity"),
            lambda a: (
                "Northpointe, its maker, looked at those who were flagged. Of them, "
                f"{rates(a, 'ppv')} were charged again. A flag means much the same in both groups."
            ),
        ),
        Scene(
            "data",
            "base_rate",
            "compas",
            _SCORES,
            lambda a: (
                f"Both are right, because new charges differ: {rates(a, 'base_rate')} have one. "
                "Then no imperfect score can match the groups on both kinds of error and on what a "
                "flag means. And a charge also records whom the police watch."
            ),
        ),
        Scene(
            "explore",
            "gaps",
            "compas",
            replace(_SCORES, notion="equalized_odds").with_steps(Step.of("threshold_optimizer")),
            lambda a: (
                "Give each group its own threshold. ProPublica's gap (predictive equality) goes "
                f"{_gap_move(a, 'predictive_equality')}, and Northpointe's (predictive parity) "
                f"{_gap_move(a, 'predictive_parity')}. Which matters more is yours to choose."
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
            "selection",
            "adult",
            _study("adult"),
            lambda a: (
                "A model predicts who earns over $50,000, as a lender might. It says yes to "
                f"{rates(a, 'selection')}. What if it could not see sex?"
            ),
        ),
        Scene(
            "explore",
            "selection",
            "adult",
            _study("adult", "unawareness"),
            lambda a: (
                f"Now the column is gone, and the gap goes {_gap_move(a)}. How does the model "
                "still tell women from men?"
            ),
        ),
        Scene(
            "explanations",
            "proxies",
            "adult",
            _study("adult", "unawareness"),
            lambda a: (
                "Other columns give sex away, above all "
                f"{listed(proxies(a, 'sex').columns['feature'].head(2))}. Such columns are called "
                "proxies."
            ),
            {"explanation-view": "Proxies"},
        ),
        Scene(
            "explore",
            "selection",
            "adult",
            _study("adult", "reweighing"),
            lambda a: (
                "Reweighing looks at sex on purpose, to balance the training rows. The gap goes "
                f"{_gap_move(a)}. {_cost(a)}"
            ),
        ),
    ),
    Exercise(
        "Switch on Unawareness as well. How many points is the statistical parity gap?",
        lambda a: 100 * found(a).gap,
        "The switch is in the sidebar. Read the gap in the line above the charts.",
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
            "selection",
            "berkeley",
            _study("berkeley"),
            lambda a: (
                f"In 1973 Berkeley's six largest departments admitted {rates(a, 'selection')}. "
                "Were the committees biased?"
            ),
        ),
        Scene(
            "groups",
            "split",
            "berkeley",
            _study("berkeley"),
            lambda a: (
                f"Women were admitted more often than men in {_women_ahead(a)} departments. They "
                "mostly applied to those that turn most people away. Why they did is a question "
                "that this table cannot answer."
            ),
            {"group-tabs": "Split by a column"},
        ),
    ),
    Exercise(
        "In department A, what percentage of women were admitted?",
        lambda a: 100 * _admitted(a).loc["A", "Female"],
        "Point at the women's mark for department A.",
    ),
)


def _admitted(analysis: Analysis) -> pd.DataFrame:
    """The share admitted, by department and gender."""
    frame = analysis.frame.assign(share=analysis.outcomes.decision)
    return frame.pivot_table("share", "department", "gender")


def _women_ahead(analysis: Analysis) -> str:
    shares = _admitted(analysis)
    return f"{(shares['Female'] > shares['Male']).sum()} of the {len(shares)}"


def _crossed(*columns: str) -> Study:
    return _study("crossed", roles=replace(SAMPLES["crossed"].roles, sensitive=columns))


_INTERSECTION = Story(
    "intersection",
    "Fair for each group, unfair for their intersection",
    (
        Scene(
            "explore",
            "selection",
            "crossed",
            _crossed("gender"),
            lambda a: (
                f"A made-up firm checks its offers by gender. They go to {rates(a, 'selection')}."
            ),
        ),
        Scene(
            "explore",
            "selection",
            "crossed",
            _crossed("age_group"),
            lambda a: f"It checks by age too: {rates(a, 'selection')}. Nothing to report?",
        ),
        Scene(
            "groups",
            "heat map",
            "crossed",
            _crossed("gender", "age_group"),
            lambda a: (
                f"Take gender and age together, and there is a gap of {gap(a)}. Checking one "
                "column at a time missed it entirely."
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
            "selection",
            "adult",
            _study("adult", "threshold_optimizer"),
            lambda a: (
                f"Group thresholds take the gap {_gap_move(a)}. {_cost(a)} "
                f"That sounds small, yet {changed_decisions(a):,.0f} decisions change."
            ),
        ),
        Scene(
            "hundred",
            "hundred",
            "adult",
            _study("adult", "threshold_optimizer"),
            lambda a: (
                f"Who pays? The share selected {_moves(a)}. More men are wrongly refused, "
                "and more women wrongly selected."
            ),
        ),
        Scene(
            "explore",
            "tpr",
            "adult",
            _study("adult", "threshold_optimizer", notion="equalized_odds"),
            lambda a: (
                "Aim at equal error rates instead. Among those who do earn over $50,000, the "
                f"share selected {_moves(a, 'tpr')}. Narrowing a gap only by taking from "
                "one group is called levelling down."
            ),
        ),
        Scene(
            "hundred",
            "hundred",
            "adult",
            _study("adult").with_steps(Step.of("levelling_up", 1)),
            lambda a: (
                f"Levelling up lowers nobody: the share selected {_moves(a)}. {_cost(a)} "
                "The lender now pays, by saying yes to more people."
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
    "Twelve people cannot tell you: small samples",
    (
        Scene(
            "explore",
            "selection",
            "hiring",
            _study("hiring"),
            lambda a: (
                f"A firm has twelve applicants and selects {rates(a, 'selection')}: a gap of "
                f"{gap(a)}. But the true gap could be anything from {points(found(a).low)} to "
                f"{points(found(a).high)}."
            ),
        ),
        Scene(
            "explore",
            "selection",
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
            "selection",
            "hiring",
            _study("hiring"),
            lambda a: "Back to the twelve. “Too little data” is not the same as “no gap”.",
        ),
    ),
    Exercise(
        "About how many rows would settle it, if the rates stayed as they are?",
        lambda a: found(a).rows_needed or 0,
        "It is in the line that gives the gap's interval.",
        5,
    ),
)

STORIES = {s.key: s for s in (_COMPAS, _PROXIES, _BERKELEY, _INTERSECTION, _COST, _SMALL)}
