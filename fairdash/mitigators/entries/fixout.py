"""FixOut, the method that aims at process fairness."""

from fairdash.mitigators.entry import Entry, Slot
from fairdash.models.settings import Setting

ENTRIES = (
    Entry(
        key="fixout",
        name="FixOut",
        summary="Averages copies of the model that lack the sensitive columns it leans on.",
        stage="hybrid",
        slot=Slot.ENSEMBLE,
        family="Removing information",
        source="Bhargava, Couceiro and Napoli 2020; Alves et al. 2021",
        path="hybrid.fixout:FixOut",
        settings=(
            Setting(
                "explainer", "Rank columns by", "lime", choices={"lime": "LIME", "shap": "SHAP"}
            ),
            Setting("k", "Act on sensitive columns in the top k", 10, limits=(1, 100)),
            Setting("automatic_k", "Choose k automatically", False),
            Setting("submodular", "Rank by a varied pick of people", False),
            Setting(
                "average",
                "Combine the copies by",
                "simple",
                choices={
                    "simple": "Simple average",
                    "weighted": "Average weighted by importance",
                    "learned": "Learned average",
                },
            ),
            Setting("drop_correlated", "Also drop correlated columns", False),
            Setting("correlation", "Correlated means above", 0.6, limits=(0.1, 1.0)),
        ),
        tasks=("classification", "regression"),
        departs=(
            "Ranks by mean absolute contribution, and acts from one flagged column up. "
            "The strength blends in the original model."
        ),
        cost=3.0,
        featured=True,
    ),
)
