"""The gap between two groups, split into each column's share.

Turning a member of one group into a member of the other, a column at a time and in random order,
moves the output by the gap on average. A column's mean part in that is its Shapley value.
"""

from collections.abc import Collection

import numpy as np
import pandas as pd

from fairdash.explain.pool import Pipeline, stacked, used_mask
from fairdash.explain.shap_probe import MOST_CELLS
from fairdash.explain.walks import Walks

FEWEST_STEPS = 20


def gap_credits(
    pipeline: Pipeline,
    higher: pd.DataFrame,
    lower: pd.DataFrame,
    pairs: int,
    seed: int,
    used: Collection[str] | None = None,
) -> np.ndarray:
    """Pairs × columns. Each group comes sorted by output, so that even picks keep its mean."""
    rng = np.random.default_rng(seed)
    width = higher.shape[1]
    evenly = (np.arange(pairs) + 0.5) / pairs
    pool = stacked(*(group.iloc[(evenly * len(group)).astype(int)] for group in (higher, lower)))
    most_steps = max(MOST_CELLS // (pairs * width), FEWEST_STEPS)
    walks = Walks(pool, pairs + rng.permutation(pairs), np.arange(pairs), most_steps, rng)
    outputs = np.asarray(pipeline(walks.samples), dtype=float)
    return walks.credits(outputs, used_mask(pool.columns, used))


def gap_shares(credits: np.ndarray, columns: pd.Index, gap: float, people: int) -> pd.DataFrame:
    """`feature`, `share`, `low` and `high`, largest first. The shares add up to `gap`.

    `people` is the size of the smaller group, which limits what more pairs could tell. The little
    that the pairs miss of the gap is spread over the columns as their uncertainty is.
    """
    shares, spread = credits.mean(axis=0), credits.std(axis=0)
    doubt = spread**2 + 1e-9 * shares**2
    missed = (gap - shares.sum()) * doubt / (doubt.sum() or 1)
    shares = shares + missed
    margin = 1.96 * spread / np.sqrt(min(len(credits), people)) + np.abs(missed)
    table = pd.DataFrame(
        {"feature": columns, "share": shares, "low": shares - margin, "high": shares + margin}
    )
    return table.sort_values("share", key=abs, ascending=False, kind="stable", ignore_index=True)
