"""Find the notebooks among one student's files, by their content and within the limits."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field

from autograder.intake import limits
from autograder.intake.files import (
    POINTS_OUTSIDE,
    ZIP_ERRORS,
    File,
    in_zip,
    raise_if_the_disks_fault,
)
from autograder.intake.limits import Refused, too_large
from course_utils.saved import markers
from course_utils.saved.reading import Cell, Unreadable, read_cells

_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz")
_LEAD_IN = b"\0\xef\xbb\xbf\xff\xfe \t\r\n"


@dataclass(frozen=True)
class Notebook:
    name: str
    modified: float
    cells: list[Cell]


@dataclass(frozen=True)
class BadFile:
    """`declared` is the notebook that its remains say it was, if they do."""

    name: str
    cause: str
    declared: str = ""


@dataclass
class Contents:
    notebooks: list[Notebook] = field(default_factory=list)
    bad: list[BadFile] = field(default_factory=list)
    others: list[str] = field(default_factory=list)


def unpack(files: Sequence[File]) -> Contents:
    unpacker = _Unpacker()
    if len(files) > limits.FILES:
        return Contents(bad=[BadFile(files[0].name.partition("/")[0], str(_too_many_files()))])
    unpacker.take_all(files, depth=0)
    return unpacker.contents


def _too_many_files() -> Refused:
    return Refused(f"holds more than {limits.FILES:,} files. Hand in only the notebooks.")


class _Unpacker:
    def __init__(self) -> None:
        self.contents = Contents()
        self._bytes_left, self._files_left = limits.UNPACKED_SIZE, limits.FILES

    def take_all(self, files: Sequence[File], depth: int) -> None:
        # Smallest first, so that one huge file cannot use up the room of real work.
        for file in sorted(files, key=lambda file: file.size):
            try:
                self._take(file, depth)
            except Refused as refusal:
                self.contents.bad.append(BadFile(file.name, str(refusal)))

    def _take(self, file: File, depth: int) -> None:
        if file.objection:
            raise Refused(file.objection)
        name, start = file.parts[-1].lower(), self._read(file, 512)
        named_notebook = ".ipynb" in name
        if name.endswith(".zip") or (start.startswith(b"PK\3\4") and named_notebook):
            self._take_zip(file, depth + 1)
        elif named_notebook or start.lstrip(_LEAD_IN).startswith(b"{"):
            self._take_notebook(file, named_notebook)
        elif name.endswith(_OTHER_ARCHIVES):
            raise Refused("is an archive, but not a zip. Unpack it, or hand in a zip.")
        else:
            self.contents.others.append(file.name)

    def _read(self, file: File, size: int) -> bytes:
        try:
            with file.open() as stream:
                return stream.read(size)
        except (*ZIP_ERRORS, OSError) as error:
            raise_if_the_disks_fault(error, file.name)
            raise Refused("is damaged inside its zip. Zip the notebooks again.") from None

    def _read_whole(self, file: File, limit: int) -> bytes:
        if file.size > limit:
            raise too_large("is over", limit)
        if file.size > self._bytes_left:
            raise too_large("takes the unpacked upload past", limits.UNPACKED_SIZE)
        self._bytes_left -= file.size
        return self._read(file, file.size + 1)

    def _take_zip(self, file: File, depth: int) -> None:
        if depth > limits.ZIP_NESTING:
            raise Refused(f"lies inside {limits.ZIP_NESTING} other zips. Hand in a single zip.")
        files = in_zip(io.BytesIO(self._read_whole(file, limits.UPLOAD_SIZE)), file.parts)
        if any(inner.objection == POINTS_OUTSIDE for inner in files):
            raise Refused(f"has an entry that {POINTS_OUTSIDE}")
        if len(files) > self._files_left:
            raise _too_many_files()
        if sum(inner.size for inner in files) > self._bytes_left:
            raise too_large("unpacks to more than", limits.UNPACKED_SIZE)
        self._files_left -= len(files)
        self.take_all(files, depth)

    def _take_notebook(self, file: File, named_notebook: bool) -> None:
        data = self._read_whole(file, limits.NOTEBOOK_SIZE)
        try:
            if sum(data.count(mark) for mark in b",[{") > limits.JSON_VALUES:
                raise Unreadable("holds millions of lines. Clear its outputs, and save it again.")
            cells = read_cells(data)
            if len(cells) > limits.CELLS:
                raise Unreadable(f"has more than {limits.CELLS:,} cells. Remove the spare ones.")
            if sum(len(cell.source) for cell in cells if cell.kind == "code") > limits.CODE_SIZE:
                raise Unreadable(str(too_large("has code past", limits.CODE_SIZE)))
        except Unreadable as cause:
            found = markers.NOTEBOOK.search(data.replace(b"\0", b"").decode("latin-1"))
            if found or named_notebook:
                self.contents.bad.append(BadFile(file.name, str(cause), found[1] if found else ""))
            else:
                self.contents.others.append(file.name)
        else:
            self.contents.notebooks.append(Notebook(file.name, file.modified, cells))
