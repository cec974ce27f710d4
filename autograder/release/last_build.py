"""Remember which course was built into a folder, so that another does not replace it."""

import json
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.course.settings.config import COURSE_FILE, Course
from autograder.course.settings.finding import path_from
from autograder.course.settings.policies import question_ids
from autograder.release.packing import Files
from course_utils.errors import UserError
from course_utils.notebook_file.manifest import MANIFEST_FILE

_RECORD_FILE = ".built_from.json"


@dataclass(frozen=True)
class _LastBuild:
    title: str
    notebooks: set[str]
    questions: set[str]
    # The way to its course, or "" for the shipped one. Earlier releases did not record it.
    course: str | None = None
    is_partial: bool = False


def record_of(course: Course, out: Path) -> Files:
    record = {"course": _way_to(course, out), "is_partial": course.is_partial}
    return {_RECORD_FILE: json.dumps(record).encode()}


def refuse_another_homework(course: Course, out: Path) -> None:
    """Raise an error if a build, or a working copy, of another homework is in `out`."""
    last = _last_build(out)
    if last and not _is_same_homework(last, course, out):
        raise UserError(
            f"{out} holds another homework: {last.title!r}, with "
            f"{', '.join(sorted(last.notebooks))}. Nothing was changed. Give {course.title!r} "
            f"from {course.folder} an --out of its own, or move {out} away."
        )


def refuse_part_for_whole(course: Course, out: Path) -> None:
    """Raise an error if a build of a few notebooks would replace that of the whole homework."""
    last = _last_build(out)
    if not last or last.is_partial or not course.is_partial:
        return
    if lost := sorted(last.notebooks - {entry.name for entry in course.entries}):
        raise UserError(
            f"{out} holds the whole homework, and would lose {', '.join(lost)}. Nothing was "
            "changed. Leave out --only, or add an --out of its own, such as `--out draft`."
        )


def _way_to(course: Course, out: Path) -> str:
    return "" if course.label.is_shipped else path_from(out, course.folder)


def _is_same_homework(last: _LastBuild, course: Course, out: Path) -> bool:
    entries = course.with_drafts if course.is_partial else course.entries
    names = {entry.name for entry in entries}
    questions = {name for entry in entries for name in question_ids(entry.folder)}
    if not (last.notebooks & names or last.questions & questions):
        return False
    if last.course == _way_to(course, out):
        # A new title with new problems means that the folder is being used for the next homework.
        return last.title == course.title or last.notebooks <= names
    if last.course == "" or (last.course and (out.resolve() / last.course / COURSE_FILE).is_file()):
        return False
    # Its course has moved or was not recorded, so only what it holds can tell.
    in_folder = {entry.name for entry in course.with_drafts}
    return last.title == course.title and last.notebooks <= in_folder


def _last_build(out: Path) -> _LastBuild | None:
    file = out / _RECORD_FILE
    try:
        if not (manifest := _manifest_in(out)):
            return None
        return _LastBuild(
            manifest["title"],
            {notebook["name"] for notebook in manifest["notebooks"]},
            {q["id"] for notebook in manifest["notebooks"] for q in notebook["questions"]},
            **(json.loads(file.read_bytes()) if file.is_file() else {}),
        )
    except (ValueError, KeyError, TypeError, zipfile.BadZipFile):
        raise UserError(
            f"{out} holds a build that cannot be read. Move it away, or choose another --out."
        ) from None


def _manifest_in(out: Path) -> dict[str, Any] | None:
    """Read the students' manifest, which every release writes to a build and a working copy."""
    for file in (out / "student" / MANIFEST_FILE, out / MANIFEST_FILE):
        if file.is_file():
            return json.loads(file.read_bytes())
    if (out / "student.zip").is_file():
        with zipfile.ZipFile(out / "student.zip") as archive:
            return json.loads(archive.read(MANIFEST_FILE))
    return None
