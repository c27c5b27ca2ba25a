"""From a few plain answers to a notion, with the reason and what it gives up."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Answers:
    harmful: bool = False
    trusted_labels: bool = True
    legitimate_factor: bool = False
    """Whether something, such as the job applied for, may rightly explain a difference."""
    score_is_read: bool = False
    """Whether a person reads the score and decides, with no fixed threshold."""
    worse_error: Literal["miss", "false_alarm", "both"] = "both"


@dataclass(frozen=True)
class Advice:
    notion: str
    reason: str
    gives_up: str
    also_watch: str
    """The notion most likely to suffer when this one is enforced."""


_RELIABILITY = (
    "Where the groups' outcomes differ, the same decision will be more reliable for one group "
    "than for another, and closing the gap may take a different threshold for each."
)


def recommend(answers: Answers) -> Advice:
    if not answers.trusted_labels:
        return _without_labels(answers)
    if answers.score_is_read:
        return Advice(
            "calibration",
            "Someone reads the score and decides, so the same score must mean the same chance "
            "whoever it describes.",
            "Where the groups' outcomes differ, a calibrated score that is not perfect gives "
            "higher scores, on average, to one group's members than to others with the same "
            "outcome.",
            "balance_negative" if answers.harmful else "balance_positive",
        )
    if answers.worse_error == "both":
        return Advice(
            "equalized_odds",
            "The outcomes can be trusted and both mistakes matter, so neither should fall more "
            "on one group.",
            f"It usually costs more accuracy than evening out one kind of mistake. {_RELIABILITY}",
            "predictive_parity",
        )
    if answers.worse_error == "miss":
        harm = (
            "A missed case leaves others unprotected, so true cases should be found as often in "
            "every group."
            if answers.harmful
            else "Turning away someone who qualifies is the worst mistake, so those who qualify "
            "should have the same chance in every group."
        )
        gives_up = f"It says nothing about who is wrongly selected. {_RELIABILITY}"
        return Advice("equal_opportunity", harm, gives_up, "predictive_equality")
    if answers.harmful:
        return Advice(
            "predictive_equality",
            "Punishing someone who did nothing is the worst mistake, so that risk should be the "
            "same in every group.",
            f"It says nothing about whose true cases are missed. {_RELIABILITY}",
            "predictive_parity",
        )
    return Advice(
        "predictive_parity",
        "A wrong yes is the costly mistake, so a yes should turn out right equally often in "
        "every group.",
        "It looks only at those selected. People who qualify may still be turned away more "
        "often in one group.",
        "equal_opportunity",
    )


def _without_labels(answers: Answers) -> Advice:
    doubt = "Error rates are only as good as the recorded outcomes, so compare the decisions"
    if answers.legitimate_factor:
        return Advice(
            "conditional_statistical_parity",
            f"{doubt} themselves, among people alike on the factor that you accept.",
            "Any disadvantage that works through that factor is accepted along with it.",
            "statistical_parity",
        )
    burden = "burden" if answers.harmful else "benefit"
    return Advice(
        "statistical_parity",
        f"{doubt} themselves: each group should get the same share of the {burden}.",
        "It ignores real differences between groups. If there are any, enforcing it costs "
        "accuracy and treats some similar people differently.",
        "equalized_odds",
    )
