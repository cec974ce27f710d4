"""Find the course that someone means, from the folder in which they stand."""

import os
from pathlib import Path

from autograder.course.settings.config import COURSE_FILE, SHIPPED_COURSE, Course, is_shipped
from course_utils.errors import UserError


def courses_at(place: Path) -> list[Path]:
    """List the course that a folder lies in, or else the courses that it holds."""
    place = place.resolve()
    for folder in (place, *place.parents):
        if (folder / COURSE_FILE).is_file():
            return [folder]
    held = sorted({file.parent.resolve() for file in place.glob(f"[!.]*/{COURSE_FILE}")})
    # A checkout of this project holds the shipped course, and perhaps the user's beside it.
    return [folder for folder in held if not is_shipped(folder)] or held


def default_course() -> Path:
    """Give the course that the current folder is in or holds, or else the shipped one."""
    folders = courses_at(Path.cwd())
    if len(folders) > 1:
        raise several_courses(folders)
    return folders[0] if folders else SHIPPED_COURSE


def several_courses(folders: list[Path]) -> UserError:
    names = ", ".join(path_from(Path.cwd(), folder) for folder in folders)
    return UserError(f"There are several courses here: {names}. Choose one with --course.")


def path_from(start: Path, folder: Path) -> str:
    """Give the relative path from one folder to another. It holds if they are moved together."""
    try:
        return Path(os.path.relpath(folder, start.resolve())).as_posix()
    except ValueError:  # On Windows, they may lie on different drives.
        return folder.as_posix()


def require_outside_problems(course: Course, out: Path) -> None:
    """Refuse to write inside a problem's folder, where every file counts as its source."""
    for listed in course.with_drafts:
        if out.resolve().is_relative_to(listed.folder.resolve()):
            raise UserError(
                f"{out} would lie inside the problem {listed.folder}, and become part of its "
                "source. Give an --out that lies elsewhere."
            )
