"""Excel workbooks."""

import datetime as dt
import io

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
import xlwt

from fairdash.data.table import AmbiguousFile
from tests.data.test_reading import CLEAN, assert_clean, read

ROWS = [[int(c) if c.isdigit() else c for c in line.split(",")] for line in CLEAN.splitlines()]


def xlsx(**sheets):
    file = io.BytesIO()
    settings = {"in_memory": True, "default_date_format": "dd/mm/yyyy"}
    with xlsxwriter.Workbook(file, settings) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for place, row in enumerate(rows):
                sheet.write_row(place, 0, row)
    return file.getvalue()


def test_workbooks():
    assert_clean(read(xlsx(Data=[["Report"], [], *([None, *row] for row in ROWS)])))
    assert_clean(read(xlsx(Notes=[["Read me"], ["From HR"]], Data=[*ROWS, ["Total", 218]])))
    assert_clean(read(xlsx(Data=[[line] for line in CLEAN.splitlines()])))
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Data")
    for (row, column), cell in np.ndenumerate(np.array(ROWS, dtype=object)):
        sheet.write(row, column, cell)
    book.save(file)
    assert_clean(read(file.getvalue()))


def test_workbook_cells_keep_their_values():
    rows = [["x", "day", "zip"], [1.234, dt.date(2024, 2, 1), "01234"], ["12,5", None, "98765"]]
    frame = read(xlsx(Data=rows)).frame
    assert frame["x"].tolist() == [1.234, 12.5]
    assert frame["day"][0] == pd.Timestamp("2024-02-01")
    assert frame["zip"].tolist() == ["01234", "98765"]


def test_a_cell_merged_over_rows_holds_for_each():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row("B2", ["sex", "pay"])
        sheet.write_column("C3", [10, 20, 35])
        sheet.merge_range("B3:B4", "Female")
        sheet.write("B5", "Male")
    assert read(file.getvalue()).frame["sex"].tolist() == ["Female", "Female", "Male"]


def test_a_workbook_with_two_tables_asks_which():
    raw = xlsx(Old=ROWS[:4], New=ROWS)
    with pytest.raises(AmbiguousFile) as caught:
        read(raw)
    assert list(caught.value.choices) == ["Old", "New"]
    assert_clean(read(raw, sheet="new"))
    assert read(raw, sheet="Old").sheets == ("Old", "New")
