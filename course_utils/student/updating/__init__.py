"""Take an instructor's correction, and keep all of the student's work.

`new_release` reads the zip, `notebooks` makes each notebook's new contents, and `replacing` writes.
"""

from pathlib import Path

from course_utils.files import write_whole
from course_utils.notebook_file import markers
from course_utils.notebook_file.manifest import Manifest
from course_utils.notebook_file.reading import Unreadable
from course_utils.student.folder import homework_folder
from course_utils.student.releases import HISTORY_FILE, releases_json, releases_taken
from course_utils.student.updating.new_release import (
    WrongZip,
    description_of,
    read_release,
    refuse_step_back,
)
from course_utils.student.updating.notebooks import new_notebooks
from course_utils.student.updating.replacing import (
    STAND_IN_FILE,
    SavedMeanwhile,
    differing,
    replace_files,
)

_NO_ZIP = "To take a correction, put the name of its zip between the quotes. Nothing was changed."
_IF_OPEN = (
    "If a notebook with your answers is open, it still shows the old text. Save it, and choose "
    "Overwrite if you are asked. Then close it, and run this update again.\n"
    "When you next open a notebook, restart its kernel and run all cells."
)
_NEW_START_PAGE = (
    "If the start page is open, read its new text in README.md. Choose Overwrite if you are asked."
)


def update(zip_file: str | Path, instead_of: str = "") -> None:
    """Take the text, checks and library of a newer student.zip, and keep your own work.

    A zip that would undo a correction is refused. The refusal says when to use `instead_of`.
    """
    report, _ = report_and_update(zip_file, homework_folder(), instead_of)
    print(report)


def report_and_update(zip_file: str | Path, folder: Path, instead_of: str = "") -> tuple[str, bool]:
    """Update a homework's folder. Return a report, and whether the folder is now up to date."""
    if not zip_file:
        return _NO_ZIP, False
    path = Path(zip_file).expanduser()
    if not path.exists():
        path = folder / path
    taken = releases_taken(folder)
    try:
        release = read_release(path, Manifest.read(folder))
        latest = description_of(release)
        refuse_step_back(zip_file, latest, taken, instead_of)
        history = [*(earlier for earlier in taken if earlier != latest), latest]
        notebooks = new_notebooks(folder, release, history)
    except WrongZip as error:
        return f"{error}\nNothing was changed.", False
    except Unreadable as error:
        return f"A notebook in {zip_file} {error}\nNothing was changed.", False

    other_files = {name: data for name, data in release.items() if not _is_courses_notebook(name)}
    files = notebooks.files | other_files
    changed = differing(folder, files)
    lines = notebooks.report
    try:
        if history != taken:
            write_whole(folder / HISTORY_FILE, releases_json(history))
        if not changed:
            (folder / STAND_IN_FILE).unlink(missing_ok=True)
            return "\n".join([*lines, f"{folder} is up to date already."]), True
        backup = replace_files(folder, files, notebooks.as_read)
    except (OSError, SavedMeanwhile) as error:
        remedy = "See that the disk has room, save and close your notebooks, and run it again."
        return f"The update stopped halfway: {error}. None of your work is lost. {remedy}", False
    lines.append(f"Updated {folder}. Your files as they were are in {backup}.")
    if "requirements.txt" in changed:
        lines.append(
            "The packages have changed: save your notebooks, and start JupyterLab again as "
            "README.md says."
        )
    if f"{markers.START_PAGE}.ipynb" in changed and "README.md" in changed:
        lines.append(_NEW_START_PAGE)
    return "\n".join([*lines, _IF_OPEN]), True


def _is_courses_notebook(name: str) -> bool:
    return name.endswith(".ipynb") and "/" not in name
