"""Write the CSV files of a results folder. Their notes are worded in `records/notes.py`."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, field, fields
from itertools import chain
from pathlib import Path

from autograder.gradebook.marks.edited_tables import replace_keeping_edits
from autograder.gradebook.marks.results import Result, results_of
from autograder.gradebook.store.database import taking_turns_at_tables
from autograder.gradebook.store.gradebook import Gradebook, Move
from autograder.records.homework import Homework
from autograder.spreadsheets import guarded_csv
from course_utils.engine.marks import Mark, Status, note_on_use
from course_utils.notebook_file.manifest import Question
from course_utils.notes import Note, NoteKind

SCORE_COLUMNS = ("student", "notebook", "question", "score", "max_score", "status", "message")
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
        self.attention += [(result.person.enrolled.id, *note) for note in result.attention()]
        self.doubts += (f"{result.person.enrolled.id}: {text}" for text in result.doubts_in_words())
        counted = result.counted
        for question, final in result.marks:
            if final.mark.status != Status.MISSING or question.notebook in counted:
                self.statuses[question.notebook][final.mark.status] += 1
            if final.mark.status == Status.UNGRADED:
                self.ungraded += not final.mark.has_note(NoteKind.NOT_LOOKED_FOR)
            if final.mark.diagnosis:
                self.diagnoses[question.id, final.mark.diagnosis] += 1


def totals_header(homework: Homework) -> list[str]:
    totals = [f"total {track} (of {homework.possible(track):g})" for track in homework.tracks]
    return ["student", "name", "track", *homework.notebooks, "days late", *totals, "state"]


def totals_row(homework: Homework, result: Result) -> Row:
    enrolled, issues = result.person.enrolled, result.open_issues()
    shown = () if enrolled.excused else result.tracks
    totals = [float(result.total(track)) if track in shown else None for track in homework.tracks]
    state = "excused" if enrolled.excused else "final"
    if result.why_withheld:
        state = f"unfinished ({len(issues)})" if issues else "awaited"
    if result.person.is_left_out:
        state = "left out"
    points = [float(result.points(notebook)) for notebook in homework.notebooks]
    return [enrolled.id, enrolled.name, enrolled.track, *points, result.days_late, *totals, state]


def write_tables(gradebook: Gradebook, folder: Path) -> Tally:
    # The marking page writes them too. Whoever reads the marks last must write last.
    with taking_turns_at_tables(folder):
        return _write_tables(gradebook, folder)


def _write_tables(gradebook: Gradebook, folder: Path) -> Tally:
    homework, tally, totals = gradebook.homework(), Tally(), []

    def scores() -> Iterator[Row]:
        for result in results_of(gradebook):
            tally.add(result)
            totals.append(totals_row(homework, result))
            for question, final in result.marks:
                m, student = final.mark, result.person.enrolled.id
                yield (
                    student,
                    question.notebook,
                    question.id,
                    m.score,
                    m.max_score,
                    m.status,
                    _message(question, m),
                )

    tables = {
        "scores.csv": _table(SCORE_COLUMNS, scores()),
        "totals.csv": _table(totals_header(homework), totals),
        "attention.csv": _table(("student", "notebook", "question", "note"), tally.attention),
        "moved.csv": _table([f.name for f in fields(Move)], map(astuple, gradebook.moves())),
    }
    replace_keeping_edits(folder, tables)
    return tally


def _message(question: Question, mark: Mark) -> str:
    is_left_alone = mark.status == Status.UNMARKED and not question.weighted(question.points)
    message = mark.message or Note(
        NoteKind.NOT_MARKED if is_left_alone else _DEFAULT_NOTES[mark.status]
    )
    return f"{note_on_use(question)}\n{message}".lstrip()


def _table(header: Row, rows: Iterable[Row]) -> bytes:
    return guarded_csv(chain([header], rows))
