"""The points that TAs give to written questions, where an otter assignment does not say them.

Giving them settles a doubt, so it merges, conflicts and is undone like any other settlement.
"""

from dataclasses import replace

from autograder.gradebook.store.decision_kinds import SETTLEMENT, Settlement
from autograder.gradebook.store.decisions import Decisions, Subject
from autograder.gradebook.store.settlements import agreed_choice, in_force, subject_on_work
from autograder.records.homework import Homework, StaffQuestion

# The points hold whatever else changes.
POINTS_VERSION = "points"


def subject_on_question(question: StaffQuestion) -> Subject[Settlement]:
    """Name the doubt on a question itself, which is about nobody's upload."""
    return subject_on_work("", question.notebook, question.id)


def with_given_points(homework: Homework, decisions: Decisions) -> Homework:
    """Until TAs agree on its points, such a question is worth nothing, and is in doubt."""
    if not homework.otter:
        return homework
    standing = decisions.standing(SETTLEMENT, about="")
    questions = []
    for question in homework.questions:
        if question.id in homework.otter.without_points:
            given = agreed_choice(in_force(subject_on_question(question), POINTS_VERSION, standing))
            question = replace(question, points=given if isinstance(given, float) else 0)
        questions.append(question)
    return replace(homework, questions=questions)
