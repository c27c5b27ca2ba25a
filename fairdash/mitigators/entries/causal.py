"""The method that follows a causal graph."""

from fairdash.mitigators.entry import Entry, Slot

ENTRIES = (
    Entry(
        key="counterfactual",
        name="Counterfactual training",
        summary="Trains only on what would be the same had the person been in another group.",
        stage="pre",
        slot=Slot.COLUMNS,
        family="Causal",
        source="Kusner, Loftus, Russell and Silva 2017",
        path="pre.counterfactual:Counterfactual",
        has_strength=False,
        tasks=("classification", "regression"),
        needs_group_to_decide=True,
        uses_graph=True,
        departs=(
            "The paper's third level, with curved relations and a spread that may vary with the "
            "causes. Affected categories and rare counts are left out, as in its first level."
        ),
        cost=10.0,
    ),
)
