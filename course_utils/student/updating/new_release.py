"""Read the zip that a student gives to an update, and refuse one that is not a newer homework."""

import json
import zipfile
from pathlib import Path, PureWindowsPath

from course_utils.engine.upload.files import ZIP_ERRORS
from course_utils.notebook_file.manifest import MANIFEST_FILE, Manifest, Outline, Question
from course_utils.notebook_file.markers import START_PAGE
from course_utils.student.releases import (
    RELEASE_FILE,
    Release,
    is_step_back,
    parse_releases,
)
from course_utils.student.updating.colab import COLAB_FILE

_REMEDY = "Give the student.zip that your instructor sent."


class WrongZip(Exception):
    """The update cannot take this zip. The message names the cause and the remedy."""


def read_release(path: Path, current: Manifest) -> dict[str, bytes]:
    """Return the release's files by their paths. Some browsers unzip it, so a folder will do."""
    if not path.exists():
        raise WrongZip(f"There is no file {path}. Put the new zip there, or give its whole path.")
    try:
        files = _files_in(path)
    except (*ZIP_ERRORS, OSError) as error:
        raise WrongZip(f"{path} cannot be read as a zip ({error}). Download it again.") from None
    # A zip that was made again from the folder has that folder at its top.
    tops = [name.removesuffix(MANIFEST_FILE) for name in files if name.endswith(MANIFEST_FILE)]
    if not tops:
        raise WrongZip(f"{path} is not a homework: it holds no {MANIFEST_FILE}. {_REMEDY}")
    top = min(tops, key=len)
    files = {name.removeprefix(top): data for name, data in files.items() if name.startswith(top)}
    _refuse_unless_newer(path, files, current)
    return {name: data for name, data in files.items() if not _is_clutter(name)}


def _files_in(path: Path) -> dict[str, bytes]:
    if path.is_dir():
        if not (path / MANIFEST_FILE).is_file():
            return {}
        paths = {inner.relative_to(path).as_posix(): inner for inner in path.rglob("*")}
        return {
            name: file.read_bytes()
            for name, file in paths.items()
            if file.is_file() and not _is_clutter(name)
        }
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def _is_clutter(name: str) -> bool:
    """Tell whether a file is hidden or a cache, or has a path that would leave the folder."""
    path = PureWindowsPath(name)
    return bool(path.anchor) or any(part.startswith((".", "__pycache__")) for part in path.parts)


def outlines_in(files: dict[str, bytes]) -> list[Outline]:
    """List a release's notebooks. Its manifest may have fields that this code does not know."""
    outlines = []
    for notebook in json.loads(files[MANIFEST_FILE])["notebooks"]:
        questions = [
            Question(q["id"], q["kind"], q["points"], tuple(q["names"]))
            for q in notebook["questions"]
        ]
        outlines.append(Outline(notebook["name"], notebook["title"], tuple(questions)))
    return outlines


def description_of(files: dict[str, bytes]) -> Release:
    releases = parse_releases(files[RELEASE_FILE])
    if not releases:
        raise WrongZip(f"The zip has a damaged {RELEASE_FILE}. Download it again.")
    return releases[0]


def refuse_step_back(
    zip_file: str | Path, release: Release, taken: list[Release], instead_of: str
) -> None:
    """Refuse a release that would undo a correction, unless the student confirms it.

    `instead_of` must name the release to leave, so a call that stays in a cell works only once.
    """
    if is_step_back(release, taken) and instead_of != taken[-1].id:
        raise WrongZip(
            f"{zip_file} would undo a correction: it only brings back what this folder had before. "
            "Give the latest zip that your instructor sent. A browser may have saved it under "
            'another name, such as "student (1).zip".\n'
            f"Only if {zip_file} really is the latest, add `--instead-of {taken[-1].id}` to the "
            f'command, or `instead_of="{taken[-1].id}"` to the call of update.'
        )


def _refuse_unless_newer(path: Path, files: dict[str, bytes], current: Manifest) -> None:
    try:
        names = [outline.name for outline in outlines_in(files)]
    except (ValueError, KeyError, TypeError):
        raise WrongZip(f"{path} has a damaged {MANIFEST_FILE}. {_REMEDY}") from None
    if not {outline.name for outline in current.notebooks}.intersection(names):
        raise WrongZip(f"{path} is another homework: it has none of your notebooks. {_REMEDY}")
    notebooks = [f"{name}.ipynb" for name in names]
    _require(path, files, ["course_utils/__init__.py", *notebooks])
    if RELEASE_FILE not in files:
        raise WrongZip(f"{path} is older than the homework that you have. {_REMEDY}")
    _require(path, files, [f"{START_PAGE}.ipynb", COLAB_FILE])


def _require(path: Path, files: dict[str, bytes], needed: list[str]) -> None:
    for name in needed:
        if name not in files:
            raise WrongZip(f"{path} is not the whole homework: it lacks {name}. {_REMEDY}")
