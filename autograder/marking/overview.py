"""What is left to mark, who has taken what, and how the TAs' marks compare."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import mean

from autograder.gradebook.marks.rubrics import Rubric
from autograder.gradebook.marks.verdicts import score_by_rubric, verdict_of
from autograder.gradebook.store.decision_kinds import CLAIM, VERDICT
from autograder.marking.desk import Desk, Json
from autograder.marking.question_view import row_of
from autograder.records.homework import StaffQuestion


def overview(desk: Desk) -> Json:
    standing = desk.gradebook.decisions.standing()
    with_ungraded = desk.gradebook.copies.questions_with_ungraded_answers()
    questions = []
    for question in desk.homework.questions:
        may_need_a_ta = (
            question.kind == "written"
            or desk.homework.for_completion
            or standing.of_kind(question, VERDICT)
            or (question.notebook, question.id) in with_ungraded
        )
        answers = desk.answers(question, standing) if may_need_a_ta else []
        rows = [row_of(answer) for answer in answers]
        claims = standing.of_kind(question, CLAIM)
        questions.append(
            {
                "id": question.id,
                "notebook": question.notebook,
                "kind": question.kind,
                "use": question.use,
                "isScored": question.counts,
                "points": question.scaled(question.points),
                "counts": question.notebook in desk.homework.counted,
                "work": sum(row["isWork"] for row in rows),
                "open": sum(row["isOpen"] for row in rows),
                "byCompletion": sum(row["byCompletion"] for row in rows),
                "takenBy": sorted(ta for ta, decisions in claims.items() if decisions[-1].value),
            }
        )
    return {"title": desk.homework.title, "questions": questions}


def overview_with_markers(desk: Desk) -> Json:
    page = overview(desk)
    for question, shown in zip(desk.homework.questions, page["questions"], strict=True):
        rubric = desk.rubric(question)
        shown["items"] = [item.for_students for item in rubric.items]
        shown["markers"] = list(_markers(desk, question, rubric)) if shown["work"] else []
    return page


def _markers(desk: Desk, question: StaffQuestion, rubric: Rubric) -> Iterator[Json]:
    """Sum up each TA's last word on each answer, even where another's has since prevailed."""
    last_words = {
        (decision.author, decision.subject.about): verdict_of(decision)
        for decision in desk.history(question, VERDICT)
        # An override keeps the ticks beneath it, which may be another TA's.
        if not verdict_of(decision).override
    }
    by_author = defaultdict(list)
    for (author, _), verdict in last_words.items():
        if verdict.is_by_rubric:
            by_author[author].append(verdict)
    for author, verdicts in sorted(by_author.items()):
        scores = [score_by_rubric(question, rubric, verdict) for verdict in verdicts]
        ticks = [verdict.ticks for verdict in verdicts]
        yield {
            "name": author,
            "marked": len(verdicts),
            "mean": round(question.scaled(mean(scores)), 2),
            "shares": [mean(map(item.is_among, ticks)) for item in rubric.items],
        }
