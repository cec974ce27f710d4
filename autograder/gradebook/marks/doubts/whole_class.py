"""Doubts about an otter assignment itself. A TA settles each one once, for all students."""

from collections.abc import Iterator, Sequence

from autograder.gradebook.marks.doubts.doubt import Doubt, Topic, doubt_on
from autograder.gradebook.store.decisions import Standing
from autograder.gradebook.store.given_points import POINTS_VERSION, subject_on_question
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.store.settlements import subject_on_topic, version_of
from autograder.records.homework import Homework, StaffQuestion
from autograder.records.otter_facts import OtterFacts
from course_utils.engine.marks import Status
from course_utils.notes import Note, NoteKind

# A test that the master's solution passes here is in doubt only if at least this many fail it.
_FEWEST_AGAINST_A_SOLUTION = 3


def doubts_on_class(gradebook: Gradebook, homework: Homework, standing: Standing) -> list[Doubt]:
    otter = homework.otter
    if not otter:
        return []
    doubts = []
    if otter.not_installed:
        note = Note(NoteKind.NOT_INSTALLED, requirements=otter.not_installed)
        subject, version = subject_on_topic("", Topic.TESTS), version_of(otter.not_installed)
        doubts.append(doubt_on(Topic.TESTS, subject, version, [note], standing))
    for question in homework.questions:
        if question.id in otter.without_points:
            subject, notes = subject_on_question(question), [Note(NoteKind.POINTS_NOT_GIVEN)]
            doubts.append(
                doubt_on(Topic.POINTS, subject, POINTS_VERSION, notes, standing, can_accept=False)
            )
        elif question.id in otter.test_digests and question.points:
            doubts += _doubt_on_test(gradebook, question, otter, standing)
    return doubts


def joined(on_class: Sequence[Doubt], on_student: Sequence[Doubt]) -> list[Doubt]:
    """Add a student's own doubts, but not for a package or file whose lack fails everyone."""
    failing = {d.question for d in on_class if NoteKind.FAILS_FOR_EVERYONE.name in d.kinds}
    only_a_lack = (NoteKind.LACKS_FILE_OR_PACKAGE.name,)
    kept = [
        doubt
        for doubt in on_student
        if not (doubt.question in failing and doubt.kinds == only_a_lack)
    ]
    return [*on_class, *kept]


def _doubt_on_test(
    gradebook: Gradebook, question: StaffQuestion, otter: OtterFacts, standing: Standing
) -> Iterator[Doubt]:
    attempts = _failed_cases_of_each_attempt(gradebook, question)
    always_failed = sorted(set.intersection(*attempts)) if attempts else []
    notes = []
    if otter.failing_solutions and question.id in otter.failing_solutions:
        notes.append(Note(NoteKind.SOLUTION_FAILS))
    is_proved = otter.failing_solutions is not None and not notes
    if always_failed and (not is_proved or len(attempts) >= _FEWEST_AGAINST_A_SOLUTION):
        notes.append(Note(NoteKind.FAILS_FOR_EVERYONE, cases=always_failed, count=len(attempts)))
    if notes:
        version = version_of(otter.test_digests[question.id], always_failed)
        yield doubt_on(Topic.TESTS, subject_on_question(question), version, notes, standing)


def _failed_cases_of_each_attempt(gradebook: Gradebook, question: StaffQuestion) -> list[set[int]]:
    """A blank answer is no attempt, so it says nothing about the test."""
    attempts: list[set[int]] = []
    for _, _, mark in gradebook.copies.marked_answers(question):
        if mark.status == Status.CORRECT:
            attempts.append(set())
        for note in mark.notes:
            if note.kind is NoteKind.CASES_FAILED:
                attempts.append(set(note.facts["cases"]))
    return attempts
