"""Find a student's homework folder, and the notebooks in it."""

from datetime import datetime
from pathlib import Path

from course_utils.notebook_file.manifest import BACKUP_FOLDER, MANIFEST_FILE

# The folder that holds this course_utils.
STUDENT_FOLDER = Path(__file__).resolve().parents[2]


def homework_folder() -> Path:
    """Return the working folder if it is a homework's, or else the one that holds this library."""
    return Path.cwd() if Path(MANIFEST_FILE).is_file() else STUDENT_FOLDER


def notebook_paths(folder: Path) -> list[Path]:
    """List the notebooks in the folder, and in the folders directly inside it."""

    def is_hidden(path: Path) -> bool:
        top = path.relative_to(folder).parts[0]
        return top == BACKUP_FOLDER or top.startswith(".") or path.name.startswith(".")

    paths = [*folder.glob("*.ipynb"), *folder.glob("*/*.ipynb")]
    return sorted(path for path in paths if not is_hidden(path))


def new_backup_folder(folder: Path) -> Path:
    """Make a folder for what is about to be replaced. The grader never looks in it."""
    backup = folder / BACKUP_FOLDER / f"{datetime.now():%Y-%m-%d_%H-%M-%S_%f}"
    backup.mkdir(parents=True, exist_ok=True)
    return backup
