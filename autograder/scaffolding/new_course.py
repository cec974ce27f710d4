"""Copy a course to a new folder, for `statml init`."""

import os
import secrets
from pathlib import Path

from autograder.course.problem.source_files import source_files
from autograder.course.settings.config import COURSE_FILE, Course
from autograder.release.packing import write_files
from autograder.scaffolding.editing import with_setting
from course_utils.errors import UserError

# Too many to try one by one, since whoever finds the seed can print the quiz.
_SEEDS = 10**18


def copy_course(course: Course, folder: Path, edition: str | None = None) -> list[str]:
    """Copy the settings and the problems, and return the names of whatever was left out.

    A course's folder may also hold builds, and results with students' names in them.
    """
    if folder.exists() and any(path.name != ".git" for path in folder.iterdir()):
        raise UserError(f"{folder} is not empty. Name a new folder, or an empty one.")
    files = {}
    for listed in course.with_drafts:
        if not Path(os.path.normpath(listed.folder)).is_relative_to(course.folder):
            raise UserError(f"{listed.folder} lies outside the course. Move it in, and try again.")
        for path in source_files(listed.folder):
            # Permissions are not copied, so that a read-only install gives a writable copy.
            files[path.relative_to(course.folder).as_posix()] = path.read_bytes()
    settings = (course.folder / COURSE_FILE).read_bytes()
    if edition:
        settings = with_setting(settings, "edition", edition)
    files[COURSE_FILE] = with_setting(settings, "seed", secrets.randbelow(_SEEDS))
    copied = {name.partition("/")[0] for name in files}
    left_out = sorted({path.name for path in course.folder.glob("[!._]*")} - copied)
    write_files(folder, files)
    return left_out
