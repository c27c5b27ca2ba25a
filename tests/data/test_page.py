"""The Data page: what it shows, and that each control changes the study."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.proportion import proportion_confint

from fairdash.charts.data import base_rate_chart, column_chart
from fairdash.data.preparing import prepare
from fairdash.data.profile import bin_column, describe_columns
from fairdash.data.reading import read_table
from fairdash.data.roles import Roles
from tests.driving import app_test

STAFF = "staff_id;sex;age;start;hired\n" + "".join(
    f"{100 + n};{['Female', 'Male', 'Other'][n % 3]};{20 + n % 17};0{1 + n % 9}/02/2024;"
    f"{'yes' if n % 4 else 'no'}\n"
    for n in range(60)
)


def tab(app, name):
    app.session_state["data-tabs"] = name
    return app


def shown(app):
    assert not app.exception
    return " ".join(text.value for text in app.main.markdown).replace("\\", "")


def test_a_question_is_answered_and_the_data_is_then_shaped():
    app = app_test("data", upload=("staff.csv", STAFF.encode()))
    assert "could be 1 February 2024 or 2 January 2024" in app.main.info[0].value
    app.button("answer-0").click().run()
    visitor = app.session_state.visitor
    assert visitor.table.frame["start"][0] == pd.Timestamp("2024-02-01")
    assert "“staff_id” is an identifier" in shown(app)
    app.button("keep-0").click().run()
    assert "staff_id" in visitor.analysis.dataset.features

    def regroup():
        tab(app, "Filter and regroup").run()

    regroup()
    app.selectbox("filter-column").select("age")
    regroup()
    app.number_input("filter-age-number").set_value(30)
    regroup()
    app.button("filter-add").click()
    regroup()
    assert "21 of the rows are used" in shown(app)
    app.multiselect("merge-groups").set_value(["Female", "Other"])
    app.button("merge-add").click()
    regroup()
    assert visitor.analysis.dataset.compared == ("Female or Other", "Male")

    tab(app, "Columns").run()
    app.selectbox("column-type").select("text")
    tab(app, "Columns").run()
    assert not app.exception
    assert visitor.table.guessed.types["staff_id"] == "text"


def test_base_rates_count_people_and_agree_with_statsmodels():
    table = read_table(b"sex,hired,n\nF,yes,30\nF,no,170\nM,yes,120\nM,no,180\n,yes,2\n")
    chart = base_rate_chart(prepare(table, Roles(("sex",), decision="hired", count="n")))
    assert chart.table[["Group", "People", "Positive"]].to_numpy().tolist() == [
        ["M", 300, 120],
        ["F", 200, 30],
        ["(missing)", 2, 2],
    ]
    expected = proportion_confint(30, 200, method="wilson")
    assert chart.table.loc[1, ["Low", "High"]].tolist() == pytest.approx(expected, abs=1e-4)
    assert "hired is yes for 40% of “M” and 15% of “F”. That is more than chance" in chart.sentence


def test_every_kind_of_column_has_a_distribution():
    frame = read_table(
        pd.DataFrame(
            {
                "share": [*np.arange(39) / 100, None],
                "huge": np.linspace(-1e300, 1e300, 40),
                "close": 1e15 + np.arange(40) / 8,
                "day": pd.date_range("2020-01-15", periods=40, freq="15D"),
                "name": [f"n{n}" for n in range(40)],
                "blank": None,
                "void": np.nan,
            }
        )
    ).frame
    profile = describe_columns(frame)
    assert [sum(shape) for shape in profile["shape"]] == frame.count().tolist()
    assert profile["shape"]["share"] == [2] * 19 + [1]
    assert bin_column(frame["day"]).names[:2] == ["2020-01", "2020-02"]
    assert bin_column(frame["name"]).names[-1] == "(28 other values)"
    for name in frame:
        assert column_chart(frame[name], None).table["All rows"].sum() == pytest.approx(1)
