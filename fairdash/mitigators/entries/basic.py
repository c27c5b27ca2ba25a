"""The three methods that most studies start with."""

from fairdash.mitigators.entry import Entry, Slot
from fairdash.models.settings import Setting

ENTRIES = (
    Entry(
        key="unawareness",
        name="Unawareness",
        summary="Hides the sensitive columns from the model.",
        stage="pre",
        slot=Slot.COLUMNS,
        family="Removing information",
        source="Dwork et al. 2012, as the approach that they argue against",
        path="pre.unawareness:Unawareness",
        has_strength=False,
        tasks=("classification", "regression"),
        needs_group_to_train=False,
        featured=True,
    ),
    Entry(
        key="reweighing",
        name="Reweighing",
        summary="Weights the training rows so that group and outcome look unrelated.",
        stage="pre",
        slot=Slot.WEIGHTS,
        family="Weighting and sampling",
        source="Kamiran and Calders 2012",
        path="pre.reweighing:Reweighing",
        notions=("statistical_parity",),
        settings=(Setting("resample", "Resample the rows instead of weighting them", False),),
        departs="The strength moves each weight from 1 to the paper's value.",
        featured=True,
    ),
    Entry(
        key="threshold_optimizer",
        name="Group thresholds",
        summary="Gives each group its own cut-off on the score, at the least cost in accuracy.",
        stage="post",
        slot=Slot.DECISION,
        family="Thresholds",
        source="Hardt, Price and Srebro 2016",
        path="post.threshold_optimizer:ThresholdOptimizer",
        notions=(
            "statistical_parity",
            "equal_opportunity",
            "predictive_equality",
            "equalized_odds",
        ),
        needs_group_to_decide=True,
        randomises=True,
        needs_label=False,
        constrains=True,
        departs=(
            "Allows any gap, not only zero. For a notion of one rate it keeps to one cut-off "
            "for each group, and draws lots only among many tied scores."
        ),
        cost=0.1,
        featured=True,
    ),
)
