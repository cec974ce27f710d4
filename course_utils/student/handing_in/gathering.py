"""Choose the files to hand in."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from course_utils.notebook_file.answered import unanswered
from course_utils.notebook_file.as_released import is_untouched, released_fingerprints
from course_utils.notebook_file.copies import SavedNotebook, best_copy, identify
from course_utils.notebook_file.locating import is_start_page
from course_utils.notebook_file.manifest import Manifest, Outline, Question
from course_utils.notebook_file.reading import Unreadable, read_cells
from course_utils.student.folder import notebook_paths


@dataclass(frozen=True)
class Chosen:
    """The file that is handed in as one of the course's notebooks."""

    outline: Outline
    saved: SavedNotebook
    holds_work: bool
    # The other copies that hold work, and differ from this one.
    other_copies: list[SavedNotebook]

    @cached_property
    def unanswered(self) -> list[Question]:
        return unanswered(self.saved.cells, self.outline)


@dataclass(frozen=True)
class Work:
    """What a student's folder holds, and which of it goes into the zip."""

    folder: Path
    manifest: Manifest
    # As the student typed it, so it may be empty or unknown.
    track: str
    # The names of the notebooks that the student must hand in.
    required: set[str]
    # The files for the zip, by the course's name for the notebook.
    chosen: dict[str, Chosen]
    # The files that are left out, by their paths in the folder.
    unreadable: dict[str, Unreadable | OSError]
    unrelated: list[str]

    @property
    def outlines(self) -> tuple[Outline, ...]:
        """The notebooks that are in the zip, or should be."""
        names = self.required.union(self.chosen)
        return tuple(outline for outline in self.manifest.notebooks if outline.name in names)

    def unanswered_in(self, outline: Outline) -> list[Question]:
        chosen = self.chosen.get(outline.name)
        return chosen.unanswered if chosen else list(outline.questions)


def gather(homework: Path, track: str) -> Work:
    """Choose a file for each notebook that is required, or that holds work."""
    manifest = Manifest.read(homework)
    # Colab's checks are unpacked in a folder of their own, away from the student's files.
    folder = Path.cwd() if manifest.is_on_colab else homework
    readable, unreadable = _read_notebooks(folder)

    copies: dict[Outline, list[SavedNotebook]] = defaultdict(list)
    unrelated = []
    for saved in readable:
        outlines = identify(saved.cells, manifest.notebooks)
        for outline in outlines:
            copies[outline].append(saved)
        has_text = any(cell.source for cell in saved.cells)
        if has_text and not outlines and not is_start_page(saved.cells):
            unrelated.append(saved.name)

    required = _required_notebooks(manifest, track)
    best = [
        _choose(outline, copies[outline], folder, homework)
        for outline in manifest.notebooks
        if outline in copies
    ]
    chosen = {c.outline.name: c for c in best if c.holds_work or c.outline.name in required}
    return Work(folder, manifest, track, required, chosen, unreadable, unrelated)


def _read_notebooks(folder: Path) -> tuple[list[SavedNotebook], dict[str, Unreadable | OSError]]:
    readable = []
    unreadable: dict[str, Unreadable | OSError] = {}
    for path in notebook_paths(folder):
        name = path.relative_to(folder).as_posix()
        try:
            cells = read_cells(path.read_bytes())
            readable.append(SavedNotebook(name, path.stat().st_mtime, cells))
        except (Unreadable, OSError) as error:
            unreadable[name] = error
    return readable, unreadable


def _required_notebooks(manifest: Manifest, track: str) -> set[str]:
    """Name the notebooks of this track or, if it is not known, those that every track has."""
    tracks = [manifest.tracks[track]] if track in manifest.tracks else manifest.tracks.values()
    names = {outline.name for outline in manifest.notebooks}
    return names.intersection(*tracks) or names


def _choose(outline: Outline, copies: list[SavedNotebook], folder: Path, homework: Path) -> Chosen:
    fingerprints = released_fingerprints(homework, outline.name)
    # A copy may lie in another release's folder, such as a correction that a browser unzipped.
    for copy in copies:
        fingerprints |= released_fingerprints((folder / copy.name).parent, outline.name)

    def work_in(copy: SavedNotebook) -> list[object]:
        return [
            (cell.source, cell.attachments)
            for cell in copy.cells
            if (cell.source or cell.attachments) and not is_untouched(cell, fingerprints)
        ]

    # An untouched copy, however new, must not replace one with work that is not yet an answer.
    with_work = [copy for copy in copies if work_in(copy)]
    best = best_copy(with_work or copies, outline)
    other_copies = [copy for copy in with_work if work_in(copy) != work_in(best)]
    return Chosen(outline, best, bool(with_work), other_copies)
