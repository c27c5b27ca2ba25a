import os
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
from pytest import approx

from fairdash.notions import RATES, Outcomes, assess, by_column, find_subgroups

RUNS = int(os.environ.get("RUNS", 100))


def people(seed, rows=4000):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "race": pd.Categorical(rng.choice(["Black", "white"], rows)),
            "sex": pd.Categorical(rng.choice(["man", "woman"], rows)),
            "age": 1.0 * rng.integers(20, 70, rows),
            "region": pd.Categorical(rng.choice([*"NESW", None], rows)),
            "applied": np.datetime64("2024-01-01") + rng.integers(0, 300, rows).astype("m8[D]"),
        }
    )
    return frame, rng


def decided(frame, decision, **more):
    groups = pd.Categorical(frame.race.astype(str) + " " + frame.sex.astype(str))
    return Outcomes(groups, np.asarray(decision, float), sensitive=frame[["race", "sex"]], **more)


def test_gerrymandering_is_caught_though_each_column_looks_fair():
    frame, _ = people(0, 20_000)
    outcomes = decided(frame, (frame.race == "Black") == (frame.sex == "man"))
    alone = by_column(outcomes, notions=["statistical_parity"]).values()
    assert {result.findings["statistical_parity"].verdict for result in alone} == {"within"}
    assert {found.description for found in find_subgroups(frame, outcomes).confirmed} == {
        "race is Black and sex is woman",
        "race is white and sex is man",
    }
    finding = assess(outcomes).findings["subgroup_fairness"]
    assert (finding.gap, finding.verdict) == (approx(0.125, abs=0.005), "gap")


def test_a_planted_subgroup_is_found_and_harm_decides_the_direction():
    frame, rng = people(1)
    planted = (frame.sex == "woman") & (frame.age > 49) & (frame.region == "S")
    outcomes = decided(frame, rng.random(len(frame)) < np.where(planted, 0.1, 0.6))
    for version in outcomes, replace(outcomes, decision=1 - outcomes.decision, harmful=True):
        (found,) = find_subgroups(frame, version).confirmed
        assert found.columns == ("sex", "age", "region")
        assert found.n == approx(planted.sum(), rel=0.1)
        assert found.low < 0.5 < found.high


def test_errors_can_be_searched_instead_of_decisions():
    frame, _ = people(2)
    label = (frame.age > 40).to_numpy()
    outcomes = decided(frame, label & frame.region.notna(), label=label)
    search = pickle.loads(pickle.dumps(find_subgroups(frame, outcomes, RATES["tpr"])))
    assert search.rate is RATES["tpr"]
    (found,) = search.confirmed
    assert (found.description, found.rate, found.others_rate) == ("region is missing", 0, 1)


def test_rows_that_stand_for_many_are_divided_between_the_halves():
    frame = pd.DataFrame({"race": list("aabb"), "sex": list("fmfm")}, dtype="category")
    outcomes = decided(frame, [0, 1, 1, 1], weight=np.full(4, 300.0))
    (found,) = find_subgroups(frame, outcomes).confirmed
    assert (found.description, found.n) == ("race is a and sex is f", 300)


def test_fair_tables_rarely_give_a_subgroup():
    frame, rng = people(3, 600)
    outcomes = decided(frame, np.zeros(600))
    fair = (replace(outcomes, decision=1.0 * (rng.random(600) < 0.3)) for _ in range(RUNS))
    reported = np.mean([bool(find_subgroups(frame, table).confirmed) for table in fair])
    print(f"A subgroup was reported in {reported:.1%} of fair tables")
    assert reported <= 0.05
