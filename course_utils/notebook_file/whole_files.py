"""Write a student's files so that neither a kill nor a full disk leaves half of one."""

from datetime import datetime
from pathlib import Path

from course_utils.notebook_file.manifest import BACKUP_FOLDER


def write_whole(file: Path, data: bytes) -> None:
    """Write the file. An earlier one stays as it is until this one is complete."""
    draft = file.with_name(f"{file.name}.part")
    try:
        draft.write_bytes(data)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def new_backup_folder(folder: Path) -> Path:
    """Make a folder for what is about to be replaced. The grader never looks in it."""
    backup = folder / BACKUP_FOLDER / f"{datetime.now():%Y-%m-%d_%H-%M-%S_%f}"
    backup.mkdir(parents=True, exist_ok=True)
    return backup
