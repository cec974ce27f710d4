"""Tell from one student's marks which drills would help them."""

from collections.abc import Sequence
from dataclasses import dataclass

from autograder.gradebook.marks.final_marks import FinalMark
from autograder.records.homework import Homework, StaffQuestion
from course_utils.engine.marks import Mark, Status

_NOT_ATTEMPTED = (Status.BLANK, Status.MISSING, Status.UNREADABLE)
_FAULTY = (Status.WRONG, Status.PARTIAL, Status.ERROR, Status.TIMEOUT)


@dataclass(frozen=True)
class Weakness:
    """A question that a student did not get right, with the mistake that was diagnosed, if any."""

    question: str
    diagnosis: str


@dataclass(frozen=True)
class TopicToPractise:
    # As the practice notebook shows it.
    title: str
    weaknesses: list[Weakness]
    # Each drill's title with the weaknesses that it practises, the most useful first.
    drills: list[tuple[str, list[Weakness]]]

    @property
    def without_a_drill(self) -> list[Weakness]:
        practised = {weakness for _, reasons in self.drills for weakness in reasons}
        return [weakness for weakness in self.weaknesses if weakness not in practised]


def topics_to_practise(
    homework: Homework, marks: Sequence[tuple[StaffQuestion, FinalMark]], required: set[str]
) -> list[TopicToPractise]:
    """`required` names the notebooks in which a blank answer loses marks."""
    weak = [
        (question.notebook, Weakness(question.id, _shown_diagnosis(final.on_merit)))
        for question, final in marks
        if _needs_practice(question, final, question.notebook in required)
    ]
    topics = []
    for notebook, title in homework.notebooks.items():
        weaknesses = [weakness for name, weakness in weak if name == notebook]
        drills = []
        for drill in homework.drills:
            reasons = [weakness for _, weakness in weak if weakness.question in drill.practises]
            if drill.notebook == notebook and reasons:
                drills.append((drill.title, reasons))
        if weaknesses or drills:
            drills.sort(key=lambda drill: -len(drill[1]))
            topics.append(TopicToPractise(title, weaknesses, drills))
    return topics


def _shown_diagnosis(mark: Mark) -> str:
    """Repeat only a diagnosis that the page gives already. Any other may be for staff."""
    return mark.diagnosis if mark.diagnosis in mark.message else ""


def _needs_practice(question: StaffQuestion, final: FinalMark, is_required: bool) -> bool:
    mark = final.on_merit
    if question.use == "void":
        return False
    if mark.status in _NOT_ATTEMPTED:
        return is_required and question.use == "graded"
    if mark.status == Status.MARKED:
        return question.counts and (mark.score or 0) < question.scaled(question.points)
    return mark.status in _FAULTY
