"""Split a notebook, a folder or a zip into one submission for each student."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from autograder.errors import UserError
from autograder.intake import kinds, limits
from autograder.intake.clutter import is_junk
from autograder.intake.files import File, in_zip, on_disk, printable
from autograder.intake.limits import Refused
from autograder.intake.lms import GRADESCOPE_METADATA, Groups, is_lms_name, read_download
from autograder.intake.submission import Class, Member, Origin, Submission
from course_utils.saved.manifest import HAND_IN_FILE
from course_utils.saved.markers import START_PAGE

_UPLOAD_SUFFIX = re.compile(r"(\.ipynb.*|\.zip|\.rar|\.7z|\.tar|\.tar\.gz|\.tgz)$", re.I)
_DISGUISE = re.compile(r"(?<=.)(\.json|\.txt|(\.tar)?\.(xz|bz2|gz|zst)|\.zip\b.*)$", re.I)
_COPY_SUFFIX = re.compile(r"( ?\(\d+\)|-\d|-Copy\d+)$")
_BY_PRODUCT = re.compile(rf"Untitled|{START_PAGE}|{Path(HAND_IN_FILE).stem}\b")


def _plain(student: str, files: list[File]) -> Submission:
    return Submission(student, files, Origin("folder", (Member(student),)))


@contextmanager
def open_class(path: Path, notebook_names: Sequence[str]) -> Iterator[Class]:
    path = path.resolve()
    if path.is_dir():
        groups = _listing(path)
        while wrapper := _wrapper(groups, notebook_names):
            groups = _listing(path := path / wrapper)
        folders = {name for name in groups if (path / name).is_dir()}
        yield _split(path.name, groups, folders, notebook_names)
    elif _is_zip(path):
        with path.open("rb") as stream:
            try:
                groups = _unwrapped(in_zip(stream, (), whole_class=True), notebook_names)
            except Refused as refusal:
                raise UserError(f"{path} {refusal}") from None
            yield _split(path.stem, groups, _folders(groups), notebook_names)
    else:
        yield Class([_plain(_student(path.name), list(on_disk(path, (path.name,))))])


def _is_zip(path: Path) -> bool:
    (file,) = on_disk(path, (path.name,))
    start = kinds.start_of(file)
    if path.suffix.lower() == ".zip":
        return not kinds.is_notebook(start)
    return kinds.is_zip(start) and ".ipynb" not in path.name.lower()


def _is_download(files: Sequence[File], notebook_names: Sequence[str]) -> bool:
    """Whether what would pass for one student's zip is an LMS's zip of several."""
    with suppress(RecursionError):
        groups = _unwrapped(kinds.listed_in(files[0]) if len(files) == 1 else [], notebook_names)
        if GRADESCOPE_METADATA in groups:
            return sum(name.startswith("submission_") for name in _folders(groups)) > 1
        submissions, _ = read_download(groups)
        return len({m.name or m.id for s in submissions for m in s.origin.members}) > 1
    return False


def _unwrapped(files: Iterable[File], notebook_names: Sequence[str]) -> Groups:
    groups = _by_top(files)
    while wrapper := _wrapper(groups, notebook_names):
        groups = _inside(groups[wrapper])
    return groups


def _listing(folder: Path) -> Groups:
    tops = sorted(top for top in folder.iterdir() if not is_junk(top.name))
    # One file past the limit is enough to refuse an upload.
    return {top.name: list(islice(on_disk(top, (top.name,)), limits.FILES + 1)) for top in tops}


def _by_top(files: Iterable[File]) -> Groups:
    groups: Groups = {}
    for file in files:
        if not is_junk(file.parts[0]):
            groups.setdefault(file.parts[0], []).append(file)
    return groups


def _inside(files: Sequence[File]) -> Groups:
    return _by_top(replace(file, parts=file.parts[1:]) for file in files if file.parts[1:])


def _folders(groups: Groups) -> set[str]:
    return {name for name, files in groups.items() if any(file.parts[1:] for file in files)}


def _uploads(groups: Groups) -> tuple[list[str], list[str]]:
    """The names of loose notebooks, and of the folders and archives that could be a student's."""
    folders = _folders(groups)
    names = [
        name
        for name, files in groups.items()
        if any(_UPLOAD_SUFFIX.search(file.parts[-1]) for file in files if not file.aside)
        and (name in folders or not _BY_PRODUCT.match(name))
    ]
    loose = [name for name in names if name not in folders and ".ipynb" in name.lower()]
    return loose, [name for name in names if name not in loose]


def _wrapper(groups: Groups, notebook_names: Sequence[str]) -> str:
    """The folder around the whole class, which zipping or unzipping it often adds."""
    loose, packed = _uploads(groups)
    if loose or len(packed) != 1 or _folders(groups) != set(packed) or is_lms_name(packed[0]):
        return ""
    inner = _inside(groups[packed[0]])
    loose, students = _uploads(inner)
    is_class = len(students) > 1 or len(loose) > 2 * len(notebook_names) + 2
    is_class = is_class and not _is_one_students(inner, notebook_names)
    is_download = any(map(is_lms_name, inner))
    return packed[0] if is_class or is_download or _wrapper(inner, notebook_names) else ""


def _is_one_students(groups: Groups, notebook_names: Sequence[str]) -> bool:
    """The course's notebooks lie loose under their own names, with next to nothing beside them."""
    loose, packed = _uploads(groups)
    stems = [_COPY_SUFFIX.sub("", _student(name)) for name in loose]
    own = set(stems) & set(notebook_names)
    strangers = len(packed) + sum(stem not in own for stem in stems)
    return strangers < min(len(own), 2)


def _student(file_name: str) -> str:
    return printable(_UPLOAD_SUFFIX.sub("", file_name) or file_name)


def _split(whole: str, groups: Groups, folders: set[str], notebook_names: Sequence[str]) -> Class:
    from_lms, groups = read_download(groups)
    everything = [file for files in groups.values() for file in files]
    if not from_lms and _is_one_students(groups, notebook_names):
        return Class([_plain(printable(whole), everything)])
    found = Class()
    by_student: dict[str, list[File]] = defaultdict(list)
    for name, files in groups.items():
        if name in folders or _UPLOAD_SUFFIX.search(name):
            by_student[printable(name) if name in folders else _student(name)] += files
        elif kinds.is_upload(files[0]):
            by_student[printable(_DISGUISE.sub("", name))] += files
        else:
            found.ignored.append(printable(name))
    if from_lms:
        # The download itself, left where it was unzipped.
        for name in [n for n, files in by_student.items() if _is_download(files, notebook_names)]:
            found.ignored.append(f"{by_student.pop(name)[0].name} (a download of several students)")
    elif by_student and all(_is_download(files, notebook_names) for files in by_student.values()):
        names = ", ".join(files[0].name for files in by_student.values())
        raise UserError(
            f"{printable(whole)} holds a download of several students: {names}. "
            "Grade that zip itself, after taking it out of any zip around it."
        )
    # A folder that a TA adds under a student's id joins that student's upload.
    joined = [replace(s, files=s.files + by_student.pop(s.student, [])) for s in from_lms]
    plain = [_plain(*item) for item in by_student.items()]
    found.submissions = sorted(joined + plain, key=lambda submission: submission.student)
    return found
