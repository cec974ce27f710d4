"""Read the sheets of an xlsx file, in a time and memory that its size bounds."""

import io
import re
import warnings
import zipfile
from datetime import datetime, time
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

# Excel's own limit. One coloured cell can put a sheet's end there.
_LAST_ROW = 1_048_576
_MOST_ROWS, _MOST_CELLS = 100_000, 10_000_000
_MERGED_RANGE = re.compile(rb"""<(?:\w+:)?mergeCell ref=["']([A-Z]+\d+:[A-Z]+\d+)["']""")


class TooLarge(Exception):
    """The workbook is far larger than any class's."""


def read_workbook(data: bytes, most_bytes: int) -> dict[str, list[list[str]]]:
    """Give each visible sheet's rows by its name. The sheet that was left open comes first."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > most_bytes:
            raise TooLarge
    # openpyxl warns of styles and other features that it would not save again.
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        visible.sort(key=lambda sheet: sheet is not book.active)
        return {sheet.title: _rows_of(sheet, _MOST_CELLS // len(visible)) for sheet in visible}


def _rows_of(sheet: Any, most_cells: int) -> list[list[str]]:
    texts = _texts_by_place(sheet, most_cells)
    height = max((row for row, _ in texts), default=0)
    width = max((column for _, column in texts), default=0)
    if height > _MOST_ROWS or height * width > most_cells:
        raise TooLarge
    _fill_merged_cells(sheet, texts, height)
    columns = range(1, width + 1)
    return [[texts.get((row, column), "") for column in columns] for row in range(1, height + 1)]


def _texts_by_place(sheet: Any, most_cells: int) -> dict[tuple[int, int], str]:
    # The size that a sheet declares counts cells that are only coloured, and may be wrong.
    sheet.reset_dimensions()
    texts, cells_seen = {}, 0
    for row in sheet.iter_rows(max_row=_LAST_ROW):
        cells_seen += len(row)
        if cells_seen > most_cells:
            raise TooLarge
        for cell in row:
            if cell.value is not None:
                texts[cell.row, cell.column] = _cell_text(cell)
    return texts


def _fill_merged_cells(sheet: Any, texts: dict[tuple[int, int], str], height: int) -> None:
    """Repeat a cell that is merged over several rows, as a group's name often is, in each."""
    # In its read-only mode, openpyxl does not list the merged cells.
    with sheet._get_source() as source:
        ranges = _MERGED_RANGE.findall(source.read())
    for cell_range in ranges:
        column, top, _, bottom = range_boundaries(cell_range.decode())
        for row in range(top + 1, min(bottom, height) + 1):
            if (row, column) in texts:
                break
            texts[row, column] = texts.get((top, column), "")


def _cell_text(cell: Any) -> str:
    value = cell.value
    if type(value) in (int, float) and value == int(value):
        # A format of zeros is how a spreadsheet shows an id with leading zeros.
        digits = len(cell.number_format) if re.fullmatch("0+", cell.number_format) else 0
        return str(int(value)).zfill(digits)
    if isinstance(value, datetime) and value.time() == time.min:
        # A date that was typed with no time is stored as midnight.
        return str(value.date())
    return str(value)
