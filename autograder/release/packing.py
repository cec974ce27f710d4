"""Hold sets of files in memory, and write them to folders and reproducible zips."""

import io
import zipfile
from collections.abc import Collection
from importlib import metadata
from pathlib import Path

import nbformat
from packaging.requirements import Requirement

import autograder
import course_utils
from course_utils.packages import OFFERED

# The contents of each file, by its relative path with forward slashes.
Files = dict[str, bytes]
# A pattern for the names that no file can have on Windows, whatever its suffix.
WINDOWS_DEVICES = r"con|prn|aux|nul|(com|lpt)\d"
NOTEBOOK_PACKAGES = (*OFFERED, "charset-normalizer", "ipykernel", "ipywidgets")
_STUDENT_PACKAGES = (
    *(*NOTEBOOK_PACKAGES, "jupyterlab"),
    # For the hand-in's run of the grader, and for its page of written answers.
    *("platformdirs", "psutil"),
    *("jinja2", "markdown-it-py", "math-core", "nh3"),
)
_SHIPPED_TYPES = (".py", ".csv", ".md", ".css", ".html", ".woff2")
_SCRIPTS = ("run_autograder", "setup.sh")


def course_utils_files() -> Files:
    """Return the part of course_utils that every course hands out."""
    root = Path(course_utils.__file__).parent
    return {
        path.relative_to(root.parent).as_posix(): path.read_bytes()
        for path in sorted(root.rglob("*"))
        # The installed `demos` only serves authors. `figure_files` takes its place.
        if path.suffix in _SHIPPED_TYPES and path.parent != root / "demos"
    }


def grader_files() -> Files:
    """Return the modules of `autograder` for Gradescope. They hold nothing of any course."""
    root = Path(autograder.__file__).parent
    return {
        path.relative_to(root.parent).as_posix(): path.read_text(encoding="utf-8").encode()
        for path in root.rglob("*.py")
    }


def figure_files(figures: dict[str, str]) -> Files:
    """Return a problem's figures at the paths from which its notebook imports them."""
    return {f"course_utils/demos/{name}.py": source.encode() for name, source in figures.items()}


def requirements(packages: Collection[str] = _STUDENT_PACKAGES) -> bytes:
    """Return a requirements.txt for these packages, with this project's own version bounds."""
    declared = map(Requirement, metadata.requires("statml-course") or [])
    return "".join(sorted(f"{r}\n" for r in declared if r.name in packages)).encode()


def notebook_bytes(notebook: nbformat.NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def write_files(folder: Path, files: Files) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def zip_bytes(files: Files, base: bytes = b"") -> bytes:
    """Zip the files, the same on every run and system. They are added to `base`, if it is a zip."""
    buffer = io.BytesIO(base)
    with zipfile.ZipFile(buffer, "a") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name, date_time=(2020, 1, 1, 0, 0, 0))
            entry.create_system = 3
            entry.external_attr = (0o100755 if name in _SCRIPTS else 0o100644) << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
