"""Give each question a box of a fixed height, the same on every form, and put the boxes on sheets.

Lengths are in millimetres. No browser is at hand to measure a prompt, so its height is estimated.
The room to write takes up the error.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.quiz.forms import Drawn, Question
from course_utils.drills.figures import HEIGHT_INCHES, WIDTH_INCHES

# A sheet fits both Letter and A4, inside the margins that form.html sets.
SHEET_WIDTH, SHEET_HEIGHT = 184, 252
NAME_HEIGHT, BANNER_HEIGHT = 15, 9
_INSTRUCTIONS_HEIGHT, _TRACK_HEIGHT = 19, 5
_FIGURE_WIDTH, _FIGURE_HEIGHT = 25.4 * WIDTH_INCHES, 25.4 * HEIGHT_INCHES
_LETTER_WIDTH, _LINE_HEIGHT, _GAP = 1.7, 5, 2
_HEADING_HEIGHT, _BLANKS_HEIGHT, _TABLE_ROW_HEIGHT = 9, 21, 7
_ROOM_TO_CALCULATE, _ROOM_TO_ARGUE, _ROOM_UNDER_FIGURE = 30, 60, 18
_STARTS_A_LINE = re.compile(r"\n\n+|\$\$|\\\\|\n(?=[-*] |\d+\. )")


@dataclass(frozen=True)
class Box:
    question: Question
    height: int


@dataclass(frozen=True)
class Sheet:
    boxes: list[Box]
    # The tracks that answer it, or none if all do.
    only_for: tuple[str, ...]


def instructions_height(tracks: Sequence[str]) -> int:
    return _INSTRUCTIONS_HEIGHT + _TRACK_HEIGHT * len(tracks)


def lay_out(questions: Sequence[Question], tracks: tuple[str, ...]) -> list[Sheet]:
    """Fill sheets in order. A section for other tracks starts a new one."""
    waiting = list(questions)
    sheets: list[Sheet] = []
    while waiting:
        section = waiting[0].pool.tracks
        only_for = () if section == tracks else section
        free = SHEET_HEIGHT - NAME_HEIGHT
        free -= BANNER_HEIGHT if only_for else 0
        free -= 0 if sheets else instructions_height(tracks)
        boxes = []
        while waiting and waiting[0].pool.tracks == section and _height(waiting[0]) <= free:
            question = waiting.pop(0)
            boxes.append(Box(question, _height(question)))
            free -= _height(question)
        if not boxes:
            tallest = max(waiting[0].drawn.values(), key=_height_needed)
            raise tallest.kind.error("it leaves no room to write on one sheet. Shorten its prompt.")
        share = free // len(boxes)
        sheets.append(Sheet([Box(box.question, box.height + share) for box in boxes], only_for))
    return sheets


def _height(question: Question) -> int:
    return math.ceil(max(map(_height_needed, question.drawn.values())))


def _height_needed(drawn: Drawn) -> float:
    version = drawn.version
    room = _ROOM_TO_ARGUE if version.rubric else _ROOM_TO_CALCULATE
    if version.figure:
        text = _text_height(version.prompt, SHEET_WIDTH - _FIGURE_WIDTH)
        # There is room to calculate beside the figure, but an argument's frame starts under it.
        under_figure = room if version.rubric else _ROOM_UNDER_FIGURE
        body = max(text + room, _FIGURE_HEIGHT + under_figure)
    else:
        body = _text_height(version.prompt, SHEET_WIDTH) + room
    if not version.blanks:
        return _HEADING_HEIGHT + body
    blank_width = SHEET_WIDTH / len(version.blanks)
    options = max(
        sum(_lines(option, blank_width) for option in blank.options) for blank in version.blanks
    )
    return _HEADING_HEIGHT + body + max(_BLANKS_HEIGHT, _LINE_HEIGHT * (options + 2))


def _text_height(markdown: str, width: float) -> float:
    height = 0.0
    for piece in _STARTS_A_LINE.split(markdown):
        if piece.lstrip().startswith("|"):
            heading, *below = piece.strip().splitlines()
            rows = [heading, *below[1:]]
            height += _TABLE_ROW_HEIGHT * sum(_lines(row, width) for row in rows) + _GAP
        else:
            height += _LINE_HEIGHT * _lines(piece, width) + _GAP
    return height


def _lines(markdown: str, width: float) -> int:
    # A LaTeX command prints as about one letter.
    printed = re.sub(r"\\[a-zA-Z]+", "x", re.sub(r"[${}_^]", "", markdown))
    return math.ceil(len(printed) * _LETTER_WIDTH / width)
