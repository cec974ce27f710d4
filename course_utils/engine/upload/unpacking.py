"""Find the notebooks among one student's files, by their content and within the limits."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from course_utils.engine.upload import file_types, limits
from course_utils.engine.upload.files import ZIP_ERRORS, File
from course_utils.engine.upload.limits import Refused, too_large
from course_utils.engine.upload.zips import in_zip, raise_if_the_disks_fault
from course_utils.notebook_file import markers
from course_utils.notebook_file.as_released import RECORD_FILE
from course_utils.notebook_file.copies import SavedNotebook
from course_utils.notebook_file.label import read_label
from course_utils.notebook_file.manifest import CHECKS_FOLDER, MANIFEST_FILE, WRITTEN_ANSWERS_FILE
from course_utils.notebook_file.reading import Cell, Unreadable, read_cells
from course_utils.notes import Note, NoteKind

_NOTEBOOK_NAME = re.compile(r"\.ipynb(\.json|\.txt)?\s*$", re.I)
_SURELY_NO_NOTEBOOK = re.compile(
    r"(?<!\.ipynb)\.(txt|md|py|csv|html|pdf|docx|png|jpe?g|npy|npz)$", re.I
)
# What the course hands out, and what its hand-in or otter's export writes.
_COURSES_OWN = re.compile(
    rf"(^|/)({CHECKS_FOLDER}/[^/]+/([^/]+\.py|{RECORD_FILE})|for_students/.*"
    rf"|README\.md|requirements\.txt|{MANIFEST_FILE}|__zip_filename__)$"
    # An LMS puts its own words before the name of a file that is uploaded by itself.
    rf"|{WRITTEN_ANSWERS_FILE}$"
)


@dataclass(frozen=True)
class BadFile:
    """A file that could not be read, with the reason."""

    name: str
    note: Note
    # The notebook that its remains say it was, if they do.
    declared_name: str = ""

    @property
    def is_denied(self) -> bool:
        return self.note.kind is NoteKind.NO_PERMISSION

    @property
    def could_be_a_notebook(self) -> bool:
        """Whether it may be work. A file that could not be opened is judged by its name."""
        return not (self.is_denied and _SURELY_NO_NOTEBOOK.search(self.name))


@dataclass
class Contents:
    """One student's files, sorted. Only `notebooks` can be graded."""

    notebooks: list[SavedNotebook] = field(default_factory=list)
    hidden_notebooks: list[SavedNotebook] = field(default_factory=list)
    bad_files: list[BadFile] = field(default_factory=list)
    # The names of the rest, without the course's own.
    other_files: list[str] = field(default_factory=list)
    # All but the hidden notebooks, by name, for a TA to open.
    files: dict[str, File] = field(default_factory=dict)


def unpack(files: Sequence[File]) -> Contents:
    """Sort one student's files, looking inside their zips."""
    if len(files) > limits.FILES:
        folder = files[0].name.partition("/")[0]
        note = Note(NoteKind.TOO_MANY_FILES, file=folder, limit=limits.FILES)
        return Contents(bad_files=[BadFile(folder, note)])
    unpacker = _Unpacker()
    unpacker.take_all(files, depth=0)
    return unpacker.contents


def _has_too_many_values(data: bytes) -> bool:
    """Count a JSON text's values by its commas and brackets, without parsing it."""

    def count(text: bytes) -> int:
        return sum(map(text.count, b",[{"))

    if count(data) <= limits.JSON_VALUES:
        return False
    if b"\0" in data:  # In UTF-16, a quote's byte may be half of another character.
        return True
    # Printed lists are full of commas too, so count again outside strings, a piece at a time.
    unescaped = data.replace(b"\\\\", b"").replace(b'\\"', b"")
    total = quotes = 0
    for start in range(0, len(unescaped), limits.MEGABYTE):
        pieces = unescaped[start : start + limits.MEGABYTE].split(b'"')
        outside_strings = pieces[quotes % 2 :: 2]
        total += count(b"".join(outside_strings))
        quotes += len(pieces) - 1
    return total > limits.JSON_VALUES


def _cells_within_limits(data: bytes) -> list[Cell]:
    if _has_too_many_values(data):
        raise Refused(NoteKind.TOO_MUCH_OUTPUT)
    try:
        cells = read_cells(data)
    except Unreadable as reason:
        raise Refused(NoteKind.UNREADABLE_NOTEBOOK, reason=str(reason)) from None
    if len(cells) > limits.CELLS:
        raise Refused(NoteKind.TOO_MANY_CELLS, limit=limits.CELLS)
    if sum(len(cell.source) for cell in cells if cell.kind == "code") > limits.CODE_SIZE:
        raise too_large(NoteKind.TOO_MUCH_CODE, limits.CODE_SIZE)
    return cells


def _read(file: File, size: int) -> bytes:
    if file.refusal:
        raise Refused(file.refusal)
    try:
        with file.open() as stream:
            return stream.read(size)
    except PermissionError:
        raise Refused(NoteKind.NO_PERMISSION) from None
    except (*ZIP_ERRORS, OSError) as error:
        raise_if_the_disks_fault(error, file.name)
        raise Refused(NoteKind.DAMAGED_IN_ZIP) from None


class _Unpacker:
    def __init__(self) -> None:
        self.contents = Contents()
        self._bytes_left, self._files_left = limits.UNPACKED_SIZE, limits.FILES
        # Hidden notebooks have room of their own, so that they crowd out no work.
        self._hidden_bytes_left = limits.NOTEBOOK_SIZE

    def take_all(self, files: Sequence[File], depth: int) -> None:
        # Smallest first, so that one huge file cannot use up the room of real work.
        for file in sorted(files, key=lambda file: file.size):
            try:
                if file.is_hidden:
                    self._take_hidden(file, depth)
                else:
                    self._take(file, depth)
            except Refused as refusal:
                if not file.is_hidden:
                    self._take_bad(file, refusal)

    def _take_bad(self, file: File, refusal: Refused, declared_name: str = "") -> None:
        self.contents.bad_files.append(BadFile(file.name, refusal.note(file.name), declared_name))
        self.contents.files[file.name] = file

    def _take(self, file: File, depth: int) -> None:
        name = file.parts[-1].lower()
        start = _read(file, file_types.START_SIZE)
        if not start and "untitled" in name and not name.endswith(".zip"):
            return  # Some editors make a new notebook as an empty file.
        if file_types.is_zip(start):
            self._take_zip(file, depth + 1, is_named=".zip" in name or ".ipynb" in name)
        elif file_types.is_json(start):
            self._take_notebook(file, is_named=".ipynb" in name or name.endswith(".zip"))
        elif file_types.is_other_archive(name, start):
            raise Refused(NoteKind.NOT_A_ZIP)
        elif name.endswith(".zip"):
            self._take_zip(file, depth + 1, is_named=True)
        elif _NOTEBOOK_NAME.search(name):
            self._take_notebook(file, is_named=True)
        else:
            self._take_other(file)

    def _take_other(self, file: File) -> None:
        if not _COURSES_OWN.search(file.name):
            self.contents.other_files.append(file.name)
            self.contents.files[file.name] = file

    def _take_hidden(self, file: File, depth: int) -> None:
        if file.size > self._hidden_bytes_left:
            return
        self._hidden_bytes_left -= file.size
        data = _read(file, file.size)
        if not file_types.is_zip(data):
            notebook = SavedNotebook(file.name, file.modified, _cells_within_limits(data))
            self.contents.hidden_notebooks.append(notebook)
        elif depth < limits.ZIP_NESTING:
            inside = in_zip(io.BytesIO(data), file.parts)
            notebooks = [inner for inner in inside if _NOTEBOOK_NAME.search(inner.name)]
            del notebooks[limits.FILES :]
            hidden = [replace(inner, is_hidden=file.is_hidden) for inner in notebooks]
            self.take_all(hidden, depth + 1)

    def _read_whole(self, file: File, limit: int) -> bytes:
        if file.size > limit:
            raise too_large(NoteKind.FILE_TOO_LARGE, limit)
        if file.size > self._bytes_left:
            raise too_large(NoteKind.UPLOAD_TOO_LARGE, limits.UNPACKED_SIZE)
        self._bytes_left -= file.size
        return _read(file, file.size + 1)

    def _take_zip(self, file: File, depth: int, is_named: bool) -> None:
        """Look inside a zip. Unless it `is_named` as work, it may be a document or a data set."""
        try:
            files = in_zip(io.BytesIO(self._read_whole(file, limits.UPLOAD_SIZE)), file.parts)
        except Refused:
            # Without an extension, it is no document or data set.
            if is_named or "." not in file.parts[-1]:
                raise
            files = []
        if not (is_named or file_types.hold_work(files)):
            self._take_other(file)
            return
        visible = [inner for inner in files if not inner.is_hidden]
        if depth > limits.ZIP_NESTING:
            raise Refused(NoteKind.ZIP_NESTED_TOO_DEEP, limit=limits.ZIP_NESTING)
        if any(inner.refusal is NoteKind.POINTS_OUTSIDE_ZIP for inner in visible):
            raise Refused(NoteKind.ENTRY_POINTS_OUTSIDE_ZIP)
        if len(files) > self._files_left:
            raise Refused(NoteKind.TOO_MANY_FILES, limit=limits.FILES)
        if sum(inner.size for inner in visible) > self._bytes_left:
            raise too_large(NoteKind.UPLOAD_TOO_LARGE, limits.UNPACKED_SIZE)
        self._files_left -= len(files)
        self.take_all(files, depth)

    def _take_notebook(self, file: File, is_named: bool) -> None:
        """Read a notebook. Unless it `is_named` as one, other JSON is only a stray file."""
        data = self._read_whole(file, limits.NOTEBOOK_SIZE)
        try:
            cells = _cells_within_limits(data)
        except Refused as refusal:
            marker = markers.NOTEBOOK.search(data.replace(b"\0", b"").decode("latin-1"))
            if marker or is_named:
                self._take_bad(file, refusal, marker[1] if marker else "")
            else:
                self._take_other(file)
        else:
            notebook = SavedNotebook(file.name, file.modified, cells, read_label(data))
            self.contents.notebooks.append(notebook)
            self.contents.files[file.name] = file
