"""Read tables as spreadsheets and LMSs save them, and write CSV that they read safely."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

from course_utils.errors import UserError

Rows = list[list[str]]
_SEPARATORS = (",", ";", "\t", "|")
_MOST_MEGABYTES = 20
_MOST_BYTES = _MOST_MEGABYTES * 2**20
# Such as 50, 12,5 or 1,000.00. The mark between thousands differs from that before decimals.
_POINTS = re.compile(
    r"(?P<whole>\d+|[1-9]\d{0,2}(?P<mark>[,.'’\s])\d{3}(?:(?P=mark)\d{3})*)"
    r"(?:(?!(?P=mark))[.,](?P<decimals>\d{1,2}))?"
)


def read_sheets(file: Path) -> tuple[dict[str, Rows], str]:
    """Read a CSV or xlsx file. Return each sheet's rows by its name, and the separator used.

    The sheet that was left open comes first. A CSV file has one sheet, with an empty name.
    """
    with file.open("rb") as stream:
        data = stream.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise _too_large(file)
    if zipfile.is_zipfile(io.BytesIO(data)):
        return _workbook(file, data), ","
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise UserError(
            f"{file} is not a whole xlsx file, and is not in the encoding UTF-8. It may be an old "
            ".xls file, or text in a code page such as cp1252, whose names could be garbled. Open "
            'it in your spreadsheet program, and save it as "CSV UTF-8" or xlsx.'
        ) from None

    def rows(separator: str, strict: bool = False) -> Rows:
        stream = io.StringIO(text, newline="")
        return list(csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=strict))

    def fit(separator: str) -> tuple[int, int]:
        """Count the rows that hold a separator: names and decimals have commas of their own."""
        widths = [len(row) for row in rows(separator)]
        return sum(width > 1 for width in widths), max(widths, default=0)

    try:
        best = max(_SEPARATORS, key=fit)
        # Otherwise a quotation mark that is never closed would swallow the rows below it.
        return {"": rows(best, strict=True)}, best
    except csv.Error as error:
        raise UserError(
            f"{file} is not a table ({error}). Look for a stray quotation mark, or save it again "
            "as CSV or xlsx."
        ) from None


def _workbook(file: Path, data: bytes) -> dict[str, Rows]:
    # Imported late, since Gradescope's container has this module but not openpyxl.
    from autograder.workbooks import TooLarge, read_workbook

    try:
        return read_workbook(data, _MOST_BYTES)
    except TooLarge:
        raise _too_large(file) from None
    except Exception:  # openpyxl passes on whatever a damaged file causes.
        raise UserError(f"{file} cannot be opened. Save it as CSV or xlsx.") from None


def _too_large(file: Path) -> UserError:
    return UserError(
        f"{file} is too large: it holds over {_MOST_MEGABYTES} MB, or cells far beyond a class's "
        "table. Copy just the table into a new file."
    )


def read_points(text: str) -> float:
    """Read what an assignment is out of, in any locale's marks. Give 0 if that is unclear."""
    match = _POINTS.fullmatch(text)
    # 1.250 means 1250, since decimals do not end in a zero there. 12.125 could mean either.
    if not match or re.fullmatch(r"\d+[.,]\d\d[1-9]", text):
        return 0
    whole = re.sub(r"\D", "", match["whole"])
    return float(f"{whole}.{match['decimals'] or 0}")


def as_text(value: object) -> object:
    """Guard a cell against a spreadsheet, which would run text that starts like a formula."""
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, str) and value != "-" and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value


def csv_text(rows: Iterable[Iterable[object]], separator: str = ",") -> str:
    """Write every cell just as it is given."""
    stream = io.StringIO(newline="")
    csv.writer(stream, delimiter=separator).writerows(rows)
    return stream.getvalue()


def guarded_csv(rows: Iterable[Iterable[object]], encoding: str = "utf-8") -> bytes:
    return csv_text(map(as_text, row) for row in rows).encode(encoding)
