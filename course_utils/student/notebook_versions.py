"""Tell which of a notebook's released texts a student's copy has."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course_utils.notebook_file import markers
from course_utils.notebook_file.as_released import RECORD_FILE, fingerprint
from course_utils.notebook_file.manifest import BACKUP_FOLDER, CHECKS_FOLDER
from course_utils.notebook_file.reading import Cell, metadata_of

# An update puts a version's stamp in the metadata. Saving an open notebook over it takes it out.
STAMP_KEY = "statml_version"


@dataclass(frozen=True)
class Version:
    """One release's text of a notebook, as fingerprints."""

    cells: list[int]
    # By question: the answer's cell, as students receive it.
    stubs: dict[str, int]

    @property
    def stamp(self) -> str:
        return f"{fingerprint(str(self.cells)):08x}"

    @classmethod
    def from_record(cls, data: bytes) -> "Version":
        """Read a notebook's `RECORD_FILE`. Each stub follows its prompt."""
        record = json.loads(data)
        cells, prompts = record["fingerprints"], record["prompt_cells"]
        places = {question: cells.index(fingerprint(text)) for question, text in prompts.items()}
        return cls(cells, {question: cells[place + 1] for question, place in places.items()})


def stored_versions(folder: Path, notebook: str) -> list[Version]:
    """Read the records in the folder and its backups. Release 0ec00f9 kept no other history."""
    versions = []
    for place in (*sorted(folder.glob(f"{BACKUP_FOLDER}/*")), folder):
        with suppress(OSError, ValueError):
            record = place / CHECKS_FOLDER / notebook / RECORD_FILE
            versions.append(Version.from_record(record.read_bytes()))
    return versions


def possible_versions(document: dict[str, Any], versions: Sequence[Version]) -> list[Version]:
    """Narrow the versions to the one that a notebook is stamped with, if it has a stamp."""
    stamp = metadata_of(document).get(STAMP_KEY)
    return [version for version in versions if version.stamp == stamp] or list(versions)


def corrected_stubs(earlier: Sequence[Version], latest: Version) -> set[str]:
    """Name the questions that had another stub in any of the earlier versions."""
    return {
        question
        for version in earlier
        for question, stub in version.stubs.items()
        if latest.stubs.get(question, stub) != stub
    }


def lacks_corrections(cells: Sequence[Cell], earlier: Sequence[Version], latest: Version) -> bool:
    """Tell whether a notebook still differs from the latest text where an earlier one did."""
    present = {fingerprint(cell.source) for cell in cells}
    for version in earlier:
        removed = set(version.cells) - set(latest.cells)
        added = set(latest.cells) - set(version.cells) - set(latest.stubs.values())
        if removed & present or added - present:
            return True
    text = "\n".join(cell.source for cell in cells)
    for question in corrected_stubs(earlier, latest):
        stub = latest.stubs[question]
        if stub not in present and markers.corrected_stub(question, stub) not in text:
            return True
    return False
