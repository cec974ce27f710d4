"""Split notebook.py into cells that know their lines, and check the markers between them."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jupytext
from nbformat import ValidationError

from autograder.course.settings.schema import EDITIONS
from autograder.errors import AuthoringError, closest, suggestion, warn_author

_TAGS = ("setup", "prompt", "hint", "answer", "rubric")
_QUESTION_SETTINGS = {"question", "points", "part", "needs", *EDITIONS}
_SETTINGS = _QUESTION_SETTINGS | {"tags", "when", "fold"}
# Editors add these settings to a cell when they save it.
_EDITOR_SETTINGS = {
    "cell_marker",
    "collapsed",
    "deletable",
    "editable",
    "jp-MarkdownHeadingCollapsed",
    "jupyter",
    "lines_to_next_cell",
    "scrolled",
    "slideshow",
    "vscode",
}
_MARKER = re.compile(r"\s*#\s*(%%+\s.*|%%|<codecell>|In\[[0-9 ]*\]:?)\s*")
_LIKE_A_MARKER = re.compile(
    r"""[#%][^A-Za-z`]*(\[(markdown|md)\](?![(\[])|tags=\[|question=")"""
    r"""|[#\s]*%.*\b(tags|question)="""
)
_MARKER_ADVICE = 'Write it like `# %% [markdown] question="id" points=2` or `# %% tags=["answer"]`.'
_MALFORMED = f"this marker is malformed. {_MARKER_ADVICE}"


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
    marker_lines = [number for number, line in enumerate(lines, 1) if _MARKER.fullmatch(line)]
    cells: list[Cell] = []
    end = 0
    for parsed in _parse(file, text, marker_lines):
        is_code = parsed.cell_type == "code"
        # Looking only below the last cell's end passes over any marker that it merely quotes.
        start = next((number for number in marker_lines if number > end), end)
        if not cells and is_code and parsed.source.partition("\n")[0] in lines[:1]:
            start = 0  # Code at the top of the file has no marker.
        end = start + len(parsed.source.splitlines())
        settings = {k: v for k, v in parsed.metadata.items() if k not in _EDITOR_SETTINGS}
        cell = Cell(is_code, parsed.source, settings, start)
        mistake = _unreadable_setting(settings) or _misplaced_setting(cell)
        if mistake:
            raise AuthoringError(file, mistake, line=cell.line)
        if "cell_marker" not in parsed.metadata:  # Its text would be in quotes, not in comments.
            _check_text_or_code(file, cell, lines[start:end])
        cells.append(cell)
    # Running the last cell in JupyterLab adds an empty one.
    while cells and not cells[-1].source.strip() and not cells[-1].settings:
        cells.pop()
    return cells


def _parse(file: Path, text: str, marker_lines: list[int]) -> list[Any]:
    try:
        return jupytext.reads(text, fmt="py:percent").cells
    except (ValidationError, TypeError):
        # Jupytext does not say which marker it could not read.
        for number in marker_lines:
            try:
                jupytext.reads(text.splitlines()[number - 1], fmt="py:percent")
            except (ValidationError, TypeError):
                raise AuthoringError(file, _MALFORMED, line=number) from None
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
            message = f"this line does not start a cell. Did you mean `{meant}`?"
            raise AuthoringError(file, message, line=number)


def _unreadable_setting(settings: dict[str, Any]) -> str:
    """Describe a setting that is unknown or has the wrong form, if there is one."""
    # Jupytext stores what it cannot read as "title", or under one of the next two keys.
    if "title" in settings:
        is_close = closest(str(settings["title"]), ["[markdown]"])
        advice = "Did you mean '[markdown]'?" if is_close else _MARKER_ADVICE
        return f"{settings['title']!r} has no meaning in a marker. {advice}"
    if settings.keys() & {"incorrectly_encoded_metadata", "cell_depth"}:
        return _MALFORMED
    for name in settings:
        if name not in _SETTINGS:
            return f"a cell has no setting {name!r}. {suggestion(name, _SETTINGS)}"
    if isinstance(settings.get("question"), list | tuple):
        return f"put no comma between settings. {_MARKER_ADVICE}"
    if not isinstance(settings.get("when", ""), str):
        return 'write the condition in quotes, such as `when="roc_hull and not core"`.'
    if not isinstance(settings.get("fold", ""), str | bool):
        return 'write `fold="A title"`, or `fold=true` for the usual title.'
    tags = settings.get("tags", [])
    if not isinstance(tags, list) or not all(isinstance(tag, str) for tag in tags):
        return f"`tags` must be a list of words in quotes. {_MARKER_ADVICE}"
    if tags and tags[0] not in _TAGS:
        return f"there is no tag {tags[0]!r}. {suggestion(tags[0], _TAGS)}"
    return ""


def _misplaced_setting(cell: Cell) -> str:
    """Describe a setting that would have no effect on its cell, if there is one.

    Passing it over could show students an answer, or a cell that was meant to be left out.
    """
    settings = cell.settings
    is_question = "question" in settings
    if is_question and cell.tag:
        return f"the tag {cell.tag!r} has no effect on a prompt. Give it a cell of its own."
    if not is_question and settings.keys() & _QUESTION_SETTINGS:
        name = min(settings.keys() & _QUESTION_SETTINGS)
        return f'`{name}` has no effect here. Put it beside a `question="id"`.'
    if "when" in settings and (is_question or cell.tag not in ("", "prompt", "hint")):
        return (
            '`when` is for text, demos, hints and cells with tags=["prompt"]. Leave out a whole '
            'question with `core="off"`.'
        )
    if "fold" in settings and (is_question or cell.is_code or cell.tag not in ("", "prompt")):
        return '`fold` is for text, and for cells with tags=["prompt"].'
    for tag in settings.get("tags", [])[1:]:
        if closest(tag, _TAGS):
            return f"only the first tag counts. Remove {tag!r}, or give it its own cell."
    return ""


def _check_text_or_code(file: Path, cell: Cell, lines: list[str]) -> None:
    """Warn of a code cell that holds only text. Refuse code in a text cell: it may be an answer."""
    numbered = enumerate(lines, cell.line + 1)
    uncommented = [number for number, line in numbered if line.strip()[:1] not in ("", "#")]
    if cell.is_code and cell.source.strip() and not uncommented and cell.line:
        message = "this code cell holds only comments. Did you mean `# %% [markdown]`?"
        warn_author(file, message, line=cell.line)
    elif not cell.is_code and uncommented:
        message = "this line would be shown as text. Start it with `# `, or put `# %%` above code."
        raise AuthoringError(file, message, line=uncommented[0])
