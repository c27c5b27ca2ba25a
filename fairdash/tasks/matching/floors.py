"""FairIR and FairFlow: assignments that lift the worst-served item (Kobren et al. 2019)."""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from fairdash.progress import steps
from fairdash.tasks.matching.market import WHOLE, Market

TRIED_FLOORS = (1.0, 0.85, 0.7, 0.5)
BISECTIONS = 7


def fair_ir(market: Market, plain: np.ndarray, strength: float) -> np.ndarray:
    """The strength moves the floor from the plain optimum's worst total to the highest possible."""
    worst = market.totals(plain).min()
    rise = strength * (market.highest(market.by_item * market.affinity) - WHOLE - worst)
    if rise <= 0:
        return plain
    # Rounding can cost a high floor more than a lower one, so a few are tried.
    tried = [rounded(market, worst + share * rise) for share in steps(TRIED_FLOORS, "Rounding")]
    return _best_for_the_worst(market, [plain, *tried])


def rounded(market: Market, floor: float) -> np.ndarray:
    """An assignment with at least the relaxation's total affinity, in which no item falls short
    of the floor by more than the range of the affinities."""
    fixed = np.full(len(market.item), np.nan)
    floors = np.full(market.by_item.shape[0], floor)
    while True:
        shares = market.solve(fixed, floors)
        split = np.abs(shares - shares.round()) > WHOLE / 1000
        if not split.any() or np.isnan(floors).all():
            return shares > 0.5
        fixed = np.where(split, np.nan, shares.round())
        # At a vertex some item with a floor has at most three split pairs, so loads stay exact.
        counts = market.by_item @ split.astype(float)
        floors[counts == 0] = np.nan
        held = np.flatnonzero(~np.isnan(floors))
        if len(held):
            floors[held[counts[held] <= max(3, counts[held].min())]] = np.nan


def fair_flow(market: Market, plain: np.ndarray, strength: float) -> np.ndarray:
    """Bisects on the total below which an item counts as low, up to the strength's share of the
    way to what the worst-placed item could get with no rivals."""
    order = np.lexsort((-market.affinity, market.item))
    starts = np.flatnonzero(np.diff(market.item[order], prepend=-1))
    alone = market.affinity[order[starts[:, None] + np.arange(market.per_item)]].sum(1).min()
    best, low = plain, market.totals(plain).min()
    floor = high = low + strength * (alone - low)
    for _ in steps(range(BISECTIONS), "Moving reviewers"):
        if high - low < WHOLE:
            break
        lifted = _lifted(market, best, floor - WHOLE)
        best = _best_for_the_worst(market, [best, lifted])
        low = market.totals(best).min()
        high = high if low >= floor - WHOLE else floor
        floor = (low + high) / 2
    return best


def _best_for_the_worst(market: Market, assignments: list[np.ndarray]) -> np.ndarray:
    def merit(assigned: np.ndarray) -> tuple[float, float]:
        totals = market.totals(assigned)
        return round(totals.min(), 9), totals.sum()

    return max(assignments, key=merit)


def _lifted(market: Market, assigned: np.ndarray, floor: float) -> np.ndarray:
    """Pass reviewers to the low items and refill, for as long as that lessens their shortfall."""

    def shortfall(flags: np.ndarray) -> float:
        return np.maximum(floor - market.totals(flags), 0).sum()

    while shortfall(assigned):
        kept = _passed_on(market, assigned, floor)
        shares = market.solve(np.where(kept, 1, np.nan))
        if shares is None or shortfall(shares > 0.5) > shortfall(assigned) - WHOLE:
            break
        assigned = shares > 0.5
    return assigned


def _passed_on(market: Market, assigned: np.ndarray, floor: float) -> np.ndarray:
    """Each low item drops its worst reviewer and may gain one: from a high item, directly or
    through middling ones that do not become low. Some items are left with a vacancy."""
    item, affinity, totals = market.item, market.affinity, market.totals(assigned)
    pairs = np.flatnonzero(assigned)
    own = pairs[np.lexsort((affinity[pairs], item[pairs]))].reshape(-1, market.per_item)
    weakest, strongest = affinity[own[:, 0]], affinity[own[:, -1]]
    low, high = totals < floor, totals - strongest >= floor
    kept = assigned.copy()
    kept[own[low, 0]] = False
    safe = (totals - strongest)[item] + affinity >= floor
    gains = ~assigned & np.where(low[item], affinity > weakest[item], ~high[item] & safe)
    moves = np.flatnonzero(gains | (assigned & ~low[item]))
    if not (gains & low[item]).any():
        return kept
    sign = np.where(gains[moves], 1, -1)
    helps = (gains & low[item])[moves]
    lifts = helps & ((totals - weakest)[item] + affinity >= floor)[moves]
    by_item, loads = market.by_item[:, moves], market.by_reviewer[:, moves] * sign
    middling = by_item[np.flatnonzero(~low & ~high)] * sign
    spare = market.max_load - market.by_reviewer @ kept.astype(float)
    result = linprog(
        -(sign * affinity[moves] + helps * (2 + 2 * affinity[moves]) + 4 * lifts),
        A_ub=sparse.vstack([by_item * (sign > 0), by_item * (sign < 0), loads]),
        b_ub=np.append(np.ones(2 * len(totals)), spare),
        A_eq=middling,
        b_eq=np.zeros(middling.shape[0]),
        bounds=(0, 1),
    )
    kept[moves[result.x > 0.5]] ^= True
    return kept
