"""Remember each score that a later run, or a merge, changed."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

from autograder.gradebook.store.sql import Database
from autograder.records.homework import Homework
from course_utils.engine.marks import Mark


@dataclass(frozen=True)
class Move:
    time: str
    student: str
    notebook: str
    question: str
    old_score: float | None
    new_score: float | None


MOVE_COLUMNS = [field.name for field in fields(Move)]


class Moves:
    """Scores are stored on the author's scale, and read on the scale of the given homework."""

    def __init__(self, database: Database) -> None:
        self._table = database.moves

    def record(self, student: str, notebook: str, old: Sequence[Mark], new: Sequence[Mark]) -> None:
        old_scores = {mark.question: mark.score for mark in old}
        self._table.put(
            {
                "student": student,
                "notebook": notebook,
                "question": mark.question,
                "old_score": old_scores[mark.question],
                "new_score": mark.score,
            }
            for mark in new
            if old_scores.get(mark.question, mark.score) != mark.score
        )

    def read(self, homework: Homework, **where: object) -> list[Move]:
        """Give every move, or those with the given fields, oldest first."""
        rows = self._table.select(*MOVE_COLUMNS, **where)
        return [_scaled(Move(**row), homework) for row in rows]

    def take_unreported(self, homework: Homework) -> list[Move]:
        """Give the moves since the last call, even those of a run that was interrupted."""
        moves = self.read(homework, reported=False)
        self._table.update({"reported": True}, reported=False)
        return sorted(moves, key=lambda move: (move.student, move.notebook))


def _scaled(move: Move, homework: Homework) -> Move:
    question = homework.question(move.notebook, move.question)
    if not question:
        return move
    return replace(
        move,
        old_score=move.old_score and question.scaled(move.old_score),
        new_score=move.new_score and question.scaled(move.new_score),
    )
