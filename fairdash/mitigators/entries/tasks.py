"""Methods for amounts, shortlists, segments and assignments.

Those with no `path` are not estimators of a label, and live with their task in `fairdash.tasks`.
"""

from functools import partial

from fairdash.mitigators.entry import Entry, Slot
from fairdash.models.settings import Setting

_for_amounts = partial(Entry, family="Amounts", tasks=("regression",))
_for_shortlists = partial(Entry, family="Shortlists", tasks=("ranking",), path="")
_quotas = partial(
    _for_shortlists,
    stage="post",
    slot=Slot.DECISION,
    notions=("statistical_parity",),
    settings=(
        Setting("share", "Share for every group (0: its share of the people)", 0.0, (0.0, 1.0)),
    ),
    needs_group_to_decide=True,
    needs_label=False,
)
_for_segments = partial(
    Entry,
    family="Segments",
    tasks=("clustering",),
    path="",
    slot=Slot.TRAINING,
    notions=("balance",),
)
_for_assignments = partial(
    Entry,
    family="Assignments",
    tasks=("matching",),
    path="",
    slot=Slot.DECISION,
    notions=("worst_item",),
    source="Kobren, Saha and McCallum 2019",
    needs_group_to_train=False,
)

ENTRIES = (
    _for_amounts(
        key="quantile_matching",
        name="Quantile matching",
        summary="Gives people of the same standing within their groups the same amount.",
        stage="post",
        slot=Slot.DECISION,
        source="Chzhen, Denis, Hebiri, Oneto and Pontil 2020",
        path="post.quantile_matching:QuantileMatching",
        notions=("statistical_parity",),
        needs_group_to_decide=True,
        needs_label=False,
        departs="Tied amounts move together, with no added noise. The strength moves part way.",
        cost=0.1,
    ),
    _for_amounts(
        key="fair_regression",
        name="Fair regression",
        summary="Mixes models so that every group passes any given amount about as often.",
        stage="in",
        slot=Slot.TRAINING,
        source="Agarwal, Dudík and Wu 2019",
        path="inproc.fair_regression:FairRegression",
        notions=("statistical_parity",),
        strength=0.8,
        randomises=True,
        constrains=True,
        departs=(
            "Bounds the gap between groups, not from the whole. The multipliers come from the "
            "linear program over the models so far, not from exponentiated gradient, and the "
            "search starts from models fitted to quantile-matched outcomes."
        ),
        cost=15,
    ),
    _for_amounts(
        key="bounded_group_loss",
        name="Bounded group loss",
        summary="Lowers the error of the group that the model serves worst.",
        stage="in",
        slot=Slot.TRAINING,
        source="Agarwal, Dudík and Wu 2019",
        path="inproc.bounded_group_loss:BoundedGroupLoss",
        notions=("group_loss",),
        departs=(
            "Averages the models instead of drawing one. The strength moves the bound from the "
            "plain model's worst loss to the lowest that the models found can reach."
        ),
        cost=16,
    ),
    _quotas(
        key="prefix_quota",
        name="Quotas at every length",
        summary="Gives every group its share of each top k, at the least loss in score.",
        source="Celis, Straszak and Vishnoi 2018",
        departs="Has lower bounds only, rounded down. The strength scales them.",
    ),
    _quotas(
        key="maxmin_ranking",
        name="Quotas by lottery",
        summary="Meets the same quotas by a lottery that spreads the lost places most evenly.",
        source="García-Soriano and Bonchi 2021",
        randomises=True,
        departs="Finds the lottery by Wolfe's algorithm, in at most 400 rounds.",
    ),
    _for_shortlists(
        key="pairwise_regulariser",
        name="Pairwise regulariser",
        summary="Trains a ranker that puts the better of two people first as often in any group.",
        stage="in",
        slot=Slot.TRAINING,
        source="Beutel et al. 2019",
        notions=("pairwise_accuracy",),
        own_model="a linear ranker",
        departs="Learns from sampled pairs of rows, and takes each group against all the others.",
    ),
    _for_segments(
        key="fairlets",
        name="Fairlets",
        summary="Ties nearby people into small balanced sets, and clusters those whole.",
        stage="pre",
        source="Chierichetti, Kumar, Lattanzi and Vassilvitskii 2017; Backurs et al. 2019",
        settings=(Setting("balance", "Balance to reach (0: by the strength)", 0.0, (0.0, 1.0)),),
        strength=0.8,
        needs_group_to_decide=True,
        departs=(
            "Clusters the fairlets by k-means. The tree cuts one column at a time, and surplus "
            "people cross the cut instead of staying above it. With more than two groups it "
            "balances the largest against the rest."
        ),
    ),
    _for_segments(
        key="deep_fair_clustering",
        name="Deep fair clustering",
        summary="Learns segments from which an adversary cannot tell the group.",
        stage="in",
        source="Li, Zhao and Liu 2020",
        departs=(
            "The encoder is a small network that starts as the identity, and trains for 600 "
            "steps with its own loss weights. It guarantees no balance."
        ),
    ),
    _for_assignments(
        key="fair_ir",
        name="FairIR",
        summary="Puts a floor under every item's total affinity, by rounding a linear program.",
        stage="in",
        departs=(
            "Finds the highest floor by one linear program, rounds at four floors and keeps the "
            "best. Load limits are never relaxed."
        ),
    ),
    _for_assignments(
        key="fair_flow",
        name="FairFlow",
        summary="Passes reviewers from well-served items to the worst-served ones.",
        stage="post",
        departs=(
            "An item counts as high if it can lose any one reviewer, and the passing stops when "
            "the low items' shortfall stops falling. It guarantees no floor."
        ),
    ),
)
