"""Hold sets of files in memory, and write them to folders and reproducible zips."""

import io
import zipfile
from collections.abc import Collection
from importlib import metadata
from pathlib import Path

import nbformat
from packaging.requirements import Requirement

import course_utils
from autograder.course.problem.source_files import source_files
from course_utils.packages import OFFERED

# The contents of each file, by its relative path with forward slashes.
Files = dict[str, bytes]
NOTEBOOK_PACKAGES = (*OFFERED, "ipykernel", "ipywidgets")
# For the hand-in's run of the grader, and for its page of written answers.
_HAND_IN_PACKAGES = ("platformdirs", "psutil", "jinja2", "markdown-it-py", "math-core", "nh3")
_STUDENT_PACKAGES = (*NOTEBOOK_PACKAGES, *_HAND_IN_PACKAGES, "jupyterlab")
_UNIX, _PLAIN_FILE, _EXECUTABLE_FILE = 3, 0o100644, 0o100755


def course_utils_files() -> Files:
    """Return the package that students, Colab and Gradescope get, as it stands."""
    package = Path(course_utils.__file__).parent
    return {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for path in source_files(package)
    }


def figure_files(figures: dict[str, str]) -> Files:
    """Return a problem's figures as the modules that its notebook imports."""
    return {f"course_utils/demos/{name}.py": source.encode() for name, source in figures.items()}


def requirements(packages: Collection[str] = _STUDENT_PACKAGES) -> bytes:
    """Return a requirements.txt for these packages, with this project's own version bounds."""
    declared = map(Requirement, metadata.requires("statml-course") or [])
    lines = [f"{requirement}\n" for requirement in declared if requirement.name in packages]
    return "".join(sorted(lines)).encode()


def notebook_bytes(notebook: nbformat.NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def in_folder(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def write_files(folder: Path, files: Files) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def zip_bytes(files: Files, base: bytes = b"") -> bytes:
    """Zip the files, the same on every run and system. They are added to `base`, if it is a zip."""
    buffer = io.BytesIO(base)
    with zipfile.ZipFile(buffer, "a") as archive:
        for name, data in sorted(files.items()):
            member = zipfile.ZipInfo(name, date_time=(2020, 1, 1, 0, 0, 0))
            member.create_system = _UNIX
            mode = _EXECUTABLE_FILE if data.startswith(b"#!") else _PLAIN_FILE
            member.external_attr = mode << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
