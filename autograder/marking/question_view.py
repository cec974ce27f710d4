"""What the page that marks by question is told. All points are the course's, with its weights."""

import hashlib

from autograder.gradebook.marks.verdicts import comments_on, digest_in, verdict_of
from autograder.gradebook.store.answers import cells_of_answer
from autograder.marking import describing
from autograder.marking.desk import Desk, Json, StudentAnswer
from autograder.marking.doubts.evidence import cells_named, model_answer_html
from autograder.marking.inputs import shown_points
from autograder.marking.rubric_view import comment_view, rubric_view
from autograder.pages import signed_text
from autograder.pages.mark_text import item_html
from autograder.records.homework import StaffQuestion
from course_utils.engine.marks import Status, note_on_use
from course_utils.notes import NoteKind
from course_utils.pages.students_text import cells_html, markdown_html, source_text

_MISPLACED_CELL = '<p class="notice">Cell {number}, which was not graded as this answer:</p>{html}'


def question_page(desk: Desk, question: StaffQuestion) -> Json:
    standing = desk.standing(question)
    answers = sorted(desk.answers(question, standing), key=_shuffled_place)
    rows = [row_of(answer) | {"name": _names(desk, answer.student)} for answer in answers]
    return {
        "points": shown_points(question, question.points),
        "use": _note_on_points(desk, question),
        "prompt": markdown_html(question.prompt),
        "model": model_answer_html(question),
        "rows": rows,
        **rubric_view(desk, question, standing),
    }


def _note_on_points(desk: Desk, question: StaffQuestion) -> str:
    otter = desk.homework.otter
    if otter and question.id in otter.without_points and not question.points:
        return "This question has no points. Give them on the page of doubts (b)."
    if otter and question.kind == "written" and not desk.rubric(question).items:
        return "There is no rubric yet. Add items (r), or give full marks (f) or zero (0)."
    return note_on_use(question)


def _shuffled_place(answer: StudentAnswer) -> bytes:
    """Each question has another order, so that a place in it gives away no name."""
    return hashlib.sha256(f"{answer.question.id} {answer.student}".encode()).digest()


def _names(desk: Desk, upload: str) -> str:
    return ", ".join(person.enrolled.label for person in desk.authors[upload]) or upload


def row_of(answer: StudentAnswer) -> Json:
    """Describe an answer for the list of the whole class."""
    final, score = answer.final, answer.final.mark.score
    is_judged = any(verdict.is_by_rubric or verdict.override for verdict in answer.verdicts)
    # A blank answer needs no click, so it is no part of the work.
    is_work = answer.is_open or answer.has_doubtful_credit or final.mark.status == Status.MARKED
    return {
        "student": answer.student,
        "status": final.mark.status,
        "score": None if score is None else shown_points(answer.question, score),
        "isOpen": answer.is_open,
        "issue": str(final.open_issue) if answer.is_open else "",
        "showsIssue": answer.is_open and final.needs_more_than_marking,
        "exemption": answer.exemption,
        "isOverridden": bool(final.overridden),
        "isWork": is_work and not answer.exemption,
        "byCompletion": bool(answer.credit) and not is_judged,
        "likelihood": answer.credit.likelihood if answer.credit else 0,
        "isPicture": bool(final.open_issue and final.open_issue.kind is NoteKind.ONLY_A_PICTURE),
    }


def mark_view(answer: StudentAnswer) -> Json:
    """Describe one answer's mark, without the answer itself."""
    question, rubric, verdict = answer.question, answer.rubric, answer.verdict
    override = verdict.override and {
        "score": shown_points(question, verdict.override.score_on(question)),
        "reason": verdict.override.reason,
    }
    earlier = []
    if answer.is_outdated and not answer.is_in_conflict:
        for decision in answer.decisions:
            given = describing.verdict_in_full(question, rubric, verdict_of(decision))
            earlier.append(f"{describing.who_and_when(decision)}: {given}")
    comments = comments_on(question, answer.student, answer.standing)
    return {
        "row": row_of(answer),
        "stamp": answer.stamp,
        "answerVersion": answer.version,
        "graderSays": answer.graders_mark.scaled(question).message_with_detail,
        "ticked": [item.id for item in rubric.ticked(verdict.ticks)],
        "newItems": [item.id for item in rubric.unseen(verdict.seen) if verdict.is_by_rubric],
        "adjustment": shown_points(question, verdict.adjustment),
        "override": override,
        "isOverridden": bool(override) and not answer.is_outdated,
        "isOutdated": answer.is_outdated,
        "earlier": earlier,
        "comments": [comment_view(rubric, name) for name in comments],
        "conflict": _conflict(answer) if answer.is_in_conflict else None,
    }


def _conflict(answer: StudentAnswer) -> Json:
    """Lay the verdicts side by side: a column for each, and a line for each thing that one has."""
    question, rubric, verdicts = answer.question, answer.rubric, answer.verdicts
    lines = [
        (item_html(item), ["✓" if item.is_among(verdict.ticks) else "" for verdict in verdicts])
        for item in rubric.items
    ]
    adjustments = [question.scaled(verdict.adjustment) for verdict in verdicts]
    lines.append(("Adjustment", [signed_text(points) if points else "" for points in adjustments]))
    return {
        "sides": [
            {
                "id": decision.id,
                "by": describing.who_and_when(decision),
                "summary": describing.verdict_in_brief(question, rubric, verdict_of(decision)),
            }
            for decision in answer.decisions
        ],
        "lines": [
            {"html": html, "cells": cells, "differs": len(set(cells)) > 1}
            for html, cells in lines
            if any(cells)
        ],
    }


def answer_view(desk: Desk, question: StaffQuestion, student: str) -> Json:
    """Give one answer's text, with its mark."""
    gradebook = desk.gradebook
    # The version is read first: if a regrade comes between, a mark is refused, not trusted.
    answer = desk.answer(question, student)
    cells = cells_of_answer(gradebook.answer(student, question))
    macros = gradebook.texts.macros(student, question)
    html = cells_html(cells, macros)
    if question.kind == "written":
        for cell in cells_named(gradebook, student, question.notebook, answer.graders_mark.notes):
            html += _MISPLACED_CELL.format(**cell)
    judged = {digest_in(verdict.version) for verdict in answer.verdicts}
    earlier = [gradebook.texts.earlier_answer(old) for old in judged - {digest_in(answer.version)}]
    earlier_html = [cells_html(cells_of_answer(content), macros) for content in earlier if content]
    return mark_view(answer) | {
        "html": html,
        "source": "\n\n".join([*macros, source_text(cells)]),
        "earlierHtml": "<hr>".join(earlier_html),
    }
