"""List where TAs disagree, for `statml merge` to print."""

from collections.abc import Iterator, Sequence

from autograder.gradebook.marks.final_marks import answer_version
from autograder.gradebook.marks.rubrics import rubrics_of
from autograder.gradebook.marks.verdicts import are_outdated, disagree, verdict_of, verdicts_on
from autograder.gradebook.store.decisions import VERDICT, Decision
from autograder.gradebook.store.gradebook import Gradebook


def conflicts(gradebook: Gradebook) -> Iterator[str]:
    """Say where TAs disagree on a rubric item, on a comment, or on an answer as it is now."""
    homework, standing = gradebook.homework(), gradebook.decisions.standing()
    rubrics = rubrics_of(homework, standing)
    for (_, name), rubric in rubrics.items():
        for item in (*rubric.items, *rubric.removed):
            for decisions in rubric.disputes(item).values():
                yield f"{name}, the item {item.for_students!r}: {_authors(decisions)}"
        for comment, decisions in rubric.disputed_comments.items():
            yield f"{name}, the comment {comment!r}: {_authors(decisions)}"
    for subject, decisions in standing.items():
        if subject.kind != VERDICT or len(decisions) < 2:
            continue
        if not (question := homework.question(subject.notebook, subject.question)):
            continue
        rubric = rubrics[question.notebook, question.id]
        for student, digest, mark in gradebook.marks_of_question(question, subject.about):
            version = answer_version(digest, mark)
            current = verdicts_on(question, student, version, standing)
            verdicts = list(map(verdict_of, current))
            if disagree(verdicts, rubric) and not are_outdated(verdicts, version):
                yield f"{question.id}, mark of {student}: {_authors(current)}"


def _authors(decisions: Sequence[Decision]) -> str:
    return " and ".join(decision.author for decision in decisions)
