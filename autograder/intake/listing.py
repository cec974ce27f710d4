"""Step 1 of intake: list the files of a download, whether it is a folder, a zip or one file."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import IO

from autograder.records.uploads import Entries
from course_utils.engine.upload import clutter, file_types
from course_utils.engine.upload.files import File
from course_utils.engine.upload.limits import Refused
from course_utils.engine.upload.zips import in_zip
from course_utils.errors import UserError
from course_utils.notes import NoteKind


@dataclass(frozen=True)
class Listing:
    """Every file under a folder or in a zip, without clutter."""

    name: str
    files: list[File]
    # The path of each folder on disk. One with no files may still stand for a student.
    folders: list[tuple[str, ...]] = field(default_factory=list)
    is_single_file: bool = False

    @cached_property
    def entries(self) -> Entries:
        entries: Entries = {parts[0]: [] for parts in self.folders if len(parts) == 1}
        for file in self.files:
            entries.setdefault(file.parts[0], []).append(file)
        return {name: files for name, files in entries.items() if not clutter.is_clutter(name)}

    def has_files_under(self, name: str) -> bool:
        return any(len(file.parts) > 1 for file in self.entries[name])

    def is_folder(self, name: str) -> bool:
        return self.has_files_under(name) or (name,) in self.folders

    def inside(self, folder: str) -> "Listing":
        files = [
            replace(file, parts=file.parts[1:]) for file in self.entries[folder] if file.parts[1:]
        ]
        folders = [parts[1:] for parts in self.folders if parts[:1] == (folder,)]
        return Listing(folder, files, folders)


@contextmanager
def open_listing(path: Path) -> Iterator[Listing]:
    """List what a TA gave `statml grade`. The files can be read until the block ends."""
    path = path.resolve()
    if path.is_dir():
        yield list_folder(path)
        return
    file = _file(path, (path.name,), path.stat())
    if _is_zip(file):
        with path.open("rb") as stream:
            try:
                files = in_zip(stream, (), whole_class=True)
            except Refused as refusal:
                raise UserError(str(refusal.note(str(path)))) from None
            yield Listing(path.stem, files)
    else:
        yield Listing(path.name, [file], is_single_file=True)


def _is_zip(file: File) -> bool:
    name, start = file.name.lower(), file_types.start_of(file)
    if name.endswith(".zip"):
        return not file_types.is_notebook(start)
    return file_types.is_zip(start) and ".ipynb" not in name


def list_folder(root: Path) -> Listing:
    """List a folder on disk. Links are not followed, since one could lead to the answer key."""
    listing = Listing(root.name, [])
    pending: list[tuple[Path, tuple[str, ...], bool]] = [(root, (), False)]
    while pending:
        path, parts, is_hidden = pending.pop()
        try:
            # Unlike Path.is_dir, this does not raise for a link to a place that is closed to us.
            if os.path.isdir(path):  # noqa: PTH112
                listing.folders.append(parts)
            status = path.lstat()
            if stat.S_ISDIR(status.st_mode):
                pending += [
                    (path / name, (*parts, name), is_hidden or clutter.hides_work(name))
                    for name in _names_worth_a_look(path, is_hidden)
                ]
            elif not is_hidden or ".ipynb" in path.name.lower():
                listing.files.append(replace(_file(path, parts, status), is_hidden=is_hidden))
        except PermissionError:
            if path == root:
                raise
            if not is_hidden:
                listing.files.append(
                    File(parts, 0, 0, partial(_open, path), NoteKind.NO_PERMISSION)
                )
    return listing


def _names_worth_a_look(folder: Path, is_hidden: bool) -> list[str]:
    names = sorted(os.listdir(folder), reverse=True)  # noqa: PTH208
    in_environment = clutter.is_environment(names)
    if is_hidden:
        # A student's copy of course_utils is hidden, and its many modules are never work.
        names = [name for name in names if not name.endswith(".py")]
    return [name for name in names if not clutter.is_never_work(name, in_environment)]


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _file(path: Path, parts: tuple[str, ...], status: os.stat_result) -> File:
    refusal = None if stat.S_ISREG(status.st_mode) else NoteKind.NOT_A_REGULAR_FILE
    return File(parts, status.st_size, status.st_mtime, partial(_open, path), refusal)
