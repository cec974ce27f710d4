"""Replace the last build in a folder, without losing a file that someone added or edited."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from autograder.release.packing import Files, write_files
from course_utils.errors import UserError

_BUILT_PATHS = (
    "student",
    "student.zip",
    "colab",
    "grading",
    "handout",
    "handout.html",
    "answer_key",
    "answer_key.html",
)
# It holds the digest of each file that the last build wrote.
_DIGESTS_FILE = ".built.json"
# Programs leave these behind, and nobody misses them.
_DISPOSABLE = {
    "__pycache__",
    ".ipynb_checkpoints",
    ".OTTER_LOG",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
}


def refuse_to_lose_work(out: Path) -> None:
    """Raise an error if a new build would replace a file that the last build did not write."""
    file = out / _DIGESTS_FILE
    digests = json.loads(file.read_bytes()) if file.is_file() else {}
    for path in _files_to_replace(out):
        if digests.get(path.relative_to(out).as_posix()) != _digest(path.read_bytes()):
            raise UserError(
                f"{path} was added or changed since the last build, which would replace it. "
                "Move it away, or choose another --out."
            )


def replace_build(out: Path, files: Files) -> None:
    # Windows cannot remove an open file. That must stop us while the old digests are still there.
    for path in _files_to_replace(out):
        path.unlink()
    for name in _BUILT_PATHS:
        shutil.rmtree(out / name, ignore_errors=True)
    digests = json.dumps({name: _digest(data) for name, data in files.items()})
    write_files(out, {_DIGESTS_FILE: digests.encode()} | files)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _files_to_replace(out: Path) -> Iterator[Path]:
    for name in _BUILT_PATHS:
        for path in (out / name, *(out / name).rglob("*")):
            if path.is_file() and not _DISPOSABLE & set(path.relative_to(out).parts):
                yield path
