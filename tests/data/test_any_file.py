"""Random tables in random forms give the clean audit; random bytes give a table or a refusal."""

import csv
import gzip
import io
import random
from collections import Counter

import pandas as pd
import pytest
import xlsxwriter
import xlwt

import fairdash
from fairdash.data.reading import read_table
from fairdash.data.table import ReadOptions
from fairdash.errors import InputError

GROUPS = ["Female", "Male", "Non binary", "NA", "None", "Métis à Montréal", "Lee, East"]


def random_table(dice):
    rows = dice.randint(24, 60)
    groups = dice.sample(GROUPS, dice.randint(2, 3))
    columns = {
        "group": [groups[row % len(groups)] for row in range(rows)],
        "hired": dice.sample(["yes", "no"] * rows, rows),
        "able": [float(dice.random() < 0.5) for _ in range(rows)],
        "pay": [dice.randrange(-9_000, 9_000_000) / 100 for _ in range(rows)],
        "zip": ["01234", *(f"{dice.randrange(99_999):05}" for _ in range(rows - 1))],
        "start": [pd.Timestamp(2020, dice.randint(1, 12), 28 - row % 28) for row in range(rows)],
    }
    columns["pay"][dice.randrange(rows)] = None
    return {name: columns[name] for name in dice.sample(list(columns), len(columns))}


def typed_by_hand(table, dice):
    swap = str.maketrans(".,", dice.choice([".,", ",."]))
    money = dice.choice(["{:.2f}", "{:,.2f}", "${:,.2f}", "{:,.2f} €", "{:.2f}%"])
    gap = dice.choice(["", "?", "NA", "#N/A", "not given"])
    date = dice.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"])
    bit = dice.choice(["{:.0f}", "{:.1f}"])
    texts = {
        "group": list(table["group"]),
        "hired": list(table["hired"]),
        "able": [bit.format(value).translate(swap) for value in table["able"]],
        "pay": [gap if v is None else money.format(v).translate(swap) for v in table["pay"]],
        "zip": table["zip"],
        "start": [day.strftime(date) for day in table["start"]],
    }
    for name in ("group", "hired"):
        for row in dice.sample(range(len(texts[name])), 2):
            texts[name][row] = dice.choice([str.upper, "{} ".format, "{}.".format])(
                texts[name][row]
            )
    return [list(row) for row in zip(*(texts[name] for name in table), strict=True)]


def laid_out(names, rows, dice):
    def sometimes(*extra):
        return list(extra) if dice.random() < 0.3 else []

    def under(**cells):
        return [cells.get(name, "") for name in names]

    rows[5:5] = sometimes([""] * len(names)) + sometimes([]) + sometimes(names)
    lines = [
        *sometimes(["Applicants 2020"], []),
        *sometimes(["Exported:", "2021-01-31"], ["Rows:", "60"]),
        *sometimes([f"V{place}" for place in range(len(names))]),
        names,
        *sometimes(under(pay="EUR", start="(date)")),
        *rows,
        *sometimes(under(group="Total", pay="123456")),
        *sometimes([], ["Source: the payroll"]),
    ]
    return [[*line, ""] for line in lines] if dice.random() < 0.3 else lines


def saved(lines, dice):
    if dice.random() < 0.15:
        file = io.BytesIO()
        with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
            sheet = book.add_worksheet()
            for place, line in enumerate(lines):
                sheet.write_row(place, 0, line)
        return file.getvalue()
    text, separator = io.StringIO(), dice.choice(",;\t| ")
    end = dice.choice(["\n", "\r\n", "\r"])
    if separator != " " and dice.random() < 0.1:
        text.write(f"sep={separator}{end}")
    quoting = dice.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    if separator == " ":
        quoting = csv.QUOTE_ALL  # or an empty cell could not be told from alignment
    csv.writer(text, delimiter=separator, lineterminator=end, quoting=quoting).writerows(lines)
    raw = text.getvalue().encode(dice.choice(["utf-8", "utf-8-sig", "utf-16"]))
    return gzip.compress(raw, mtime=0) if dice.random() < 0.2 else raw


def messy(seed):
    dice = random.Random(seed)
    table = random_table(dice)
    return table, saved(laid_out(list(table), typed_by_hand(table, dice), dice), dice)


@pytest.mark.parametrize("seed", range(40))
def test_any_mix_of_forms_gives_the_clean_table(seed):
    table, raw = messy(seed)
    frame = read_table(raw).frame
    assert frame.astype(object).where(frame.notna(), None).to_dict("list") == table


@pytest.mark.parametrize("seed", range(40, 48))
def test_any_mix_of_forms_gives_the_clean_audit(seed, tmp_path):
    table, raw = messy(seed)
    (tmp_path / "export").write_bytes(raw)
    roles = {"sensitive": "group", "label": "able", "decision": "hired", "positive": ["yes", 1]}
    clean = fairdash.audit(pd.DataFrame(table), **roles).to_dict()
    result = fairdash.audit(tmp_path / "export", **roles).to_dict()
    for part in ("rows", "groups", "notions", "accuracy"):
        assert result[part] == clean[part]
    assert {name: group["n"] for name, group in result["groups"].items()} == Counter(table["group"])


def binary_files():
    file, book = io.BytesIO(), xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row in range(5):
        sheet.write(row, 0, "sex" if row == 0 else "F")
        sheet.write(row, 1, "pay" if row == 0 else row)
    book.save(file)
    return [file.getvalue(), pd.DataFrame(random_table(random.Random(0))).to_parquet()]


PIECES = [
    *',;\t| "\n\r#.-%$(\0é0123456789',
    "\n\n",
    "a",
    "Total",
    "1,234",
    "sep=",
    "1/2/2020",
    "NA",
]


def mangled(files, dice):
    if dice.random() < 0.1:
        return dice.randbytes(dice.randrange(200))
    if dice.random() < 0.45:
        return "".join(dice.choices(PIECES, k=dice.randrange(40))).encode()
    raw = bytearray(dice.choice(files))
    for _ in range(dice.randint(1, 4)):
        place = dice.randrange(len(raw) + 1)
        piece = dice.choice([dice.randbytes(1), dice.choice(PIECES).encode()])
        raw[place : place + dice.choice([0, 1, 1, 1, 20, 10_000])] = piece
    return bytes(raw)


def test_any_bytes_give_a_table_or_a_refusal(seed=0, runs=200):
    dice, outcomes = random.Random(seed), Counter()
    files = [messy(seed)[1] for seed in range(12)] + binary_files()
    for _ in range(runs):
        options = ReadOptions(ragged=dice.choice([None, "skip", "pad"]))
        try:
            frame = read_table(mangled(files, dice), options).frame
        except InputError:
            outcomes["refused"] += 1
            continue
        outcomes["read"] += 1
        assert len(frame) and frame.columns.is_unique
        assert set(map(str, frame.dtypes)) <= {"float64", "category", "datetime64[us]"}
    assert min(outcomes["read"], outcomes["refused"]) > runs / 10
