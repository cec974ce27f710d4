"""Write the zip, and keep the one that it replaces."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from course_utils.notebook_file.answered import unanswered
from course_utils.notebook_file.manifest import Outline
from course_utils.notebook_file.reading import Unreadable, read_cells
from course_utils.notebook_file.whole_files import new_backup_folder, write_whole
from course_utils.student.handing_in.gathering import Chosen


def write_zip(file: Path, folder: Path, notebooks: list[Chosen]) -> Path | None:
    """Write the zip under the course's own names. Return where a different, earlier one is kept."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for chosen in notebooks:
            archive.write(folder / chosen.saved.name, f"{chosen.outline.name}.ipynb")
    kept = None
    if file.is_file() and file.read_bytes() != buffer.getvalue():
        kept = new_backup_folder(folder) / file.name
        write_whole(kept, file.read_bytes())
    write_whole(file, buffer.getvalue())
    return kept


def on_earlier_zip(
    kept: Path, outlines: Sequence[Outline], chosen: dict[str, Chosen]
) -> Iterator[str]:
    """Say where the earlier zip is, and name the answers that only it has."""
    yield f"Your earlier zip is kept as {kept}."
    for outline in outlines:
        try:
            with zipfile.ZipFile(kept) as archive:
                blank_before = unanswered(
                    read_cells(archive.read(f"{outline.name}.ipynb")), outline
                )
        except (KeyError, zipfile.BadZipFile, Unreadable):
            continue
        cells = chosen[outline.name].saved.cells if outline.name in chosen else []
        if lost := [q.id for q in unanswered(cells, outline) if q not in blank_before]:
            yield (
                f"WARNING: only the earlier zip answers {', '.join(lost)}. To get that work back, "
                f"unzip it somewhere else, and copy from its {outline.name}.ipynb."
            )
