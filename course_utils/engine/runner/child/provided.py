"""Give a notebook what its course gave the student: figures, files and packages."""

import base64
import sys
import types
from collections.abc import Mapping, Sequence
from pathlib import Path

import course_utils
from course_utils import packages


def provide(figures: Mapping[str, str], files: Mapping[str, str], modules: Sequence[str]) -> None:
    _install_figures(figures)
    packages.added[:] = modules
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(base64.b64decode(content))


def _install_figures(figures: Mapping[str, str]) -> None:
    """Make the notebook's own figures, and no others, importable from `course_utils.demos`."""
    folder = Path(".figures").resolve()
    folder.mkdir(exist_ok=True)
    for name, source in figures.items():
        (folder / f"{name}.py").write_text(source, encoding="utf-8")
    # The installed package would look in the course's source, which confined code cannot read.
    package = types.ModuleType("course_utils.demos")
    package.__path__ = [str(folder)]
    sys.modules[package.__name__] = vars(course_utils)["demos"] = package
