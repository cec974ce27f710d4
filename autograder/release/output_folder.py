"""Write a build to its folder, without losing someone's edits or another homework's build."""

import hashlib
import json
import shutil
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.course.settings.config import COURSE_FILE, Course, question_ids
from autograder.course.settings.finding import path_from
from autograder.release.packing import Files, write_files
from course_utils.errors import UserError
from course_utils.notebook_file.manifest import MANIFEST_FILE

_BUILT_PATHS = (
    "student",
    "student.zip",
    "colab",
    "grading",
    "handout",
    "handout.html",
    "answer_key",
    "answer_key.html",
    "after_deadline",
)
# It holds the digest of each file that the last build wrote.
_DIGESTS_FILE = ".built.json"
# It says which course that build came from.
_ORIGIN_FILE = ".built_from.json"
# Programs leave these behind, and nobody misses them.
_DISPOSABLE = {
    "__pycache__",
    ".ipynb_checkpoints",
    ".OTTER_LOG",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
}


@dataclass(frozen=True)
class _LastBuild:
    title: str
    notebooks: set[str]
    questions: set[str]
    # The path from the build to its course, "" for the shipped one, or None if none was recorded.
    course: str | None = None
    is_partial: bool = False


def refuse_to_lose_work(out: Path) -> None:
    """Raise if a new build would replace a file that the last build did not write."""
    file = out / _DIGESTS_FILE
    digests = json.loads(file.read_bytes()) if file.is_file() else {}
    for path in _files_to_replace(out):
        if digests.get(path.relative_to(out).as_posix()) != _digest(path.read_bytes()):
            raise UserError(
                f"{path} was added or changed since the last build, which would replace it. "
                "Move it away, or choose another --out."
            )


def refuse_another_homework(course: Course, out: Path) -> None:
    """Raise if `out` holds a build, or a working copy, of another homework."""
    last = _last_build(out)
    if last and not _is_same_homework(last, course, out):
        raise UserError(
            f"{out} holds another homework: {last.title!r}, with "
            f"{', '.join(sorted(last.notebooks))}. Nothing was changed. Give {course.title!r} "
            f"from {course.folder} an --out of its own, or move {out} away."
        )


def refuse_part_for_whole(course: Course, out: Path) -> None:
    """Raise if a build of a few notebooks would replace that of the whole homework."""
    last = _last_build(out)
    if not last or last.is_partial or not course.is_partial:
        return
    lost = sorted(last.notebooks - {listed.name for listed in course.entries})
    if lost:
        raise UserError(
            f"{out} holds the whole homework, and would lose {', '.join(lost)}. Nothing was "
            "changed. Leave out --only, or add an --out of its own, such as `--out draft`."
        )


def replace_build(out: Path, files: Files) -> None:
    # Windows cannot remove an open file. That must stop us while the old digests are still there.
    for path in _files_to_replace(out):
        path.unlink()
    for name in _BUILT_PATHS:
        shutil.rmtree(out / name, ignore_errors=True)
    digests = json.dumps({name: _digest(data) for name, data in files.items()})
    write_files(out, {_DIGESTS_FILE: digests.encode()} | files)


def origin_file(course: Course, out: Path) -> Files:
    """Return the file that tells the next build into `out` which course this one came from."""
    origin = {"course": _path_to(course, out), "is_partial": course.is_partial}
    return {_ORIGIN_FILE: json.dumps(origin).encode()}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _files_to_replace(out: Path) -> Iterator[Path]:
    for name in _BUILT_PATHS:
        for path in (out / name, *(out / name).rglob("*")):
            if path.is_file() and _DISPOSABLE.isdisjoint(path.relative_to(out).parts):
                yield path


def _path_to(course: Course, out: Path) -> str:
    return "" if course.label.is_shipped else path_from(out, course.folder)


def _is_same_homework(last: _LastBuild, course: Course, out: Path) -> bool:
    problems = course.with_drafts if course.is_partial else course.entries
    notebooks = {listed.name for listed in problems}
    questions = {id_ for listed in problems for id_ in question_ids(listed.folder)}
    if not (last.notebooks & notebooks or last.questions & questions):
        return False
    if last.course == _path_to(course, out):
        # A new title with new problems means that the folder is being used for the next homework.
        return last.title == course.title or last.notebooks <= notebooks
    # It came from the shipped course, or from another that is still where it was.
    if last.course == "" or (last.course and (out.resolve() / last.course / COURSE_FILE).is_file()):
        return False
    # Its course has moved or was not recorded, so only what it holds can tell.
    in_folder = {listed.name for listed in course.with_drafts}
    return last.title == course.title and last.notebooks <= in_folder


def _last_build(out: Path) -> _LastBuild | None:
    file = out / _ORIGIN_FILE
    try:
        manifest = _manifest_in(out)
        if not manifest:
            return None
        origin = json.loads(file.read_bytes()) if file.is_file() else {}
        notebooks = manifest["notebooks"]
        names = {notebook["name"] for notebook in notebooks}
        ids = {question["id"] for notebook in notebooks for question in notebook["questions"]}
        return _LastBuild(manifest["title"], names, ids, **origin)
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
