"""Each way of saving a table gives the clean table, or a question that names the cause."""

import gzip
import hashlib
import io
import re
import zipfile

import numpy as np
import pandas as pd
import pytest

from fairdash.data.reading import blocks, read_table
from fairdash.data.table import AmbiguousFile, ReadOptions
from fairdash.errors import InputError

HEADER = "sex,age,hired\n"
BODY = "Female,31,yes\nMale,45,no\nFemale,28,no\nMale,52,yes\nFemale,39,yes\nMale,23,no\n"
CLEAN = HEADER + BODY


def read(text, **options):
    return read_table(text.encode() if isinstance(text, str) else text, ReadOptions(**options))


def assert_clean(table):
    pd.testing.assert_frame_equal(table.frame, read(CLEAN).frame)


def test_a_clean_file_is_read_without_changes():
    table = read(CLEAN)
    assert table.frame["age"].tolist() == [31, 45, 28, 52, 39, 23]
    assert table.frame["sex"].tolist() == ["Female", "Male"] * 3
    assert table.frame["hired"].cat.categories.tolist() == ["no", "yes"]
    assert table.guessed.types == {"sex": "text", "age": "number", "hired": "text"}
    assert table.changes == ()
    assert table.sha256 == hashlib.sha256(CLEAN.encode()).hexdigest()


SAME = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": "  " + CLEAN.replace(",", "   ").replace("\n", " \n  "),
    "sep line": "sep=^\n" + CLEAN.replace(",", "^"),
    "quoted after a space": '"' + CLEAN.replace(",", '", "').replace("\n", '"\n"')[:-1],
    "whole lines in quotes": '"' + CLEAN.replace("Male", '""Male""').replace("\n", '"\r\n"')[:-1],
    "text as formulas": CLEAN.replace("Male", '="Male"'),
    "old Mac": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("yes\n", "yes\r\n").replace("no\n", "no\r"),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16 without BOM": CLEAN.encode("utf-16-le"),
    "gzip": gzip.compress(CLEAN.encode()),
    "title": "Hiring report, first quarter\n\n" + CLEAN,
    "padded title": "Hiring report,,\n,,\n" + CLEAN,
    "export details": "Exported by:,Ann,\nDate:,2024-01-31,\nRows,6,\n" + CLEAN,
    "comments": "# Exported: Jan 31, 2024, 10:00\n# Source: HR\n" + CLEAN,
    "commented header": "# " + CLEAN,
    "codes above": "X1,X2,Y\n" + CLEAN,
    "codes below": HEADER + "Q1,Q2,Q3\n" + BODY,
    "questions below": HEADER + "What is your sex?,How old are you?,Were you hired?\n" + BODY,
    "groups above": "Applicant,,Outcome\n" + CLEAN,
    "repeated groups above": "Applicant,Applicant,Outcome\n" + CLEAN,
    "merged heading": "sex,Details,\n,age,hired\n" + BODY,
    "units": HEADER + ",years,\n" + BODY,
    "bracketed units": HEADER + "(m/f),(years),(yes/no)\n" + BODY,
    "blank rows": CLEAN.replace("45,no\n", "45,no\n\n   \n,,\n , ,\n,\n") + ",,\n\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator in the data": HEADER + BODY.replace("\n", ",\n"),
    "trailing separator in the header": HEADER.replace("\n", ",\n") + BODY,
    "trailing separator here and there": CLEAN.replace("yes\n", "yes,\n"),
    "totals": CLEAN + "Total,218,\n",
    "short totals": CLEAN + "Total,218\n",
    "totals and average": CLEAN + ",,\nTOTAL:,218,3\nAverage,36.3,\n",
    "unnamed totals": CLEAN + ",218,\n",
    "subtotals": CLEAN.replace("31,yes\n", "31,yes\nFemale Total,31,\n") + "Grand Total,218,\n",
    "footer": CLEAN + "\n(6 rows)\nSource: HR system\n",
    "padded footer": CLEAN + "Source: HR system,,\n",
    "files joined": CLEAN.replace("28,no\n", "28,no\n" + HEADER),
    "code fence": "```csv\n" + CLEAN + "```\n",
    "Markdown": "|"
    + (HEADER + "---,---,---\n" + BODY).replace(",", "|").replace("\n", "|\n|")[:-1],
    "database console": "{0}|sex|age|hired|\n{0}|{1}{0}6 rows in set (0.00 sec)\n".format(
        "+---+---+-----+\n", BODY.replace(",", "|").replace("\n", "|\n|")[:-1]
    ),
    "pages": (CLEAN + "Page 2 of 2,,\n").replace(
        "28,no\n", "28,no\nPage 1 of 2,,\n" + HEADER + "---,---,-----\n"
    ),
    "files joined with their marks": CLEAN.replace("28,no\n", '28,no\n\ufeff"SEX",Age,hired\n'),
    "German subtotals": CLEAN.replace("31,yes\n", "31,yes\nFemale Ergebnis,31,\n")
    + "Gesamtergebnis,218,\nMittelwert,36,\n",
    "French totals": CLEAN + "Somme,218,\nMoyenne,36,\n",
    "worded totals": CLEAN + "Total applicants,218,3\n",
    "a summary below": CLEAN + ",,\nSummary,,\ngroup,people,rate\nFemale,3,0.67\n",
    "lines about the report": CLEAN + '\n"Applicants"\n"Confidential"\n"Acme Inc"\n',
    "SurveyMonkey": HEADER + ",Open-Ended Response,Response\n" + BODY,
    "single quotes": re.sub("([a-zA-Z]+)", r"'\1'", CLEAN),
    "spellings": CLEAN.replace("Female,28", "FEMALE ,28.0").replace("52,yes", "52,yes."),
}


@pytest.mark.parametrize("form", SAME)
def test_the_same_table_saved_another_way(form):
    assert_clean(read(SAME[form]))


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        ("cp1252", "Müller-Lüdenscheidt"),
        ("cp1251", "Женщина"),
        ("cp932", "女性の応募者"),
        ("utf-8", "Łódź"),
    ],
)
def test_encodings(encoding, word):
    table = read(CLEAN.replace("Female", word).encode(encoding))
    assert table.frame["sex"][0] == word
    assert table.accented == (word,)


def test_a_wrong_encoding_can_be_overridden():
    raw = CLEAN.replace("Female", "Žena").encode("cp852")
    assert read(raw, encoding="cp852").frame["sex"][0] == "Žena"
    for wrong in ("utf-8", "ascii", "nonsense", "hex"):
        with pytest.raises(AmbiguousFile, match="encoding"):
            read(raw, encoding=wrong)


def test_an_end_of_file_mark_is_no_row():
    assert len(read(CLEAN + BODY + "\x1a").frame) == 12


def test_no_header():
    table = read(BODY)
    assert list(table.frame) == ["column 1", "column 2", "column 3"]
    assert len(table.frame) == 6
    assert len(read(CLEAN, header=0).frame) == 7
    assert len(read("Female,,\n" + BODY).frame) == 7
    assert_clean(read("a,b,c\n" + CLEAN, header=2))


@pytest.mark.parametrize(
    "names", ["region,2021,2022,2023", "0,1,2,3", "Female,a,b,c", "#,x,y,z", "# of kids,x,y,z"]
)
def test_names_that_look_like_something_else(names):
    table = read(names + "\n" + "Male,5,7,1\nFemale,3,9,4\n" * 3)
    assert list(table.frame) == names.split(",")


@pytest.mark.parametrize(
    "row",
    [
        "Nonbinary,unknown,yes",
        "Nonbinary,40,maybe",
        "Female,,",
        ",40,",
        "Other,declined,no",
        "?,?,?",
        "Nonbinary,withheld,withheld",
    ],
)
def test_an_unusual_first_or_last_row_is_still_data(row):
    for text in (HEADER + row + "\n" + BODY, CLEAN + row + "\n"):
        table = read(text)
        assert list(table.frame) == ["sex", "age", "hired"]
        assert len(table.frame) == 7


def test_total_and_average_can_be_answers():
    assert len(read("rating,pay\ngood,1\naverage,2\ngood,3\naverage,4\n").frame) == 4
    assert len(read("firm,sex,pay\nShell,F,1\nEsso,M,2\nTotal,Female,3\n").frame) == 3


def test_the_margins_of_a_table_of_counts_are_not_counted_again():
    counts = "F,yes,12\nF,no,3\nF,Total,15\nM,yes,20\nM,no,1\nM,Total,21\n"
    table = read(f"sex,hired,n\n{counts}Total,yes,32\nTotal,no,4\nTotal,Total,36\n")
    assert table.frame["n"].tolist() == [12, 3, 20, 1]
    assert table.frame["hired"].cat.categories.tolist() == ["no", "yes"]
    assert len(table.notes) == 2


def test_an_odd_row_below_a_gap_starts_no_second_table():
    assert len(read(CLEAN + BODY + ",,\nOther,unknown,maybe\nMale,4,no\n").frame) == 14


def test_a_line_skipped_below_the_names_is_pointed_out():
    assert read(SAME["units"]).notes == ('Skipped line 2 as units or headings: "years".',)


def test_a_department_may_be_called_total():
    text = "dept,sex,pay\nSales,F,1\nTotal Rewards,M,2\nTotal Rewards,,3\nSales,M,4\n"
    assert read(text).frame["pay"].tolist() == [1, 2, 3, 4]


def test_a_row_pushed_beyond_the_names_is_pointed_out():
    text = CLEAN.replace("\n", ",\n").replace("Male,45,no,", "Male,jr,45,no")
    assert '"no" in row 2' in read(text).notes[0]


def test_quotes_escaped_by_a_backslash():
    table = read("note,hired\n" + r'"said \"hi\", in C:\\",yes' + "\nnone,no\n")
    assert table.frame.iloc[0].tolist() == ['said "hi", in C:\\', "yes"]


def test_repeated_and_empty_names():
    table = read("a,a,,a (2),\n1,2,3,4,\n5,6,7,8,\n")
    assert list(table.frame) == ["a", "a (3)", "column 3", "a (2)"]


def test_row_names_as_r_writes_them():
    table = read('"sex" "age"\n"1" "F" 30\n"2" "M" 41\n"3" "F" 25\n')
    assert table.frame["age"].tolist() == [30, 41, 25]


def test_cells_with_separators_and_line_breaks():
    table = read('name,note,pay\n"Lee, Ann","one,\ntwo",1\n"Roy, Bo",5\'10",2\n')
    assert table.frame["note"].tolist() == ["one, two", "5'10\""]
    assert read("who;where\nLee, Ann;Paris, TX\nRoy, Bo;Rome, GA\n").frame.shape == (2, 2)
    assert read("1,5;2,5\n3,5;4,5\n").frame.to_numpy().tolist() == [[1.5, 2.5], [3.5, 4.5]]


@pytest.mark.parametrize("broken", ["Male,45", "Male,45,no,extra"])
def test_ragged_rows_are_asked_about_and_counted(broken):
    text = "Title\n\n" + CLEAN.replace("Male,45,no", broken)
    with pytest.raises(AmbiguousFile, match="Line 5 has") as caught:
        read(text)
    assert (caught.value.field, list(caught.value.choices)) == ("ragged", ["skip", "pad"])
    for choice in caught.value.choices:
        table = read(text, ragged=choice)
        assert len(table.frame) + sum(table.skipped.values()) == 6
        assert "line 5" in table.notes[0]
    assert len(table.frame) == (6 if broken == "Male,45" else 5)


@pytest.mark.parametrize("cut", ["Male,2", "Ma"])
def test_a_file_cut_short_is_not_taken_for_one_with_a_footer(cut):
    with pytest.raises(AmbiguousFile, match="Line 8"):
        read(CLEAN + cut)


@pytest.mark.parametrize("closed_later", [False, True])
def test_an_unclosed_quote_does_not_swallow_rows(closed_later):
    text = CLEAN.replace("45,no", '45,"no')
    with pytest.raises(InputError, match="line 3 is not closed"):
        read(text.replace("52,yes", '52,yes"') if closed_later else text)


def test_blocks_keep_their_order_and_line_numbers(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 200)
    lines = [f'{n},"a\nb",x\n' for n in range(300)]
    text = "n,note,kind\n" + "".join(lines[:250]) + "250,c\n" + "".join(lines[251:])
    with pytest.raises(AmbiguousFile, match="Line 502 "):
        read(text)
    assert read(text, ragged="pad").frame["n"].tolist() == list(range(300))


def test_parquet_zip_and_paths(tmp_path):
    pd.read_csv(io.StringIO(CLEAN)).to_parquet(tmp_path / "a.parquet")
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("folder/a.csv", CLEAN)
    for name in ("a.parquet", "a.zip"):
        assert_clean(read_table(tmp_path / name))
    assert read_table(str(tmp_path / "a.zip")).name == "a.zip"
    for path in (tmp_path, tmp_path / "none.csv"):
        with pytest.raises(InputError, match=path.name):
            read_table(path)


def test_the_fingerprint_covers_every_cell_and_option():
    frame = pd.DataFrame({"x": np.arange(60_000.0), "g": ["a", "b"] * 30_000})
    tables = [read_table(frame), read(CLEAN), read(CLEAN, header=0), read(CLEAN + "Male,1,no")]
    assert read_table(frame.copy()).fingerprint == tables[0].fingerprint
    for column, value in (("x", 0.5), ("g", "a")):
        frame.loc[41_235, column] = value
        tables.append(read_table(frame))
    assert len({table.fingerprint for table in tables}) == len(tables)


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"", "empty"),
        ("id,score\n1,0,5\n2,0,25\n3,1,5\n", "numbers have commas in them"),
        ("sex dept hired\n" + "F Human Resources yes\n" * 3, "values have spaces in them"),
        (CLEAN + "hired,age,sex\nno,30,Male\n", "another order, as row 7"),
        ("INSERT INTO t (sex,age) VALUES\n('F',31),\n('M',45);\n", "SQL statements"),
        (b" \n,,\n", "no rows"),
        (HEADER, "no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        ('[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', "not a table"),
        (gzip.compress(CLEAN.encode())[:-12], "cut short"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "workbook cannot be opened"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table_is_refused_with_the_cause(raw, cause):
    with pytest.raises(InputError, match=cause):
        read(raw)


@pytest.mark.parametrize(
    "options",
    [
        {"header": 99},
        {"header": -1},
        {"separator": "ab"},
        {"decimal": "x"},
        {"types": {"age": "x"}},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        read(CLEAN, **options)
