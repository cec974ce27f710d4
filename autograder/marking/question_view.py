"""What the page that marks by question is told. All points are the course's, with its weights."""

import hashlib

from autograder.gradebook.marks.verdicts import comments_on, verdict_of
from autograder.gradebook.store.answers import cells_of_answer
from autograder.marking import describing
from autograder.marking.desk import Desk, Entry, Json, OpenAnswer
from autograder.marking.doubts.evidence import cells_named
from autograder.marking.rubric_view import comment_view, rubric_view
from autograder.marking.typed import shown_points
from autograder.pages import signed_text
from autograder.pages.typed_text import item_html
from autograder.records.homework import StaffQuestion
from course_utils.engine.marks import Status, note_on_use
from course_utils.pages.students_text import cells_html, markdown_html, source_text


def row_of(question: StaffQuestion, entry: Entry) -> Json:
    final, score = entry.final, entry.final.mark.score
    is_judged = any(verdict.is_by_rubric or verdict.override for verdict in entry.verdicts)
    return {
        "student": entry.student,
        "status": final.mark.status,
        "score": None if score is None else shown_points(question, score),
        "isOpen": entry.is_open,
        "issue": str(final.open_issue) if entry.is_open else "",
        "showsIssue": entry.is_open and final.needs_more_than_marking,
        "exemption": entry.exemption,
        "isOverridden": bool(final.overridden),
        # A blank answer needs no click, so it is no part of the work.
        "isWork": not entry.exemption
        and (entry.is_open or entry.is_in_doubt or final.mark.status == Status.MARKED),
        "byCompletion": entry.has_credit and not is_judged,
    }


def question_page(desk: Desk, question: StaffQuestion) -> Json:
    standing = desk.gradebook.decisions.standing(question.notebook, question.id)
    rows = [
        row_of(question, entry)
        | {
            "name": ", ".join(p.enrolled.label for p in desk.authors[entry.student])
            or entry.student
        }
        for entry in desk.entries(question, standing)
    ]
    # An order of its own for each question, so that a place in it gives away no name.
    rows.sort(key=lambda r: hashlib.sha256(f"{question.id} {r['student']}".encode()).digest())
    return {
        "points": shown_points(question, question.points),
        "use": note_on_use(question),
        "prompt": markdown_html(question.prompt),
        "model": markdown_html(question.model_answer),
        "rows": rows,
    } | rubric_view(desk, question, standing)


def state(opened: OpenAnswer) -> Json:
    """Describe one answer's mark, without the answer itself."""
    question, rubric, verdict, entry = opened.question, opened.rubric, opened.verdict, opened.entry
    override = verdict.override and {
        "score": shown_points(question, verdict.override.score_on(question)),
        "reason": verdict.override.reason,
    }
    earlier = [
        f"{describing.who_and_when(decision)}: {describing.as_given(question, rubric, old)}"
        for decision, old in zip(entry.decisions, entry.verdicts, strict=True)
        if opened.is_outdated and not opened.is_in_conflict
    ]
    comments = comments_on(question, entry.student, opened.standing)
    return {
        "row": row_of(question, entry),
        "stamp": opened.stamp,
        "answerVersion": entry.version,
        "graderSays": opened.graded.scaled(question).message_with_detail,
        "ticked": [item.id for item in rubric.ticked(verdict.items or ())],
        "newItems": [item.id for item in rubric.unseen(verdict.seen) if verdict.is_by_rubric],
        "adjustment": shown_points(question, verdict.adjustment),
        "override": override,
        "isOverridden": bool(override) and not opened.is_outdated,
        "isOutdated": opened.is_outdated,
        "earlier": earlier,
        "comments": [comment_view(rubric, name) for name in comments],
        "conflict": _conflict(opened) if opened.is_in_conflict else None,
    }


def _conflict(opened: OpenAnswer) -> Json:
    """Lay the verdicts side by side: a column for each, and a line for each thing that one has."""
    question, rubric, verdicts = opened.question, opened.rubric, opened.entry.verdicts
    lines = [
        (item_html(item), ["✓" if item.is_among(v.items or ()) else "" for v in verdicts])
        for item in rubric.items
    ]
    adjustments = [question.scaled(verdict.adjustment) for verdict in verdicts]
    lines.append(("Adjustment", [signed_text(points) if points else "" for points in adjustments]))
    return {
        "sides": [
            {
                "id": decision.id,
                "by": describing.who_and_when(decision),
                "summary": describing.headline(question, rubric, verdict_of(decision)),
            }
            for decision in opened.entry.decisions
        ],
        "lines": [
            {"html": html, "cells": cells, "differs": len(set(cells)) > 1}
            for html, cells in lines
            if any(cells)
        ],
    }


def answer(desk: Desk, question: StaffQuestion, student: str) -> Json:
    # The version is read first: if a regrade comes between, a mark is refused, not trusted.
    opened, texts = desk.open_answer(question, student), desk.gradebook.texts
    cells = cells_of_answer(desk.gradebook.answer(student, question))
    macros = texts.macros(student, question)
    judged = {verdict.version.partition(":")[0] for verdict in opened.entry.verdicts}
    earlier = filter(
        None, map(texts.earlier_answer, judged - {opened.entry.version.partition(":")[0]})
    )
    named = cells_named(desk.gradebook, student, question.notebook, opened.graded.notes)
    heading = '<p class="notice">Cell {number}, which was not graded as this answer:</p>{html}'
    misplaced = (heading.format(**cell) for cell in named if question.kind == "written")
    return state(opened) | {
        "html": cells_html(cells, macros) + "".join(misplaced),
        "source": "\n\n".join([*macros, source_text(cells)]),
        "earlierHtml": "<hr>".join(cells_html(cells_of_answer(old), macros) for old in earlier),
    }
