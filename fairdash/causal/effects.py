"""The effects of belonging to one group rather than another on the chance of an outcome.

Each is a doubly robust estimate: a model of the outcome, corrected by its errors on people weighted
to resemble the population. The direct effect uses the influence function of Tchetgen Tchetgen and
Shpitser (2012), in the cross-fitted form of Farbmacher et al. (2022), which needs no model of the
mediators. So they may be many, mixed, and act on each other in any way.
"""

import math
from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd

from fairdash.causal.graph import Paths
from fairdash.causal.regression import Regression
from fairdash.models.splits import folds
from fairdash.notions.intervals import difference, wilson
from fairdash.words import counted, listed, percent

Z = 1.959964
FOLDS = 3
FEWEST_PEOPLE = 30
RARITY = 50
"""A person has no counterpart where the other group is this many times rarer than it is overall."""
THIN_OVERLAP, NO_OVERLAP = 0.05, 0.25
"""The shares of people without a counterpart at which an effect is doubted, and withheld."""

KINDS = ("observed", "total", "ett", "direct", "indirect")


@dataclass(frozen=True)
class Estimate:
    """A change in a chance, with its 95% interval."""

    value: float = math.nan
    low: float = math.nan
    high: float = math.nan

    @property
    def sign(self) -> int:
        """1 or -1 where the interval excludes zero, else 0."""
        return int(self.low > 0) - int(self.high < 0)

    def to_dict(self) -> dict[str, float | None]:
        return {key: None if math.isnan(x) else x for key, x in asdict(self).items()}


@dataclass(frozen=True)
class Effects:
    """What changes on moving from `reference` to `group`. An undefined effect has a note."""

    group: str
    reference: str
    people: int
    paths: Paths
    observed: Estimate = Estimate()
    total: Estimate = Estimate()
    ett: Estimate = Estimate()
    """The total effect among the reference group's own members."""
    direct: Estimate = Estimate()
    """With the mediators as they are under the reference."""
    indirect: Estimate = Estimate()
    notes: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, dict[str, float | None]]:
        return {kind: getattr(self, kind).to_dict() for kind in KINDS}


def estimate_effects(
    frame: pd.DataFrame,
    groups: np.ndarray | pd.Categorical,
    outcome: np.ndarray,
    *,
    group: str,
    reference: str,
    paths: Paths,
    seed: int = 0,
) -> Effects:
    """Estimate the effects over all rows given. `outcome` is 0, 1 or a chance in between."""
    inside, base = np.asarray(groups == group), np.asarray(groups == reference)
    sizes = int(inside.sum()), int(base.sum())
    found: dict[str, Estimate] = {}
    notes: list[str] = []
    if min(sizes) > 0:
        found["observed"] = _observed(outcome[inside], outcome[base])
    if min(sizes) < FEWEST_PEOPLE:
        notes.append(
            f"Too few people to estimate causal effects: {group} has "
            f"{counted(sizes[0], 'person', 'people')} and {reference} has {sizes[1]:,}. "
            f"Each needs at least {FEWEST_PEOPLE}."
        )
    else:
        contrast = _Contrast(frame, inside, base, outcome.astype(float), paths, seed)
        pair = f"{group} and {reference}"
        doubt = contrast.unmatched_background()
        notes += _overlap_notes(doubt, pair, paths.confounders, "The causal effects")
        if doubt <= NO_OVERLAP:
            total = contrast.estimate(contrast.total) if paths.confounders else found["observed"]
            found |= {"total": total, "ett": contrast.ett() if paths.confounders else total}
            if paths.mediators:
                direct, doubt = contrast.direct()
                columns = (*paths.mediators, *paths.confounders)
                notes += _overlap_notes(doubt, pair, columns, "The direct and indirect effects")
                if doubt <= NO_OVERLAP:
                    found["direct"] = contrast.estimate(direct)
                    found["indirect"] = contrast.estimate(contrast.total - direct)
            else:
                found |= {"direct": total, "indirect": Estimate(0.0, 0.0, 0.0)}
    return Effects(group, reference, sizes[0], paths, notes=tuple(notes), **found)


def _observed(inside: np.ndarray, base: np.ndarray) -> Estimate:
    rates = [(np.mean(part), *wilson(part.sum(), len(part))) for part in (inside, base)]
    return Estimate(*map(float, difference(*rates)))


def _overlap_notes(doubt: float, pair: str, columns: tuple[str, ...], what: str) -> list[str]:
    if doubt <= THIN_OVERLAP:
        return []
    reason = f"in {listed(columns, most=5)}: {percent(doubt, 0)} of people have"
    reason += " next to nobody like them in the other group."
    if doubt > NO_OVERLAP:
        return [f"{what} cannot be estimated. {pair} overlap too little {reason}"]
    return [f"{what} are less certain than their intervals show. {pair} overlap thinly {reason}"]


class _Contrast:
    """Each person's contribution to each effect. Its mean is the effect; its spread, the error."""

    def __init__(
        self,
        frame: pd.DataFrame,
        inside: np.ndarray,
        base: np.ndarray,
        outcome: np.ndarray,
        paths: Paths,
        seed: int,
    ) -> None:
        self.inside, self.base, self.outcome = inside, base, outcome
        self.pair = inside | base
        self.everything = frame[[*paths.confounders, *paths.mediators]]
        self.folds = folds(inside + 2 * base, FOLDS, seed)
        self.smallest = min(inside.sum(), base.sum())
        self.background = Regression(frame[list(paths.confounders)], self.folds, self.smallest)

        in_pair = self.background.chance(self.pair, np.ones_like(base))
        within = self.background.chance(inside, self.pair)
        self.chance_inside, self.chance_base = in_pair * within, in_pair * (1 - within)
        self.mean_inside = self.background.mean(outcome, inside)
        mean_base = self.background.mean(outcome, base)

        self.to_everyone = _weights(base, 1.0, self.chance_base)
        self.as_base = mean_base + self.to_everyone * (outcome - mean_base)
        weights = _weights(inside, 1.0, self.chance_inside)
        self.total = self.mean_inside + weights * (outcome - self.mean_inside) - self.as_base

    def unmatched_background(self) -> float:
        rare_inside = self.chance_inside * RARITY < self.inside.mean()
        rare_base = self.chance_base * RARITY < self.base.mean()
        return float((rare_inside | rare_base).mean())

    def ett(self) -> Estimate:
        own = self.base / self.base.mean()
        weights = _weights(self.inside, self.chance_base, self.chance_inside)
        parts = (weights - own) * (self.outcome - self.mean_inside)
        # Centred on the reference group, whose share of the rows is itself an estimate.
        return self.estimate(parts - (own - 1) * parts.mean())

    def direct(self) -> tuple[np.ndarray, float]:
        """The contributions, and the share of the reference group that has no counterpart."""
        full = Regression(self.everything, self.folds, self.smallest)
        chance = full.chance(self.inside, self.pair)
        expected = full.mean(self.outcome, self.inside)
        with_base_mediators = self.background.mean(expected, self.base)
        # Where the reference group is all but absent, its mediators cannot be imitated.
        imitable = self.chance_base * RARITY >= self.base.mean()
        wanted = np.divide(1 - chance, self.chance_base, np.zeros(len(chance)), where=imitable)
        weights = _weights(self.inside, wanted, chance)
        crossed = (
            with_base_mediators
            + self.to_everyone * (expected - with_base_mediators)
            + weights * (self.outcome - expected)
        )
        rare = chance * self.base.sum() * RARITY < (1 - chance) * self.inside.sum()
        return crossed - self.as_base, float(rare[self.base].mean())

    def estimate(self, parts: np.ndarray) -> Estimate:
        # The second term keeps the interval open when a group's outcomes are all alike.
        variance = parts.var() / len(parts) + 2 / self.inside.sum() ** 2 + 2 / self.base.sum() ** 2
        value, margin = float(parts.mean()), Z * math.sqrt(variance)
        return Estimate(value, max(value - margin, -1.0), min(value + margin, 1.0))


def _weights(members: np.ndarray, wanted: np.ndarray | float, present: np.ndarray) -> np.ndarray:
    """Weights on the members, zero on others, with mean 1, that undo how they were selected."""
    weights = members * np.maximum(wanted, 1e-9) / np.maximum(present, 1e-9)
    # One badly predicted row must not outweigh its group (Ionides, 2008).
    weights = np.minimum(weights, weights[members].mean() * math.sqrt(members.sum()))
    return weights / weights.mean()
