"""Input past a limit is refused before it can fill the memory."""

import gzip
import io
import struct
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
import xlwt

from fairdash.data import limits
from fairdash.data.reading import read_table
from fairdash.errors import InputError
from fairdash.paths import APP_FOLDER

UNDER_A_CAP = """
import resource, sys
from pathlib import Path
from fairdash.data.reading import read_table
from fairdash.errors import InputError

read_table(b"a,b\\n1,2\\n")
status = Path("/proc/self/status").read_text()
cap = 1024 * int(status.split("VmData:")[1].split()[0]) + 200 * 2**20
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
for path in sys.argv[1:]:
    try:
        read_table(path)
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="The cap is set through /proc")
def test_small_files_that_unpack_hugely_are_refused_under_a_memory_cap(tmp_path):
    block = b"1,2\n" * 2**20
    (tmp_path / "a.gz").write_bytes(gzip.compress(block) * 2_000)
    with (
        zipfile.ZipFile(tmp_path / "b.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/workbook.xml", "w") as member,
    ):
        member.writelines([block] * 126)
    with xlsxwriter.Workbook(tmp_path / "c.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "sex")
        sheet.write("XFD1048576", "stray")
    with (tmp_path / "d.csv").open("wb") as sparse:
        sparse.truncate(2**32)
    command = [sys.executable, "-c", UNDER_A_CAP, *sorted(tmp_path.iterdir())]
    done = subprocess.run(command, capture_output=True, text=True, check=True, cwd=APP_FOLDER)
    packed, workbook, corner, large = done.stdout.splitlines()
    assert "unpacks to more than the limit of 500 MB" in packed
    assert workbook == packed
    assert "1,048,576 rows and 16,384 columns" in corner
    assert "2,000 MB" in large


def test_a_damaged_xls_cannot_bring_the_process_down():
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Data")
    sheet.write(0, 0, "pay")
    sheet.write(65_000, 7, 0.123456789)
    book.save(file)
    cell = struct.pack("<4H", 0x203, 14, 65_000, 7)
    assert file.getvalue().count(cell) == 1
    with pytest.raises(InputError, match="damaged"):
        read_table(file.getvalue().replace(cell, cell[:-1] + b"\xff"))


def test_the_limit_on_columns():
    def wide(columns):
        return (",".join(f"c{n}" for n in range(columns)) + "\n" + "1," * columns)[:-1].encode()

    with pytest.raises(InputError, match="2,001 columns, and the limit is 2,000"):
        read_table(wide(2_001))
    with pytest.raises(InputError, match="limit is 2,000"):
        read_table(pd.DataFrame(np.zeros((1, 2_001))))
    assert read_table(pd.DataFrame(np.zeros((1, 2_000)))).frame.shape == (1, 2_000)


def test_the_limit_on_cells(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 100)
    frame = pd.DataFrame({"a": range(60), "b": 1})
    for source in (frame, frame.to_csv(index=False).encode(), frame.to_parquet()):
        with pytest.raises(InputError, match="limit of 100 cells"):
            read_table(source)


def test_formatted_empty_cells_do_not_count_against_a_workbook():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["pay", 1, 2])
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))
    assert read_table(file.getvalue()).frame["pay"].tolist() == [1, 2]
