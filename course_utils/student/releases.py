"""Remember the releases that a folder has had, since a release itself has no date or number.

Each build describes itself in `RELEASE_FILE`. An update adds that to the folder's history before
it changes anything else.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from course_utils.student.notebook_versions import Version, stored_versions

# It is inside the library, which an update replaces last and in one step.
RELEASE_FILE = "course_utils/release.json"
HISTORY_FILE = ".releases.json"


@dataclass(frozen=True)
class Release:
    """One build of the student folder."""

    # A digest of all its files.
    id: str
    # A checksum of each file, except those that `notebooks` describes.
    files: list[int]
    notebooks: dict[str, Version]

    @property
    def parts(self) -> set[int]:
        """The checksums of its files and cells."""
        return set(self.files).union(*(version.cells for version in self.notebooks.values()))


def releases_json(releases: Sequence[Release]) -> bytes:
    return f"{json.dumps([asdict(release) for release in releases])}\n".encode()


def parse_releases(data: bytes) -> list[Release]:
    """Read a release's description, or a history. A damaged one names no release."""
    try:
        return [_release(stored) for stored in json.loads(data)]
    except (ValueError, KeyError, TypeError):
        return []


def _release(stored: dict[str, Any]) -> Release:
    notebooks = {
        name: Version(version["cells"], version["stubs"])
        for name, version in stored["notebooks"].items()
    }
    return Release(stored["id"], stored["files"], notebooks)


def _read(file: Path) -> list[Release]:
    return parse_releases(file.read_bytes()) if file.is_file() else []


def releases_taken(folder: Path) -> list[Release]:
    """List the folder's releases in the order that it took them, or began to."""
    history = _read(folder / HISTORY_FILE)
    return history + [release for release in _read(folder / RELEASE_FILE) if release not in history]


def is_half_updated(folder: Path) -> bool:
    """Tell whether the last release that the folder began to take is not yet its library's."""
    return releases_taken(folder)[-1:] != _read(folder / RELEASE_FILE)


def is_step_back(release: Release, taken: Sequence[Release]) -> bool:
    """Tell whether a release would only undo corrections, for a folder that has taken these."""
    if not taken or release == taken[-1]:
        return False
    # A correction that was skipped has nothing new either: the later one holds its changes.
    has_nothing_new = release.parts <= set().union(*(earlier.parts for earlier in taken))
    brings_something_back = not release.parts <= taken[-1].parts
    return release in taken or (has_nothing_new and brings_something_back)


def versions_of(notebook: str, folder: Path, taken: Sequence[Release]) -> list[Version]:
    """List the texts that this notebook has had in the folder. The latest comes last."""
    versions = stored_versions(folder, notebook)
    versions += [release.notebooks[notebook] for release in taken if notebook in release.notebooks]
    # A text that came back counts only at its last place.
    return [
        version for place, version in enumerate(versions) if version not in versions[place + 1 :]
    ]
