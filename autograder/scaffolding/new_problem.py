"""Add a small working problem to a course, for its author to rewrite."""

import re
import shutil
from pathlib import Path

from pathvalidate import is_valid_filename

from autograder.course.settings.config import COURSE_FILE, Course, ListedProblem
from autograder.release.packing import Files, write_files
from autograder.scaffolding.editing import with_problem
from course_utils.errors import UserError
from course_utils.files import write_whole
from course_utils.notebook_file.markers import START_PAGE

_TEMPLATES = Path(__file__).with_name("templates")
_LONGEST_NAME = 40
# These names belong to the start page and to the whole homework's grading zips.
_RESERVED = re.compile(rf"{START_PAGE}|homework(_.*)?", re.I)


def add_problem(course: Course, name: str) -> ListedProblem:
    """Write the example problem in a new folder, and list it last, in every track."""
    listed = ListedProblem(course.folder / name, tuple(course.tracks))
    _check_name(course, name, listed)
    file = course.folder / COURSE_FILE
    settings = with_problem(file.read_bytes(), name, listed.tracks)
    listed.folder.mkdir()
    try:
        write_files(listed.folder, _example_files(listed.name))
        write_whole(file.resolve(), settings)
    except OSError:
        shutil.rmtree(listed.folder)  # Otherwise the name would be taken at the next try.
        raise
    return listed


def _example_files(notebook: str) -> Files:
    """Fill in the templates. Each id ends in the notebook's name, since ids must be unique."""
    topic = re.sub(r"^\d+_", "", notebook).replace("_", " ")
    title = topic[:1].upper() + topic[1:]
    values = {b"NAME": notebook.encode(), b"TITLE": title.encode()}
    return {
        template.stem: re.sub(b"NAME|TITLE", lambda word: values[word[0]], template.read_bytes())
        for template in _TEMPLATES.glob("*.template")
    }


def _check_name(course: Course, name: str, listed: ListedProblem) -> None:
    if not re.fullmatch(rf"[A-Za-z0-9]\w{{0,{_LONGEST_NAME - 1}}}", name, re.A):
        tidied = "_".join(re.findall(r"[a-z0-9]+", name.lower()))[:_LONGEST_NAME] or "p08_trees"
        raise UserError(
            f"{name!r} cannot name a problem. Use up to {_LONGEST_NAME} letters, digits and "
            f"underscores, such as {tidied!r}."
        )
    if _RESERVED.fullmatch(listed.name) or not is_valid_filename(listed.name, platform="windows"):
        raise UserError(f"The name {name!r} is reserved. Name the problem after its topic.")
    # Some file systems ignore case.
    taken = {path.name.casefold(): path for path in course.folder.iterdir()}
    taken |= {other.name.casefold(): other.folder for other in course.with_drafts}
    owner = taken.get(name.casefold()) or taken.get(listed.name.casefold())
    if owner:
        raise UserError(f"The name {name!r} is taken by {owner}. Choose another.")
