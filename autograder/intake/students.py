"""Split a notebook, a folder or a zip into one submission for each student."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from autograder.errors import UserError
from autograder.intake import limits
from autograder.intake.files import ZIP_ERRORS, File, in_zip, is_junk, on_disk, printable
from autograder.intake.limits import Refused
from course_utils.saved.manifest import HAND_IN_FILE

_UPLOAD_SUFFIX = re.compile(r"(\.ipynb.*|\.zip|\.rar|\.7z|\.tar|\.tar\.gz|\.tgz)$", re.I)


@dataclass(frozen=True)
class Submission:
    student: str
    files: list[File]

    def digest(self) -> str:
        """Changes with any file's name, time or content."""
        digest, room = hashlib.sha256(), limits.UPLOAD_SIZE
        for file in self.files:
            digest.update(repr((file.parts, file.size, file.modified)).encode())
            room -= file.size
            if room >= 0 and not file.objection:
                # Reading it for its notebooks will meet the same error, and report it.
                with suppress(*ZIP_ERRORS, OSError), file.open() as stream:
                    while chunk := stream.read(2**20):
                        digest.update(chunk)
        return digest.hexdigest()


@dataclass
class Class:
    submissions: list[Submission] = field(default_factory=list)
    # Loose files that belong to no student.
    ignored: list[str] = field(default_factory=list)


@contextmanager
def open_class(path: Path, notebook_names: Sequence[str]) -> Iterator[Class]:
    path = path.resolve()
    if path.is_dir():
        tops = sorted(top for top in path.iterdir() if not is_junk(top.name))
        folders = {top.name for top in tops if top.is_dir()}
        # One file past the limit is enough to refuse an upload.
        groups = {t.name: list(islice(on_disk(t, (t.name,)), limits.FILES + 1)) for t in tops}
        yield _split(path.name, groups, folders, notebook_names)
    elif path.suffix.lower() == ".zip":
        with path.open("rb") as stream:
            try:
                files = _unwrapped(in_zip(stream, ()), notebook_names)
            except Refused as refusal:
                raise UserError(f"{path} {refusal}") from None
            groups = defaultdict(list)
            for file in files:
                groups[file.parts[0]].append(file)
            folders = {file.parts[0] for file in files if len(file.parts) > 1}
            yield _split(path.stem, groups, folders, notebook_names)
    else:
        yield Class([Submission(_student(path.name), list(on_disk(path, (path.name,))))])


def _unwrapped(files: list[File], notebook_names: Sequence[str]) -> list[File]:
    """Zipping a class's folder puts that folder around the students."""
    while len({file.parts[0] for file in files}) == 1 and all(len(f.parts) > 1 for f in files):
        inner = [replace(file, parts=file.parts[1:]) for file in files]
        uploads = [file for file in inner if _UPLOAD_SUFFIX.search(file.parts[-1])]
        if _is_one_students(inner, notebook_names) or len(uploads) <= 1:
            break
        files = inner
    return files


def _is_one_students(files: Sequence[File], notebook_names: Sequence[str]) -> bool:
    """The course's notebooks lie loose here, and nothing beside them could be another student."""
    loose = [file.parts[0] for file in files if len(file.parts) == 1 and _is_notebook(file)]
    others = (f.parts for f in files if f.parts != (HAND_IN_FILE,) and f.parts[0] not in loose)
    return any(name.startswith(tuple(notebook_names)) for name in loose) and not any(
        _UPLOAD_SUFFIX.search(parts[-1]) for parts in others
    )


def _is_notebook(file: File) -> bool:
    return ".ipynb" in file.parts[-1].lower()


def _student(file_name: str) -> str:
    return printable(_UPLOAD_SUFFIX.sub("", file_name) or file_name)


def _split(
    whole: str, groups: dict[str, list[File]], folders: set[str], notebook_names: Sequence[str]
) -> Class:
    everything = [file for files in groups.values() for file in files]
    if _is_one_students(everything, notebook_names):
        return Class([Submission(printable(whole), everything)])
    found = Class()
    by_student: dict[str, list[File]] = defaultdict(list)
    for name, files in groups.items():
        if name in folders or _UPLOAD_SUFFIX.search(name):
            by_student[printable(name) if name in folders else _student(name)] += files
        else:
            found.ignored.append(printable(name))
    found.submissions = [Submission(*item) for item in sorted(by_student.items())]
    return found
