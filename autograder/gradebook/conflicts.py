"""List where TAs disagree, for `statml merge` to print."""

from collections.abc import Iterator, Sequence

from autograder.gradebook.decisions import KINDS_ON_AN_ANSWER, Decision, in_conflict
from autograder.gradebook.final_marks import answer_version, decisions_on
from autograder.gradebook.rubrics import rubrics_of
from autograder.gradebook.store import Gradebook


def conflicts(gradebook: Gradebook) -> Iterator[str]:
    """Say where TAs disagree on a rubric item, or on an answer as it is now."""
    homework, standing = gradebook.homework(), gradebook.decisions.standing()
    for (_, name), rubric in rubrics_of(homework, standing).items():
        for item in (*rubric.items, *rubric.removed):
            for decisions in rubric.disputes(item).values():
                yield f"{name}, the item {item.for_students!r}: {_authors(decisions)}"
    for subject, decisions in standing.items():
        if subject.kind not in KINDS_ON_AN_ANSWER or not in_conflict(decisions):
            continue
        if not (question := homework.question(subject.notebook, subject.question)):
            continue
        for _, digest, mark in gradebook.marks_of_question(question, subject.about):
            if in_conflict(
                current := decisions_on(subject, answer_version(digest, mark), standing)
            ):
                yield f"{question.id}, {subject.kind} of {subject.about}: {_authors(current)}"


def _authors(decisions: Sequence[Decision]) -> str:
    return " and ".join(decision.author for decision in decisions)
