"""Replace a folder's files so that a kill at any moment leaves each one whole, old or new."""

import os
import shutil
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from course_utils.saved.manifest import BACKUP_FOLDER, CHECKS_FOLDER

_LIBRARY = "course_utils"


def differing(folder: Path, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Keep the files that the folder lacks, or holds with other contents."""
    return {
        name: data
        for name, data in files.items()
        if not (folder / name).is_file() or (folder / name).read_bytes() != data
    }


def replace_files(folder: Path, files: Mapping[str, bytes]) -> Path:
    """Write those of the files that differ, after a backup of them. Return the backup's folder."""
    changed = differing(folder, files)
    backup = folder / BACKUP_FOLDER / f"{datetime.now():%Y-%m-%d_%H-%M-%S_%f}"
    drafts = backup / "new"
    # Half of one library and half of another might not start, so it is replaced as a whole.
    is_new_library = any(name.startswith(f"{_LIBRARY}/") for name in changed)
    library = {
        n: data for n, data in files.items() if is_new_library and n.startswith(f"{_LIBRARY}/")
    }
    single = [name for name in changed if name not in library]
    for name in single:
        if (folder / name).is_file():
            (backup / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(folder / name, backup / name)
    for name, data in (changed | library).items():
        (drafts / name).parent.mkdir(parents=True, exist_ok=True)
        (drafts / name).write_bytes(data)
    # The checks go last: their record tells a second try which cells were the old release's.
    for name in sorted(single, key=lambda name: name.startswith(CHECKS_FOLDER)):
        _move_into_place(drafts / name, folder / name)
    if library:
        _swap_library(folder, backup, drafts)
    shutil.rmtree(drafts, ignore_errors=True)
    return backup


def _move_into_place(draft: Path, file: Path) -> None:
    if file.suffix == ".ipynb" and file.is_file():
        # Which copy is the newest must not change, and JupyterLab must still notice the change.
        saved = file.stat().st_mtime + 1
        os.utime(draft, (saved, saved))
    file.parent.mkdir(parents=True, exist_ok=True)
    draft.replace(file)


def _swap_library(folder: Path, backup: Path, drafts: Path) -> None:
    try:
        if (folder / _LIBRARY).exists():
            (folder / _LIBRARY).rename(backup / _LIBRARY)
    finally:
        if not (folder / _LIBRARY).exists():
            (drafts / _LIBRARY).rename(folder / _LIBRARY)
