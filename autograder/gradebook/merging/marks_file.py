"""A file that is small enough to email: a copy's decisions, with none of the students' work."""

import gzip
import json
import sqlite3
import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from autograder.gradebook.store.decisions import Log
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.history import History
from autograder.gradebook.store.migrations.decisions_from_2 import upgraded
from autograder.gradebook.store.migrations.from_2 import with_lms_ids
from autograder.gradebook.store.rosters import settings_as_decisions
from autograder.gradebook.store.upload_log import TimedWork
from autograder.records.homework import Homework
from autograder.records.people import Enrolled
from autograder.records.storing import from_json, to_json
from autograder.records.uploads import Origin
from course_utils.errors import UserError

MARKS_FILE = "marks.json.gz"
MARKS_FORMAT = 2
# Unpacked. That is room for some 250,000 decisions.
_MOST_MEGABYTES = 100
# What a packed file and an unpacked one start with.
_GZIP = b"\x1f\x8b"
_JSON = b"{"
_SIGNS_OF_DAMAGE = (
    ValueError,
    KeyError,
    TypeError,
    AttributeError,
    RecursionError,
    EOFError,
    zlib.error,
    sqlite3.DatabaseError,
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
    timed_work: list[TimedWork] = field(default_factory=list)

    def require_readable(self) -> None:
        """Read every decision, since one that cannot be read must not enter a gradebook."""
        for row in self.log.rows:
            row.decision()


def marks_of(gradebook: Gradebook) -> Marks:
    homework, uploads = gradebook.homework(), gradebook.uploads()
    questions = [
        replace(question, prompt="", model_answer="", notebook_text="", model_plots=())
        for question in homework.questions
    ]
    return Marks(
        MARKS_FORMAT,
        replace(homework, questions=questions),
        gradebook.roster(),
        uploads,
        {key: gradebook.upload_log.history(key) for key in uploads},
        gradebook.decisions.log(),
        bool(gradebook.upload_log.pending()),
        gradebook.upload_log.timed_work(),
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
    most_bytes = _MOST_MEGABYTES * 1_000_000
    with file.open("rb") as stream:
        is_packed = stream.peek().startswith(_GZIP)
        content = gzip.GzipFile(fileobj=stream) if is_packed else stream
        data = content.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise UserError(
            f"Nothing was merged: {file} holds over {_MOST_MEGABYTES} MB, which is too much for a "
            "file of marks. Ask for it again, or merge that copy's gradebook.sqlite."
        )
    return data


def _from_format_1(stored: dict[str, Any]) -> Marks:
    """Format 1 had the roster's rows and the decisions as format 2 of a gradebook has them."""
    stored["roster"] = [with_lms_ids(row) for row in stored["roster"]]
    marks = from_json(Marks, json.dumps(stored))
    log = upgraded(marks.log)
    rows = [*log.rows, *settings_as_decisions(marks.roster)]
    return replace(marks, format=MARKS_FORMAT, log=Log(rows, log.replaced))


def read_marks(file: Path) -> Marks:
    try:
        text = _unpacked(file).decode("utf-8")
        stored = json.loads(text)
        if stored["format"] > MARKS_FORMAT:
            raise UserError(f"{file} is from a newer release. Upgrade statml-course.")
        marks = _from_format_1(stored) if stored["format"] == 1 else from_json(Marks, text)
        marks.require_readable()
        return marks
    except _SIGNS_OF_DAMAGE:
        raise UserError(
            f"Nothing was merged: {file} is damaged, or is not a file of marks. Ask for it again: "
            "`statml export DIR --to marks` writes it."
        ) from None
