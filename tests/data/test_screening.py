"""What is kept out of the model, and what the roles of an upload are taken to be."""

import numpy as np
import pandas as pd
import pytest

from fairdash.data.guessing import guess_positive, guess_roles
from fairdash.data.reading import read_table
from fairdash.data.roles import Roles
from fairdash.data.screening import screen


def screened(columns, label):
    frame = read_table(pd.DataFrame(columns)).frame
    return screen(frame, list(frame), label)


@pytest.mark.parametrize("rows", [200, 30_000])
def test_each_kind_of_unfit_column_is_named(rows):
    random = np.random.default_rng(0)
    raw = random.normal(size=rows)
    left = raw > 0.5
    reasons = screened(
        {
            "n": np.arange(rows),
            "badge": random.permutation(rows) + 5_000,
            "personId": np.arange(rows) // 3,
            "token": [f"x{n}" for n in range(rows)],
            "remark": [f"seen by the panel on day {n // 2}" for n in range(rows)],
            "country": "UK",
            "nothing": np.nan,
            "raw": raw,
            "state": np.where(left, random.choice(["quit", "fired"], rows), "employed"),
            "end": pd.Series(pd.Timestamp("2024"), range(rows)).where(raw > 0.7),
            "honest": raw + random.normal(0, 0.3, rows),
            "age": random.integers(18, 70, rows),
            "wage": random.integers(20_000, 90_000, rows),
            "dept_id": random.integers(0, 9, rows),
            "ticked": np.where(random.random(rows) < 0.3, "x", ""),
        },
        left.astype(int),
    )
    assert {name: reason.split(":")[0] for name, reason in reasons.items()} == {
        "n": "numbers the rows",
        **dict.fromkeys(["badge", "personId", "token"], "is an identifier"),
        "remark": "is free text",
        "country": "has the same value in every row",
        "nothing": "has no values",
        **dict.fromkeys(["raw", "state", "end"], "gives the label away"),
    }


@pytest.mark.parametrize("rows", [8, 20, 60, 400])
def test_strong_honest_predictors_raise_no_alarm(rows):
    random = np.random.default_rng(rows)
    label = np.arange(rows) % 2
    # Each is right about nine times in ten.
    columns = {f"x{n}": random.normal(2.5 * label) for n in range(40)}
    columns |= {f"b{n}": label ^ (random.random(rows) < 0.1) for n in range(40)}
    assert screened(columns, label) == {}


def test_leaks_of_an_amount():
    random = np.random.default_rng(0)
    pay = random.lognormal(10, 0.4, 300)
    columns = {
        "monthly": pay / 12,
        "band": pay // 10_000,
        "last": pay * random.normal(1, 0.05, 300),
    }
    assert list(screened(columns, pay)) == ["monthly", "band"]


@pytest.mark.parametrize(
    ("values", "positive"),
    [
        (["0", "1"], ("1",)),
        (["No", "Yes", "Y", "?", "unknown"], ("Yes", "Y")),
        (["<=50K", ">50K"], (">50K",)),
        (["Not hired", "Hired"], ("Hired",)),
        (["denied", "approved", "pending"], ("approved",)),
        (["smoker", "non-smoker"], ("smoker",)),
        (["repaid", "defaulted"], ("repaid",)),
        (["False", "True"], ("True",)),
        (["1", "2"], None),
        (["0", "1", "2"], None),
        (["Low", "Medium", "High"], None),
        (["red", "blue"], None),
        (["no"], None),
    ],
)
def test_the_positive_value(values, positive):
    assert guess_positive(values) == positive


BITS, OTHER_BITS, AMOUNTS = [0, 1, 1, 0] * 5, [0, 0, 1, 1] * 5, np.arange(20) / 20


@pytest.mark.parametrize(
    ("columns", "roles"),
    [
        ({"Hired": BITS, "owns_car": OTHER_BITS, "x": AMOUNTS}, {"label": "Hired"}),
        ({"x": AMOUNTS, "defaulted": BITS}, {"label": "defaulted", "harmful": True}),
        ({"y_true": BITS, "y_pred": OTHER_BITS}, {"label": "y_true", "decision": "y_pred"}),
        ({"outcome": BITS, "decision": OTHER_BITS}, {"label": "outcome", "decision": "decision"}),
        ({"x": AMOUNTS, "decision": BITS}, {"label": "decision"}),
        ({"hired": BITS}, {"decision": "hired"}),
        ({"label": BITS, "score": AMOUNTS}, {"label": "label", "score": "score", "threshold": 0.5}),
        (
            {"x": AMOUNTS, "pay": AMOUNTS**0.5 // 0.01},
            {"label": "pay", "at_least": 70, "positive": ()},
        ),
    ],
)
def test_roles(columns, roles):
    table = read_table(pd.DataFrame({"id": range(20), "Gender": ["F", "M"] * 10, **columns}))
    assert guess_roles(table) == Roles(**{"sensitive": ("Gender",), "positive": ("1",), **roles})


def test_a_tally_gets_its_count_column():
    table = read_table(b"who,admitted,count\nmen,yes,1198\nmen,no,1493\nwomen,yes,557\nwomen,no,12")
    assert guess_roles(table) == Roles(("who",), None, ("yes",), decision="admitted", count="count")


def test_without_names_the_last_column_is_the_outcome():
    roles = guess_roles(read_table(b"F,0,31,0\nM,1,45,2\nF,1,28,0\nM,0,52,3\nM,0,40,1\n"))
    assert (roles.sensitive, roles.label, roles.at_least) == (("column 1",), "column 4", 1)
