"""Read tables as spreadsheets and LMSs save them, and write CSV that they read safely."""

import csv
import io
import json
from collections.abc import Iterable
from pathlib import Path

from course_utils.errors import UserError

Rows = list[list[str]]
_SEPARATORS = (",", ";", "\t", "|")
_MOST_MEGABYTES = 20
_MOST_BYTES = _MOST_MEGABYTES * 2**20


def read_sheets(file: Path) -> tuple[dict[str, Rows], str]:
    """Read a CSV or xlsx file. Return each sheet's rows by its name, and the separator used.

    The sheet that was left open comes first. A CSV file has one sheet, with an empty name.
    """
    with file.open("rb") as stream:
        data = stream.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise _too_large(file)
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        return _workbook(file, data), ","
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise UserError(
            f"{file} is not in the encoding UTF-8. It may be in cp1252, cp1250 or another code "
            "page, and does not say which, so its names could be garbled. Open it in your "
            'spreadsheet program, and save it as "CSV UTF-8" or xlsx.'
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
