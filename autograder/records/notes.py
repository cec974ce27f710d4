"""The wording of every note in attention.csv, scores.csv and Gradescope's results.

A note is a kind, such as STRAY_FILES, and the facts that fill the braces in its wording. Code
decides by the kind, and a gradebook stores the kind's name with the facts. The text is made only
when the note is shown, so rewording one breaks no results folder. Do not rename a released kind
or add braces to it, since stored notes would lack that fact: add another kind.

Students read the notes on files, notebooks and marks too: on Gradescope and in their feedback.
Two things are not worded here. What a check says of an answer comes from `course_utils/checking`.
Most notes that release 0.1.0 stored keep their own words until the upload is graded again.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, unique
from functools import lru_cache
from typing import Any

from autograder.errors import UserError
from autograder.text import printable_lines

_MOST_LISTED = 5
_ZIP_AGAIN = "Zip the notebooks again, without a password."
_SEND_LESS = "Hand in only notebooks, with smaller photos."


@unique
class NoteKind(Enum):
    """Each kind of note, with its wording. Facts go in braces."""

    # A file that cannot be graded.
    NO_PERMISSION = (
        "{file} cannot be read on this machine, for lack of permission. Allow it, and grade again."
    )
    NOT_A_REGULAR_FILE = "{file} is a link or a device. Hand in the file itself."
    UNREADABLE_NOTEBOOK = "{file} {reason}"
    NOT_A_ZIP = "{file} is an archive, but not a zip. Unpack it, or hand in a zip."
    DAMAGED_ZIP = "{file} is a damaged or incomplete zip. " + _ZIP_AGAIN
    DAMAGED_IN_ZIP = "{file} is damaged inside its zip. Zip the notebooks again."
    PASSWORD = "{file} is protected by a password. " + _ZIP_AGAIN
    UNUSUAL_COMPRESSION = "{file} is compressed by an unusual method. " + _ZIP_AGAIN
    POINTS_OUTSIDE_ZIP = "{file} points outside its zip. " + _ZIP_AGAIN
    ENTRY_POINTS_OUTSIDE_ZIP = "{file} has an entry that points outside its zip. " + _ZIP_AGAIN
    ZIP_NESTED_TOO_DEEP = "{file} lies inside {limit} other zips. Hand in a single zip."
    ZIP_INDEX_TOO_LARGE = "{file} lists too many files. Hand in only the notebooks."
    TOO_MANY_FILES = "{file} holds more than {limit:,} files. Hand in only the notebooks."
    FILE_TOO_LARGE = "{file} is over the limit of {megabytes} MB. " + _SEND_LESS
    UPLOAD_TOO_LARGE = (
        "{file} takes the unpacked upload past the limit of {megabytes} MB. " + _SEND_LESS
    )
    TOO_MUCH_OUTPUT = "{file} holds millions of lines. Clear its outputs, and save it again."
    TOO_MANY_CELLS = "{file} has more than {limit:,} cells. Remove the spare ones."
    TOO_MUCH_CODE = "{file} has code past the limit of {megabytes} MB. " + _SEND_LESS

    # Which of an upload's notebooks is graded.
    NOT_HANDED_IN = "This notebook was not handed in."
    ONLY_IN_EARLIER_UPLOAD = (
        "An earlier upload had it, but a new upload replaces the whole of the last."
    )
    NO_NOTEBOOK = "The upload holds no notebook to grade."
    FOREIGN_NOTEBOOKS = "Not part of this homework: {files}."
    STRAY_FILES = "These files are not graded, but may hold answers that are lacking: {files}."
    SEVERAL_COPIES = (
        "The upload holds different copies of this notebook. The one with the most answers was "
        "graded, or the newest if they tie: {file}. Left out: {left_out}."
    )
    SEVERAL_STUDENTS = (
        "This upload looks like the work of SEVERAL STUDENTS. If it is, put each "
        "student's work at the top of one folder, and grade that with --forget-absent."
    )
    FROM_NEWER_RELEASE = "{file} is from a newer release. Upgrade statml-course and grade again."

    # Why an answer has its mark.
    NOT_ATTEMPTED = "Not attempted."
    TEST_FAILED = "{verdict}"
    HIDDEN_TEST_FAILED = "Hidden test ({title}): {verdict}"
    GRADED_CELL = "The answer graded is the one in cell {cell}."
    GRADED_CELL_WITH_LATER_HELPER = (
        "The answer graded is the one in cell {cell}, as it stands after cell {later_cell}."
    )
    NEVER_DEFINED = "The answer was never defined."
    CAUSED_BY = "The cause: {failure}"
    NEVER_REACHED = "Never reached: the code before it {reason}."
    CELLS_TIMED_OUT = "Cells that ran out of time: {cells}."
    ANSWER_NOT_IN_CODE_CELL = "The answer is in cell {cell}, a {cell_type} cell, so it never ran."
    QUESTION_NOT_IN_NOTEBOOK = (
        "This question is not in the notebook: it was deleted, or is from a later release."
    )
    TEXT_IN_PROMPT = "The answer cell is empty, but text was added to the question's own cell."
    CELL_BESIDE_QUESTION = (
        "The answer cell is empty, but cell {cell} was added beside the question."
    )

    # Why a mark may differ from what the student saw or meant.
    VERSION_FAILED = "Another version never ran: {failure}"
    VERSION_NOT_IN_CODE_CELL = "A version is in cell {cell}, a {cell_type} cell, so it never ran."
    VERSION_CHECKED_EARLIER = "What a check saw earlier, from cell {cell}, {outcome}."
    VERSION_REPLACED = "The version in cell {cell} {outcome}, but it is replaced further down."
    VERSION_ELSEWHERE = "The version in cell {cell} {outcome}."
    WOULD_SCORE = "would get {score:g} of {max_score:g}"
    WOULD_BE_UNGRADED = "could not be graded"
    TOO_MANY_VERSIONS = (
        "The notebook has more versions or checks of this answer than could be tested."
    )
    SET_AGAIN_AFTER_ERROR = "Line {line} sets `{name}` again after an error: {failure}"
    MAY_WORK_WITH_OTHER_PACKAGES = (
        "This may work with the student's versions. {difference} Here: {ours}."
    )
    PASSED_WITH_OTHER_PACKAGES = (
        "The student's saved check passed, with {theirs}. It fails here, with {ours}."
    )

    # Why an answer is `ungraded`. Only Gradescope's container runs short of time or memory.
    GRADERS_FAULT = "Not graded, through a fault of the grader's own. Run the same command again."
    GRADERS_FAULT_ON_GRADESCOPE = (
        "NOT GRADED, through a fault of the grader's own. Upload again, or tell the staff."
    )
    OUT_OF_TIME = "NOT GRADED: the time budget ran out. Fix any code that hangs or is very slow."
    OUT_OF_MEMORY = (
        "NOT GRADED: it needs more memory than this machine has. Look for a list that grows "
        "without end, or an array that is far too large."
    )

    # Text that is shown as it is: a TA's own, a diagnosis, or a note that release 0.1.0 stored.
    QUOTED = "{text}"

    # The kinds below are never stored, so their names and facts may change too.

    # From the public tests alone.
    GIVEN_AGAIN_BELOW_CHECK = (
        "The answer in cell {cell} is graded. Cell {later_cell} gives another, which does not "
        "count, since it is below the last check. Put your final answer in cell {cell}."
    )

    # A mark with no other note.
    ALL_PASSED = "All tests passed."
    WAITING_FOR_TA = "Waiting for a TA."
    MARKED_BY_TA = "Marked by a TA."
    SET_BY_TA = "Set by a TA: {reason}"
    NO_UPLOAD = "Nothing was handed in."
    COMPLETION_CREDIT = "Credit for an attempt. Nobody has judged whether it is right."
    CREDIT_WITHDRAWN = "No credit: a TA found that this is not an attempt at the question."
    NOT_MARKED = "Answered. TAs do not mark it."

    # Before the message of a question that is not graded as usual.
    PRACTICE = "Practice: it earns no points."
    EXTRA = "Extra: it adds to the score, and not to the maximum."
    VOID = "Void: it counts for nobody."

    # For TAs alone.
    MARKED_THOUGH_NOT_DRAWN = (
        "A TA marked this by the rubric, though others get completion credit for it. The mark "
        "stands. To give the credit instead, choose Unmark on the marking page."
    )

    # Why a mark is not final. Each follows "This answer" or the question's id.
    UNMARKED = "is unmarked"
    TOO_SHORT_FOR_CREDIT = "is very short, so a TA decides whether it earns completion credit"
    REPEATED = "is the same as another answer, so a TA decides whether it earns completion credit"
    UNGRADED = "is ungraded"
    CHANGED_SINCE_MARKED = "has changed since it was marked"
    CHANGED_SINCE_OVERRIDE = "has changed since a TA set its score"
    CONFLICTING_MARKS = "has conflicting marks"
    CONFLICTING_OVERRIDES = "has conflicting overrides"
    CONFLICTING_ITEM_VALUES = "has a rubric item that TAs changed in different ways"
    ITEM_GONE = "was marked with a rubric item that its author has since taken out"
    ITEM_ADDED = "was marked before an item was added to the rubric"

    # Whose upload it is.
    HANDED_IN_NOTHING = "Handed in nothing."
    UPLOAD_DROPPED = "Had an upload, which was dropped with --forget-absent."
    TEST_STUDENT = "This is Canvas's Test Student, who is left out of every export."
    MATCHED_BY_NAME = "Matched to the upload {upload} by name alone."
    MATCHED_DESPITE_NAME = "The upload {upload} has this id, but the name {name!r}."
    LATEST_UPLOAD_COUNTS = "The latest of the uploads {uploads} counts."
    LATE_WITHOUT_TIME = "{system} marks this late, but gives no time. No penalty is applied."

    # Why a total is not final. Each follows "This upload", "This student" or the student's id.
    ANONYMOUS = "is anonymous"
    UNKNOWN_GROUP = "looks like a group's work, and its members are unknown"
    MATCHES_NO_ONE = "matches no one on the roster"
    MATCHES_SEVERAL = "matches several students on the roster"
    SEVERAL_UPLOADS = "has several uploads ({uploads})"
    MAY_BE_AN_AUTHOR = "may be an author of the upload {upload}"
    IN_ANOTHER_COPY = "has an upload in another TA's copy, which is not in this one"
    MAY_BE_OLDER = "may be older than the student's work in another download"

    # What a TA can do about those.
    DOWNLOAD_WITH_NAMES = (
        "Download the submissions with names shown, and grade them with --forget-absent. Your "
        "marks will follow."
    )
    NAME_THE_MEMBERS = (
        "Grade again with a --roster that has a `group` column, such as Canvas's export of the "
        "group set or Moodle's worksheet. If it is one student's work, spell their name on the "
        "roster as the upload does."
    )
    CORRECT_THE_ROSTER = (
        "Correct the student's id and name on the roster, or add them, and grade again with "
        "--roster. If it is no student's, take it out of the download and grade with "
        "--forget-absent."
    )
    KEEP_ONE_UPLOAD = "Keep one of the uploads in the download, and grade it with --forget-absent."
    GRADE_THE_LATEST = (
        "Grade the latest download. If the work that is here is the work that should count, grade "
        "its download again with --allow-older."
    )


@dataclass(init=False)
class Note:
    """One thing to tell a person. A fact is text, a number, a list of those, or another note."""

    kind: NoteKind
    facts: dict[str, Any]

    def __init__(self, kind: NoteKind, **facts: object) -> None:
        self.kind, self.facts = kind, facts

    def __str__(self) -> str:
        shown = {
            name: _listed(fact) if isinstance(fact, list) else fact
            for name, fact in self.facts.items()
        }
        return printable_lines(self.kind.value.format(**shown))


Notes = tuple[Note, ...]


def _listed(items: list[object]) -> str:
    text = ", ".join(map(str, items[:_MOST_LISTED]))
    return f"{text} and {len(items) - _MOST_LISTED} more" if len(items) > _MOST_LISTED else text


def text_of(notes: Iterable[Note], separator: str = " ") -> str:
    return separator.join(map(str, notes))


def notes_to_json(notes: Iterable[Note]) -> str:
    return json.dumps(list(notes), default=lambda note: {"kind": note.kind.name, **note.facts})


@lru_cache(maxsize=1024)  # Most of a class's marks share a few notes.
def notes_from_json(text: str) -> Notes:
    return tuple(json.loads(text, object_hook=_stored_note))


def _stored_note(facts: dict[str, Any]) -> Note:
    if (name := facts.pop("kind")) not in NoteKind.__members__:
        raise UserError("This gradebook has notes from a newer release. Upgrade statml-course.")
    return Note(NoteKind[name], **facts)
