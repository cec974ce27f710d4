"""What is left to mark, who has taken what, and how the TAs' marks compare."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import mean

from autograder.gradebook.marks.rubrics import Rubric
from autograder.gradebook.marks.verdicts import score_by_rubric, verdict_of
from autograder.gradebook.store.decisions import CLAIM, VERDICT, Standing
from autograder.marking.desk import Desk, Json
from autograder.marking.question_view import row_of
from autograder.records.homework import StaffQuestion


def overview(desk: Desk) -> Json:
    by_question: dict[tuple[str, str], Standing] = defaultdict(dict)
    for subject, decisions in desk.gradebook.decisions.standing().items():
        by_question[subject.notebook, subject.question][subject] = decisions
    needs_a_ta = by_question.keys() | desk.gradebook.with_ungraded_answers()
    questions = []
    for question in desk.homework.questions:
        standing = by_question[key := (question.notebook, question.id)]
        has_work = question.kind == "written" or key in needs_a_ta
        entries = desk.entries(question, standing) if has_work else []
        rows = [row_of(question, entry) for entry in entries]
        claims = [s.about for s, own in standing.items() if s.kind == CLAIM and own[-1].value]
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
                "takenBy": sorted(claims),
            }
        )
    return {"title": desk.homework.title, "questions": questions}


def overview_with_markers(desk: Desk) -> Json:
    found = overview(desk)
    for question, shown in zip(desk.homework.questions, found["questions"], strict=True):
        rubric = desk.rubric(question)
        shown["items"] = [item.for_students for item in rubric.items]
        shown["markers"] = list(_markers(desk, question, rubric)) if shown["work"] else []
    return found


def _markers(desk: Desk, question: StaffQuestion, rubric: Rubric) -> Iterator[Json]:
    """Sum up each TA's last word on each answer, even where another's has since prevailed."""
    history = desk.gradebook.decisions.history(question.notebook, question.id, VERDICT)
    by_author = defaultdict(list)
    for decisions in history.values():
        # An override keeps the ticks beneath it, which may be another TA's.
        verdicts = [(decision.author, verdict_of(decision)) for decision in decisions]
        last_words = {author: verdict for author, verdict in verdicts if not verdict.override}
        for author, verdict in last_words.items():
            if verdict.is_by_rubric:
                by_author[author].append(verdict)
    for author, given in sorted(by_author.items()):
        scores = (score_by_rubric(question, rubric, verdict) for verdict in given)
        ticks = [verdict.items or () for verdict in given]
        yield {
            "name": author,
            "marked": len(given),
            "mean": round(question.scaled(mean(scores)), 2),
            "shares": [mean(map(item.is_among, ticks)) for item in rubric.items],
        }
