"""Take an instructor's correction, and keep all of the student's work.

`new_release` reads the zip, `merging` makes each notebook's new cells, and `replacing` writes.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from course_utils.saved import markers
from course_utils.saved.answered import unanswered
from course_utils.saved.as_released import released_fingerprints
from course_utils.saved.copies import identify
from course_utils.saved.folder import notebook_paths
from course_utils.saved.locating import declared
from course_utils.saved.manifest import CHECKS_FOLDER, Manifest, Outline, homework_folder
from course_utils.saved.reading import Unreadable, read_cells, read_document, stored_cells
from course_utils.updating.merging import Merged, merge
from course_utils.updating.new_release import WrongZip, notebook_names, read_release
from course_utils.updating.replacing import differing, replace_files

_NO_ZIP = "To take a correction, put the name of its zip between the quotes. Nothing was changed."
_RELOAD = (
    "If a notebook is open, close it WITHOUT saving and open it again. Then restart its kernel, "
    "and run all cells."
)


def update(zip_file: str | Path) -> None:
    """Take the text, checks and library of a newer student.zip, and keep your own work."""
    print(report_and_update(zip_file, homework_folder())[0])


def report_and_update(zip_file: str | Path, folder: Path) -> tuple[str, bool]:
    """Update a homework's folder. Return a report, and whether the folder is now up to date."""
    if not zip_file:
        return _NO_ZIP, False
    given, manifest = Path(zip_file).expanduser(), Manifest.read(folder)
    try:
        release = read_release(given if given.exists() else folder / given, manifest)
        notebooks, lines = _merged_notebooks(folder, manifest, release)
    except (WrongZip, Unreadable) as error:
        reason = error if isinstance(error, WrongZip) else f"A notebook in {zip_file} {error}"
        return f"{reason}\nNothing was changed.", False
    files = notebooks | {n: data for n, data in release.items() if not _is_courses_notebook(n)}
    if not (changed := differing(folder, files)):
        return "\n".join([*lines, f"{folder} is up to date already."]), True
    try:
        backup = replace_files(folder, files)
    except OSError as error:
        remedy = "Close your notebooks, see that the disk has room, and run the update again."
        return f"The update stopped halfway: {error}. None of your work is lost. {remedy}", False
    lines.append(f"Updated {folder}. Your files as they were are in {backup}.")
    if "requirements.txt" in changed:
        lines.append("The packages have changed: start JupyterLab again, as README.md says.")
    return "\n".join([*lines, _RELOAD]), True


def _is_courses_notebook(name: str) -> bool:
    return name.endswith(".ipynb") and "/" not in name


def _merged_notebooks(
    folder: Path, manifest: Manifest, release: dict[str, bytes]
) -> tuple[dict[str, bytes], list[str]]:
    """Make the new contents of each copy of each notebook, and the lines that report on them."""
    start_page = Outline(markers.START_PAGE, "", ())
    names = [
        name for name in (start_page.name, *notebook_names(release)) if f"{name}.ipynb" in release
    ]
    files, lines, present = {}, [], set()
    for path in notebook_paths(folder):
        file = path.relative_to(folder).as_posix()
        try:
            cells = read_cells(data := path.read_bytes())
        except (Unreadable, OSError):
            lines.append(f"WARNING: {file} cannot be read, so it is left as it is.")
            continue
        is_start_page = (declared(cells) or ("",))[0] == start_page.name
        outlines = [start_page] if is_start_page else identify(cells, manifest.notebooks)
        present |= {outline.name for outline in outlines}
        if len(outlines) > 1:
            lines.append(f"WARNING: {file} joins several notebooks, so it is left as it is.")
        elif outlines and outlines[0].name not in names:
            lines.append(f"{file} is no longer part of the homework, and is left as it is.")
        elif outlines:
            files[file], merged = _merged_file(data, outlines[0], folder, release)
            if changes := list(_changes(merged, outlines[0], folder, release)):
                lines += [f"{file}:", *(f"    {line}" for line in changes)]
            elif files[file] != data:
                lines.append(f"{file}: only the text or code around the questions has changed.")
    for name in names:
        if name not in present and not (folder / f"{name}.ipynb").exists():
            files[f"{name}.ipynb"] = release[f"{name}.ipynb"]
            lines.append(f"{name}.ipynb is new in this folder.")
    return files, lines


def _merged_file(
    data: bytes, outline: Outline, folder: Path, release: dict[str, bytes]
) -> tuple[bytes, Merged]:
    document, new = read_document(data), read_document(release[f"{outline.name}.ipynb"])
    blank = unanswered(read_cells(data), outline)
    answered = {question.id for question in outline.questions if question not in blank}
    old_cells, fingerprints = stored_cells(document), released_fingerprints(folder, outline.name)
    merged = merge(old_cells, stored_cells(new), answered, fingerprints)
    if merged.cells == old_cells:
        return data, merged
    metadata = {"metadata": document.get("metadata") or new["metadata"]}
    return f"{json.dumps(new | metadata | {'cells': merged.cells}, indent=1)}\n".encode(), merged


def _changes(
    merged: Merged, outline: Outline, folder: Path, release: dict[str, bytes]
) -> Iterator[str]:
    tests = {f"{CHECKS_FOLDER}/{outline.name}/{q.id}.py": q.id for q in outline.questions}
    new_tests = differing(folder, {name: release[name] for name in tests if name in release})
    listed = {
        "reworded, so read them again": merged.reworded,
        "with a new check": [tests[name] for name in new_tests],
        "new questions": merged.added,
        "taken out": merged.withdrawn,
    }
    yield from (f"{label}: {', '.join(ids)}" for label, ids in listed.items() if ids)
    for question, code in merged.starting_code.items():
        if question in merged.added:
            continue
        yield f"{question} now starts from this code. Your own cell is kept, so compare the two:"
        yield from (f"    {line}" for line in code.splitlines())
