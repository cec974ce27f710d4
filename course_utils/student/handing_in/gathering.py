"""Choose the files to hand in."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from course_utils.notebook_file import markers
from course_utils.notebook_file.as_released import is_untouched, released_fingerprints
from course_utils.notebook_file.copies import SavedNotebook, best_copy, identify
from course_utils.notebook_file.folder import notebook_paths
from course_utils.notebook_file.locating import declared
from course_utils.notebook_file.manifest import Manifest, Outline
from course_utils.notebook_file.reading import Unreadable, read_cells


@dataclass(frozen=True)
class Chosen:
    """The file that is handed in as one of the course's notebooks."""

    outline: Outline
    saved: SavedNotebook
    holds_work: bool
    # The other copies that hold work, and differ from this one.
    left_out: list[SavedNotebook]


def choose(folder: Path, homework: Path, manifest: Manifest) -> tuple[dict[str, Chosen], list[str]]:
    """Choose a file for each notebook that has one. Also return a line for each other file."""
    copies: dict[Outline, list[SavedNotebook]] = defaultdict(list)
    remarks = []
    for path in notebook_paths(folder):
        name = path.relative_to(folder).as_posix()
        try:
            saved = SavedNotebook(name, path.stat().st_mtime, read_cells(path.read_bytes()))
        except Unreadable as reason:
            remarks.append(f"WARNING: {name} is left out: it {reason}")
            continue
        except OSError as error:
            remarks.append(f"WARNING: {name} is left out: it cannot be read ({error.strerror}).")
            continue
        for outline in (outlines := identify(saved.cells, manifest.notebooks)):
            copies[outline].append(saved)
        is_start_page = (declared(saved.cells) or ("",))[0] == markers.START_PAGE
        if not (outlines or is_start_page) and any(cell.source for cell in saved.cells):
            remarks.append(f"{name} is left out: it is not one of this homework's notebooks.")
    found = (outline for outline in manifest.notebooks if outline in copies)
    return {o.name: _chosen(o, copies[o], folder, homework) for o in found}, remarks


def _chosen(outline: Outline, copies: list[SavedNotebook], folder: Path, homework: Path) -> Chosen:
    # A copy may lie in another release's folder, such as a correction that a browser unzipped.
    places = {homework, *((folder / copy.name).parent for copy in copies)}
    fingerprints = {f for place in places for f in released_fingerprints(place, outline.name)}

    def work_in(copy: SavedNotebook) -> list[object]:
        own = (cell for cell in copy.cells if not is_untouched(cell, fingerprints))
        return [(cell.source, cell.attachments) for cell in own if cell.source or cell.attachments]

    # An untouched copy, however new, must not replace one with work that is not yet an answer.
    best = best_copy([copy for copy in copies if work_in(copy)] or copies, outline)
    left_out = [copy for copy in copies if work_in(copy) not in ([], work_in(best))]
    return Chosen(outline, best, bool(work_in(best)), left_out)
