"""The methods that are a loss, or a way of drawing batches, on the shared gradient trainer."""

from functools import partial

from fairdash.mitigators.entry import Entry, Slot
from fairdash.models.settings import Setting

_PARITY = ("statistical_parity",)
_RATES = ("statistical_parity", "equal_opportunity", "equalized_odds")
_BOTH_TASKS = ("classification", "regression")

_trained = partial(Entry, stage="in", slot=Slot.TRAINING, own_model="logistic regression", cost=2)

ENTRIES = (
    _trained(
        key="fairbatch",
        name="FairBatch",
        summary="Shows the model some groups' positive or negative cases more often, until the "
        "gap closes.",
        stage="pre",
        family="Weighting and sampling",
        source="Roh, Lee, Whang and Suh 2021",
        path="pre.fairbatch:FairBatch",
        notions=_RATES,
        strength=0.8,
        departs="Steers by each group's rate of positive decisions, not by its loss, in steps "
        "that multiply a group's share and shrink as training goes on.",
        cost=3,
    ),
    _trained(
        key="adversarial",
        name="Adversarial debiasing",
        summary="Trains the model so that a second model cannot guess the group from its score.",
        family="Adversarial learning",
        source="Zhang, Lemoine and Mitchell 2018",
        path="inproc.adversarial:Adversarial",
        notions=_RATES,
        strength=0.6,
        tasks=_BOTH_TASKS,
        own_model="a linear model",
        departs="The strength scales the projection term too. The adversary sees the score at a "
        "fixed sharpness, and for equalized odds both labels count equally.",
        featured=True,
    ),
    _trained(
        key="prejudice_remover",
        name="Prejudice remover",
        summary="Fits each group its own weights, and penalises what the decision reveals about "
        "the group.",
        family="Group regularisers",
        source="Kamishima, Akaho, Asoh and Sakuma 2012",
        path="inproc.prejudice_remover:PrejudiceRemover",
        notions=_PARITY,
        strength=0.8,
        own_model="one logistic regression for each group",
        needs_group_to_decide=True,
        departs="Each group's weights are pulled toward shared ones, not toward zero.",
    ),
    _trained(
        key="lfr",
        name="Learned fair representation",
        summary="Describes each person as a mix of a few typical people, used equally by every "
        "group, and decides from that mix.",
        stage="hybrid",
        family="Fair representations",
        source="Zemel, Wu, Swersky, Pitassi and Dwork 2013",
        path="hybrid.lfr:LearnedFairRepresentation",
        notions=_PARITY,
        settings=(Setting("prototypes", "Typical people", 8, (2, 50)),),
        strength=0.7,
        own_model="a prototype model",
        departs="All groups share the distance's column weights. Trained by Adam, not L-BFGS.",
        cost=3,
    ),
    _trained(
        key="absolute_correlation",
        name="Correlation penalty",
        summary="Penalises any correlation between the score and the group.",
        family="Group regularisers",
        source="Beutel et al. 2019",
        path="inproc.absolute_correlation:AbsoluteCorrelation",
        notions=(*_RATES, "predictive_equality"),
        strength=0.6,
        departs="Also aims at statistical parity, by taking the correlation over all rows.",
    ),
    _trained(
        key="wasserstein",
        name="Wasserstein penalty",
        summary="Pulls the groups' score distributions together, so that any cut-off selects "
        "them about equally.",
        family="Group regularisers",
        source="Jiang, Pacchiano, Stepleton, Jiang and Chiappa 2020",
        path="inproc.wasserstein:Wasserstein",
        notions=_PARITY,
        strength=0.8,
        departs="The target is the pooled scores, not their barycentre.",
        cost=3,
    ),
    _trained(
        key="dro",
        name="Robust optimisation",
        summary="Trains for the worst-served share of people, without knowing anyone's group.",
        family="Without the sensitive column",
        source="Hashimoto, Srivastava, Namkoong and Liang 2018",
        path="inproc.dro:RobustOptimisation",
        settings=(
            Setting("smallest_share", "Smallest hidden group, as a share", 0.2, (0.01, 0.5)),
        ),
        strength=0.7,
        needs_group_to_train=False,
        departs="Protects only as small a share as the labels' noise allows, since beyond that "
        "the best model gives everyone the same score.",
        cost=3,
    ),
    _trained(
        key="arl",
        name="Adversarial reweighting",
        summary="Finds the kinds of people that the model gets wrong and weights them up, without "
        "knowing anyone's group.",
        family="Without the sensitive column",
        source="Lahoti et al. 2020",
        path="inproc.arl:AdversarialReweighting",
        needs_group_to_train=False,
        departs="The learner is linear. The adversary does not see the label, and pays for uneven "
        "weights.",
    ),
    _trained(
        key="lipschitz",
        name="Similar people, similar scores",
        summary="Penalises scores that differ more than the people do, sensitive columns aside.",
        family="Individual fairness",
        source="Dwork, Hardt, Pitassi, Reingold and Zemel 2012",
        path="inproc.lipschitz:Lipschitz",
        settings=(
            Setting(
                "allowance", "Score difference allowed between typical people", 0.2, (0.0, 1.0)
            ),
        ),
        strength=0.5,
        departs="A penalty on sampled neighbours, where the paper has a hard bound on all pairs "
        "and no rule for new people. The distance is a default, not an expert's judgement.",
        cost=3,
    ),
    _trained(
        key="logit_pairing",
        name="Logit pairing",
        summary="Penalises any change in a person's score when only their sensitive values change.",
        family="Individual fairness",
        source="Garg et al. 2019",
        path="inproc.logit_pairing:LogitPairing",
        departs="The paper swaps words in text. Here a row takes another row's sensitive values.",
    ),
    _trained(
        key="controlled_direct_effect",
        name="Direct-effect penalty",
        summary="Removes the part of the score gap that the other columns do not explain.",
        family="Individual fairness",
        source="Di Stefano, Hickey and Vasileiou 2020",
        path="inproc.controlled_direct_effect:ControlledDirectEffect",
        strength=0.9,
        departs="Linear in the propensity, with each squared slope weighted by the variance of "
        "its column.",
        cost=3,
    ),
    _trained(
        key="convex_pairs",
        name="Pairwise penalty",
        summary="Penalises different scores for people of different groups with the same outcome.",
        family="Individual fairness",
        source="Berk et al. 2017",
        path="inproc.convex_pairs:ConvexPairs",
        settings=(
            Setting(
                "form",
                "Which differences may cancel out",
                "hybrid",
                choices={
                    "individual": "None (individual)",
                    "hybrid": "Among people with the same outcome (hybrid)",
                    "group": "All (group)",
                },
            ),
        ),
        strength=0.6,
        tasks=_BOTH_TASKS,
        own_model="a linear model",
        departs="Amounts are cut into 16 bands, which also gives them a hybrid form.",
    ),
)
