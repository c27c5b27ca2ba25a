"""A lottery over valid rankings that is best for the worst off (García-Soriano and Bonchi 2021).

The expected displacements that lotteries can reach form the base polytope of a submodular
function. Its point of least norm makes the largest displacement as small as it can be, then the
next largest, and so on (Fujishige 1980). Wolfe's algorithm finds that point as a mixture.
"""

from dataclasses import dataclass, replace

import numpy as np

from fairdash.errors import InputError
from fairdash.progress import steps
from fairdash.tasks.ranking.quotas import Quotas

ROUNDS = 400
MOST_PLACES = 1_000
MOST_PEOPLE = 20_000


@dataclass(frozen=True, eq=False)
class Lottery:
    places: np.ndarray
    """For each ranking, the place from 0 of each of the best people. The rest keep their own."""
    chances: np.ndarray
    exact: bool = True

    def drawn(self, people: int, seed: int) -> np.ndarray:
        """Everybody's place in one seeded draw."""
        pick = np.random.default_rng(seed).choice(len(self.chances), p=self.chances)
        return np.append(self.places[pick], np.arange(self.places.shape[1], people))

    def expected(self, worth: np.ndarray) -> np.ndarray:
        """What each person can expect, given what each place is worth."""
        return np.append(self.chances @ worth[self.places], worth[self.places.shape[1] :])


def certain(ranking: np.ndarray) -> Lottery:
    return Lottery(np.argsort(ranking)[None], np.ones(1))


def maxmin_lottery(quotas: Quotas) -> Lottery:
    # Nobody below the last person that a quota lifts is displaced, or can take over a burden.
    pool = int(quotas.best(np.arange(len(quotas.groups)))[: quotas.top].max()) + 1
    if quotas.top > MOST_PLACES or pool > MOST_PEOPLE:
        raise InputError(
            f"The lottery takes up to {MOST_PLACES:,} places and {MOST_PEOPLE:,} people in reach "
            f"of them, and here are {quotas.top:,} and {pool:,}. Shorten the list, or use quotas."
        )
    quotas, merit = replace(quotas, groups=quotas.groups[:pool]), np.arange(pool)

    def vertex(preferred: np.ndarray) -> np.ndarray:
        return (np.argsort(quotas.best(preferred)) - merit).astype(float)

    by_quota = vertex(merit)
    points, chances, exact = by_quota[None], np.ones(1), False
    gram = points @ points.T
    for _ in steps(range(ROUNDS), "Building the lottery"):
        burden = chances @ points
        new = vertex(np.argsort(-burden, kind="stable"))
        if exact := bool(burden @ (burden - new) <= 1e-7 * max(1, burden @ burden)):
            break
        points = np.vstack([points, new])
        gram = np.pad(gram, (0, 1))
        gram[-1] = gram[:, -1] = points @ new
        kept, chances = _least_norm(gram, np.append(chances, 0))
        if len(kept) < len(points):
            points, gram = points[kept], gram[np.ix_(kept, kept)]
    if (chances @ points).max() > by_quota.max() + 1e-6:
        points, chances = by_quota[None], np.ones(1)
    return Lottery(points.astype(np.int32) + merit, chances / chances.sum(), exact)


def _least_norm(gram: np.ndarray, chances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Wolfe's minor cycle: the points to keep, and their mixture that is nearest the origin."""
    kept = np.arange(len(chances))
    while True:
        system = gram[np.ix_(kept, kept)] / gram.max() + 1 + 1e-13 * np.eye(len(kept))
        affine = np.linalg.solve(system, np.ones(len(kept)))
        affine /= affine.sum()
        if (affine > 0).all():
            return kept, affine
        falling = np.flatnonzero(affine <= 0)
        reach = chances[falling] / np.maximum(chances[falling] - affine[falling], 1e-300)
        chances = chances + reach.min() * (affine - chances)
        leaving = falling[reach.argmin()]
        kept, chances = np.delete(kept, leaving), np.delete(chances, leaving)
