"""Split a notebook, a folder or a zip into one submission for each student."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path

from autograder.errors import UserError
from autograder.intake import limits
from autograder.intake.files import File, in_zip, is_junk, on_disk, printable
from autograder.intake.limits import Refused
from autograder.intake.lms import GRADESCOPE_METADATA, is_lms_name, read_download
from autograder.intake.submission import Class, Member, Origin, Submission
from course_utils.saved.manifest import HAND_IN_FILE

_UPLOAD_SUFFIX = re.compile(r"(\.ipynb.*|\.zip|\.rar|\.7z|\.tar|\.tar\.gz|\.tgz)$", re.I)


def _plain(student: str, files: list[File]) -> Submission:
    return Submission(student, files, Origin("folder", (Member(student),)))


@contextmanager
def open_class(path: Path, notebook_names: Sequence[str]) -> Iterator[Class]:
    path = path.resolve()
    if path.is_dir():
        inside = [top for top in path.iterdir() if not is_junk(top.name)]
        if len(inside) == 1 and (inside[0] / GRADESCOPE_METADATA).is_file():
            path = inside[0]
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
        yield Class([_plain(_student(path.name), list(on_disk(path, (path.name,))))])


def _unwrapped(files: list[File], notebook_names: Sequence[str]) -> list[File]:
    """Zipping a class's folder puts that folder around the students."""
    while len({file.parts[0] for file in files}) == 1 and all(len(f.parts) > 1 for f in files):
        inner = [replace(file, parts=file.parts[1:]) for file in files]
        uploads = [file for file in inner if _UPLOAD_SUFFIX.search(file.parts[-1])]
        lone = _is_one_students(inner, notebook_names) or len(uploads) <= 1
        if is_lms_name(files[0].parts[0]) or (
            lone and not any(is_lms_name(f.parts[0]) for f in inner)
        ):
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
    from_lms, groups = read_download(groups)
    everything = [file for files in groups.values() for file in files]
    if not from_lms and _is_one_students(everything, notebook_names):
        return Class([_plain(printable(whole), everything)])
    found = Class()
    by_student: dict[str, list[File]] = defaultdict(list)
    for name, files in groups.items():
        if name in folders or _UPLOAD_SUFFIX.search(name):
            by_student[printable(name) if name in folders else _student(name)] += files
        else:
            found.ignored.append(printable(name))
    # A folder that a TA adds under a student's id joins that student's upload.
    joined = [replace(s, files=s.files + by_student.pop(s.student, [])) for s in from_lms]
    plain = [_plain(*item) for item in by_student.items()]
    found.submissions = sorted(joined + plain, key=lambda submission: submission.student)
    return found
