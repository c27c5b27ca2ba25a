"""How well other columns give a sensitive one away, measured on rows not learned from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import StratifiedKFold

from fairdash.data.kinds import as_numbers, is_quantity
from fairdash.errors import InputError
from fairdash.explain.pool import at_most, bin_codes
from fairdash.notions.intervals import ALPHA
from fairdash.progress import steps

MOST_ROWS = 10_000
MOST_GROUPS = 5
FEWEST_IN_GROUP = 10
MOST_COLUMNS_TOGETHER = 30
BINS = 10


@dataclass(frozen=True, eq=False)
class Proxies:
    """Each figure is an AUC: how often a member of a group is told from a non-member.

    Guessing gives 0.5. With more than two groups it is their average, weighted by size.
    """

    together: float
    low: float
    high: float
    columns: pd.DataFrame
    """`feature`, `auc`, `low` and `high` for each column alone, the most telling first."""
    people: int
    groups: tuple[str, ...]


def find_proxies(features: pd.DataFrame, groups: pd.Series, seed: int = 0) -> Proxies:
    """Learn on one half of the rows and test on the other, both ways round."""
    rng = np.random.default_rng(seed)
    groups = at_most(groups.reset_index(drop=True).dropna().to_frame(), MOST_ROWS, rng).iloc[:, 0]
    sizes = groups.value_counts().head(MOST_GROUPS)
    sizes = sizes[sizes >= FEWEST_IN_GROUP]
    if len(sizes) < 2 or features.columns.empty:
        raise InputError(
            f"Looking for proxies needs two groups of at least {FEWEST_IN_GROUP} people, and a "
            "model input that is not sensitive."
        )
    groups = groups[groups.isin(sizes.index)]
    features = features.iloc[groups.index]
    target = pd.Index(list(sizes.index)).get_indexer(groups.astype(object))
    bins = [bin_codes(column, column, BINS) for _, column in features.items()]
    halves = list(StratifiedKFold(2, shuffle=True, random_state=seed).split(target, target))
    tested = [
        _test(features, bins, target, learn, test, seed)
        for learn, test in steps(halves, "Looking for proxies")
    ]
    aucs = np.mean(tested, axis=0)
    # A chance pattern shows in both tests at once, so they count as one of half the rows. And the
    # best of many columns is lucky, so the columns' intervals hold for all of them together.
    alphas = np.append(ALPHA, np.full(len(bins), ALPHA / len(bins)))
    margins = -special.ndtri(alphas / 2) * _standard_error(aucs, sizes.to_numpy() / 2)
    table = pd.DataFrame({"auc": aucs, "low": aucs - margins, "high": aucs + margins}).clip(0, 1)
    alone = table.iloc[1:].assign(feature=features.columns)
    together, low, high = table.iloc[0]
    return Proxies(
        together,
        low,
        high,
        columns=alone.sort_values("auc", ascending=False, kind="stable", ignore_index=True),
        people=len(target),
        groups=tuple(map(str, sizes.index)),
    )


def _test(
    features: pd.DataFrame,
    bins: list[np.ndarray],
    target: np.ndarray,
    learn: np.ndarray,
    test: np.ndarray,
    seed: int,
) -> list[float]:
    """The AUC of all columns together, and then of each alone."""
    members = np.eye(target.max() + 1)[target]
    alone, promise, shares = [], [], []
    for codes in bins:
        learned, unseen = (_counts(codes, target, rows) for rows in (learn, test))
        share = (learned + members.mean(axis=0)) / (learned.sum(axis=1, keepdims=True) + 1)
        alone.append(_auc(share, unseen))
        promise.append(_auc(share, learned))
        shares.append(share)
    inputs = np.column_stack(
        [
            np.nan_to_num(as_numbers(features.iloc[:, j]), nan=float(np.finfo("f4").min))
            if is_quantity(features.iloc[:, j])
            else shares[j][bins[j]]
            for j in np.argsort(promise)[::-1][:MOST_COLUMNS_TOGETHER]
        ]
    )
    model = HistGradientBoostingClassifier(
        max_iter=30, learning_rate=0.2, max_leaf_nodes=12, min_samples_leaf=5, random_state=seed
    ).fit(inputs[learn], target[learn])
    return [_auc(model.predict_proba(inputs[test]), members[test]), *alone]


def _counts(codes: np.ndarray, target: np.ndarray, rows: np.ndarray) -> np.ndarray:
    shape = (codes.max() + 1, target.max() + 1)
    cells = codes[rows] * shape[1] + target[rows]
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def _auc(scores: np.ndarray, counts: np.ndarray) -> float:
    """Both are cells × groups, so a column costs its bins and not its rows."""
    aucs, everyone = [], counts.sum(axis=1)
    for score, members in zip(scores.T, counts.T, strict=True):
        level = np.unique(score, return_inverse=True)[1]
        inside, outside = np.bincount(level, members), np.bincount(level, everyone - members)
        aucs.append(inside @ (outside.cumsum() - outside / 2) / inside.sum() / outside.sum())
    return float(np.average(aucs, weights=counts.sum(axis=0)))


def _standard_error(auc: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Hanley and McNeil's, with the smaller side as members."""
    few = np.minimum(sizes, sizes.sum() - sizes)[:, None]
    many = sizes.sum() - few
    auc = np.minimum(np.maximum(auc, 1 - auc), 1 - 1 / (few + 2))
    variance = (
        auc * (1 - auc)
        + (few - 1) * (auc / (2 - auc) - auc**2)
        + (many - 1) * (2 * auc**2 / (1 + auc) - auc**2)
    ) / (few * many)
    return np.average(np.sqrt(variance), axis=0, weights=sizes)
