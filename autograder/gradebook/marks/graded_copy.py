"""One copy of a notebook, with the grader's marks."""

from collections.abc import Mapping
from dataclasses import dataclass

from autograder.gradebook.store.gradebook import Gradebook
from autograder.records.homework import StaffQuestion
from autograder.records.uploads import GradedNotebook
from course_utils.engine.marks import Mark, ungraded
from course_utils.notes import Note, NoteKind


@dataclass(frozen=True)
class GradedCopy:
    graded: GradedNotebook
    # By question: the grader's mark, and the digest of the answer.
    marks: Mapping[str, Mark]
    digests: Mapping[str, str]

    @classmethod
    def read(cls, gradebook: Gradebook, graded: GradedNotebook) -> "GradedCopy":
        marks = {mark.question: mark for mark in gradebook.copies.marks(graded.key)}
        return cls(graded, marks, gradebook.copies.answer_digests(graded.key))

    @classmethod
    def not_looked_for(cls, upload: str, notebook: str) -> "GradedCopy":
        """Stand in for a notebook that no run has looked for. It has no score, not a zero."""
        notes = (Note(NoteKind.NOT_LOOKED_FOR),)
        graded = GradedNotebook(
            upload, notebook, "", notes, upload_digest="", work_digest="", tests_digest=""
        )
        return cls(graded, marks={}, digests={})

    def mark(self, question: StaffQuestion) -> Mark:
        return self.marks.get(question.id) or ungraded(question, NoteKind.NOT_LOOKED_FOR)

    def score_or_digest(self, question: StaffQuestion) -> float | str | None:
        """Give what copies are compared by: the score or, until there is one, what is written."""
        score = self.mark(question).score
        return self.digests.get(question.id) if score is None else score
