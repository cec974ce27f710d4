"""List what an author put in a folder, without what Python and editors leave there."""

from collections.abc import Iterator
from pathlib import Path


def source_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.glob("*")):
        if not path.name.startswith(".") and path.name != "__pycache__":
            yield from source_files(path) if path.is_dir() else [path]
