"""Tell the cells that students received from those that they wrote or changed."""

import hashlib
import json
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

from course_utils.notebook_file.manifest import CHECKS_FOLDER
from course_utils.notebook_file.reading import Cell

RECORD_FILE = "as_released.json"


def fingerprint(text: str) -> int:
    """Make a checksum of a cell's text that ignores spacing, which editors change."""
    return zlib.crc32("".join(text.split()).encode())


def id_prefix(source: str) -> str:
    """Return how the id of a built cell with this text begins. Answer cells have other ids."""
    return f"{hashlib.sha256(source.encode()).hexdigest()[:8]}-"


def is_as_built(cell: Cell) -> bool:
    """Tell by its id whether a cell still has the text that some build gave it."""
    return cell.id.startswith(id_prefix(cell.source))


@dataclass(frozen=True)
class ReleasedNotebook:
    """What the student folder records of a notebook. `engine.suite.Suite` explains most fields."""

    setup: str
    demos: list[str]
    prompt_cells: dict[str, str]
    fingerprints: list[int]
    modules: dict[str, str]
    # The names of its modules in `course_utils.demos`.
    figures: list[str]
    # The CRC-32 of each file in for_students/, by its path.
    files: dict[str, int]

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1) + "\n"

    @classmethod
    def read(cls, folder: Path, notebook: str) -> "ReleasedNotebook":
        record = folder / CHECKS_FOLDER / notebook / RECORD_FILE
        return cls(**json.loads(record.read_bytes()))


def released_fingerprints(folder: Path, notebook: str) -> set[int]:
    """Return the fingerprints of a notebook's cells. A folder from release 0.1.0 has none."""
    try:
        return set(ReleasedNotebook.read(folder, notebook).fingerprints)
    except (OSError, ValueError, TypeError):
        return set()


def is_untouched(cell: Cell, fingerprints: set[int]) -> bool:
    """Tell whether a cell holds nothing of the student's."""
    is_released = is_as_built(cell) or fingerprint(cell.source) in fingerprints
    return is_released and not cell.attachments
