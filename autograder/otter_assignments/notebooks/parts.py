"""Cut a notebook into the prompts and answers of its questions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import Any

from course_utils.notebook_file.reading import (
    Cell,
    metadata_of,
    read_cell,
    read_document,
    stored_cells,
)

_CHECK = re.compile(r"""\.check\(\s*["']([^"'\n]+)["']""")
_COMMENT = re.compile(r"^[ \t]*#.*", re.M)
_LINE_OF_A_CHECK = re.compile(rf"^[ \t]*\w+{_CHECK.pattern}.*", re.M)
_BOUNDARY = re.compile(r"<!--\s*(BEGIN|END) QUESTION\s*-->")
# Otter's own tag, and that of nbclient, which runs notebooks for it.
_TAGS_THAT_SKIP_A_CELL = ("otter_ignore", "skip-execution")


def checks_in(code: str) -> list[str]:
    """Name the tests that some code checks."""
    return _CHECK.findall(_COMMENT.sub("", code))


@dataclass
class Part:
    """The cells that ask one question, and those that answer it."""

    prompt: list[Cell] = field(default_factory=list)
    answer: list[Cell] = field(default_factory=list)
    # For a written question, the place of the cell that ends it.
    end: int = 0

    @property
    def prompt_text(self) -> str:
        return as_markdown(self.prompt)


def as_markdown(cells: Sequence[Cell]) -> str:
    texts = (f"```\n{c.source}\n```" if c.kind == "code" else c.source.strip() for c in cells)
    return "\n\n".join(texts)


@dataclass(frozen=True)
class OtterNotebook:
    cells: Sequence[Cell]
    # The metadata of each cell.
    metadata: Sequence[dict[str, Any]]
    # The assignment that it says it belongs to, if it does.
    assignment_name: str = ""

    @classmethod
    def read(cls, data: bytes) -> "OtterNotebook":
        document = read_document(data)
        cells = stored_cells(document)
        name = _otters(metadata_of(document)).get("assignment_name") or ""
        return cls(list(map(read_cell, cells)), list(map(metadata_of, cells)), str(name))

    def is_ignored(self, place: int) -> bool:
        is_tagged = any(self._has_tag(place, tag) for tag in _TAGS_THAT_SKIP_A_CELL)
        return is_tagged or bool(_otters(self.metadata[place]).get("ignore"))

    def tests_after(self, place: int) -> list[str]:
        """Name the tests that a cell's metadata asks for, where it has no visible check."""
        tests = _otters(self.metadata[place]).get("tests")
        return list(map(str, tests)) if isinstance(tests, list) else []

    def _has_tag(self, place: int, tag: str) -> bool:
        tags = self.metadata[place].get("tags")
        return isinstance(tags, list) and tag in tags

    @cached_property
    def written_parts(self) -> list[Part]:
        """List what lies between each BEGIN QUESTION comment and its END QUESTION."""
        parts: list[Part] = []
        is_inside = False
        for place, cell in enumerate(self.cells):
            # Text and boundaries take turns, starting with text.
            pieces = [cell.source] if cell.kind == "code" else _BOUNDARY.split(cell.source)
            for boundary, text in zip(["", *pieces[1::2]], pieces[::2], strict=True):
                if is_inside:
                    parts[-1].end = place
                if boundary:
                    is_inside = boundary == "BEGIN"
                    parts += [Part()] if is_inside else []
                if is_inside and (text.strip() or (cell.attachments and len(pieces) == 1)):
                    # Otter locks the cells of a prompt.
                    is_locked = self.metadata[place].get("editable") is False
                    is_prompt = boundary or (is_locked and len(pieces) == 1)
                    side = parts[-1].prompt if is_prompt else parts[-1].answer
                    side.append(replace(cell, source=text))
        return parts

    @cached_property
    def checked_parts(self) -> dict[str, Part]:
        """Give the prompt and the code that come before each test's first check."""
        parts: dict[str, Part] = {}
        part, start = Part(), 0
        for place, cell in enumerate(self.cells):
            tests = checks_in(cell.source) if cell.kind == "code" else []
            tests += self.tests_after(place)
            if tests:
                # Checks that follow one another share their answer.
                part = self._part_among(range(start, place + 1)) or part
                for test in tests:
                    parts.setdefault(test, part)
                start = place + 1
        return parts

    def _part_among(self, places: range) -> Part | None:
        """Take the code from otter's answer cell on or, without its tag, after the last text."""
        code = [place for place in places if _holds_work(self.cells[place])]
        if not code:
            return None
        texts = [place for place in places if self.cells[place].kind == "markdown"]
        tagged = [place for place in code if self._has_tag(place, "otter_answer_cell")]
        last_text = max((place for place in texts if place < code[-1]), default=-1)
        first = tagged[0] if tagged else last_text + 1
        above = list(takewhile(lambda place: place < first, texts))
        prompt = [self.cells[place] for place in above[-1:]]
        return Part(
            [replace(cell, source=_BOUNDARY.sub("", cell.source)) for cell in prompt],
            [Cell("code", self.cells[place].source) for place in code if place >= first],
        )


def _holds_work(cell: Cell) -> bool:
    return cell.kind == "code" and bool(_LINE_OF_A_CHECK.sub("", cell.source).strip())


def _otters(metadata: dict[str, Any]) -> dict[str, Any]:
    """Give the part of some metadata that is otter's."""
    part = metadata.get("otter")
    return part if isinstance(part, dict) else {}
