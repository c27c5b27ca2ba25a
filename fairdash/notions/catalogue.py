"""Every notion, declared once. Ŷ is the decision, Y the label, S the score and A the group."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from fairdash.notions import dependence, differences, strata
from fairdash.notions.counts import ACCURACY, FPR, MISS_SHARE, NPV, PPV, SELECTION, TPR, Rate
from fairdash.notions.findings import Finding
from fairdash.notions.tally import Tally

NEEDS = {
    "label": "the true outcome",
    "score": "a score",
    "given": "a column to compare within, such as job or department",
}


@dataclass(frozen=True)
class Notion:
    key: str
    name: str
    """The name in the literature."""
    label: str
    """A few plain words, short enough for an axis."""
    meaning: str
    formula: str
    synonyms: tuple[str, ...]
    source: str
    needs: tuple[str, ...] = ("label",)
    """Keys of `NEEDS`: what it takes besides groups and decisions."""
    rates: tuple[Rate, ...] = ()
    """The rates that must be equal; empty unless the gap is their largest difference."""
    method: Callable[[Tally, float], Finding] | None = None

    def judge(self, tally: Tally, tolerance: float) -> Finding:
        if self.method is None:
            return differences.equal_rates(self.rates, tally, tolerance)
        return self.method(tally, tolerance)


_HARDT = "Hardt, Price and Srebro 2016"
_BERK = "Berk, Heidari, Jabbari, Kearns and Roth 2021"
_KLEINBERG = "Kleinberg, Mullainathan and Raghavan 2017"

_DECLARED = (
    Notion(
        "statistical_parity",
        "Statistical parity",
        "Same share selected",
        "Every group gets the positive decision equally often.",
        "P(Ŷ=1 | A)",
        ("demographic parity", "independence", "no disparate impact"),
        "Dwork, Hardt, Pitassi, Reingold and Zemel 2012",
        needs=(),
        rates=(SELECTION,),
    ),
    Notion(
        "conditional_statistical_parity",
        "Conditional statistical parity",
        "Same share, like for like",
        "Among people alike on a legitimate factor, every group is selected equally often.",
        "P(Ŷ=1 | A, R), for each value of the resolving column R",
        ("conditional demographic parity",),
        "Corbett-Davies, Pierson, Feller, Goel and Huq 2017",
        needs=("given",),
        method=strata.conditional_parity,
    ),
    Notion(
        "equal_opportunity",
        "Equal opportunity",
        "Same share of true cases found",
        "People whose outcome is positive are selected equally often in every group.",
        "TPR = P(Ŷ=1 | Y=1, A)",
        ("true positive rate parity", "false negative error rate balance"),
        _HARDT,
        rates=(TPR,),
    ),
    Notion(
        "predictive_equality",
        "Predictive equality",
        "Same share wrongly selected",
        "People whose outcome is negative are selected by mistake equally often in every group.",
        "FPR = P(Ŷ=1 | Y=0, A)",
        ("false positive error rate balance",),
        "Corbett-Davies, Pierson, Feller, Goel and Huq 2017",
        rates=(FPR,),
    ),
    Notion(
        "equalized_odds",
        "Equalized odds",
        "Same error rates",
        "Both kinds of mistake, misses and false alarms, are equally common in every group.",
        "TPR and FPR; the larger gap",
        ("separation", "conditional procedure accuracy equality", "no disparate mistreatment"),
        _HARDT,
        rates=(TPR, FPR),
    ),
    Notion(
        "predictive_parity",
        "Predictive parity",
        "A yes is as reliable",
        "A positive decision turns out right equally often in every group.",
        "PPV = P(Y=1 | Ŷ=1, A)",
        ("outcome test", "precision parity"),
        "Chouldechova 2017",
        rates=(PPV,),
    ),
    Notion(
        "negative_predictive_parity",
        "Negative predictive parity",
        "A no is as reliable",
        "A negative decision turns out right equally often in every group.",
        "NPV = P(Y=0 | Ŷ=0, A)",
        ("false omission rate parity",),
        _BERK,
        rates=(NPV,),
    ),
    Notion(
        "conditional_use_accuracy_equality",
        "Conditional use accuracy equality",
        "Yes and no are as reliable",
        "Positive and negative decisions each turn out right equally often in every group.",
        "PPV and NPV; the larger gap",
        ("sufficiency", "predictive value parity"),
        _BERK,
        rates=(PPV, NPV),
    ),
    Notion(
        "overall_accuracy_equality",
        "Overall accuracy equality",
        "Same accuracy",
        "Decisions are right equally often in every group.",
        "P(Ŷ=Y | A)",
        ("accuracy parity",),
        _BERK,
        rates=(ACCURACY,),
    ),
    Notion(
        "treatment_equality",
        "Treatment equality",
        "Same mix of errors",
        "Every group has the same number of misses for each false alarm.",
        "FN / FP; the gap is taken on FN / (FN + FP), which stays finite",
        ("error ratio parity",),
        _BERK,
        rates=(MISS_SHARE,),
        method=differences.equal_treatment,
    ),
    Notion(
        "equalizing_disincentives",
        "Equalizing disincentives",
        "The outcome counts as much",
        "A positive outcome raises the chance of being selected by as much in every group.",
        "TPR − FPR",
        ("equal Youden's J",),
        "Jung, Kannan, Lee, Pai, Roth and Vohra 2020",
        method=differences.equal_disincentives,
    ),
    Notion(
        "total_fairness",
        "Total fairness",
        "All rates at once",
        "Selection, error rates, reliability, accuracy and the mix of errors are all equal. "
        "Groups whose outcomes differ cannot have this.",
        "P(Ŷ=1), TPR, FPR, PPV, NPV, accuracy and FN / (FN + FP); the largest gap",
        (),
        _BERK,
        rates=(SELECTION, TPR, FPR, PPV, NPV, ACCURACY, MISS_SHARE),
    ),
    Notion(
        "balance_positive",
        "Balance for the positive class",
        "Same scores for positives",
        "People whose outcome is positive get the same average score in every group.",
        "E[S | Y=1, A]",
        ("generalised true positive rate parity",),
        _KLEINBERG,
        needs=("label", "score"),
        method=partial(differences.balance, 1),
    ),
    Notion(
        "balance_negative",
        "Balance for the negative class",
        "Same scores for negatives",
        "People whose outcome is negative get the same average score in every group.",
        "E[S | Y=0, A]",
        ("generalised false positive rate parity",),
        _KLEINBERG,
        needs=("label", "score"),
        method=partial(differences.balance, 0),
    ),
    Notion(
        "calibration",
        "Calibration",
        "A score means the same",
        "People with the same score have a positive outcome equally often in every group.",
        "P(Y=1 | S, A), by score bin",
        ("test fairness", "matching conditional frequencies"),
        "Chouldechova 2017",
        needs=("label", "score"),
        method=strata.calibration,
    ),
    Notion(
        "well_calibration",
        "Well-calibration",
        "A score means what it says",
        "In every group, a score of 0.7 is followed by a positive outcome 70% of the time.",
        "P(Y=1 | S, A) = S, by score bin",
        ("calibration within groups",),
        _KLEINBERG,
        needs=("label", "score"),
        method=strata.well_calibration,
    ),
    Notion(
        "rawlsian_max_min",
        "Rawlsian max-min fairness",
        "Worst-served group",
        "The group with the least accurate decisions is served as well as it can be.",
        "The lowest P(Ŷ=Y | A), and how far it lies below the highest",
        ("minimax fairness", "worst-group accuracy"),
        "Rawls 2001; Lahoti and others 2020",
        method=differences.max_min,
    ),
    Notion(
        "differential_fairness",
        "Differential fairness",
        "Same chances, as a ratio",
        "Neither decision is many times likelier in one group or intersection than in another.",
        "ε = the largest |ln P(Ŷ=y | a) − ln P(Ŷ=y | b)|, adding half a person to each count",
        ("intersectional fairness",),
        "Foulds, Islam, Keya and Pan 2020",
        needs=(),
        method=dependence.differential_fairness,
    ),
    Notion(
        "prejudice_index",
        "Prejudice index",
        "Decision reveals no group",
        "Knowing someone's decision tells nothing about their group.",
        "I(Ŷ; A) in nats; normalised by √(H(Ŷ) H(A))",
        ("mutual information", "indirect prejudice"),
        "Kamishima, Akaho, Asoh and Sakuma 2012",
        needs=(),
        method=dependence.prejudice_index,
    ),
    Notion(
        "subgroup_fairness",
        "Subgroup fairness",
        "No subgroup stands out",
        "No sizeable subgroup of the sensitive columns is selected more or less than everyone.",
        "The largest P(g) × |P(Ŷ=1 | g) − P(Ŷ=1)| over subgroups g",
        ("no fairness gerrymandering", "rich subgroup fairness"),
        "Kearns, Neel, Roth and Wu 2018",
        needs=(),
        method=dependence.subgroup_fairness,
    ),
)

NOTIONS: dict[str, Notion] = {notion.key: notion for notion in _DECLARED}
