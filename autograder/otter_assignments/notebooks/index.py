"""Add an index to the end of a student's notebook, so that later stages can read it like our own.

The index starts with one cell, which has our notebook marker and all that a run needs beside the
code. A copy of each answer follows, between the markers of a written answer. The student's own
cells stay as they are, and keep their numbers.
"""

import ast
import base64
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import PurePosixPath

from autograder.lms.system import System
from autograder.otter_assignments.notebooks import NOTEBOOK_NAME
from autograder.otter_assignments.notebooks.parts import OtterNotebook, Part
from autograder.otter_assignments.notebooks.prompts import pair_prompts, words_of
from autograder.otter_assignments.reading.zips import AutograderZip
from autograder.records.storing import from_json, to_json
from course_utils.engine.upload.files import ZIP_ERRORS, File
from course_utils.engine.upload.limits import MEGABYTE
from course_utils.engine.upload.unpacking import Contents
from course_utils.notebook_file import markers
from course_utils.notebook_file.answered import names_given
from course_utils.notebook_file.copies import SavedNotebook
from course_utils.notebook_file.reading import Cell, Unreadable

_INDEX_KIND = "statml index"
_MARKER = markers.notebook(NOTEBOOK_NAME)
_MOST_BYTES_CARRIED = 8 * MEGABYTE
# Such a file is carried only if the code names it.
_FOR_PEOPLE = re.compile(r"\.(pdf|html|docx|png|jpe?g|heic)$", re.I)
_STUB_LINE = re.compile(r"(^|=|return)[ \t]*\.\.\.[ \t]*(#.*)?$", re.M)


@dataclass(frozen=True)
class Index:
    """What a notebook's metadata and its upload add to its cells. Cells are named by place."""

    ignored: list[int] = field(default_factory=list)
    tests_after: dict[int, list[str]] = field(default_factory=dict)
    # The student's files beside the notebook, in base 64.
    files: dict[str, str] = field(default_factory=dict)
    # By written question, the cell that ends it.
    ends: dict[str, int] = field(default_factory=dict)


def own_cells(cells: Sequence[Cell]) -> list[Cell]:
    """Leave out a notebook's index, if it has one."""
    return list(takewhile(lambda cell: cell.kind != _INDEX_KIND, cells))


def index_of(cells: Sequence[Cell]) -> Index:
    return from_json(Index, cells[len(own_cells(cells))].source.removeprefix(_MARKER))


def index_cell(index: Index) -> Cell:
    return Cell(_INDEX_KIND, _MARKER + to_json(index))


def read_notebook(saved: SavedNotebook, contents: Contents) -> OtterNotebook:
    """Read a notebook again, with its metadata. A hidden copy's file is not at hand."""
    with suppress(KeyError, Unreadable, OSError, *ZIP_ERRORS):
        return OtterNotebook.read(_read(contents.files[saved.name]))
    return OtterNotebook(saved.cells, [{} for _ in saved.cells])


def is_foreign(notebook: OtterNotebook, archive: AutograderZip) -> bool:
    """Tell whether a notebook names another assignment, or checks only tests that are not here."""
    names = (notebook.assignment_name, archive.settings.assignment_name)
    if all(names):
        return names[0] != names[1]
    checked = notebook.checked_parts.keys()
    return bool(checked) and checked.isdisjoint(archive.tests)


@dataclass(frozen=True)
class Indexer:
    archive: AutograderZip
    # The id of the question that each test file is for, and the prompt of each written question.
    tested: Mapping[str, str]
    prompts: Mapping[str, str]

    def indexed(self, contents: Contents, system: System) -> Contents:
        """Index those of an upload's notebooks that are the assignment's."""
        visible = [(each, read_notebook(each, contents)) for each in contents.notebooks]
        hidden = [(each, read_notebook(each, contents)) for each in contents.hidden_notebooks]
        ours = [notebook for _, notebook in visible if not is_foreign(notebook, self.archive)]
        # Otter grades any notebook. Beside one with questions, one without is only scratch work.
        needs_questions = any(map(_has_questions, ours))

        def if_ours(saved: SavedNotebook, notebook: OtterNotebook) -> SavedNotebook:
            is_scratch = needs_questions and not _has_questions(notebook)
            if is_scratch or is_foreign(notebook, self.archive):
                # Nothing that a student typed may pass for an index.
                return replace(saved, cells=[])
            files = self._files_beside(saved, contents, system)
            return replace(saved, cells=self.cells_with_index(notebook, files))

        return replace(
            contents,
            notebooks=[if_ours(*pair) for pair in visible],
            hidden_notebooks=[if_ours(*pair) for pair in hidden],
            other_files=[name for name in contents.other_files if self._is_stray(name, contents)],
        )

    def cells_with_index(self, notebook: OtterNotebook, files: Mapping[str, bytes]) -> list[Cell]:
        parts, places = notebook.written_parts, range(len(notebook.cells))
        pairs = pair_prompts(list(self.prompts.values()), [part.prompt_text for part in parts])
        written = {name: parts[pairs[n]] for n, name in enumerate(self.prompts) if n in pairs}
        index = Index(
            ignored=list(filter(notebook.is_ignored, places)),
            tests_after={n: notebook.tests_after(n) for n in places if notebook.tests_after(n)},
            files={name: base64.b64encode(data).decode() for name, data in files.items()},
            ends={question: part.end for question, part in written.items()},
        )
        answers = {name: self._written_answer(name, part) for name, part in written.items()}
        for test_name, question in self.tested.items():
            code = self._tested_code(notebook, test_name)
            if code:
                answers[question] = [] if _is_stub(code) else code
        cells = [_harmless(cell) for cell in notebook.cells]
        cells.append(index_cell(index))
        for question, answer in answers.items():
            start, end = markers.prompt_end(question), markers.WRITTEN_END
            cells += [Cell("markdown", start), *map(_harmless, answer), Cell("markdown", end)]
        return cells

    def _written_answer(self, question: str, part: Part) -> list[Cell]:
        prompt = words_of(self.prompts[question])
        if len(words_of(part.prompt_text)) > len(prompt):
            # The student may have answered in the prompt's own cell.
            return [*part.prompt, *part.answer]
        # Some editors drop the metadata that tells a prompt's later cells from the answer.
        paragraphs = f"\n\n{self.prompts[question]}\n\n"
        return [
            cell
            for cell in part.answer
            if cell.attachments or f"\n\n{cell.source.strip()}\n\n" not in paragraphs
        ]

    def _tested_code(self, notebook: OtterNotebook, test_name: str) -> list[Cell]:
        """Find the code before a test's check or, with no check, the code that sets its names."""
        part = notebook.checked_parts.get(test_name)
        if part and part.answer:
            return part.answer
        words = set(re.findall(r"\w+", self.archive.tests[test_name].replace("\\n", " ")))
        return [
            Cell("code", cell.source)
            for cell in notebook.cells
            if cell.kind == "code" and any(name in words for name in _names_set_by(cell))
        ]

    def _files_beside(self, saved: SavedNotebook, contents: Contents, system: System) -> dict[str, bytes]:
        """Read the student's own modules and data, as far as there is room."""
        folder = PurePosixPath(saved.name).parent
        code = "\n".join(cell.source for cell in saved.cells if cell.kind == "code")
        files, bytes_left = {}, _MOST_BYTES_CARRIED
        for name in sorted(contents.other_files, key=lambda name: contents.files[name].size):
            path, file = PurePosixPath(name), contents.files[name]
            if not path.is_relative_to(folder) or ".." in path.parts or "\\" in name:
                continue
            inner = str(path.relative_to(folder))
            if len(path.parts) == 1:
                names = system.uploaded_names(name)
                inner = next((each for each in names if each in code), names[-1])
            is_given = inner in self.archive.given or inner.startswith("tests/")
            is_unused = _FOR_PEOPLE.search(name) and PurePosixPath(inner).name not in code
            if not (is_given or is_unused or file.size > bytes_left):
                bytes_left -= file.size
                with suppress(OSError, *ZIP_ERRORS):
                    files[inner] = _read(file)
        return files

    def _is_stray(self, name: str, contents: Contents) -> bool:
        """Neither the assignment's own files nor the PDF in otter's export can hold an answer."""
        exports = {str(PurePosixPath(each.name).with_suffix(".pdf")) for each in contents.notebooks}
        is_given = any(f"/{name}".endswith(f"/{given}") for given in self.archive.given)
        return not (name in exports or is_given or name.endswith(".otter"))


def _has_questions(notebook: OtterNotebook) -> bool:
    return bool(notebook.checked_parts or notebook.written_parts)


def _harmless(cell: Cell) -> Cell:
    """A file can give its cells any kind, even that of an index."""
    return replace(cell, kind="raw") if cell.kind == _INDEX_KIND else cell


def _names_set_by(cell: Cell) -> list[str]:
    """List the names that a cell sets to more than `...`, apart from those that it imports."""
    return [name for name, kind in names_given(cell.source) or () if kind is not ast.alias]


def _is_stub(code: Sequence[Cell]) -> bool:
    """Tell whether code still has otter's `...`, and sets nothing."""
    has_stub = any(_STUB_LINE.search(cell.source) for cell in code)
    does_parse = all(names_given(cell.source) is not None for cell in code)
    return has_stub and does_parse and not any(map(_names_set_by, code))


def _read(file: File) -> bytes:
    with file.open() as stream:
        return stream.read(file.size)
