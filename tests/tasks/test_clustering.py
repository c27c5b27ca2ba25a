from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import fairdash
from benchmarks.made_up import customers
from fairdash.tasks.clustering.fairlets import exact_fairlets, fairlet_ratio, tree_fairlets

SEGMENTS = {"task": "clustering", "sensitive": "sex"}


def balances(sets, colours):
    counts = pd.crosstab(sets, np.asarray(colours))
    return counts.min(axis=1) / counts.max(axis=1)


@pytest.mark.parametrize(("reds", "blues", "most"), [(3, 3, 1), (2, 4, 2), (3, 4, 2), (2, 5, 3)])
@pytest.mark.parametrize("seed", range(3))
def test_exact_fairlets_are_the_shortest_of_all_ways_to_join_the_colours(reds, blues, most, seed):
    points = np.random.default_rng(seed).random((reds + blues, 2))
    red = np.arange(reds + blues) < reds
    lengths = cdist(points[red], points[~red])
    joins = np.reshape(list(product([0, 1], repeat=reds * blues)), (-1, reds, blues))
    degrees = np.hstack([joins.sum(1), joins.sum(2)])
    valid = joins[((degrees >= 1) & (degrees <= most)).all(1)]
    sets = exact_fairlets(points, red, most)
    found = lengths[np.equal.outer(sets[red], sets[~red])].sum()
    assert found == pytest.approx((valid * lengths).sum((1, 2)).min(), abs=1e-4)
    assert balances(sets, red).min() >= 1 / most


@pytest.mark.parametrize("seed", range(25))
def test_tree_fairlets_are_small_and_balanced(seed):
    rng = np.random.default_rng(seed)
    count = int(rng.integers(20, 400))
    red = np.arange(count) < count * rng.uniform(0.1, 0.9)
    points = (rng.normal(size=(count, 3)) + red[:, None]).round(seed % 2)
    whole = Fraction(*sorted(np.bincount(red).tolist()))
    ratio = fairlet_ratio(float(whole) * rng.uniform(0.3, 1), whole)
    sets = tree_fairlets(points, red, ratio, seed)
    assert ratio <= whole
    assert balances(sets, red).min() >= float(ratio) - 1e-12
    assert np.bincount(sets).max() <= sum(ratio.as_integer_ratio())


@pytest.mark.parametrize(
    ("rows", "wanted", "how"), [(200, 0.5, "exactly"), (600, 0.7, "by a tree")]
)
def test_every_saved_segment_has_the_balance_asked_for(rows, wanted, how):
    setting = {"fairlets.balance": wanted}
    result = fairdash.audit(customers(rows), mitigate="fairlets", setting=setting, **SEGMENTS)
    saved, figures = result.decisions(), result.to_dict()
    lowest = balances(saved["fairdash_segment"], saved["sex"]).min()
    assert figures["balance"] == pytest.approx(lowest)
    assert figures["baseline"]["balance"] < wanted <= lowest <= figures["table_balance"]
    assert how in figures["notes"][0]
    numbers = saved[["income", "visits_a_year", "basket"]]
    scaled = (numbers - numbers.mean()) / numbers.std(ddof=0)
    offsets = scaled - scaled.groupby(saved["fairdash_segment"]).transform("mean")
    assert figures["cost"] == pytest.approx((offsets**2).sum(axis=1).mean(), rel=1e-3)


def test_a_balance_above_the_table_s_names_one_that_works():
    def ask(balance):
        setting = {"fairlets.balance": balance}
        return fairdash.train(customers(), mitigate="fairlets", setting=setting, **SEGMENTS)

    with pytest.raises(fairdash.InputError, match="can be met is") as refusal:
        ask(0.95)
    nearest = float(str(refusal.value).split()[-1].rstrip("."))
    assert ask(nearest).to_dict()["balance"] >= nearest > 0.8


def test_deep_clustering_mixes_the_groups_and_keeps_the_segments_tight():
    figures = fairdash.train(customers(), mitigate="deep_fair_clustering", **SEGMENTS).to_dict()
    assert figures["baseline"]["balance"] < 0.2 < 0.6 < figures["balance"]
    assert figures["extra_cost"] < 0.2
    assert len(figures["details"]["Segments"]) == 4


def test_people_with_no_group_get_a_segment_and_stay_out_of_the_balance():
    frame = customers().astype({"sex": object})
    frame.loc[::10, "sex"] = None
    result = fairdash.train(frame, mitigate="fairlets", **SEGMENTS)
    assert len(result.decisions()) == 600
    assert result.to_dict()["groups"]["(missing)"]["n"] == 60
    assert result.to_dict()["balance"] > 0.6
