"""What must be true for a causal figure to mean what it says, in plain words."""

from collections.abc import Sequence

from fairdash.causal.graph import Paths
from fairdash.words import listed


def effect_assumptions(paths: Paths, sensitive: str, outcome: str) -> list[str]:
    if paths.confounders:
        total = (
            f"The total effect assumes that {sensitive} does not shape "
            f"{listed(paths.confounders, last='or')}, and that nothing else lies behind both "
            f"{sensitive} and {outcome}."
        )
    else:
        total = (
            f"The graph has nothing that lies behind both {sensitive} and {outcome}, so the total "
            "effect is the observed gap."
        )
    if not paths.mediators:
        return [total, f"The graph has no column between {sensitive} and {outcome}: all is direct."]
    return [
        total,
        f"The indirect effect runs through {listed(paths.mediators)}. The split assumes no hidden "
        f"cause of both {'these' if len(paths.mediators) > 1 else 'this'} and {outcome}. Any route "
        "that the graph leaves out counts as direct.",
    ]


def twin_assumption(sensitive: str, carried: Sequence[str]) -> str:
    if not carried:
        return f"The graph lets {sensitive} shape no other input, so twins differ in nothing else."
    return (
        f"A twin has another {sensitive}, which the graph carries into {listed(carried)}. The twin "
        "stays as far above or below what is expected as the person is, and all else is kept. "
        "No data can confirm this: it is only as right as the graph."
    )
