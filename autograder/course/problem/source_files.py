"""List what an author put in a folder, without what Python and editors leave there."""

import codecs
import hashlib
import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path

_LITTER = (".*", "__pycache__", "*.pyc", "*~", "#*#", "Thumbs.db", "desktop.ini")


def source_files(folder: Path) -> Iterator[Path]:
    """Yield the files at any depth, in order of name, without hidden files and caches."""
    for path in sorted(folder.glob("*")):
        if not any(fnmatchcase(path.name, pattern) for pattern in _LITTER):
            yield from source_files(path) if path.is_dir() else [path]


def source_digest(folder: Path) -> str:
    """Digest a folder's source alike on every system, whichever line endings it was saved with."""
    files = {os.fsencode(p.relative_to(folder).as_posix()): p for p in source_files(folder)}
    digest = hashlib.sha256()
    for name in sorted(files):
        content = files[name].read_bytes().removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
        digest.update(name + hashlib.sha256(content).digest())
    return digest.hexdigest()
