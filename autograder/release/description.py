"""Describe a release, so that a student's folder can tell it from the others that it has had."""

import hashlib
import zlib

from autograder.release.packing import Files
from course_utils.notebook_file.as_released import RECORD_FILE, fingerprint
from course_utils.notebook_file.manifest import CHECKS_FOLDER, Manifest
from course_utils.notebook_file.markers import START_PAGE
from course_utils.notebook_file.reading import read_cells
from course_utils.notebook_file.releases import RELEASE_FILE, Release, releases_json
from course_utils.notebook_file.versions import Version


def release_file(manifest: Manifest, files: Files) -> Files:
    """It depends on the files alone, so the same source always builds the same zip."""
    records = {o.name: f"{CHECKS_FOLDER}/{o.name}/{RECORD_FILE}" for o in manifest.notebooks}
    notebooks = {name: Version.from_record(files[record]) for name, record in records.items()}
    start_page = read_cells(files[f"{START_PAGE}.ipynb"])
    notebooks[START_PAGE] = Version([fingerprint(cell.source) for cell in start_page], {})
    described = {*records.values(), *(f"{name}.ipynb" for name in notebooks)}
    checksums = {name: zlib.crc32(name.encode() + files[name]) for name in sorted(files)}
    digest = hashlib.sha256(str(list(checksums.values())).encode()).hexdigest()
    others = [checksum for name, checksum in checksums.items() if name not in described]
    return {RELEASE_FILE: releases_json([Release(digest[:8], others, notebooks)])}
