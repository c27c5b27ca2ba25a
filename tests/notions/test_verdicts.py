from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from fairdash.errors import InputError
from fairdash.notions import Counts, Outcomes, assess, assess_counts, by_column
from fairdash.notions.pooling import split_by


@pytest.fixture
def parity(selected):
    return lambda groups, **more: assess(selected(groups, **more)).findings["statistical_parity"]


@pytest.mark.parametrize(
    ("a", "b", "verdict"),
    [
        ((300, 1000), (400, 1000), "gap"),
        ((3000, 10_000), (3100, 10_000), "within"),
        ((3, 10), (6, 10), "unsure"),
        ((45_000, 100_000), (50_000, 100_000), "unsure"),  # Exactly the tolerance.
        ((200, 10_000), (400, 10_000), "gap"),  # Two points, but half the rate.
        ((9800, 10_000), (9600, 10_000), "gap"),  # Likewise, of the rarer outcome.
        ((20, 1000), (21, 1000), "unsure"),  # The ratio could be anything.
        ((0, 1000), (0, 1000), "within"),
        ((20, 4000), (1, 10), "unsure"),  # Newcombe's interval excludes zero; Fisher disagrees.
    ],
)
def test_parity_verdicts(parity, a, b, verdict):
    assert parity({"a": a, "b": b}).verdict == verdict


def test_the_rows_asked_for_do_settle_it(parity):
    for a, b, verdict in [(40, 52, "gap"), (50, 51, "within")]:
        times = parity({"a": (a, 100), "b": (b, 100)}).rows_needed / 200
        for factor, expected in [(1.15 * times, verdict), (0.8 * times, "unsure")]:
            groups = {"a": (a * factor, 100 * factor), "b": (b * factor, 100 * factor)}
            assert parity(groups).verdict == expected


def test_a_tiny_group_enters_only_with_a_gap_of_its_own(parity):
    large = {"a": (3000, 10_000), "b": (3100, 10_000)}
    noisy = parity(large | {"c": (0, 4)})
    assert (noisy.gap, noisy.verdict, noisy.too_small) == (approx(0.01), "within", ("c",))
    assert noisy.rates["selection"].high[2] > 0.45
    harmed = parity(large | {"c": (0, 40)})
    assert (harmed.gap, harmed.verdict, harmed.lowest) == (approx(0.31), "gap", "c")
    assert parity(large | {"c": (0, 40)}, compared=("a", "b")).gap == approx(0.01)


def test_missing_groups_are_shown_last_and_stay_out_of_gaps():
    groups = pd.Categorical([None, "b", "b", "c", "c"], categories=["a", "b", "c"])
    result = assess(Outcomes(groups, np.array([1, 0.5, 0, 0.25, 0.25])))
    assert result.to_dict()["groups"] == {
        "b": {"n": 2, "selected": 0.5},
        "c": {"n": 2, "selected": 0.5},
        "(missing)": {"n": 1, "selected": 1},
    }
    assert result.findings["statistical_parity"].gap == 0
    assert "accuracy" not in result.to_dict()
    assert result.unavailable["calibration"] == "Needs the true outcome and a score."


def test_a_group_without_positives_is_undefined_and_not_zero():
    counts = Counts(*np.array([[900, 0, 0, 900], [0, 0, 0, 900], [800, 0, 0, 900]]).T)
    two = assess_counts("ab", counts[:2]).findings
    assert two["equal_opportunity"].verdict == "undefined"
    assert "undefined for b" in two["equal_opportunity"].reason
    assert two["equalized_odds"].verdict == "unsure"
    three = assess_counts("abc", counts).findings["equal_opportunity"]
    assert (three.gap, three.verdict, three.lacking) == (0, "within", ("b",))


def test_opposite_error_gaps_do_not_cancel():
    counts = Counts(*np.array([[800, 100, 200, 900], [600, 300, 400, 700]]).T)
    finding = assess_counts("ab", counts).findings["equalized_odds"]
    assert (finding.gap, finding.verdict) == (approx(0.2), "gap")


def test_opposite_strata_do_not_cancel():
    outcomes = Outcomes(
        pd.Categorical(list("aabbaabb")),
        np.tile([1.0, 0.0], 4),
        weight=1000.0 * np.array([7, 3, 3, 7, 3, 7, 7, 3]),
    )
    split = split_by(outcomes, pd.Series(list("xxxxyyyy"), name="job"))
    assert (split.pooled.verdict, split.within.verdict, split.effect) == ("within", "gap", "hides")
    same = replace(outcomes, weight=1000.0 * np.array([7, 3, 3, 7, 7, 3, 3, 7]))
    assert split_by(same, pd.Series(list("xxxxyyyy"), name="job")).effect is None
    spread = replace(outcomes, weight=1000.0 * np.array([72, 18, 8, 2, 2, 8, 18, 72]))
    assert split_by(spread, pd.Series(list("xxxxyyyy"), name="job")).effect == "carries"


def test_scores_that_are_equally_wrong_are_calibrated_but_not_well():
    outcomes = Outcomes(
        pd.Categorical(list("aabb")),
        np.ones(4),
        np.array([1, 0, 1, 0]),
        np.full(4, 0.9),
        np.full(4, 5000.0),
    )
    found = assess(outcomes).findings
    assert found["calibration"].verdict == "within"
    assert (found["well_calibration"].gap, found["well_calibration"].verdict) == (
        approx(0.4),
        "gap",
    )


def test_each_column_alone_keeps_the_choice_of_groups():
    sensitive = pd.DataFrame({"race": list("aabbcc"), "sex": list("fmfmfm")}, dtype="category")
    groups = pd.Categorical(["af", "am", "bf", "bm", "cf", "cm"])
    outcomes = Outcomes(groups, np.ones(6), sensitive=sensitive, compared=("af", "am", "bf", "bm"))
    alone = by_column(outcomes)
    assert (alone["race"].compared, alone["sex"].compared) == (("a", "b"), ("f", "m"))


@pytest.mark.parametrize("options", [{"tolerance": 5}, {"notions": ["parity"]}])
def test_bad_options_are_named(selected, options):
    with pytest.raises(InputError, match=r"tolerance is 5|no notion parity"):
        assess(selected({"a": (1, 2)}), **options)
