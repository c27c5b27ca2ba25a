"""DataFrames of any types."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from fairdash.data.reading import read_table


def test_a_frame_of_any_types_is_typed_and_left_alone():
    frame = pd.DataFrame(
        {
            0: [True, False, True],
            "sex": ["F", "f ", None],
            "n": pd.array([1, None, 3], "Int64"),
            "score": np.float32([0.7, np.inf, 0.1]),
            "mixed": [1, "2.5", None],
            "lists": [[1], [2], [1]],
            "kind": pd.Categorical(["b", "a", None], ["z", "b", "a"]),
            "when": pd.date_range("2024-01-01", periods=3, tz="Asia/Tokyo"),
            "big": [2**60, 2**60 + 1, 5],
            "arrow": pd.array(["x", None, "X"], "string[pyarrow]"),
        },
        index=pd.Index(["p", "p", "q"], name="team"),
    )
    before = frame.copy()
    typed = read_table(frame).frame
    pd.testing.assert_frame_equal(frame, before)
    assert typed.iloc[0].tolist() == [
        *("p", "True", "F", 1, 0.7, 1, "[1]", "b"),
        *(pd.Timestamp("2023-12-31 15:00"), str(2**60), "X"),
    ]
    assert typed.isna().sum().sum() == 6
    assert typed["kind"].cat.categories.tolist() == ["a", "b"]
    assert isinstance(typed.index, pd.RangeIndex)


@pytest.mark.parametrize(
    "values",
    [
        [Decimal("1.500"), "0.7", 950],
        np.float16([1.5, 0.7, 950]),
        pd.Categorical(np.float32([1.5, 0.7, 950])),
        pd.array([1.5, 0.7, 950], "float32[pyarrow]"),
        pd.arrays.SparseArray([1.5, 0.7, 950]),
    ],
)
def test_numbers_of_any_type_keep_their_digits(values):
    assert read_table(pd.DataFrame({"x": values})).frame["x"].tolist() == [1.5, 0.7, 950]


def test_a_decimal_is_never_taken_for_thousands():
    frame = pd.DataFrame({"x": [Decimal("1.500"), Decimal("950")]})
    assert read_table(frame).frame["x"].tolist() == [1.5, 950]
