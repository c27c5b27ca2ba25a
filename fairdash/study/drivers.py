"""What drives a study's decisions and its gap, and which columns stand in for a sensitive one."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from fairdash.errors import InputError
from fairdash.explain import Explanation
from fairdash.explain.gap_shares import gap_credits, gap_shares
from fairdash.explain.lime_probe import MOST_COLUMNS_FITTED
from fairdash.explain.proxies import MOST_ROWS, Proxies, find_proxies
from fairdash.explain.rankings import PICKED, TOP_K, stable_ranking, submodular_pick
from fairdash.progress import steps
from fairdash.study.analysis import Analysis
from fairdash.study.explaining import explanation
from fairdash.study.individuals import likeness_columns
from fairdash.study.keeping import kept, the_pipeline, the_splits
from fairdash.workers import offload

LIME_DRAWS = 4
MOST_GAP_PAIRS = 2000
FEWEST_GAP_PAIRS = 200
GAP_PAIR_CELLS = 100_000


@dataclass(frozen=True)
class View:
    """How a ranking is taken."""

    of: Literal["chance", "score"] = "chance"
    submodular: bool = False
    k: int = TOP_K


def source_of(analysis: Analysis, of: Literal["chance", "score"]) -> Analysis:
    """For the score, less a last step that leaves it alone, whose groups then get exactly zero."""
    last = analysis.study.deciding_step
    if of == "chance" or last is None:
        return analysis
    scoring = analysis.with_study(analysis.study.without_step(last.key))
    return scoring if np.all(scoring.outcomes.score == analysis.outcomes.score) else analysis


def viewed(analysis: Analysis, method: str, view: View, draw: int = 0) -> Explanation:
    """A submodular pick is made on the baseline, so that before and after share their rows."""
    whole = explanation(source_of(analysis, view.of), method, view.of, draw)
    if not view.submodular:
        return whole
    return whole.take(
        submodular_pick(explanation(analysis.baseline, method, view.of, draw), PICKED)
    )


@kept()
def ranking(analysis: Analysis, method: str, view: View) -> pd.DataFrame:
    # LIME's rows share their samples, so redrawing rows alone would make its ranks look too firm.
    draws = LIME_DRAWS if len(analysis.dataset.features) <= MOST_COLUMNS_FITTED else 2
    first, *repeats = (
        viewed(analysis, method, view, draw) for draw in range(draws if method == "lime" else 1)
    )
    return stable_ranking(first, view.k, analysis.study.seed, repeats)


def widest_pair(analysis: Analysis) -> tuple[str, str]:
    """The groups that get the baseline's positive decision most and least often."""
    finding = analysis.baseline.assess("statistical_parity").findings["statistical_parity"]
    if finding.highest and finding.lowest and finding.highest != finding.lowest:
        return finding.highest, finding.lowest
    first, second, *_ = analysis.dataset.compared
    return first, second


@kept(the_pipeline)
def shares_of_gap(analysis: Analysis, first: str, second: str) -> pd.DataFrame:
    """Each column's share in the first group's rate of positive decisions less the second's."""
    if first == second:
        raise InputError("Choose two different groups.")
    outcomes, folds, seed = analysis.outcomes, analysis.folds, analysis.study.seed
    members = [np.flatnonzero(outcomes.groups == name) for name in (first, second)]
    ordered = [analysis.evaluated[rows[np.argsort(outcomes.decision[rows])]] for rows in members]
    frame = analysis.dataset.frame[folds[0].pipeline.columns]
    pairs = int(np.clip(GAP_PAIR_CELLS // frame.shape[1], FEWEST_GAP_PAIRS, MOST_GAP_PAIRS))
    credits = []
    for fold in steps(folds, "Splitting the gap"):
        groups = [frame.take(rows[np.isin(rows, fold.unseen)]) for rows in ordered]
        if all(len(group) for group in groups):
            pipeline, used = fold.pipeline.chance, fold.pipeline.used_columns()
            credits.append(offload(gap_credits, pipeline, *groups, pairs // len(folds), seed, used))
    if not credits:
        raise InputError(f"“{first}” and “{second}” have too few people to split their gap.")
    gap = outcomes.decision[members[0]].mean() - outcomes.decision[members[1]].mean()
    return gap_shares(np.concatenate(credits), frame.columns, gap, min(map(len, members)))


@kept(the_splits)
def proxies(analysis: Analysis, column: str, without: tuple[str, ...] = ()) -> Proxies:
    """How well the inputs that are not sensitive tell this sensitive column's groups apart."""
    dataset, seed = analysis.dataset, analysis.study.seed
    frame = dataset.frame[[name for name in likeness_columns(analysis) if name not in without]]
    groups = dataset.grouping.compared(dataset.sensitive)[column]
    if dataset.weight is not None:
        counts = dataset.weight.astype(np.int64)
        people = min(counts.sum(), MOST_ROWS)
        drawn = np.random.default_rng(seed).choice(counts.sum(), people, replace=False)
        rows = np.searchsorted(counts.cumsum(), drawn, side="right")
        frame, groups = frame.take(rows), groups.take(rows)
    return offload(find_proxies, frame, groups, seed)


def unread_columns(analysis: Analysis) -> tuple[str, ...]:
    """The inputs, other than sensitive ones, that the mitigators keep from the model."""
    if not analysis.trains or not analysis.mitigated:
        return ()
    used = set().union(*(fold.pipeline.used_columns() for fold in analysis.folds))
    return tuple(name for name in likeness_columns(analysis) if name not in used)


def without_column(analysis: Analysis, column: str) -> Analysis:
    roles = analysis.study.roles
    keep = tuple(name for name in roles.keep if name != column)
    return analysis.varied(roles=replace(roles, drop=(*roles.drop, column), keep=keep))
