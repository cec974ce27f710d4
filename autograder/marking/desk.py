"""What one request to the marking server works with: a gradebook, and who is in the class."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograder.gradebook.marks.attempts.credit import Credit
from autograder.gradebook.marks.completion import Completion
from autograder.gradebook.marks.final_marks import FinalMark, final_mark
from autograder.gradebook.marks.people import people_in, tracks_of
from autograder.gradebook.marks.rubrics import Rubric
from autograder.gradebook.marks.verdicts import (
    answer_version,
    are_outdated,
    disagree,
    verdict_of,
    verdicts_on,
)
from autograder.gradebook.store.copies import MarkedAnswer
from autograder.gradebook.store.decision_kinds import (
    KINDS_ON_A_RUBRIC,
    KINDS_ON_AN_ANSWER,
    Kind,
    Value,
    ValueT,
    Verdict,
)
from autograder.gradebook.store.decisions import Decision, Standing
from autograder.gradebook.store.gradebook import Gradebook
from autograder.records.homework import StaffQuestion
from autograder.records.people import Person
from course_utils.engine.marks import Mark
from course_utils.errors import UserError

Json = dict[str, Any]


class ClassList:
    """Remembers who wrote each upload, since matching a large class would slow every save."""

    def __init__(self) -> None:
        # One attribute, so that no thread sees a new stamp with the old people.
        self._stamp_and_people: tuple[object, list[Person]] = (None, [])

    def people(self, gradebook: Gradebook, track: str) -> list[Person]:
        stamp = gradebook.class_stamp()
        last_stamp, people = self._stamp_and_people
        if stamp != last_stamp:
            people = people_in(gradebook, track)
            self._stamp_and_people = (stamp, people)
        return people


@dataclass(frozen=True)
class StudentAnswer:
    """One student's answer to one question, as it stands."""

    question: StaffQuestion
    rubric: Rubric
    student: str
    graders_mark: Mark
    final: FinalMark
    # The completion credit that it can get, if any.
    credit: Credit | None
    # Why nobody need mark it, if so.
    exemption: str
    # The version of the answer, and the standing verdicts that count for it.
    version: str
    decisions: list[Decision[Verdict]]
    # These hold at least all the standing decisions on this answer.
    standing: Standing

    @property
    def is_open(self) -> bool:
        """Tell whether it waits for a TA."""
        return bool(self.final.open_issue) and self.question.counts and not self.exemption

    @property
    def has_doubtful_credit(self) -> bool:
        return bool(self.credit and self.credit.doubt)

    @property
    def verdicts(self) -> list[Verdict]:
        return [verdict_of(decision) for decision in self.decisions]

    @property
    def is_outdated(self) -> bool:
        return are_outdated(self.verdicts, self.version)

    @property
    def is_in_conflict(self) -> bool:
        return disagree(self.verdicts, self.rubric)

    @property
    def verdict(self) -> Verdict:
        """The verdict that the page shows. It may be of an earlier version of the answer."""
        return self.verdicts[-1] if self.decisions and not self.is_in_conflict else Verdict()

    @property
    def stamp(self) -> str:
        """A value that changes whenever the answer or its verdict does."""
        return " ".join([self.version, *(decision.id for decision in self.decisions)])


class Desk:
    """`track` is that of the students whom no roster gives one."""

    def __init__(self, gradebook: Gradebook, class_list: ClassList, track: str) -> None:
        self.gradebook = gradebook
        self.homework = gradebook.homework()
        self.track = track
        self.people = class_list.people(gradebook, track)
        self._completion = Completion(gradebook, self.homework, track, self.people)
        self._exemptions: dict[tuple[str, str], str] = {}

    @cached_property
    def authors(self) -> dict[str, list[Person]]:
        """The people behind each upload."""
        by_upload = defaultdict(list)
        for person in self.people:
            by_upload[person.upload].append(person)
        return by_upload

    def standing(self, question: StaffQuestion, *kinds: Kind[Value], **about: str) -> Standing:
        """Read the standing decisions on a question: all of them, or those of some kinds."""
        decisions = self.gradebook.decisions
        return decisions.standing(*kinds, notebook=question.notebook, question=question.id, **about)

    def history(
        self, question: StaffQuestion, *kinds: Kind[ValueT], **about: str
    ) -> list[Decision[ValueT]]:
        """Read the decisions on a question, replaced or not, oldest first."""
        decisions = self.gradebook.decisions
        return decisions.history(*kinds, notebook=question.notebook, question=question.id, **about)

    def rubric(self, question: StaffQuestion) -> Rubric:
        return Rubric(question, self.standing(question, *KINDS_ON_A_RUBRIC))

    def answers(self, question: StaffQuestion, standing: Standing) -> list[StudentAnswer]:
        """Give the whole class's answers, as they stand under these decisions."""
        rubric = Rubric(question, standing)
        stored = self.gradebook.copies.marked_answers(question)
        return [self._as_it_stands(marked, question, rubric, standing) for marked in stored]

    def answer(self, question: StaffQuestion, student: str) -> StudentAnswer:
        marked = self.gradebook.copies.marked_answer(question, student)
        if not marked:
            raise UserError(f"{student} has no answer to {question.id}. Reload the page.")
        standing = self.standing(question, *KINDS_ON_AN_ANSWER, about=student)
        return self._as_it_stands(marked, question, self.rubric(question), standing)

    def _as_it_stands(
        self, marked: MarkedAnswer, question: StaffQuestion, rubric: Rubric, standing: Standing
    ) -> StudentAnswer:
        student, digest, mark = marked
        credit = self._completion.credit(question, student, mark, digest)
        version = answer_version(digest, mark)
        return StudentAnswer(
            question,
            rubric,
            student,
            graders_mark=mark,
            final=final_mark(question, rubric, student, mark, digest, standing, credit),
            credit=credit,
            exemption=self._exemption(question.notebook, student),
            version=version,
            decisions=verdicts_on(question, student, version, standing),
            standing=standing,
        )

    def _exemption(self, notebook: str, student: str) -> str:
        """Say why nobody need mark an upload's notebook, if that holds for all its authors."""
        if (notebook, student) not in self._exemptions:
            reasons = [self._why_exempt(notebook, person) for person in self.authors[student]]
            self._exemptions[notebook, student] = reasons[0] if reasons and all(reasons) else ""
        return self._exemptions[notebook, student]

    def _why_exempt(self, notebook: str, person: Person) -> str:
        if person.is_left_out:
            return "left out"
        if person.enrolled.excused or notebook in person.enrolled.excused_notebooks:
            return "excused"
        tracks = tracks_of(self.homework, person, self.track)
        is_in_track = any(notebook in notebooks for notebooks in tracks.values())
        return "" if is_in_track or notebook not in self.homework.counted else "not in their track"
