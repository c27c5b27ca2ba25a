"""Assignments: the worst-served item, the reviewers' loads and the total affinity."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from fairdash.data.answers import numbers_in
from fairdash.data.matching import as_categories, find_column
from fairdash.data.preparing import left_out_notes, outside_filters, remaining
from fairdash.data.roles import Roles
from fairdash.data.table import Table
from fairdash.errors import InputError
from fairdash.progress import report
from fairdash.study.analysis import Analysis
from fairdash.study.keeping import kept, the_rows
from fairdash.tasks.kinds import PER_ITEM
from fairdash.tasks.matching.floors import fair_flow, fair_ir
from fairdash.tasks.matching.market import Market, plain_optimum
from fairdash.tasks.review import Figure, Review, amount, row_counts
from fairdash.words import counted
from fairdash.workers import offload

MOST_PAIRS = 200_000
METHODS = {"fair_ir": fair_ir, "fair_flow": fair_flow}


@dataclass(frozen=True, eq=False)
class Offers:
    market: Market
    pairs: pd.DataFrame
    """The usable rows' reviewer, item and affinity. The index is the position in the table."""
    left_out: dict[str, int]
    plain: np.ndarray


def _pairs(table: Table, roles: Roles) -> tuple[pd.DataFrame, dict[str, int]]:
    frame, named = table.frame, (roles.reviewer, roles.item, roles.affinity)
    if not all(named):
        raise InputError("Choose the three columns: --reviewer, --item and --affinity.")
    reviewer, item, affinity = (find_column(frame.columns, name) for name in named if name)
    if len({reviewer, item, affinity}) < 3:
        raise InputError("The reviewer, the item and the affinity must be three different columns.")
    pairs = pd.DataFrame(
        {
            "reviewer": as_categories(frame[reviewer]),
            "item": as_categories(frame[item]),
            "affinity": numbers_in(frame[affinity], "affinity"),
        }
    )
    filtered = outside_filters(frame, roles)
    blank = {f"with no {role}": values.isna().to_numpy() for role, values in pairs.items()}
    used, left_out = remaining(table, filtered | blank)
    # An item whose every affinity is blank still needs reviewers, so it must not just vanish.
    wanted, _ = remaining(table, filtered)
    items = pairs["item"][wanted].cat.remove_unused_categories().cat.categories
    pairs = pairs[used].assign(item=lambda kept: kept["item"].cat.set_categories(items))
    if repeated := int(pairs.duplicated().sum()):
        left_out["repeating another row"], pairs = repeated, pairs.drop_duplicates()
    if len(pairs) > MOST_PAIRS:
        raise InputError(
            f"There are {len(pairs):,} pairs, and matching takes up to {MOST_PAIRS:,}."
        )
    if len(twice := pairs[pairs.duplicated(["reviewer", "item"])]):
        one = twice.iloc[0]
        raise InputError(f"{one['reviewer']} has two affinities for {one['item']}. Keep one.")
    return pairs.assign(reviewer=pairs["reviewer"].cat.remove_unused_categories()), left_out


@kept(the_rows)
def offers(analysis: Analysis) -> Offers:
    roles = analysis.study.roles
    pairs, left_out = _pairs(analysis.table, roles)
    per_item, min_load = PER_ITEM if roles.per_item is None else roles.per_item, roles.min_load or 0
    if per_item < 1 or min_load < 0:
        raise InputError("An item needs at least 1 reviewer, and a load cannot be below 0.")
    candidates = pairs["item"].value_counts()
    if (fewest := candidates.min()) < per_item:
        advice = f"The most that every item can have is {fewest} (--per-item)."
        raise InputError(
            f"{candidates.idxmin()} has {counted(fewest, 'possible reviewer')} and needs "
            f"{per_item}. {advice if fewest else 'Give it affinities, or leave it out.'}"
        )
    reviewer, item = (pairs[role].cat.codes.to_numpy(np.intp) for role in ("reviewer", "item"))
    affinity = pairs["affinity"].to_numpy()
    scaled = (affinity - affinity.min()) / (np.ptp(affinity) or 1)
    even = math.ceil(len(candidates) * per_item / (reviewer.max() + 1))
    market = Market(reviewer, item, scaled, per_item, min_load, roles.max_load or 0)
    report(0, "Finding the plain optimum")
    if roles.max_load is None:
        market = replace(market, max_load=max(even, min_load))
        if offload(replace(market, min_load=0).solve) is None:
            market = replace(market, max_load=offload(market.least_max_load))
    elif min_load > roles.max_load:
        raise InputError(f"The least load, {min_load}, is above the most, {roles.max_load}.")
    return Offers(market, pairs, left_out, offload(plain_optimum, market))


def review(analysis: Analysis) -> Review:
    found, step, table = offers(analysis), analysis.study.deciding_step, analysis.table
    market, assigned = found.market, found.plain
    if step and step.strength:
        report(0, f"Running {step.entry.name}")
        assigned = offload(METHODS[step.key], market, found.plain, step.strength)
    chosen = found.pairs[assigned].sort_values("item", kind="stable")
    totals = chosen.groupby("item")["affinity"].sum()
    loads = (market.by_reviewer @ assigned.astype(float)).astype(int)
    figures = {
        "worst_item": Figure(
            "Worst item's affinity",
            totals.min(),
            "The lowest total over an item's reviewers.",
            higher_is_better=True,
        ),
        "total_affinity": Figure(
            "Total affinity", totals.sum(), "Over all assigned pairs.", higher_is_better=True
        ),
        "load_spread": Figure(
            "Spread of loads", np.ptp(loads), "The busiest reviewer's items less the idlest's."
        ),
        "load_deviation": Figure("Deviation of loads", loads.std(), "Their standard deviation."),
    }
    left_out = table.skipped | found.left_out
    read = len(table.frame) + sum(table.skipped.values())
    return Review(
        headline=(
            f"The worst-served item has a total affinity of {amount(totals.min())}, where the "
            f"middle one has {amount(totals.median())}."
        ),
        figures=figures,
        shortfalls={"worst_item": -totals.min()},
        positions=chosen.index.to_numpy(),
        answers={"item_total": totals.to_numpy()[chosen["item"].cat.codes]},
        rows=row_counts(read, left_out, len(found.pairs)),
        measured=(
            f"Each of {counted(len(totals), 'item')} gets {market.per_item} of "
            f"{counted(len(loads), 'reviewer')}, who take from {market.min_load} to "
            f"{market.max_load} each. A pair with no row is never assigned. Nothing is sampled, "
            "so the figures are exact and have no interval."
        ),
        curves={"totals": np.sort(totals.to_numpy()), "loads": np.bincount(loads)},
        notes=left_out_notes(found.left_out),
    )
