"""Numbers, dates and categories as people write them."""

import numpy as np
import pandas as pd
import pytest

from fairdash.data.matching import as_categories, find_column, is_missing_marker, match_key
from fairdash.data.reading import read_table
from fairdash.data.table import AmbiguousFile, ReadOptions
from fairdash.errors import InputError


def saved(values, separator=";"):
    return "".join(f'g{separator}"{value}"\n' for value in ["x", *values]).replace("g", "k", 1)


def read(values, separator=";", used=None, **options):
    return read_table(saved(values, separator).encode(), ReadOptions(**options), used=used)


def column(values, separator=";", **options):
    return [None if pd.isna(v) else v for v in read(values, separator, **options).frame["x"]]


@pytest.mark.parametrize(
    ("written", "numbers"),
    [
        (["1,5", "2", "1.234,5", "1.234"], [1.5, 2, 1234.5, 1234]),
        (["1,234.5", "1,234", "12,34,567"], [1234.5, 1234, 1234567]),
        (["1\u00a0234,5", "1'234,25"], [1234.5, 1234.25]),
        (["$1,200", "-$5", "($7)", "$ 3"], [1200, -5, -7, 3]),
        (["12,50 €", "EUR 3", "4,- €"], [12.5, 3, 4]),
        (["45%", "7.5 %", "12"], [45, 7.5, 12]),
        (["45%", "0.5", "0.25"], [0.45, 0.5, 0.25]),
        (["−3", "4-", "+5", "１２", "1.5E+03", ".5"], [-3, -4, 5, 12, 1500, 0.5]),
        (["1", "0", "NA", "?", "", "#DIV/0!", "-", "1.0"], [1, 0, None, None, None, None, None, 1]),
        (["31", "45", "about 50", "28"], [31, 45, None, 28]),
        (["0,125", "1,250"], [0.125, 1.25]),
        ([" $ -   ", " $ 1,200.00 ", "- €"], [0, 1200, 0]),
        (["1", "########", "#NOM?", "#ÜBERLAUF!", "(null)"], [1, None, None, None, None]),
        ([*range(11), *["Prefer not to say"] * 5], [*range(11), *[None] * 5]),
    ],
)
def test_numbers(written, numbers):
    assert column(written) == numbers


@pytest.mark.parametrize("late", ["7", "NA", " 7 ", "about 7", "1,234.5", "inf"])
@pytest.mark.parametrize("mark", [".", ","])
def test_a_long_column_is_read_as_a_short_one_is(late, mark):
    numbers = np.arange(3_000) / 4
    swap = str.maketrans(".,", ",." if mark == "," else ".,")
    written = [str(number).translate(swap) for number in numbers]
    written.insert(2_501, late.translate(swap))
    values = column(written)
    assert values.pop(2_501) == {"7": 7, " 7 ": 7, "1,234.5": 1234.5}.get(late)
    assert values == numbers.tolist()


def test_stray_words_are_counted():
    table = read([*range(30), "refused", "refused", "#N/A"])
    assert [(change.count, change.important) for change in table.changes] == [(1, False), (2, True)]


@pytest.mark.parametrize(
    "written",
    [
        ["01234", "98765", "55555"],
        ["0", "1"] * 20 + ["unknown"],
        ["0", "1", "2"] * 10 + ["3+"] * 2,
        ["12345678901234567891", "12345678901234567892"],
        ["NA", "EU", "None"],
        ["1.2.10", "1.3.11"],
        ["18-24", "25-34", "<18"],
    ],
)
def test_codes_and_answers_stay_text(written):
    assert column(written) == written


def test_a_mark_that_could_be_either_is_asked_about():
    with pytest.raises(AmbiguousFile, match=r"line 3 could be 1\.234 or 1234") as caught:
        read(["950", "1.234"])
    assert caught.value.field == "decimal"
    assert column(["950", "1.234"], decimal=",") == [950, 1234]
    assert column(["950", "1.234"], decimal=".") == [950, 1.234]
    with pytest.raises(AmbiguousFile):
        read(["950", "45.000"], "\t")


def test_a_mark_is_settled_by_the_rest_of_the_file():
    assert read_table(b"a;b\n1.234;0,5\n2.500;1,5\n").frame["a"].tolist() == [1234, 2500]
    assert column(["1,234", "950"], ",") == [1234, 950]
    assert column(["1.234", "2.500"], ",") == [1.234, 2.5]
    assert "with the decimal point" in read(["1.234", "2.500"], "\t").notes[0]


@pytest.mark.parametrize(
    "written",
    [
        *("2024-01-31", "2024/1/31", "31/01/2024", "1/31/2024", "31.01.24", "31-Jan-24"),
        *("31 January 2024", "Jan 31, 2024", "Wed, January 31st, 2024", "31. Jänner 2024"),
        *("31JAN2024", "2024年1月31日", "1/31/2024 12:00 AM", "2024-01-31T05:30:00+05:30"),
        *("2024-01-30 19:00:00.000-0500", "2024-01-31T00:00:00Z"),
        *("2024/01/31 1:00:00 AM GMT+1", "31-JAN-24 12.00.00.000000 AM", "1/31/24 0:00 EST"),
    ],
)
def test_dates(written):
    assert column([written, "n/a", "0000-00-00"]) == [pd.Timestamp("2024-01-31"), None, None]


def test_dates_agree_with_pandas():
    seconds = np.random.default_rng(0).integers(-9e8, 2e9, 500)
    moments = pd.to_datetime(seconds, unit="s")
    for pattern in ("%d/%m/%y %H:%M:%S", "%m-%d-%Y %I:%M:%S %p", "%b %d %Y %H:%M:%S"):
        assert column(moments.strftime(pattern)) == moments.tolist()


def test_day_or_month_first_is_asked_only_where_it_matters():
    doubtful = ["01/01/2024", "01/02/2024"]
    with pytest.raises(AmbiguousFile, match="line 3 could be 1 February 2024 or 2 January 2024"):
        read(doubtful)
    assert column(doubtful, day_first=False)[1] == pd.Timestamp("2024-01-02")
    assert column([*doubtful, "13/02/2024"])[1] == pd.Timestamp("2024-02-01")
    assert column(["01/01/2024", "02/02/2024"])[1] == pd.Timestamp("2024-02-02")
    assert column(doubtful, used=["K"]) == doubtful
    with pytest.raises(AmbiguousFile):
        read([*doubtful, "13/02/2024", "02/13/2024"])


def test_spellings_of_a_category_are_merged_and_reported():
    table = read(["female ", "Female", "FEMALE", "Female", ">50K.", ">50K", "Cafe\u0301", "Café"])
    assert table.frame["x"].value_counts().to_dict() == {"Female": 4, ">50K": 2, "Café": 2}
    assert table.frame["x"].cat.categories.is_monotonic_increasing
    assert '"FEMALE" as "Female"' in table.notes[0]


def test_identifiers_that_differ_in_case_stay_apart():
    written = [f"{letter}{number}" for letter in "aA" for number in range(6_000)]
    assert column(written) == written


def test_types_can_be_overridden():
    assert column(["01", "02"], types={"X": "number"}) == [1, 2]
    assert column(["1", "2.0"], types={"x": "text"}) == ["1", "2.0"]
    as_text = read_table(pd.DataFrame({"x": [1.0, 2.5]}), ReadOptions(types={"x": "text"}))
    assert as_text.frame["x"].tolist() == ["1", "2.5"]
    with pytest.raises(InputError, match='cannot be read as dates: it holds "a"'):
        read(["a", "b"], types={"x": "date"})


def test_matching():
    assert {match_key(value) for value in (1, "1", 1.0, " 1.0", "1,00", np.int8(1))} == {"1"}
    assert len({match_key(value) for value in ("01", "1", "10", "1.05", "1.5", "-1", "1,000")}) == 7
    assert all(map(is_missing_marker, ["", "?", "NA", "n/a", np.nan, None, "NULL", "#REF!"]))
    assert not any(map(is_missing_marker, ["unknown", "None", 0, "no"]))
    assert as_categories(pd.Series([10.0, 2.0, 2.5])).categories.tolist() == ["2", "2.5", "10"]


def test_finding_a_column():
    columns = ["Sex", "sex", "Credit Score", "age"]
    found = [find_column(columns, name) for name in ("sex", " AGE", "credit_score")]
    assert found == ["sex", "age", "Credit Score"]
    with pytest.raises(InputError, match="Spell it exactly"):
        find_column(columns, "SEX")
    with pytest.raises(InputError, match='Did you mean "age"'):
        find_column(columns, "agee")
