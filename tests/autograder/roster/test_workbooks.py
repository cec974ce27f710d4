"""Workbooks that are odd, huge or damaged are read rightly, or refused."""

import zipfile
from datetime import date, datetime

import openpyxl
import pytest
from openpyxl.styles import PatternFill

from autograder.roster.reading import read_roster
from course_utils.errors import UserError

SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    for row in (["id", "group", "submitted at"], ["a", "Owls"], ["b"]):
        book.active.append(row)
    return book


@pytest.fixture
def read(book, tmp_path):
    def read(old=b"", new=b"", part=SHEET):
        book.save(tmp_path / "saved.xlsx")
        with (
            zipfile.ZipFile(tmp_path / "saved.xlsx") as saved,
            zipfile.ZipFile(tmp_path / "edited.xlsx", "w", zipfile.ZIP_DEFLATED) as edited,
        ):
            assert old in saved.read(part)
            for name in saved.namelist():
                data = saved.read(name)
                edited.writestr(name, data.replace(old, new, 1) if name == part else data)
        return read_roster(tmp_path / "edited.xlsx", []).students

    return read


@pytest.mark.parametrize("place", ["H1048576", "XFD1", "XFD1048576"])
def test_a_far_cell_that_is_only_coloured(book, read, place):
    book.active[place].fill = PatternFill("solid", fgColor="FFFF00")
    assert [student.id for student in read()] == ["a", "b"]


def test_a_far_cell_with_a_value(book, read):
    book.active["XFD1048576"] = "x"
    with pytest.raises(UserError, match="too large"):
        read()


def test_a_sheet_that_understates_its_size(read):
    assert len(read(b'ref="A1:C3"', b'ref="A1:A2"')) == 2


@pytest.mark.parametrize("cells", [b"B2:B3", b"B2:XFD1048576"])
def test_a_merged_cell_counts_for_each_of_its_rows(read, cells):
    merged = b'</sheetData><mergeCells><mergeCell ref="%s"/></mergeCells>' % cells
    assert [student.group for student in read(b"</sheetData>", merged)] == ["Owls", "Owls"]


def test_a_small_file_that_unpacks_to_too_much(read):
    with pytest.raises(UserError, match="over 20 MB"):
        read(b"<sheetData>", b"<sheetData>" + b" " * 21 * 2**20)


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [
        (b"</sheetData>", b"", SHEET),
        (b'r="A2"', b'r="2A"', SHEET),
        (b"<sheets>", b"<sheets", "xl/workbook.xml"),
        (b"<fonts", b"<nonsense", "xl/styles.xml"),
    ],
)
def test_a_damaged_workbook(read, old, new, part):
    with pytest.raises(UserError, match="cannot be opened"):
        read(old, new, part)


@pytest.mark.parametrize("day", [date(2027, 2, 6), datetime(2027, 2, 6)])
def test_a_date_needs_a_time(book, read, day):
    book.active["C2"] = datetime(2027, 2, 5, 23, 59)
    assert read()[0].submitted_at == "2027-02-05T23:59:00"
    book.active["C2"] = day
    with pytest.raises(UserError, match="row 2: '2027-02-06' gives no time of day"):
        read()
