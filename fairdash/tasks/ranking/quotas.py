"""The best ranking in which every group has its quota of each top k.

People are numbered by merit, from 0 for the best. A ranking lists their numbers.
"""

import heapq
from dataclasses import dataclass
from typing import Self

import numpy as np

from fairdash.errors import InputError
from fairdash.words import counted, percent

ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Quotas:
    groups: np.ndarray
    """Each person's group; -1 for one with no quota."""
    deadlines: list[np.ndarray]
    """For each group, the place by which its first, second and later members must appear."""
    top: int

    @classmethod
    def of(cls, groups: np.ndarray, shares: np.ndarray, top: int) -> Self:
        """Each group holds at least its share, rounded down, of each top k up to `top`."""
        owed = np.floor(np.outer(shares, np.arange(1, top + 1)) + ROUNDING)
        return cls(groups, [np.searchsorted(row, np.arange(1, row[-1] + 1)) for row in owed], top)

    def best(self, preferred: np.ndarray) -> np.ndarray:
        """The valid ranking that keeps closest to this order of preference.

        Filling the places from the last, each with the least preferred person who may still
        stand there, gives every top k at once the best total that any valid ranking has.
        """
        groups, due = self.groups[preferred], np.full(len(preferred), self.top)
        for group, deadlines in enumerate(self.deadlines):
            due[np.flatnonzero(groups == group)[: len(deadlines)]] = deadlines
        free = np.flatnonzero(due == self.top)
        open_places = self.top - (len(due) - len(free))
        due[free[:open_places]] = self.top - 1
        arriving: list[list[int]] = [[] for _ in range(self.top)]
        for person in np.flatnonzero(due < self.top).tolist():
            arriving[due[person]].append(person)
        waiting: list[int] = []
        backwards = []
        for people in reversed(arriving):
            for person in people:
                heapq.heappush(waiting, -person)
            backwards.append(-heapq.heappop(waiting))
        return preferred[np.concatenate([backwards[::-1], free[open_places:]])]


def quota_shares(
    sizes: dict[str, int], people: int, top: int, strength: float, share: float
) -> np.ndarray:
    """Each group's quota: the strength times `share`, or times its share of the people."""
    counts = np.array(list(sizes.values()))
    if not share:
        return strength * counts / people
    wanted, smallest = strength * share, min(sizes, key=sizes.__getitem__)
    most = np.floor(1000 * min(1 / len(sizes), sizes[smallest] / top)) / 1000
    nearest = f"The largest share that can be met is {most:g}."
    if wanted * len(sizes) > 1 + ROUNDING:
        raise InputError(f"{len(sizes)} groups cannot each have {percent(wanted)}. {nearest}")
    if (places := np.floor(wanted * top + ROUNDING)) > sizes[smallest]:
        raise InputError(
            f"A share of {percent(wanted)} is {counted(places, 'place')}, and {smallest} has "
            f"only {counted(sizes[smallest], 'person', 'people')}. {nearest}"
        )
    return np.full(len(sizes), wanted)
