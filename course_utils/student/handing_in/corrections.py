"""Warn of corrections that the folder, or one of its notebooks, does not have."""

import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from course_utils.notebook_file.reading import read_document
from course_utils.notebook_file.releases import (
    RELEASE_FILE,
    Release,
    is_half_updated,
    is_step_back,
    parse_releases,
    releases_taken,
    versions_of,
)
from course_utils.notebook_file.versions import lacks_corrections, possible_versions
from course_utils.student.handing_in.gathering import Chosen


def missing_corrections(folder: Path, notebooks: Iterable[Chosen]) -> Iterator[str]:
    taken = releases_taken(folder)
    if not taken:
        return
    if is_half_updated(folder):
        yield "WARNING: this folder is out of date, as its update was cut short. Run that again."
    for chosen in notebooks:
        versions = versions_of(chosen.outline.name, folder, taken)
        document = read_document((folder / chosen.saved.name).read_bytes())
        earlier = possible_versions(document, versions)
        if versions and lacks_corrections(chosen.saved.cells, earlier, versions[-1]):
            yield (
                f"WARNING: {chosen.saved.name} is out of date: it lacks a correction that this "
                "folder has taken. Save it, close it, and run the update again with the latest "
                "zip. That keeps your work."
            )
    for path in sorted(p for p in folder.iterdir() if p.suffix == ".zip" or p.is_dir()):
        if any(_may_be_newer(release, taken) for release in _releases_in(path)):
            yield (
                f"WARNING: this folder may be out of date: it has not taken {path.name}. If that "
                "is your instructor's latest zip, run the update with it."
            )


def _may_be_newer(release: Release, taken: list[Release]) -> bool:
    # Every homework has a start page.
    is_this_homework = len(release.notebooks.keys() & taken[-1].notebooks.keys()) > 1
    return is_this_homework and release not in taken and not is_step_back(release, taken)


def _releases_in(path: Path) -> list[Release]:
    try:
        if path.is_dir():  # Some browsers unzip what they download.
            return parse_releases((path / RELEASE_FILE).read_bytes())
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if name.endswith(RELEASE_FILE)]
            return parse_releases(archive.read(names[0])) if names else []
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError):
        return []
