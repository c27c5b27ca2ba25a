"""Roles applied to a table, through the Python calls."""

import numpy as np
import pandas as pd
import pytest

import fairdash
from tests.people import people

FRAME = pd.DataFrame(
    {
        "Sex": ["f", "f", "f", "m", "m", "m", None, "x"],
        "age": [20, 30, 40, 50, 60, 70, 80, 90],
        "pay": [">50K", "<=50K"] * 4,
        "offer": ["yes", "no", "?", "yes", "yes", "unknown", "no", "no"],
    }
)


def audit(frame=FRAME, **options):
    options = {"decision": "offer", "positive": "yes", "sensitive": "sex"} | options
    return fairdash.audit(frame, **options).to_dict()


def sizes(figures):
    return {name: counts["n"] for name, counts in figures["groups"].items()}


def test_no_row_vanishes_and_a_missing_decision_is_no_refusal():
    figures = audit()
    left_out = {"with no decision": 1}
    assert figures["rows"] == {"read": 8, "used": 7, "evaluated": 7, "left_out": left_out}
    assert sizes(figures) == {"f": 2, "m": 3, "x": 1, "(missing)": 1}
    assert (
        'In offer, counted as positive: "yes"; as negative: "no" and "unknown".' in figures["notes"]
    )
    assert "accuracy" not in figures


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"where": "AGE<60"}, {"f": 2, "m": 1}),
        ({"where": ["sex = F|m", "age != 20"]}, {"f": 1, "m": 3}),
        ({"where": "pay=<=50K"}, {"f": 1, "m": 2, "x": 1}),
        ({"merge": "sex:f|X=not male"}, {"not male": 3, "m": 3, "(missing)": 1}),
        ({"merge": {"sex": {"f": "m"}}}, {"m": 5, "x": 1, "(missing)": 1}),
        (
            {"sensitive": "age", "bands": "age=30|60"},
            {"under 30": 1, "30 to under 60": 2, "60 or more": 4},
        ),
        (
            {"sensitive": ["pay", "age"], "bands": {"age": 85}},
            {"<=50K & under 85": 3, "<=50K & 85 or more": 1, ">50K & under 85": 3},
        ),
    ],
)
def test_filters_merges_and_bands(options, expected):
    assert sizes(audit(**options)) == expected


def test_only_the_chosen_groups_enter_the_gap():
    figures = audit(groups="sex=F|M")
    assert figures["notions"]["statistical_parity"]["gap"] == pytest.approx(2 / 3 - 1 / 2)
    assert "x" in figures["groups"]


@pytest.mark.parametrize("positive", [1, "1", 1.0, " 1.0 ", None])
def test_numbers_match_their_text(positive):
    frame = FRAME.assign(offer=[1, 0, 0, 1, 1, 1, 0, 0])
    assert audit(frame, positive=positive)["groups"]["m"]["selected"] == 3


def test_a_decision_in_other_words_than_the_label():
    frame = FRAME.assign(offer=[1, 0, 0, 1, 1, 1, 0, 0], good=["yes", "no"] * 4)
    assert audit(frame, label="good")["groups"]["m"] == {
        "n": 3, "selected": 3, "tp": 1, "fp": 2, "fn": 0, "tn": 0,
    }  # fmt: skip
    with pytest.raises(fairdash.InputError, match="which value of offer"):
        audit(frame, label="good", positive="no")


def test_outcomes_known_only_for_the_selected_cannot_hide_the_gap():
    frame = FRAME.assign(repaid=["yes", None, None, "no", "yes", None, None, None])
    with pytest.raises(fairdash.InputError, match="known only for people who all got the same"):
        audit(frame, label="repaid")


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"hired": "yes"}, {}, "only one class"),
        ({"hired": "no"}, {}, 'only one value, "no"'),
        ({"group": "a"}, {}, 'only one group, "a"'),
        ({"hired": None}, {}, "No rows are left"),
        ({}, {"label": "hierd"}, 'Did you mean "hired"'),
        ({}, {"label": None}, "--label"),
        ({}, {"sensitive": []}, "--sensitive"),
        ({}, {"sensitive": "hired"}, "both the label column and a sensitive"),
        ({}, {"positive": "maybe"}, "Choose from no and yes"),
        ({}, {"label": "job"}, "which value of job"),
        ({}, {"label": "skill"}, "--at-least"),
        ({}, {"at_least": 3}, "must hold numbers"),
        ({}, {"where": "years > 99"}, "outside the filter"),
        ({}, {"where": "job = pilot"}, 'no value "pilot"'),
        ({}, {"groups": "group=a|z"}, 'no group "z"'),
        ({}, {"count": "skill"}, "whole numbers"),
        ({}, {"drop": ["group", "skill", "years", "job"]}, "No column is left"),
        ({"group": [f"g{n}" for n in range(300)]}, {}, "the limit is 200"),
        ({}, {"model": "svm"}, "no model svm"),
        ({}, {"mitigate": "magic"}, "no mitigator magic"),
        ({}, {"mitigate": "reweighing=2"}, "from 0 to 1"),
        ({}, {"mitigate": "reweighing=lots"}, "must be a number"),
        ({}, {"mitigate": "threshold_optimizer", "notion": "calibration"}, "can aim only at"),
        ({}, {"setting": "logistic.penalty=0"}, "from 0.01 to 100"),
        ({}, {"setting": "reweighing.resample=true"}, "not in use"),
        ({}, {"explain": "tea leaves"}, "no explainer"),
        ({}, {"sensitve": "group"}, "Did you mean sensitive"),
        ({}, {"seed": -1}, "seed"),
        ({}, {"tolerance": np.nan}, "must be a number"),
    ],
)
def test_bad_input_names_its_cause(change, options, message):
    options = {"label": "hired", "sensitive": "group"} | options
    with pytest.raises(fairdash.InputError, match=message):
        fairdash.train(people(300).assign(**change), **options)


def test_scores_are_not_taken_for_decisions():
    frame = FRAME.assign(offer=np.linspace(0, 1, 8))
    with pytest.raises(fairdash.InputError, match="--threshold"):
        audit(frame, positive=1)
    with pytest.raises(fairdash.InputError, match="--threshold"):
        audit(frame, decision=None, score="offer")


@pytest.mark.parametrize(
    ("answers", "positive", "selected", "said"),
    [
        (["yes", "Y", "TRUE", "no", "0"], "yes", 3, 'as negative: "0" and "no"'),
        (["1,0", "1", "0,0", "unknown"], "1", 2, '"unknown"'),
        (["1", "2", "y", "3"], "1", 1, '"y"'),
        (["x", None], "x", 1, "A blank is missing, never a no"),
    ],
)
def test_decisions_typed_several_ways(answers, positive, selected, said):
    frame = pd.DataFrame({"sex": sorted("FM" * len(answers)), "hired": answers * 2})
    result = fairdash.audit(frame, sensitive="sex", decision="hired", positive=positive).to_dict()
    assert result["groups"]["F"]["selected"] == selected
    assert said in " ".join(result["notes"])
