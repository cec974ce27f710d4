"""Find the notebooks in a student's folder."""

from pathlib import Path

from course_utils.notebook_file.manifest import BACKUP_FOLDER


def notebook_paths(folder: Path) -> list[Path]:
    """List the notebooks in the folder, and in the folders directly inside it."""
    paths = (*folder.glob("*.ipynb"), *folder.glob("*/*.ipynb"))

    def is_hidden(path: Path) -> bool:
        top = path.relative_to(folder).parts[0]
        return top == BACKUP_FOLDER or top.startswith(".") or path.name.startswith(".")

    return sorted(path for path in paths if not is_hidden(path))
