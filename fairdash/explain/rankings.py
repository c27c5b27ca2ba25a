"""How far a ranking can be trusted, which rows to base it on, and where to cut it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import stats

from fairdash.explain.explanation import Explanation
from fairdash.explain.pool import bin_codes

TOP_K = 10
PICKED = 50
REDRAWS = 200
CONDITIONS_PER_ROW = 10
FEWEST_FOR_KURTOSIS = 4


def stable_ranking(
    explanation: Explanation, k: int = TOP_K, seed: int = 0, repeats: Sequence[Explanation] = ()
) -> pd.DataFrame:
    """The ranking, with how it moves when the explained rows are redrawn with replacement.

    Adds `low` and `high` (95% of the redrawn importances), `best_rank` and `worst_rank` (95% of
    the ranks), `mean_rank`, and `in_top`, the share of redraws that put the column in the top k.
    `repeats`, made with other samples, take their turns, so that the samples' noise shows too.
    """
    rng, redrawn = np.random.default_rng(seed), []
    for one in (explanation, *repeats):
        count = len(one.rows)
        draws = rng.multinomial(count, np.full(count, 1 / count), REDRAWS // (1 + len(repeats)))
        redrawn.append(draws @ np.abs(one.contributions) / count)
    importances = np.concatenate(redrawn)
    ranks = stats.rankdata(-importances, method="max", axis=1)
    low, high = np.quantile(importances, [0.025, 0.975], axis=0)
    best, worst = np.quantile(ranks, [0.025, 0.975], axis=0, method="nearest")
    spread = pd.DataFrame(
        {
            "feature": explanation.columns,
            "low": low,
            "high": high,
            "mean_rank": ranks.mean(axis=0),
            "best_rank": best.astype(int),
            "worst_rank": worst.astype(int),
            "in_top": ((ranks <= k) & (importances > 0)).mean(axis=0),
        }
    )
    return explanation.ranking().merge(spread, on="feature")


def top_features(ranking: pd.DataFrame, k: int = TOP_K) -> list[str]:
    """The k most important columns. One that contributes nothing is never among them."""
    return ranking.loc[ranking["importance"] > 0, "feature"].head(k).tolist()


def automatic_k(importances: np.ndarray, change: float = 0.5) -> int:
    """FixOut's heuristic: drop the least important until the kurtosis has moved by `change`."""
    ordered = np.sort(importances)[::-1]
    if len(ordered) <= FEWEST_FOR_KURTOSIS or np.ptp(ordered) == 0:
        return len(ordered)
    whole = stats.kurtosis(ordered)
    for k in range(len(ordered) - 1, FEWEST_FOR_KURTOSIS, -1):
        if np.ptp(ordered[:k]) == 0 or abs(stats.kurtosis(ordered[:k]) - whole) > change:
            return k
    return FEWEST_FOR_KURTOSIS


def submodular_pick(explanation: Explanation, count: int) -> np.ndarray:
    """The positions of rows that together show the most that matters (Ribeiro et al. 2016).

    A row shows the conditions (a category, or a number's quartile) behind its ten largest
    contributions. Once every condition is shown, the pick starts afresh among the rows left.
    """
    sizes = np.abs(explanation.contributions)
    bins = np.column_stack([bin_codes(column, column) for _, column in explanation.rows.items()])
    largest = np.argsort(-sizes, axis=1, kind="stable")[:, :CONDITIONS_PER_ROW]
    sizes = np.take_along_axis(sizes, largest, axis=1)
    names = np.take_along_axis(bins, largest, axis=1) * bins.shape[1] + largest
    conditions = np.unique(names, return_inverse=True)[1].reshape(names.shape)
    worth = np.sqrt(np.bincount(conditions.ravel(), sizes.ravel()))
    shows, unseen = sizes > 0, worth.copy()
    left = np.ones(len(sizes), dtype=bool)
    for _ in range(min(count, len(sizes))):
        if not (unseen[conditions] * shows)[left].any():
            unseen = worth.copy()
        best = np.where(left, (unseen[conditions] * shows).sum(axis=1), -1).argmax()
        left[best] = False
        unseen[conditions[best, shows[best]]] = 0
    return np.flatnonzero(~left)
