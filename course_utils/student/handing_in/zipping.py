"""Write the zip, and keep the one that it replaces."""

import io
import zipfile
from pathlib import Path

from course_utils.files import write_whole
from course_utils.notebook_file.answered import unanswered
from course_utils.notebook_file.reading import Unreadable, read_cells
from course_utils.student.folder import new_backup_folder
from course_utils.student.handing_in.gathering import Work


def write_zip(file: Path, work: Work) -> Path | None:
    """Write the zip under the course's own names. Return where a different, earlier one is kept."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, chosen in work.chosen.items():
            archive.write(work.folder / chosen.saved.name, f"{name}.ipynb")
    kept = None
    if file.is_file() and file.read_bytes() != buffer.getvalue():
        kept = new_backup_folder(work.folder) / file.name
        write_whole(kept, file.read_bytes())
    write_whole(file, buffer.getvalue())
    return kept


def answers_only_in(earlier_zip: Path, work: Work) -> dict[str, list[str]]:
    """List, by notebook, the questions that an earlier zip answers and the new one does not."""
    lost = {}
    for outline in work.manifest.notebooks:
        try:
            with zipfile.ZipFile(earlier_zip) as archive:
                cells = read_cells(archive.read(f"{outline.name}.ipynb"))
        except (KeyError, zipfile.BadZipFile, Unreadable):
            continue
        blank_before = unanswered(cells, outline)
        lost[outline.name] = [q.id for q in work.unanswered_in(outline) if q not in blank_before]
    return lost
