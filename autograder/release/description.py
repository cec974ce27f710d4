"""Describe a release, so that a student's folder can tell it from the others that it has had."""

import hashlib
import zlib

from autograder.release.packing import Files
from course_utils.notebook_file.as_released import RECORD_FILE, fingerprint
from course_utils.notebook_file.manifest import CHECKS_FOLDER, Manifest
from course_utils.notebook_file.markers import START_PAGE
from course_utils.notebook_file.reading import read_cells
from course_utils.student.notebook_versions import Version
from course_utils.student.releases import RELEASE_FILE, Release, releases_json

# A student's folder from release 0ec00f9 takes its first update with that release's own code.
_FOR_RELEASE_0EC00F9 = {
    "course_utils/updating/__init__.py": (
        b'"""The update of release 0ec00f9 takes only a zip that has this file."""\n'
    ),
    "course_utils/handing_in/__init__.py": b'''\
"""A kernel that still runs release 0ec00f9 looks here. The hand-in is in student/handing_in/."""

import importlib
import sys

for module in list(sys.modules):
    if module.startswith("course_utils.") and module != __name__:
        del sys.modules[module]
importlib.invalidate_caches()

from course_utils.student.handing_in import hand_in
''',
}
DESCRIPTION_FILES = (RELEASE_FILE, *_FOR_RELEASE_0EC00F9)


def release_file(manifest: Manifest, files: Files) -> Files:
    """Return the files by which an update recognises this release.

    They depend on `files` alone, so the same source always builds the same zip.
    """
    records = {o.name: f"{CHECKS_FOLDER}/{o.name}/{RECORD_FILE}" for o in manifest.notebooks}
    notebooks = {name: Version.from_record(files[record]) for name, record in records.items()}
    start_page = read_cells(files[f"{START_PAGE}.ipynb"])
    notebooks[START_PAGE] = Version([fingerprint(cell.source) for cell in start_page], {})

    checksums = {name: zlib.crc32(name.encode() + files[name]) for name in sorted(files)}
    digest = hashlib.sha256(str(list(checksums.values())).encode()).hexdigest()
    notebook_files = {*records.values(), *(f"{name}.ipynb" for name in notebooks)}
    others = [checksum for name, checksum in checksums.items() if name not in notebook_files]
    release = Release(digest[:8], others, notebooks)
    return {RELEASE_FILE: releases_json([release])} | _FOR_RELEASE_0EC00F9
