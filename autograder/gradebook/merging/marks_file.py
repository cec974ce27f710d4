"""A file that is small enough to email: a copy's decisions, with none of the students' work."""

import gzip
import json
import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.gradebook.marks.verdicts import Verdict
from autograder.gradebook.store.decisions import SETTLEMENT, VERDICT, Log
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.history import History
from autograder.gradebook.store.migrations.decisions_from_2 import upgraded
from autograder.gradebook.store.rosters import settings_as_decisions
from autograder.gradebook.store.settlements import Settlement
from autograder.records.homework import Homework
from autograder.records.people import Enrolled
from autograder.records.storing import from_json, to_json
from autograder.records.uploads import Origin
from course_utils.errors import UserError

MARKS_FILE = "marks.json.gz"
MARKS_FORMAT = 2
# Unpacked. That is room for some 250,000 decisions.
_MOST_MEGABYTES = 100
_GZIP, _JSON = b"\x1f\x8b", b"{"
_SIGNS_OF_DAMAGE = (
    ValueError,
    KeyError,
    TypeError,
    AttributeError,
    RecursionError,
    EOFError,
    zlib.error,
    gzip.BadGzipFile,
)


@dataclass(frozen=True)
class Marks:
    """All that a merge needs of another copy, apart from its uploads' content."""

    format: int
    homework: Homework
    roster: list[Enrolled]
    uploads: dict[str, Origin]
    histories: dict[str, History]
    log: Log
    is_half_graded: bool
    timed_work: dict[str, str] = field(default_factory=dict)


def marks_of(gradebook: Gradebook) -> Marks:
    homework, uploads = gradebook.homework(), gradebook.uploads()
    questions = [replace(q, prompt="", model_answer="") for q in homework.questions]
    return Marks(
        MARKS_FORMAT,
        replace(homework, questions=questions),
        gradebook.roster(),
        uploads,
        {key: gradebook.history(key) for key in uploads},
        gradebook.decisions.log(),
        gradebook.is_half_graded(),
        gradebook.timed_work(),
    )


def marks_bytes(gradebook: Gradebook) -> bytes:
    return gzip.compress(to_json(marks_of(gradebook)).encode("ascii"), mtime=0)


def is_marks_file(path: Path) -> bool:
    """Tell by its content. Some browsers unpack a .gz file as they download it."""
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(2).startswith((_GZIP, _JSON))


def _unpacked(file: Path) -> bytes:
    most = _MOST_MEGABYTES * 1_000_000
    with file.open("rb") as stream:
        is_packed = stream.peek().startswith(_GZIP)
        data = (gzip.GzipFile(fileobj=stream) if is_packed else stream).read(most + 1)
    if len(data) > most:
        raise UserError(
            f"Nothing was merged: {file} holds over {_MOST_MEGABYTES} MB, which is too much for a "
            "file of marks. Ask for it again, or merge that copy's gradebook.sqlite."
        )
    return data


def _require_readable(log: Log) -> None:
    """Each value is JSON in its turn. One that cannot be read must not enter a gradebook."""
    for _, _, _, kind, _, value, _, _ in log.rows:
        if json.loads(value) is not None and kind in (VERDICT, SETTLEMENT):
            from_json(Verdict if kind == VERDICT else Settlement, value)


def _with_roster(log: Log, marks: Marks) -> Log:
    """Format 1 held the roster's settings in its rows alone."""
    return Log([*log.rows, *settings_as_decisions(marks.roster).rows], log.replaced)


def read_marks(file: Path) -> Marks:
    try:
        text = _unpacked(file).decode("utf-8")
        if json.loads(text)["format"] > MARKS_FORMAT:
            raise UserError(f"{file} is from a newer release. Upgrade statml-course.")
        marks = from_json(Marks, text)
        if marks.format == 1:
            marks = replace(
                marks, format=MARKS_FORMAT, log=_with_roster(upgraded(marks.log), marks)
            )
        _require_readable(marks.log)
        return marks
    except _SIGNS_OF_DAMAGE:
        raise UserError(
            f"Nothing was merged: {file} is damaged, or is not a file of marks. Ask for it again: "
            "`statml export DIR --to marks` writes it."
        ) from None
