"""Split notebook.py into cells that know their lines, and check the markers between them."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jupytext
from nbformat import ValidationError

from autograder.course.settings.policies import EDITIONS
from autograder.errors import AuthoringError, closest, suggestion, warn_author

_TAGS = ("setup", "hint", "answer", "rubric")
_SETTINGS = ("question", "points", "part", "needs", *EDITIONS, "tags", "when")
# Editors add these settings to a cell when they save it.
_EDITOR_SETTINGS = {
    *("lines_to_next_cell", "cell_marker", "editable", "deletable", "slideshow", "jupyter"),
    *("jp-MarkdownHeadingCollapsed", "collapsed", "scrolled", "vscode"),
}
_MARKER = re.compile(r"\s*#\s*(%%+\s.*|%%|<codecell>|In\[[0-9 ]*\]:?)\s*")
_LIKE_A_MARKER = re.compile(
    r"""[#%][^A-Za-z`]*(\[(markdown|md)\](?![(\[])|tags=\[|question=")"""
    r"""|[#\s]*%.*\b(tags|question)="""
)
_MARKER_ADVICE = 'Write it like `# %% [markdown] question="id" points=2` or `# %% tags=["answer"]`.'


@dataclass(frozen=True)
class Cell:
    """A cell of notebook.py. `line` is that of its `# %%` marker, and the source follows it."""

    is_code: bool
    source: str
    settings: dict[str, Any]
    line: int

    @property
    def tag(self) -> str:
        return next(iter(self.settings.get("tags", [])), "")


def read_cells(file: Path) -> list[Cell]:
    """Read the cells of a notebook.py. Raise if a marker is malformed."""
    text = file.read_text(encoding="utf-8-sig")
    lines = text.splitlines()
    _refuse_misspelt_markers(file, lines)
    markers = [number for number, line in enumerate(lines, 1) if _MARKER.fullmatch(line)]
    cells: list[Cell] = []
    end = 0
    for found in _parse(file, text, markers):
        # Skipping each cell's own lines passes over any marker that it merely quotes.
        start = next((number for number in markers if number > end), end)
        if not cells and found.cell_type == "code" and found.source.partition("\n")[0] in lines[:1]:
            start = 0
        end = start + len(found.source.splitlines())
        settings = {k: v for k, v in found.metadata.items() if k not in _EDITOR_SETTINGS}
        cells.append(cell := Cell(found.cell_type == "code", found.source, settings, start))
        _check_settings(file, cell)
        if "cell_marker" not in found.metadata:
            _check_type(file, cell, lines[start:end])
    # Running the last cell in JupyterLab adds an empty one.
    while cells and not cells[-1].source.strip() and not cells[-1].settings:
        cells.pop()
    return cells


def _parse(file: Path, text: str, markers: list[int]) -> list[Any]:
    try:
        return jupytext.reads(text, fmt="py:percent").cells
    except (ValidationError, TypeError):
        # Jupytext does not say which marker it could not read.
        for number in markers:
            try:
                jupytext.reads(text.splitlines()[number - 1], fmt="py:percent")
            except (ValidationError, TypeError):
                raise AuthoringError(
                    file, f"this marker is malformed. {_MARKER_ADVICE}", line=number
                ) from None
        raise


def _refuse_misspelt_markers(file: Path, lines: list[str]) -> None:
    """Raise if a line looks like a marker but is not one.

    Jupytext would join its cell to the one above, and so could show students an answer.
    """
    is_fenced = False
    for number, line in enumerate(lines, 1):
        if _MARKER.fullmatch(line):
            is_fenced = False
        elif line.lstrip("# ").startswith("```"):
            is_fenced = not is_fenced
        elif not is_fenced and _LIKE_A_MARKER.match(line.strip()):
            meant = re.sub(r"^[^\[a-z]*", "# %% ", line)
            problem = f"this line does not start a cell. Did you mean `{meant}`?"
            raise AuthoringError(file, problem, line=number)


def _check_settings(file: Path, cell: Cell) -> None:
    if problem := _error_in_settings(cell.settings):
        raise AuthoringError(file, problem, line=cell.line)
    tags = cell.settings.get("tags", [])
    # A setting that is passed over could show students an answer, or a cell meant to be left out.
    misplaced = sorted(cell.settings.keys() - {"tags", "when"})
    second_tags = [tag for tag in tags[1:] if closest(tag, _TAGS)]
    if "question" in cell.settings and tags:
        problem = f"the tag {tags[0]!r} has no effect on a prompt. Give it a cell of its own."
    elif "question" not in cell.settings and misplaced:
        problem = f'`{misplaced[0]}` has no effect here. Put it beside a `question="id"`.'
    elif second_tags:
        problem = f"only the first tag counts. Remove {second_tags[0]!r}, or give it its own cell."
    if problem:
        raise AuthoringError(file, problem, line=cell.line)


def _error_in_settings(settings: dict[str, Any]) -> str:
    # Jupytext stores what it cannot read under these keys.
    if "title" in settings:
        is_close = closest(str(settings["title"]), ["[markdown]"])
        advice = "Did you mean '[markdown]'?" if is_close else _MARKER_ADVICE
        return f"{settings['title']!r} has no meaning in a marker. {advice}"
    if settings.keys() & {"incorrectly_encoded_metadata", "cell_depth"}:
        return f"this marker is malformed. {_MARKER_ADVICE}"
    if unknown := [key for key in settings if key not in _SETTINGS]:
        return f"a cell has no setting {unknown[0]!r}. {suggestion(unknown[0], _SETTINGS)}"
    if isinstance(settings.get("question"), list | tuple):
        return f"put no comma between settings. {_MARKER_ADVICE}"
    tags = settings.get("tags", [])
    if not isinstance(settings.get("when", ""), str):
        return 'write the condition in quotes, such as `when="roc_hull and not core"`.'
    if "when" in settings and ("question" in settings or tags not in ([], ["hint"])):
        return '`when` is for text, demos and hints. Leave out a question with `core="off"`.'
    if not isinstance(tags, list) or not all(isinstance(tag, str) for tag in tags):
        return f"`tags` must be a list of words in quotes. {_MARKER_ADVICE}"
    if tags and tags[0] not in _TAGS:
        return f"there is no tag {tags[0]!r}. {suggestion(tags[0], _TAGS)}"
    return ""


def _check_type(file: Path, cell: Cell, lines: list[str]) -> None:
    """Warn of a code cell that holds only text. Refuse code in a text cell: it may be an answer."""
    numbered = enumerate(lines, cell.line + 1)
    uncommented = [number for number, line in numbered if line.strip()[:1] not in ("", "#")]
    if cell.is_code and cell.source.strip() and not uncommented and cell.line:
        problem = "this code cell holds only comments. Did you mean `# %% [markdown]`?"
        warn_author(file, problem, line=cell.line)
    elif not cell.is_code and uncommented:
        problem = "this line would be shown as text. Start it with `# `, or put `# %%` above code."
        raise AuthoringError(file, problem, line=uncommented[0])
