"""Take a Colab file's own parts off before a merge, and put the new release's on after it."""

import base64
import io
import json
import zipfile
from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import Any

from course_utils.notebook_file.as_released import fingerprint
from course_utils.notebook_file.manifest import MANIFEST_FILE
from course_utils.notebook_file.markers import PACKED_FILES
from course_utils.notebook_file.reading import read_cell
from course_utils.student.updating.sections import Stored

COLAB_FILE = "course_utils/colab.json"
_NO_FILES = '_packed_course_files = ""'


@dataclass(frozen=True)
class ColabParts:
    """How a release's Colab files differ from its notebooks. The build writes this."""

    # With no files packed into it.
    first_cell: dict[str, Any]
    closing: str
    closing_on_colab: str
    # By notebook: the names of the files that it carries, and its manifest.
    files: dict[str, list[str]]
    manifests: dict[str, str]

    @classmethod
    def of(cls, release: Mapping[str, bytes]) -> "ColabParts":
        stored = json.loads(release[COLAB_FILE])
        return cls(**{name: stored[name] for name in cls.__dataclass_fields__})

    def is_in(self, cells: list[Stored]) -> bool:
        texts = map(_text, cells)
        return any(PACKED_FILES.search(text) or self.closing_on_colab in text for text in texts)

    def taken_off(self, cells: list[Stored], released: Container[int]) -> list[Stored]:
        """Make an ordinary notebook's cells. A first cell that the student typed in stays."""
        return [
            _replaced(cell, self.closing_on_colab, self.closing)
            for cell in cells
            if not (_carries_files(cell) and fingerprint(read_cell(cell).source) in released)
        ]

    def put_on(self, cells: list[Stored], name: str, release: Mapping[str, bytes]) -> list[Stored]:
        if not any(map(_carries_files, cells)):
            cells = [self.first_cell, *cells]
        packed, result = self._packed(name, release), []
        for cell in cells:
            cell = _replaced(cell, self.closing, self.closing_on_colab)
            if _carries_files(cell):
                filled = _NO_FILES.replace('""', f'"{packed}"')
                text = read_cell(cell).source.replace(_NO_FILES, filled)
                cell = _replaced(cell, _text(cell), text)
            # Colab keeps a cell's id only in its metadata.
            result.append(cell | {"metadata": (cell.get("metadata") or {}) | {"id": cell["id"]}})
        return result

    def _packed(self, name: str, release: Mapping[str, bytes]) -> str:
        files = {file: release[file] for file in self.files[name]}
        files[MANIFEST_FILE] = self.manifests[name].encode()
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for file, data in files.items():
                # A bare ZipInfo has a fixed date, so a second update changes nothing.
                archive.writestr(zipfile.ZipInfo(file), data, zipfile.ZIP_DEFLATED)
        return base64.b64encode(buffer.getvalue()).decode()


def _text(cell: Stored) -> str:
    return "".join(cell.get("source") or "")


def _carries_files(cell: Stored) -> bool:
    return _NO_FILES in read_cell(cell).source


def _replaced(cell: Stored, old: str, new: str) -> Stored:
    text = _text(cell).replace(old, new)
    return cell if text == _text(cell) else cell | {"source": text.splitlines(keepends=True)}
