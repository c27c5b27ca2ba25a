import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from fairdash.errors import InputError
from fairdash.notions import Outcomes, impact
from fairdash.notions.local_law import local_law_144

RACES = {
    "Hispanic": (204, 408),
    "White": (412, 797),
    "Black": (170, 390),
    "Pacific Islander": (52, 119),
    "Asian": (302, 616),
    "Native American": (18, 41),
    "Two or more": (96, 213),
}


def law_tables(outcomes, **options):
    column = pd.Series(outcomes.groups)
    return local_law_144(column, column, outcomes, **options)


def test_exactly_four_fifths_is_not_below(selected):
    result = impact(selected({"a": (6, 10), "b": (15, 20), "c": (59, 100)})).to_dict()
    assert [group["below_four_fifths"] for group in result.values()] == [False, False, True]
    assert (result["a"]["ratio"], result["a"]["shortfall"]) == approx((0.8, 1.5))
    json.dumps(result, allow_nan=False)


def test_a_harmful_decision_is_turned_round(selected):
    result = impact(selected({"a": (60, 100), "b": (20, 100)}, harmful=True))
    assert result.reference == "b"
    assert result.table.loc["a", ["rate", "ratio", "shortfall"]].tolist() == approx([0.4, 0.5, 40])


def test_tests_agree_with_scipy(selected):
    from scipy import stats

    table = impact(selected({"a": (80, 100), "b": (1, 9), "c": (50, 80)})).table
    assert table.p_value["b"] == approx(stats.fisher_exact([[1, 8], [80, 20]]).pvalue)
    chi_squared = stats.chi2_contingency([[50, 30], [80, 20]], correction=False)
    assert table.p_value["c"] == approx(chi_squared.pvalue)


def test_the_reference(selected):
    outcomes = selected({"a": (500, 1000), "b": (450, 1000), "c": (2, 2)})
    assert impact(outcomes).reference == "a"
    assert impact(outcomes, reference="b").table.ratio["a"] == approx(500 / 450)
    with pytest.raises(InputError, match="Choose a, b or c"):
        impact(outcomes, reference="z")
    nobody = impact(selected({"a": (0, 9), "b": (0, 9)})).to_dict()["b"]
    assert (nobody["ratio"], nobody["below_four_fifths"]) == (None, False)


def test_standardised_mean_difference():
    score = np.array([1.0, 2, 3, 3, 4, 5])
    outcomes = Outcomes(pd.Categorical(list("aaabbb")), 1.0 * (score > 2), score=score)
    assert impact(outcomes).table.smd.tolist() == approx([-2, 0])


def test_the_citys_own_example(selected):
    sexes = law_tables(selected({"Men": (667, 1390), "Women": (555, 1181)})).tables[0]
    assert sexes.table.ratio.round(3).tolist() == [1, 0.979]
    races = law_tables(selected(RACES), leave_out_small=False).tables[1]
    assert races.table.ratio.round(3).tolist() == [0.967, 1, 0.843, 0.845, 0.948, 0.849, 0.872]


def test_small_and_unknown_categories(selected):
    outcomes = selected({"a": (480, 961), "b": (8, 20), "c": (19, 19), "Declined": (0, 500)})
    found = law_tables(outcomes, unknown=["Declined"]).tables[0]
    assert found.unknown == 500
    assert found.table.left_out.tolist() == [False, False, True]
    assert found.table.rate["c"] == 1
    assert found.table.ratio.tolist() == approx([1, 0.4 / (480 / 961), np.nan], nan_ok=True)


def test_scores_count_strictly_above_the_median_of_everyone():
    groups, score = pd.Categorical(["a", "a", "b", "b", None]), np.array([3.0, 4, 3, 1, 9])
    outcomes = Outcomes(groups, np.ones(5), score=score)
    audit = law_tables(outcomes, scored=True)
    assert (audit.median, audit.tables[2].unknown) == (3, 1)
    assert audit.tables[0].table.rate.tolist() == [0.5, 0]
    harmful = law_tables(replace(outcomes, harmful=True), scored=True)
    assert harmful.tables[0].table.rate.tolist() == [0, 0.5]
