"""Tell a file's type by its first bytes, since students rename files to get them uploaded."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from course_utils.engine.upload import limits
from course_utils.engine.upload.files import ZIP_ERRORS, File
from course_utils.engine.upload.zips import in_zip, raise_if_the_disks_fault

START_SIZE = 512
_BOMS_AND_SPACES = b"\0\xef\xbb\xbf\xff\xfe \t\r\n"
# How rar, 7z, xz, gzip, bzip2, zstd and tar begin. No library is used for this, since the hand-in
# runs it on students' machines, where it cannot install one.
_ARCHIVE = re.compile(
    rb"Rar!\x1a|7z\xbc\xaf|\xfd7zXZ|\x1f\x8b|BZh\d1AY|\(\xb5/\xfd|(?s:.{257})ustar"
)
_ARCHIVE_NAME = re.compile(r"\.(rar|7z|tar|gz|tgz)$", re.I)
_PACKED_DATA = re.compile(
    r"\.(csv|tsv|npy|pkl|pickle|joblib|rds|rdata|svgz)(\.(gz|bz2|xz|zst))?$", re.I
)


def start_of(file: File) -> bytes:
    """Read a file's first bytes, or nothing if it cannot be read."""
    if file.refusal:
        return b""
    with suppress(PermissionError):
        try:
            with file.open() as stream:
                return stream.read(START_SIZE)
        except (*ZIP_ERRORS, OSError) as error:
            raise_if_the_disks_fault(error, file.name)
    return b""


@contextmanager
def files_inside(file: File) -> Iterator[list[File]]:
    """List the files in a sound zip. Any other file has none."""
    with ExitStack() as stack:
        inside = []
        if file.size <= limits.UPLOAD_SIZE and is_zip(start_of(file)):
            with suppress(limits.Refused):
                inside = in_zip(stack.enter_context(file.open()), ())
        yield inside


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\3\4", b"PK\5\6"))


def is_json(start: bytes) -> bool:
    return start.lstrip(_BOMS_AND_SPACES).startswith(b"{")


def is_notebook(start: bytes) -> bool:
    keys = rb'"(cells|nbformat|worksheets|kernelspec)"'
    return is_json(start) and bool(re.search(keys, start.replace(b"\0", b"")))


def is_other_archive(name: str, start: bytes) -> bool:
    """Recognise an archive that is no zip, and may hold work."""
    is_archive = _ARCHIVE.match(start) or _ARCHIVE_NAME.search(name)
    return bool(is_archive) and not _PACKED_DATA.search(name)


def hold_work(files: Iterable[File]) -> bool:
    """Tell a renamed zip of notebooks from a .docx, .xlsx or .npz, which are zips too."""
    return any(re.search(r"\.ipynb|\.zip$", file.parts[-1], re.I) for file in files)


def is_upload(file: File) -> bool:
    """Tell whether a file is a notebook, or an archive that may hold one."""
    start = start_of(file)
    with files_inside(file) as inside:
        return is_notebook(start) or is_other_archive(file.name, start) or hold_work(inside)
