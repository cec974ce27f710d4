"""Add a small working problem to a course, for its author to rewrite."""

import re
import shutil
from pathlib import Path

from autograder.course.settings.config import COURSE_FILE, Course, ListedProblem
from autograder.release.packing import WINDOWS_DEVICES, write_files
from autograder.scaffolding.editing import with_problem
from course_utils.errors import UserError
from course_utils.notebook_file.markers import START_PAGE

_TEMPLATES = Path(__file__).with_name("templates")
_LONGEST_NAME = 40
# These names belong to the start page, the whole homework's grading zips, and devices on Windows.
_RESERVED = re.compile(rf"{START_PAGE}|homework(_.*)?|{WINDOWS_DEVICES}", re.I)


def add_problem(course: Course, name: str) -> ListedProblem:
    """Write the example problem in a new folder, and list it last, in every track."""
    entry = ListedProblem(course.folder / name, tuple(course.tracks))
    _check_name(course, name, entry)
    file = course.folder / COURSE_FILE
    settings = with_problem(file.read_bytes(), name, entry.tracks)
    topic = re.sub(r"^\d+_", "", entry.name).replace("_", " ")
    # The grader knows a notebook by its questions' ids, so each ends in the notebook's name.
    placeholders = {
        b"NAME": entry.name.encode(),
        b"TITLE": (topic[:1].upper() + topic[1:]).encode(),
    }
    files = {
        template.stem: re.sub(
            b"|".join(placeholders), lambda m: placeholders[m[0]], template.read_bytes()
        )
        for template in _TEMPLATES.glob("*.template")
    }
    entry.folder.mkdir()
    try:
        write_files(entry.folder, files)
        file.write_bytes(settings)
    except OSError:
        shutil.rmtree(entry.folder)  # Otherwise the name would be taken at the next try.
        raise
    return entry


def _check_name(course: Course, name: str, entry: ListedProblem) -> None:
    if not re.fullmatch(rf"[A-Za-z0-9]\w{{0,{_LONGEST_NAME - 1}}}", name, re.A):
        tidied = "_".join(re.findall(r"[a-z0-9]+", name.lower()))[:_LONGEST_NAME] or "p08_trees"
        raise UserError(
            f"{name!r} cannot name a problem. Use up to {_LONGEST_NAME} letters, digits and "
            f"underscores, such as {tidied!r}."
        )
    if _RESERVED.fullmatch(entry.name):
        raise UserError(f"The name {name!r} is reserved. Name the problem after its topic.")
    # Some file systems ignore case.
    taken = {path.name.casefold(): path for path in course.folder.iterdir()}
    taken |= {other.name.casefold(): other.folder for other in course.with_drafts}
    if owner := taken.get(name.casefold()) or taken.get(entry.name.casefold()):
        raise UserError(f"The name {name!r} is taken by {owner}. Choose another.")
