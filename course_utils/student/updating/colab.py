"""Turn a notebook into a Colab file, and back.

The build makes Colab files with this. An update takes a Colab file's own parts off before a merge,
and puts the new release's on after it.
"""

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
from course_utils.notebook_file.reading import metadata_of, read_cell
from course_utils.student.updating.sections import StoredCell

COLAB_FILE = "course_utils/colab.json"
_NO_FILES = '_packed_course_files = ""'
_UNIX = 3


@dataclass(frozen=True)
class ColabParts:
    """How a release's Colab files differ from its notebooks. The build writes this."""

    # With no files packed into it.
    first_cell: dict[str, Any]
    # A notebook's last words, and those that take their place.
    closing: str
    closing_on_colab: str
    # By notebook: the names of the files that it carries, and its manifest.
    files: dict[str, list[str]]
    manifests: dict[str, str]

    @classmethod
    def of(cls, release: Mapping[str, bytes]) -> "ColabParts":
        """Read a release's parts. A later release may have fields that this code does not know."""
        stored = json.loads(release[COLAB_FILE])
        return cls(**{name: stored[name] for name in cls.__dataclass_fields__})

    def is_in(self, cells: list[StoredCell]) -> bool:
        """Tell whether these are the cells of a Colab file."""
        texts = map(_text, cells)
        return any(PACKED_FILES.search(text) or self.closing_on_colab in text for text in texts)

    def taken_off(self, cells: list[StoredCell], released: Container[int]) -> list[StoredCell]:
        """Make an ordinary notebook's cells. A first cell that the student typed in stays."""
        return [
            _replaced(cell, self.closing_on_colab, self.closing)
            for cell in cells
            if not (_carries_files(cell) and fingerprint(read_cell(cell).source) in released)
        ]

    def put_on(
        self, cells: list[StoredCell], name: str, release: Mapping[str, bytes]
    ) -> list[StoredCell]:
        """Make a Colab file's cells from those of the notebook with this name."""
        if not any(map(_carries_files, cells)):
            cells = [self.first_cell, *cells]
        with_files = _NO_FILES.replace('""', f'"{self._packed(name, release)}"')
        colab_cells = []
        for cell in cells:
            cell = _replaced(cell, self.closing, self.closing_on_colab)
            if _carries_files(cell):
                # Reading a cell leaves out any files that it carried before.
                text = read_cell(cell).source.replace(_NO_FILES, with_files)
                cell = _replaced(cell, _text(cell), text)
            # Colab keeps a cell's id only in its metadata.
            metadata = metadata_of(cell) | {"id": cell["id"]}
            colab_cells.append(cell | {"metadata": metadata})
        return colab_cells

    def _packed(self, name: str, release: Mapping[str, bytes]) -> str:
        files = {file: release[file] for file in self.files[name]}
        files[MANIFEST_FILE] = self.manifests[name].encode()
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for file, data in files.items():
                # With a fixed date and system, the same files give the same zip everywhere.
                member = zipfile.ZipInfo(file)
                member.create_system = _UNIX
                archive.writestr(member, data, zipfile.ZIP_DEFLATED)
        return base64.b64encode(buffer.getvalue()).decode()


def _text(cell: StoredCell) -> str:
    return "".join(cell.get("source") or "")


def _carries_files(cell: StoredCell) -> bool:
    return _NO_FILES in read_cell(cell).source


def _replaced(cell: StoredCell, old: str, new: str) -> StoredCell:
    text = _text(cell).replace(old, new)
    return cell if text == _text(cell) else cell | {"source": text.splitlines(keepends=True)}
