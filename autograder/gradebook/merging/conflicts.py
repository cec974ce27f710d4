"""List where TAs disagree, for `statml merge` to print."""

from collections.abc import Iterator, Sequence

from autograder.gradebook.marks.rubrics import Rubric
from autograder.gradebook.marks.verdicts import (
    answer_version,
    are_outdated,
    disagree,
    verdict_of,
    verdicts_on,
)
from autograder.gradebook.store.decision_kinds import VERDICT, Value
from autograder.gradebook.store.decisions import Decision
from autograder.gradebook.store.gradebook import Gradebook


def conflicts(gradebook: Gradebook) -> Iterator[str]:
    """Say where TAs disagree on a rubric item, on a comment, or on an answer as it is now."""
    standing = gradebook.decisions.standing()
    for question in gradebook.homework().questions:
        rubric = Rubric(question, standing)
        for item in (*rubric.items, *rubric.removed):
            for sides in rubric.disputes(item):
                yield f"{question.id}, the item {item.for_students!r}: {_authors(sides)}"
        for comment, sides in rubric.disputed_comments.items():
            yield f"{question.id}, the comment {comment!r}: {_authors(sides)}"
        for student, decisions in standing.of_kind(question, VERDICT).items():
            answer = len(decisions) > 1 and gradebook.copies.marked_answer(question, student)
            if not answer:
                continue
            version = answer_version(answer.digest, answer.mark)
            current = verdicts_on(question, student, version, standing)
            verdicts = [verdict_of(decision) for decision in current]
            if disagree(verdicts, rubric) and not are_outdated(verdicts, version):
                yield f"{question.id}, mark of {student}: {_authors(current)}"


def _authors(decisions: Sequence[Decision[Value]]) -> str:
    return " and ".join(decision.author for decision in decisions)
