"""Find the corrections that a student's folder, or one of its notebooks, does not have."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

from course_utils.engine.upload.files import ZIP_ERRORS
from course_utils.notebook_file.reading import read_document
from course_utils.student.handing_in.gathering import Chosen, Work
from course_utils.student.notebook_versions import lacks_corrections, possible_versions
from course_utils.student.releases import (
    RELEASE_FILE,
    Release,
    is_half_updated,
    is_step_back,
    parse_releases,
    releases_taken,
    versions_of,
)


@dataclass(frozen=True)
class MissingCorrections:
    is_half_updated: bool
    # The files that lack a correction which the folder has taken.
    outdated_notebooks: list[str]
    # The zips and folders in the homework's folder that may hold a newer release.
    zips_not_taken: list[str]


def missing_corrections(work: Work) -> MissingCorrections:
    folder = work.folder
    taken = releases_taken(folder)
    if not taken:
        return MissingCorrections(False, [], [])
    outdated = [c.saved.name for c in work.chosen.values() if _is_outdated(c, folder, taken)]
    not_taken = [
        path.name
        for path in sorted(folder.iterdir())
        if any(_may_be_newer(release, taken) for release in _releases_in(path))
    ]
    return MissingCorrections(is_half_updated(folder), outdated, not_taken)


def _is_outdated(chosen: Chosen, folder: Path, taken: list[Release]) -> bool:
    versions = versions_of(chosen.outline.name, folder, taken)
    if not versions:
        return False
    document = read_document((folder / chosen.saved.name).read_bytes())
    return lacks_corrections(
        chosen.saved.cells, possible_versions(document, versions), versions[-1]
    )


def _may_be_newer(release: Release, taken: list[Release]) -> bool:
    # Every homework has a start page, so one notebook in common shows nothing.
    is_this_homework = len(release.notebooks.keys() & taken[-1].notebooks.keys()) > 1
    return is_this_homework and release not in taken and not is_step_back(release, taken)


def _releases_in(path: Path) -> list[Release]:
    try:
        if path.is_dir():  # Some browsers unzip what they download.
            return parse_releases((path / RELEASE_FILE).read_bytes())
        if path.suffix != ".zip":
            return []
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if name.endswith(RELEASE_FILE)]
            return parse_releases(archive.read(names[0])) if names else []
    except (*ZIP_ERRORS, OSError):
        return []
