"""Write the page of written answers beside the zip."""

from pathlib import Path

from course_utils.notebook_file.manifest import HAND_IN_FILE, WRITTEN_ANSWERS_FILE, Manifest
from course_utils.notebook_file.reading import Cell
from course_utils.notebook_file.whole_files import write_whole


def write_page(folder: Path, track: Manifest, cells: dict[str, list[Cell]]) -> list[str]:
    """Write the page of written answers. A failure is only reported, as the zip is complete."""
    file = folder / WRITTEN_ANSWERS_FILE
    try:
        from course_utils.pages.written_answers import written_answers_page

        write_whole(file, written_answers_page(track, cells).encode())
    except Exception as error:
        lines = [f"WARNING: {file.name} was not written ({type(error).__name__}: {error})."]
        if file.is_file():
            lines.append("The one in the folder is from an earlier hand-in, and may lack answers.")
        remedy = f"If your course also asks for a PDF, {_remedy(error)}."
        return [*lines, f"{HAND_IN_FILE} is complete. {remedy}"]
    return [
        f"Wrote {file}, with each written answer on a new sheet.",
        "If your course asks for a PDF, open that file in a browser and print it to PDF.",
    ]


def _remedy(error: Exception) -> str:
    if isinstance(error, ImportError):
        return "run `pip install -r requirements.txt` in this environment, and hand in again"
    if isinstance(error, OSError):
        return "see that the disk has room, close or move whatever has that name, and hand in again"
    return (
        "run the update with your instructor's latest zip, which repairs course_utils, and hand "
        "in again. If that fails too, show your TA this message"
    )
