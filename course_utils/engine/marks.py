"""The outcome of one question for one student."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto

from course_utils.notebook_file.manifest import Question
from course_utils.notes import Note, NoteKind, Notes, doubts_among, text_of


class Status(StrEnum):
    """The `status` column of scores.csv. docs/reference.md says what each one means."""

    CORRECT = auto()
    PARTIAL = auto()
    WRONG = auto()
    BLANK = auto()
    ERROR = auto()
    TIMEOUT = auto()
    MISSING = auto()
    UNREADABLE = auto()
    UNMARKED = auto()
    MARKED = auto()
    COMPLETED = auto()
    UNGRADED = auto()


@dataclass(frozen=True)
class Mark:
    """A score with its reasons. The score is None while the answer is unmarked or ungraded."""

    question: str
    status: Status
    score: float | None
    max_score: float
    # A TA may forward these to the student.
    notes: Notes = ()
    # For staff only: a hidden test's inputs and results, or the trace of a fault in the grader.
    detail: str = ""
    # The known mistake that the answer makes, if any.
    diagnosis: str = ""

    @property
    def needs_a_look(self) -> bool:
        return bool(doubts_among(self.notes))

    @property
    def message(self) -> str:
        return text_of(self.notes, "\n")

    @property
    def message_with_detail(self) -> str:
        return f"{self.message}\n{self.detail}".strip()

    def has_note(self, kind: NoteKind) -> bool:
        return any(note.kind is kind for note in self.notes)

    def with_notes(self, *notes: Note) -> "Mark":
        return replace(self, notes=(*self.notes, *notes))

    def scaled(self, question: Question) -> "Mark":
        """Give the mark on the course's scale. It is graded and stored on the author's."""
        if question.weight == 1:
            return self
        return replace(
            self,
            score=self.score and question.scaled(self.score),
            max_score=question.scaled(self.max_score),
            notes=tuple(_scaled_note(note, question) for note in self.notes),
        )

    def as_counted(self, question: Question) -> "Mark":
        """Give the mark as it enters a total: what it adds to the score, and to the maximum."""
        mark = self.scaled(question)
        if question.use == "graded":
            return mark
        if question.use == "extra" or self.status is Status.UNGRADED:
            return replace(mark, max_score=0)
        return replace(mark, score=0, max_score=0)


def _scaled_note(note: Note, question: Question) -> Note:
    if note.kind is NoteKind.WOULD_SCORE:
        scores = {name: question.scaled(score) for name, score in note.facts.items()}
        return Note(note.kind, **scores)
    facts = {
        name: _scaled_note(fact, question) if isinstance(fact, Note) else fact
        for name, fact in note.facts.items()
    }
    return Note(note.kind, **facts)


def zero(question: Question, status: Status, *notes: Note) -> Mark:
    return Mark(question.id, status, 0, question.points, notes)


def ungraded(question: Question, kind: NoteKind = NoteKind.GRADERS_FAULT, detail: str = "") -> Mark:
    """Make the mark of an answer that the grader failed to test. It has no score, not a zero."""
    return Mark(question.id, Status.UNGRADED, None, question.points, (Note(kind),), detail)


def note_on_use(question: Question) -> str:
    """Say how a question counts, unless it is graded as usual."""
    return "" if question.use == "graded" else str(Note(NoteKind[question.use.upper()]))
