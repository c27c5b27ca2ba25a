"""The pairs that may be assigned, the limits on an assignment, and the plain optimum."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from fairdash.errors import InputError
from fairdash.lazy import lazy
from fairdash.progress import report
from fairdash.words import counted

WHOLE = 1e-6


@dataclass(frozen=True, eq=False)
class Market:
    """The arrays have one entry for each pair. An assignment is one flag for each pair."""

    reviewer: np.ndarray
    item: np.ndarray
    affinity: np.ndarray
    """Scaled from 0 to 1. Every item gets as many reviewers, so scaling changes no choice."""
    per_item: int
    min_load: int
    max_load: int

    @lazy
    def by_item(self) -> Any:
        return _summing(self.item)

    @lazy
    def by_reviewer(self) -> Any:
        return _summing(self.reviewer)

    def totals(self, assigned: np.ndarray) -> np.ndarray:
        return self.by_item @ (self.affinity * assigned)

    def solve(self, fixed: np.ndarray | None = None, floors: np.ndarray | None = None) -> Any:
        """The shares of most total affinity, or None if there are none.

        `fixed` is NaN for a pair that is still open, and `floors` for an item that has none.
        Without floors this is a flow problem, and the shares are whole.
        """
        report()
        fixed = np.full(len(self.item), np.nan) if fixed is None else fixed
        free, shares = np.flatnonzero(np.isnan(fixed)), np.nan_to_num(fixed)
        loads, by_reviewer = self.by_reviewer @ shares, self.by_reviewer[:, free]
        limits = [by_reviewer, -by_reviewer]
        room = [self.max_load - loads, loads - self.min_load]
        if floors is not None:
            held = np.flatnonzero(~np.isnan(floors))
            limits.append(-self.by_item[held][:, free] * self.affinity[free])
            room.append((self.totals(shares) - floors)[held] + WHOLE / 100)
        result = linprog(
            -self.affinity[free],
            A_ub=sparse.vstack(limits),
            b_ub=np.concatenate(room),
            A_eq=self.by_item[:, free],
            b_eq=self.per_item - self.by_item @ shares,
            bounds=(0, 1),
        )
        if not result.success:
            return None
        shares[free] = result.x
        return shares

    def highest(self, sums: Any) -> float:
        """The highest that the least of these sums over pairs can be, if pairs may be split."""
        report()
        items, loads = self.by_item, self.by_reviewer
        result = linprog(
            np.append(np.zeros(len(self.item)), -1),
            A_ub=sparse.block_array(
                [[-sums, np.ones((sums.shape[0], 1))], [loads, None], [-loads, None]]
            ),
            b_ub=np.repeat(
                [0, self.max_load, -self.min_load], [sums.shape[0], *[loads.shape[0]] * 2]
            ),
            A_eq=sparse.hstack([items, np.zeros((items.shape[0], 1))]),
            b_eq=np.full(items.shape[0], self.per_item),
            bounds=[(0, 1)] * len(self.item) + [(None, None)],
            method="highs-ipm",
        )
        return -result.fun

    def least_max_load(self) -> int:
        unlimited = replace(self, min_load=0, max_load=self.by_item.shape[0])
        return math.ceil(-unlimited.highest(-self.by_reviewer) - WHOLE)


def _summing(codes: np.ndarray) -> Any:
    return sparse.csr_array((np.ones(len(codes)), (codes, np.arange(len(codes)))))


def plain_optimum(market: Market) -> np.ndarray:
    """The assignment of most total affinity. Every item must have enough candidates."""
    if (shares := market.solve()) is not None:
        return shares > 0.5
    if (least := market.least_max_load()) > market.max_load:
        raise InputError(
            f"There are too few reviewers to give every item {market.per_item} when each takes at "
            f"most {counted(market.max_load, 'item')}. The lowest limit that can be met is "
            f"{least} (--max-load)."
        )
    most = math.floor(replace(market, min_load=0).highest(market.by_reviewer) + WHOLE)
    raise InputError(
        f"Not every reviewer can be given {counted(market.min_load, 'item')}. The highest minimum "
        f"that can be met is {most} (--min-load)."
    )
