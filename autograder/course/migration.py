"""Give a course of release 0.1.0 the figures that were then part of the library.

Its problems import figures by a shipped problem's name, and have no figures.py. The archive beside
this file holds the figures that they were written for. Never regenerate it: the shipped course's
figures change, and would no longer fit these courses' text.
"""

import re
import zipfile
from functools import cache
from pathlib import Path

from autograder.errors import warn_author
from course_utils.demos import FIGURES_FILE
from course_utils.files import write_whole

_ARCHIVE = Path(__file__).with_name("released_figures.zip")
_IMPORT_OF_FIGURES = re.compile(rb"^(?:from|import) course_utils\.demos\b([^#\n]*)", re.M)


@cache
def released_figures() -> dict[str, bytes]:
    """Return the source of each module of figures that such a course can import, by name."""
    with zipfile.ZipFile(_ARCHIVE) as archive:
        return {Path(name).stem: archive.read(name) for name in archive.namelist()}


def add_missing_figures(problem_folder: Path) -> None:
    """Write a figures.py for a problem that has none, and that imports one released module.

    Where it cannot be written, as in a read-only folder, `read_figures` reads the archive instead.
    """
    file = problem_folder / FIGURES_FILE
    if file.exists():
        return
    imports = _IMPORT_OF_FIGURES.findall((problem_folder / "notebook.py").read_bytes())
    words = {word.decode() for line in imports for word in re.findall(rb"\w+", line)}
    names = words & released_figures().keys()
    if len(names) != 1:
        return
    try:
        write_whole(file, released_figures()[names.pop()])
    except OSError:
        return
    warn_author(file, "this was added, since a problem now holds its own figures. Keep it.")
