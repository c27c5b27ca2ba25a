from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest

import fairdash
from benchmarks.made_up import reviews
from fairdash.tasks.matching.floors import fair_flow, fair_ir, rounded
from fairdash.tasks.matching.market import Market, plain_optimum

COLUMNS = {"task": "matching", "reviewer": "reviewer", "item": "paper", "affinity": "affinity"}
ITEMS, REVIEWERS = 4, 4


def small_case(seed):
    """A market, and every assignment that keeps its limits."""
    rng = np.random.default_rng(seed)
    item, reviewer = np.divmod(np.arange(ITEMS * REVIEWERS), REVIEWERS)
    affinity = rng.random(len(item)) * rng.uniform(0.3, 1, REVIEWERS)[reviewer]
    least, most = (0, 2) if seed % 2 else (1, 3)
    panels = [np.isin(range(REVIEWERS), two) for two in combinations(range(REVIEWERS), 2)]
    every = np.array(list(product(panels, repeat=ITEMS)))
    loads = every.sum(1)
    valid = every[((least <= loads) & (loads <= most)).all(1)].reshape(-1, len(item))
    totals = (valid * affinity).reshape(-1, ITEMS, REVIEWERS).sum(2)
    return Market(reviewer, item, affinity, 2, least, most), valid, totals


@pytest.mark.parametrize("seed", range(10))
def test_against_every_assignment(seed):
    market, valid, totals = small_case(seed)
    plain, best_floor = plain_optimum(market), totals.min(1).max()
    assert market.totals(plain).sum() == pytest.approx(totals.sum(1).max())

    # FairIR's guarantee: no less in all than the best that keeps the floor, and nearly the floor.
    at_floor = rounded(market, best_floor - 1e-7)
    keeping = totals[totals.min(1) >= best_floor]
    assert market.totals(at_floor).sum() >= keeping.sum(1).max() - 1e-6
    assert market.totals(at_floor).min() >= best_floor - market.affinity.max()

    lifted = [method(market, plain, 1.0) for method in (fair_ir, fair_flow)]
    for assigned in (plain, at_floor, *lifted):
        assert (valid == assigned).all(1).any()
    for assigned in lifted:
        assert market.totals(assigned).min() >= market.totals(plain).min()


@pytest.mark.parametrize("method", ["fair_ir", "fair_flow"])
def test_the_saved_assignment_keeps_every_limit_and_lifts_the_worst_item(method):
    result = fairdash.train(reviews(), mitigate=method, min_load=2, max_load=5, **COLUMNS)
    saved, figures = result.decisions(), result.to_dict()
    totals, loads = saved.groupby("paper")["affinity"], saved["reviewer"].value_counts()
    assert list(totals.size()) == [3] * 60
    assert len(loads) == 40
    assert loads.between(2, 5).all()
    assert figures["load_spread"] == loads.max() - loads.min()
    assert figures["worst_item"] == pytest.approx(totals.sum().min())
    assert figures["worst_item"] > 1.3 * figures["baseline"]["worst_item"]
    assert 0.9 < figures["total_affinity"] / figures["baseline"]["total_affinity"] <= 1


@pytest.mark.parametrize(
    ("option", "asked", "nearest"), [("max_load", 3, 5), ("min_load", 9, 4), ("per_item", 31, 30)]
)
def test_an_impossible_request_names_the_nearest_that_works(option, asked, nearest):
    with pytest.raises(fairdash.InputError, match=rf"is {nearest} \(--{option.replace('_', '-')}"):
        fairdash.audit(reviews(), **COLUMNS, **{option: asked})
    assert fairdash.audit(reviews(), **COLUMNS, **{option: nearest}).to_dict()["worst_item"] > 0


def test_no_row_and_no_item_vanishes():
    frame = pd.concat([reviews(), reviews()[5:7]], ignore_index=True)
    frame.loc[0, "affinity"] = None
    assert fairdash.audit(frame, **COLUMNS).to_dict()["rows"] == {
        "read": 1802,
        "used": 1799,
        "evaluated": 1799,
        "left_out": {"with no affinity": 1, "repeating another row": 2},
    }
    frame.loc[frame["paper"] == "Paper 9", "affinity"] = None
    with pytest.raises(fairdash.InputError, match="Paper 9 has 0 possible reviewers"):
        fairdash.audit(frame, **COLUMNS)
