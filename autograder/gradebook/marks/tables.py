"""Write the CSV files of a results folder. Their notes are worded in `course_utils/notes.py`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, field
from pathlib import Path

from autograder.gradebook.marks.edited_tables import replace_keeping_edits
from autograder.gradebook.marks.results import Result, results_of
from autograder.gradebook.store.database import taking_turns_at_tables
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.moves import MOVE_COLUMNS
from autograder.records.homework import Homework
from autograder.spreadsheets import guarded_csv
from course_utils.engine.marks import Mark, Status, note_on_use
from course_utils.notebook_file.manifest import Question
from course_utils.notes import Note, NoteKind

SCORE_COLUMNS = ("student", "notebook", "question", "score", "max_score", "status", "message")
_ATTENTION_COLUMNS = ("student", "notebook", "question", "note")
_DEFAULT_NOTES = {
    Status.CORRECT: NoteKind.ALL_PASSED,
    Status.UNMARKED: NoteKind.WAITING_FOR_TA,
    Status.MARKED: NoteKind.MARKED_BY_TA,
}
Row = Sequence[object]


@dataclass
class Tally:
    """The class at a glance. A notebook that nobody need hand in, and did not, is left out."""

    statuses: dict[str, Counter[Status]] = field(default_factory=lambda: defaultdict(Counter))
    diagnoses: Counter[tuple[str, str]] = field(default_factory=Counter)
    # Student, notebook, question and what to look at.
    attention: list[tuple[str, str, str, str]] = field(default_factory=list)
    # Each open doubt, after its student's id.
    doubts: list[str] = field(default_factory=list)
    # The answers that a fault left without a score.
    ungraded: int = 0

    def add(self, result: Result) -> None:
        student = result.person.enrolled.id
        self.attention += [(student, *row) for row in result.attention()]
        self.doubts += [line for line in result.doubts_by_name() if line not in self.doubts]
        counted = result.counted
        for question, final in result.marks:
            if final.mark.status != Status.MISSING or question.notebook in counted:
                self.statuses[question.notebook][final.mark.status] += 1
            was_looked_for = not final.mark.has_note(NoteKind.NOT_LOOKED_FOR)
            if final.mark.status == Status.UNGRADED and was_looked_for:
                self.ungraded += 1
            if final.mark.diagnosis:
                self.diagnoses[question.id, final.mark.diagnosis] += 1


def totals_header(homework: Homework) -> list[str]:
    totals = [f"total {track} (of {homework.possible(track):g})" for track in homework.tracks]
    return ["student", "name", "track", *homework.notebooks, "days late", *totals, "state"]


def totals_row(homework: Homework, result: Result) -> Row:
    student = result.person.enrolled
    shown = () if student.excused else result.tracks
    totals = [float(result.total(track)) if track in shown else None for track in homework.tracks]
    points = [float(result.points(notebook)) for notebook in homework.notebooks]
    identity = [student.id, student.name, student.track]
    return [*identity, *points, result.days_late, *totals, _state(result)]


def _state(result: Result) -> str:
    if result.person.is_left_out:
        return "left out"
    if result.why_withheld:
        issues = result.open_issues()
        return f"unfinished ({len(issues)})" if issues else "awaited"
    return "excused" if result.person.enrolled.excused else "final"


def write_tables(gradebook: Gradebook, folder: Path) -> Tally:
    # The marking page writes them too. Whoever reads the marks last must write last.
    with taking_turns_at_tables(folder):
        homework = gradebook.homework()
        tally = Tally()
        scores: list[Row] = [SCORE_COLUMNS]
        totals: list[Row] = [totals_header(homework)]
        for result in results_of(gradebook):
            tally.add(result)
            scores += _score_rows(result)
            totals.append(totals_row(homework, result))
        moves = [astuple(move) for move in gradebook.moves.read(homework)]
        tables = {
            "scores.csv": guarded_csv(scores),
            "totals.csv": guarded_csv(totals),
            "attention.csv": guarded_csv([_ATTENTION_COLUMNS, *tally.attention]),
            "moved.csv": guarded_csv([MOVE_COLUMNS, *moves]),
        }
        replace_keeping_edits(folder, tables)
    return tally


def _score_rows(result: Result) -> Iterator[Row]:
    student = result.person.enrolled.id
    for question, final in result.marks:
        mark = final.mark
        place = (student, question.notebook, question.id)
        yield (*place, mark.score, mark.max_score, mark.status, _message(question, mark))


def _message(question: Question, mark: Mark) -> str:
    if mark.message:
        message = mark.message
    elif mark.status == Status.UNMARKED and not question.weighted(question.points):
        message = str(Note(NoteKind.NOT_MARKED))
    else:
        message = str(Note(_DEFAULT_NOTES[mark.status]))
    return f"{note_on_use(question)}\n{message}".lstrip()
