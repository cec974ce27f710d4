"""Replace a folder's files so that a kill at any moment leaves each one whole, old or new."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from course_utils.files import write_whole
from course_utils.notebook_file.manifest import CHECKS_FOLDER
from course_utils.student.folder import new_backup_folder

_LIBRARY = "course_utils"
# Python prefers a package to a module of the same name, so this runs only while there is none.
STAND_IN_FILE = f"{_LIBRARY}.py"
_STAND_IN = '''\
"""An update left this here. If that was cut short, this puts the course_utils folder in place."""

import importlib
import runpy
import sys
from pathlib import Path

folder = Path(__file__).parent
(folder / {draft!a}).rename(folder / "course_utils")
importlib.invalidate_caches()
if __name__ == "__main__":
    runpy.run_module("course_utils", run_name="__main__")
else:
    del sys.modules["course_utils"]
    importlib.import_module("course_utils")
'''


class SavedMeanwhile(Exception):
    """A notebook has changed since the update read it."""


def differing(folder: Path, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Keep the files that the folder lacks, or holds with other contents."""
    return {
        name: data
        for name, data in files.items()
        if not (folder / name).is_file() or (folder / name).read_bytes() != data
    }


def replace_files(folder: Path, files: Mapping[str, bytes], as_read: Mapping[str, bytes]) -> Path:
    """Write those of the files that differ, after a backup of them. Return the backup's folder.

    `as_read` holds the student's notebooks from which the new ones were made.
    """
    changed = differing(folder, files)
    backup = new_backup_folder(folder)
    drafts = backup / "new"
    # Half of one library and half of another might not start, so it is replaced as a whole.
    library = {name: data for name, data in files.items() if name.startswith(f"{_LIBRARY}/")}
    is_new_library = not library.keys().isdisjoint(changed)
    outside_library = [name for name in changed if name not in library]
    for name in outside_library:
        if (folder / name).is_file():
            (backup / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(folder / name, backup / name)
    to_write = changed | library if is_new_library else changed
    for name, data in to_write.items():
        (drafts / name).parent.mkdir(parents=True, exist_ok=True)
        (drafts / name).write_bytes(data)
    # The checks go last: their record tells a second try which cells were the old release's.
    for name in sorted(outside_library, key=lambda name: name.startswith(CHECKS_FOLDER)):
        if name in as_read and (folder / name).read_bytes() != as_read[name]:
            raise SavedMeanwhile(f"{name} was saved while it ran")
        _move_into_place(drafts / name, folder / name)
    if is_new_library:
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
    """No portable call swaps two folders, so a stand-in covers the time between two renames."""
    draft = drafts / _LIBRARY
    stand_in = _STAND_IN.format(draft=draft.relative_to(folder).as_posix())
    write_whole(folder / STAND_IN_FILE, stand_in.encode())
    if (folder / _LIBRARY).exists():
        (folder / _LIBRARY).rename(backup / _LIBRARY)
    draft.rename(folder / _LIBRARY)
    (folder / STAND_IN_FILE).unlink()
