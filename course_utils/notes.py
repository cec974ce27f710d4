"""The wording of every note in attention.csv, scores.csv and Gradescope's results.

A note is a kind, such as STRAY_FILES, and the facts that fill the braces in its wording. Code
decides by the kind, and a gradebook stores the kind's name with the facts. The text is made only
when the note is shown, so rewording one breaks no results folder. Do not rename a released kind
or add braces to it, since stored notes would lack that fact: add another kind.
`autograder/gradebook/marks/doubts/__init__.py` says how to add a kind of doubt.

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

from course_utils.errors import UserError
from course_utils.text import printable_lines

_MOST_LISTED = 5
_ZIP_AGAIN = "Zip the notebooks again, without a password."
_SEND_LESS = "Hand in only notebooks, with smaller photos."
_TA_DECIDES = ", so a TA decides whether it earns completion credit"


def _doubt(wording: str) -> tuple[str, bool]:
    """Declare something that could change a total, and that only a person can decide."""
    return wording, True


def _remark(wording: str) -> tuple[str, bool]:
    """Declare something that cannot change a total."""
    return wording, False


@unique
class NoteKind(Enum):
    """Each kind of note, with its wording. Facts go in braces.

    A kind is a `_doubt` or a `_remark`. One that does not say which fails at import.
    """

    def __init__(self, wording: str, is_doubt: bool) -> None:
        self.wording, self.is_doubt = wording, is_doubt

    # A file that cannot be graded.
    NO_PERMISSION = _doubt(
        "{file} cannot be read on this machine, for lack of permission. Allow it, and grade again."
    )
    NOT_A_REGULAR_FILE = _doubt("{file} is a link or a device. Hand in the file itself.")
    UNREADABLE_NOTEBOOK = _doubt("{file} {reason}")
    NOT_A_ZIP = _doubt("{file} is an archive, but not a zip. Unpack it, or hand in a zip.")
    DAMAGED_ZIP = _doubt("{file} is a damaged or incomplete zip. " + _ZIP_AGAIN)
    DAMAGED_IN_ZIP = _doubt("{file} is damaged inside its zip. Zip the notebooks again.")
    PASSWORD = _doubt("{file} is protected by a password. " + _ZIP_AGAIN)
    UNUSUAL_COMPRESSION = _doubt("{file} is compressed by an unusual method. " + _ZIP_AGAIN)
    POINTS_OUTSIDE_ZIP = _doubt("{file} points outside its zip. " + _ZIP_AGAIN)
    ENTRY_POINTS_OUTSIDE_ZIP = _doubt(
        "{file} has an entry that points outside its zip. " + _ZIP_AGAIN
    )
    ZIP_NESTED_TOO_DEEP = _doubt("{file} lies inside {limit} other zips. Hand in a single zip.")
    ZIP_INDEX_TOO_LARGE = _doubt("{file} lists too many files. Hand in only the notebooks.")
    TOO_MANY_FILES = _doubt("{file} holds more than {limit:,} files. Hand in only the notebooks.")
    FILE_TOO_LARGE = _doubt("{file} is over the limit of {megabytes} MB. " + _SEND_LESS)
    UPLOAD_TOO_LARGE = _doubt(
        "{file} takes the unpacked upload past the limit of {megabytes} MB. " + _SEND_LESS
    )
    TOO_MUCH_OUTPUT = _doubt(
        "{file} holds millions of lines. Clear its outputs, and save it again."
    )
    TOO_MANY_CELLS = _doubt("{file} has more than {limit:,} cells. Remove the spare ones.")
    TOO_MUCH_CODE = _doubt("{file} has code past the limit of {megabytes} MB. " + _SEND_LESS)

    # Which of an upload's notebooks is graded.
    NOT_HANDED_IN = _remark("This notebook was not handed in.")
    ONLY_IN_EARLIER_UPLOAD = _doubt(
        "An earlier upload had it, but a new upload replaces the whole of the last."
    )
    NO_NOTEBOOK = _doubt("The upload holds no notebook to grade.")
    FOREIGN_NOTEBOOKS = _doubt("Not part of this homework: {files}.")
    STRAY_FILES = _doubt(
        "These files are not graded, but may hold answers that are lacking: {files}."
    )
    LINKED_FILES = _doubt("A written answer links to files that are not in the notebook: {files}.")
    HIDDEN_COPIES = _doubt("A hidden copy has answers that are lacking: {files}.")
    SEVERAL_COPIES = _doubt(
        "The upload holds different copies of this notebook. The one with the most answers was "
        "graded, or the newest if they tie: {file}. Left out: {left_out}."
    )
    SEVERAL_STUDENTS = _doubt(
        "This upload looks like the work of SEVERAL STUDENTS. If it is, put each "
        "student's work at the top of one folder, and grade that with --forget-absent."
    )
    FROM_NEWER_RELEASE = _doubt(
        "{file} is from a newer release. Upgrade statml-course and grade again."
    )

    # Why an answer has its mark.
    NOT_ATTEMPTED = _remark("Not attempted.")
    TEST_FAILED = _remark("{verdict}")
    HIDDEN_TEST_FAILED = _remark("Hidden test ({title}): {verdict}")
    CASES_FAILED = _remark("Tests that failed: {cases}.")
    GRADED_CELL = _remark("The answer graded is the one in cell {cell}.")
    GRADED_CELL_WITH_LATER_HELPER = _remark(
        "The answer graded is the one in cell {cell}, as it stands after cell {later_cell}."
    )
    EARLIER_FAULT_COSTS_ONCE = _remark(
        "This uses your {earlier}. It was marked with a right one in its place, so that one "
        "mistake costs once."
    )
    NEVER_DEFINED = _remark("The answer was never defined.")
    CAUSED_BY = _remark("The cause: {failure}")
    NEVER_REACHED = _doubt("Never reached: the code before it {reason}.")
    CELLS_TIMED_OUT = _remark("Cells that ran out of time: {cells}.")
    ANSWER_NOT_IN_CODE_CELL = _doubt(
        "The answer is in cell {cell}, a {cell_type} cell, so it never ran."
    )
    QUESTION_NOT_IN_NOTEBOOK = _doubt(
        "This question is not in the notebook: it was deleted, or is from a later release."
    )
    TEXT_IN_PROMPT = _doubt(
        "The answer cell is empty, but text was added to the question's own cell."
    )
    CELL_BESIDE_QUESTION = _doubt(
        "The answer cell is empty, but cell {cell} was added beside the question."
    )
    CELL_MAY_BE_THE_ANSWER = _doubt("Cell {cell} may hold this answer, but was not graded as it.")
    PICTURE_LEFT_OUT = _doubt("The answer shows a picture that is not inside the notebook: {name}.")
    LACKS_FILE_OR_PACKAGE = _doubt(
        "It needs a file or package that the grader does not have: {failure}"
    )

    # Why a mark may differ from what the student saw or meant.
    VERSION_FAILED = _remark("Another version never ran: {failure}")
    VERSION_NOT_IN_CODE_CELL = _doubt(
        "A version is in cell {cell}, a {cell_type} cell, so it never ran."
    )
    VERSION_CHECKED_EARLIER = _doubt("What a check saw earlier, from cell {cell}, {outcome}.")
    VERSION_REPLACED = _doubt(
        "The version in cell {cell} {outcome}, but it is replaced further down."
    )
    VERSION_ELSEWHERE = _doubt("The version in cell {cell} {outcome}.")
    WOULD_SCORE = _remark("would get {score:g} of {max_score:g}")
    WOULD_BE_UNGRADED = _remark("could not be graded")
    TOO_MANY_VERSIONS = _doubt(
        "The notebook has more versions or checks of this answer than could be tested."
    )
    SET_AGAIN_AFTER_ERROR = _doubt("Line {line} sets `{name}` again after an error: {failure}")
    MAY_WORK_WITH_OTHER_PACKAGES = _doubt(
        "This may work with the student's versions. {difference} Here: {ours}."
    )
    PASSED_WITH_OTHER_PACKAGES = _doubt(
        "The student's saved check passed, with {theirs}. It fails here, with {ours}."
    )

    # Only in an otter assignment, since otter itself has no such limits.
    MAY_ONLY_BE_SLOW = _doubt(
        "This may be right but slow: {failure}. To give it longer, a TA can grade again with a "
        "larger --timeout."
    )
    MAY_WORK_UNDER_OTTER = _doubt(
        "This may depend on code that the grader does not allow: {failure}"
    )

    # Why an answer is `ungraded`. Only Gradescope's container runs short of time or memory.
    GRADERS_FAULT = _doubt(
        "Not graded, through a fault of the grader's own. Run the same command again."
    )
    GRADERS_FAULT_ON_GRADESCOPE = _doubt(
        "NOT GRADED, through a fault of the grader's own. Upload again, or tell the staff."
    )
    OUT_OF_TIME = _doubt(
        "NOT GRADED: the time budget ran out. Fix any code that hangs or is very slow."
    )
    OUT_OF_MEMORY = _doubt(
        "NOT GRADED: it needs more memory than this machine has. Look for a list that grows "
        "without end, or an array that is far too large."
    )

    # Text that is shown as it is: a TA's own, a diagnosis, or a note that release 0.1.0 stored.
    QUOTED = _remark("{text}")
    # A note of that release which it had put before a TA.
    QUOTED_DOUBT = _doubt("{text}")

    # The kinds below are never stored, so their names and facts may change too.

    # From the public tests alone.
    GIVEN_AGAIN_BELOW_CHECK = _doubt(
        "The answer in cell {cell} is graded. Cell {later_cell} gives another, which does not "
        "count, since it is below the last check. Put your final answer in cell {cell}."
    )

    # A mark with no other note.
    ALL_PASSED = _remark("All tests passed.")
    WAITING_FOR_TA = _remark("Waiting for a TA.")
    MARKED_BY_TA = _remark("Marked by a TA.")
    SET_BY_TA = _remark("Set by a TA: {reason}")
    BEFORE_OVERRIDE = _remark("Before a TA set the score, the grader said: {message}")
    NO_UPLOAD = _remark("Nothing was handed in.")
    COMPLETION_CREDIT = _remark("Credit for an attempt. Nobody has judged whether it is right.")
    CREDIT_THOUGH_WRONG = _remark("Credit for an attempt, though it is not right.")
    CREDIT_WITHDRAWN = _remark("No credit: a TA found that this is not an attempt at the question.")
    NOT_MARKED = _remark("Answered. TAs do not mark it.")

    # Before the message of a question that is not graded as usual.
    PRACTICE = _remark("Practice: it earns no points.")
    EXTRA = _remark("Extra: it adds to the score, and not to the maximum.")
    VOID = _remark("Void: it counts for nobody.")

    # For TAs alone.
    MARKED_THOUGH_NOT_DRAWN = _remark(
        "A TA marked this by the rubric, though others get completion credit for it. The mark "
        "stands. To give the credit instead, choose Unmark on the marking page."
    )

    # Why a mark is not final. Each follows "This answer" or the question's id.
    UNMARKED = _doubt("is unmarked")
    REPEATED = _doubt("is the same as another answer" + _TA_DECIDES)
    OFF_TOPIC = _doubt("may not be about its question" + _TA_DECIDES)
    GAVE_UP = _doubt("may say only that the student could not do it" + _TA_DECIDES)
    NOTEBOOKS_OWN_TEXT = _doubt("adds little to the notebook's own text" + _TA_DECIDES)
    ONLY_A_PICTURE = _doubt("rests on a picture, which the grader cannot read" + _TA_DECIDES)
    DOES_TOO_LITTLE = _doubt("works nothing out" + _TA_DECIDES)
    CODE_NOT_FOUND = _doubt("has no code that can be read" + _TA_DECIDES)
    UNGRADED = _doubt("is ungraded")
    CHANGED_SINCE_MARKED = _doubt("has changed since it was marked")
    CHANGED_SINCE_OVERRIDE = _doubt("has changed since a TA set its score")
    CONFLICTING_MARKS = _doubt("has conflicting marks")
    CONFLICTING_OVERRIDES = _doubt("has conflicting overrides")
    CONFLICTING_ITEM_VALUES = _doubt("has a rubric item that TAs changed in different ways")
    CONFLICTING_COMMENT = _doubt("has a comment that TAs reworded in different ways")
    ITEM_GONE = _doubt("was marked with a rubric item that its author has since taken out")
    ITEM_ADDED = _doubt("was marked before an item was added to the rubric")
    POINTS_CHANGED = _doubt("was marked out of {points:g}, and the question's points have changed")

    # What a notebook lacks, as the gradebook sees it.
    EARLIER_WORK_LACKING = _doubt("An earlier upload has answers that this one lacks.")
    EARLIER_WORK_IN_DOUBT = _doubt("This notebook is missing. Of an earlier upload: {doubt}")
    OTHER_QUESTIONS_COUNT = _remark("The questions that count have changed since this was settled.")
    TRACK_CHOSEN_BEFORE = _doubt(
        "A TA changed the track from {track} to {other}, but the work or the roster has changed."
    )
    CHOSEN_COPY_NOT_HERE = _doubt(
        "A TA chose a copy of this notebook that this folder lacks. Merge their gradebook.sqlite."
    )
    SCORE_SET_FOR_OTHER_WORK = _doubt("A TA set this score for work that has changed since.")
    NOT_LOOKED_FOR = _doubt(
        "This upload was graded before the course had this. Grade a download that has the upload."
    )
    NOTEBOOK_MAY_COME = _doubt("The student's time to hand it in has not ended.")

    # About an otter assignment itself.
    FAILS_FOR_EVERYONE = _doubt(
        "Everyone who attempted this ({count} in all) fails test {cases}. If that is the fault of "
        "the test or of the environment, correct it and grade again."
    )
    SOLUTION_FAILS = _doubt(
        "The master's own solution fails here. Correct the master or the environment, and grade "
        "again."
    )
    NOT_INSTALLED = _doubt(
        "These requirements could not be installed, so right answers may fail: {requirements}. "
        "If the notebooks need them, grade again with --python."
    )
    POINTS_NOT_GIVEN = _doubt("The assignment does not say what this written question is worth.")

    # Whether an upload is graded as it should be.
    GRADING_UNFINISHED = _doubt("Grading stopped half way. Run the same `statml grade` again.")
    GRADED_WITH_OTHER_TESTS = _doubt(
        "This work was graded with other tests, or other packages, than the class. Run "
        "`statml grade` on a download that has it."
    )
    MAY_BE_OLDER = _doubt(
        "This may be older than the student's work in another download. Grade the latest download."
    )

    # Lateness, tracks and the roster.
    LATE_WITHOUT_TIME = _doubt("{system} marks this late, but gives no time.")
    NO_TIME = _doubt(
        "Lateness costs marks, and nothing says when this was handed in. The roster can, under "
        "`submitted at` or `late days`, and so can an LMS's grading worksheet."
    )
    LATE_IN_UNKNOWN_ZONE = _doubt(
        "{system} gives the time {time} with no zone. In the course's zone it is late."
    )
    CHANGED_SINCE_TIMED = _doubt("The work has changed since the roster said when it came.")
    DAYS_FROM_ANOTHER_COPY = _remark("A TA had a doubt about when this was handed in.")
    DAYS_DISAGREE = _doubt("A TA entered {entered:g} late days, and the roster {on_roster:g}.")
    LATE_BUT_EARLIER_WORK_KEPT = _doubt("The latest upload is late, but earlier work was kept.")
    LATE_WITHOUT_POLICY = _doubt("The roster gives late days, but course.toml has no [deadline].")
    WORK_OF_ANOTHER_TRACK = _doubt(
        "The student is on track {track}, but their work fits track {other}: {notebooks}."
    )
    NO_TRACK = _doubt("The roster gives this student no track.")
    ROSTERS_DISAGREE = _doubt("Two rosters disagree on this student's {setting}.")

    # A student with no upload.
    MAY_STILL_HAND_IN = _remark("has handed in nothing, but still has time")
    EXTENSION_WITHOUT_DEADLINE = _doubt(
        "Has an extension, and without a [deadline] in course.toml nothing says that it has ended."
    )
    HANDED_IN_SAYS_ROSTER = _doubt(
        "The roster says when this student handed in, but not the download."
    )
    LOOSE_FILES = _doubt("The download has files that belong to no student: {files}.")
    MANY_ABSENT = _doubt("So did {count} of {size} students. The download may lack a section.")

    # Whose upload it is.
    LEFT_OUT = _remark("was left out of every export by a TA")
    HANDED_IN_NOTHING = _remark("Handed in nothing.")
    UPLOAD_DROPPED = _doubt(
        "Had an upload, which was dropped with --forget-absent or when their group changed."
    )
    IN_ANOTHER_COPY = _doubt("Has an upload in another TA's copy. Grade the latest download here.")
    TEST_STUDENT = _remark("is the LMS's Test Student, who is left out of every export")
    MATCHED_BY_NAME = _remark("Matched to the upload {upload} by name alone.")
    MATCHED_DESPITE_NAME = _remark("The upload {upload} has this id, but the name {name!r}.")
    LATEST_UPLOAD_COUNTS = _doubt("The latest of the uploads {uploads} counts.")

    # Why a total is not final. Each follows "This upload", "This student" or the student's id.
    ANONYMOUS = _doubt("is anonymous")
    UNKNOWN_GROUP = _doubt("looks like a group's work, and its members are unknown")
    MATCHES_NO_ONE = _doubt("matches no one on the roster")
    MATCHES_SEVERAL = _doubt("matches several students on the roster")
    SEVERAL_UPLOADS = _doubt("has several uploads ({uploads})")
    MAY_BE_AN_AUTHOR = _doubt("may be an author of the upload {upload}")

    # What a TA can do about those.
    DOWNLOAD_WITH_NAMES = _remark(
        "Download the submissions with names shown, and grade them with --forget-absent. Your "
        "marks will follow."
    )
    NAME_THE_MEMBERS = _remark(
        "Grade again with a --roster that has a `group` column, such as the LMS's export of its "
        "groups or its grading worksheet. If it is one student's work, spell their name on the "
        "roster as the upload does."
    )
    CORRECT_THE_ROSTER = _remark(
        "Say whose it is on the marking page, or correct the roster and grade again. To add one "
        "notebook to a student's work, leave this out, and grade that file with --student ID."
    )
    KEEP_ONE_UPLOAD = _remark("On the marking page, leave out all but one of them.")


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
        return printable_lines(self.kind.wording.format(**shown))


Notes = tuple[Note, ...]


def _listed(items: list[object]) -> str:
    text = ", ".join(map(str, items[:_MOST_LISTED]))
    return f"{text} and {len(items) - _MOST_LISTED} more" if len(items) > _MOST_LISTED else text


def doubts_among(notes: Iterable[Note]) -> Notes:
    return tuple(note for note in notes if note.kind.is_doubt)


def files_named_in(notes: Iterable[Note]) -> list[str]:
    """List the files that doubts are about, as far as their text names them."""
    names = []
    for note in doubts_among(notes):
        named = note.facts.get("files", note.facts.get("file", []))
        names += named[:_MOST_LISTED] if isinstance(named, list) else [named]
    return list(dict.fromkeys(names))


def text_of(notes: Iterable[Note], separator: str = " ") -> str:
    return separator.join(map(str, notes))


def notes_to_json(notes: Iterable[Note]) -> str:
    return json.dumps(list(notes), default=lambda note: {"kind": note.kind.name, **note.facts})


@lru_cache(maxsize=1024)  # Most of a class's marks share a few notes.
def notes_from_json(text: str) -> Notes:
    return tuple(json.loads(text, object_hook=_stored_note))


def _stored_note(facts: dict[str, Any]) -> Note:
    name = facts.pop("kind")
    if name not in NoteKind.__members__:
        raise UserError("This gradebook has notes from a newer release. Upgrade statml-course.")
    return Note(NoteKind[name], **facts)
