"""What one request to the marking server works with: a gradebook, and who is in the class."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograder.gradebook.marks.completion import Completion
from autograder.gradebook.marks.final_marks import FinalMark, answer_version, final_mark
from autograder.gradebook.marks.people import people_in
from autograder.gradebook.marks.results import tracks_of
from autograder.gradebook.marks.rubrics import Rubric
from autograder.gradebook.marks.verdicts import (
    Verdict,
    are_outdated,
    disagree,
    verdict_of,
    verdicts_on,
)
from autograder.gradebook.store.decisions import KINDS_ON_AN_ANSWER, Decision, Standing
from autograder.gradebook.store.gradebook import Gradebook
from autograder.records.homework import StaffQuestion
from autograder.records.people import Person
from course_utils.engine.marks import Mark
from course_utils.errors import UserError

Json = dict[str, Any]


class ClassList:
    """Remembers who wrote each upload, since matching a large class would slow every save."""

    def __init__(self) -> None:
        self._known: tuple[object, list[Person]] = (None, [])

    def people(self, gradebook: Gradebook, track: str) -> list[Person]:
        stored, (seen, people) = gradebook.class_as_stored(), self._known
        if stored != seen:
            people = people_in(gradebook, track)
            self._known = (stored, people)
        return people


@dataclass(frozen=True)
class Entry:
    """One student's answer to one question, as it stands."""

    student: str
    final: FinalMark
    has_credit: bool
    is_in_doubt: bool
    # Why nobody need mark it, if so.
    exemption: str
    # Whether it waits for a TA.
    is_open: bool
    # The version of the answer, and the standing verdicts that count for it.
    version: str
    decisions: list[Decision]

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return list(map(verdict_of, self.decisions))


@dataclass(frozen=True)
class OpenAnswer:
    """The answer that a TA has before them, with all that was decided of it."""

    question: StaffQuestion
    rubric: Rubric
    graded: Mark
    entry: Entry
    standing: Standing

    @property
    def is_outdated(self) -> bool:
        return are_outdated(self.entry.verdicts, self.entry.version)

    @property
    def is_in_conflict(self) -> bool:
        return disagree(self.entry.verdicts, self.rubric)

    @property
    def verdict(self) -> Verdict:
        """The verdict that the page shows. It may be of an earlier version of the answer."""
        verdicts = self.entry.verdicts
        return verdicts[-1] if verdicts and not self.is_in_conflict else Verdict()

    @property
    def stamp(self) -> str:
        """A value that changes whenever the answer or its verdict does."""
        return " ".join([self.entry.version, *(decision.id for decision in self.entry.decisions)])


class Desk:
    """`track` is that of the students whom no roster gives one."""

    def __init__(self, gradebook: Gradebook, class_list: ClassList, track: str) -> None:
        self.gradebook, self.homework, self.track = gradebook, gradebook.homework(), track
        self.people = class_list.people(gradebook, track)
        self._completion = Completion(gradebook, self.homework, track, self.people)
        self._exemptions: dict[tuple[str, str], str] = {}

    @cached_property
    def authors(self) -> dict[str, list[Person]]:
        """The people behind each upload."""
        found = defaultdict(list)
        for person in self.people:
            found[person.upload].append(person)
        return found

    def rubric(self, question: StaffQuestion) -> Rubric:
        standing = self.gradebook.decisions.standing_on_rubric(question.notebook, question.id)
        return Rubric(question, standing)

    def entries(self, question: StaffQuestion, standing: Standing) -> list[Entry]:
        """Give the whole class's answers. `standing` must hold this question's decisions alone."""
        rubric, marks = Rubric(question, standing), self.gradebook.marks_of_question(question)
        return [self.entry(question, rubric, standing, *own) for own in marks]

    def entry(
        self,
        question: StaffQuestion,
        rubric: Rubric,
        standing: Standing,
        student: str,
        digest: str,
        mark: Mark,
    ) -> Entry:
        credit = self._completion.credit(question, student, mark, digest)
        final = final_mark(question, rubric, student, mark, digest, standing, credit)
        if (key := (question.notebook, student)) not in self._exemptions:
            self._exemptions[key] = self._exemption(*key)
        exemption = self._exemptions[key]
        is_open = bool(final.open_issue) and question.counts and not exemption
        is_in_doubt, version = bool(credit and credit.doubt), answer_version(digest, mark)
        decisions = verdicts_on(question, student, version, standing)
        return Entry(
            student, final, bool(credit), is_in_doubt, exemption, is_open, version, decisions
        )

    def open_answer(self, question: StaffQuestion, student: str) -> OpenAnswer:
        found = self.gradebook.marks_of_question(question, student) if student else []
        if not found:
            raise UserError(f"{student} has no answer to {question.id}. Reload the page.")
        standing: Standing = {}
        for kind in KINDS_ON_AN_ANSWER:
            standing |= self.gradebook.decisions.standing(
                question.notebook, question.id, kind, student
            )
        (_, digest, mark), rubric = found[0], self.rubric(question)
        entry = self.entry(question, rubric, standing, student, digest, mark)
        return OpenAnswer(question, rubric, mark, entry, standing)

    def _exemption(self, notebook: str, student: str) -> str:
        reasons = [self._why_exempt(notebook, person) for person in self.authors[student]]
        return reasons[0] if reasons and all(reasons) else ""

    def _why_exempt(self, notebook: str, person: Person) -> str:
        if person.is_left_out:
            return "left out"
        if person.enrolled.excused or notebook in person.enrolled.excused_notebooks:
            return "excused"
        own = tracks_of(self.homework, person, self.track).values()
        is_in_track = any(notebook in names for names in own)
        return "" if is_in_track or notebook not in self.homework.counted else "not in their track"
