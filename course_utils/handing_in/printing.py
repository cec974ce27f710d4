"""Write the page of written answers beside the zip."""

from pathlib import Path

from course_utils.saved.manifest import HAND_IN_FILE, WRITTEN_ANSWERS_FILE, Manifest
from course_utils.saved.reading import Cell


def write_page(folder: Path, track: Manifest, cells: dict[str, list[Cell]]) -> list[str]:
    """Write the page of written answers. A failure is only reported, as the zip is complete."""
    file = folder / WRITTEN_ANSWERS_FILE
    try:
        # An earlier page must not pass for this one.
        file.unlink(missing_ok=True)
        from course_utils.pages.written_answers import written_answers_page

        file.write_text(written_answers_page(track, cells), encoding="utf-8")
    except Exception as error:
        return [
            f"WARNING: {file.name} was not written ({type(error).__name__}: {error}).",
            f"{HAND_IN_FILE} is complete. If your course also asks for a PDF, {_remedy(error)}.",
        ]
    return [
        f"Wrote {file}, with each written answer on a new sheet.",
        "If your course asks for a PDF, open that file in a browser and print it to PDF.",
    ]


def _remedy(error: Exception) -> str:
    if isinstance(error, ImportError):
        return "run `pip install -r requirements.txt` in this environment, and hand in again"
    if isinstance(error, OSError) and str(error.filename).endswith(WRITTEN_ANSWERS_FILE):
        return "close or move whatever has that name, and hand in again"
    return (
        "take a fresh course_utils folder from the homework's zip, and hand in again. "
        "If that fails too, show your TA this message"
    )
