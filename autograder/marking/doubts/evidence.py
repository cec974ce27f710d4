"""Gather what a doubt rests on: the files, the cells, and each copy with its scores."""

import base64
from collections.abc import Iterator, Sequence

from autograder.gradebook.marks.doubts.doubt import Doubt, Topic
from autograder.gradebook.marks.final_marks import FinalMark
from autograder.gradebook.marks.graded_copy import GradedCopy
from autograder.gradebook.store.answers import cells_of_answer
from autograder.gradebook.store.gradebook import Gradebook
from autograder.marking.desk import Desk, Json
from autograder.marking.doubts.cards import Card
from autograder.records.homework import StaffQuestion
from course_utils.notebook_file.pictures import drawable_url
from course_utils.notebook_file.reading import Image
from course_utils.notes import NoteKind, Notes, doubts_among, files_named_in
from course_utils.pages.students_text import cells_html, markdown_html

_LONGEST_EXCERPT = 20_000
_MOST_EXAMPLES = 3


def evidence_for(desk: Desk, card: Card) -> Json:
    gradebook, first, upload = desk.gradebook, card.first, card.result.person.upload
    evidence = {
        "card": card,
        "result": card.result,
        "homework": desk.homework,
        "topic": first.topic,
        "files": list(_files(gradebook, card)),
        "scorable": scorable(card),
    }
    if first.topic is Topic.NOTEBOOK:
        evidence["notebooks"] = [_comparison(desk, card, doubt) for doubt in card.doubts]
    if first.topic is Topic.ANSWER:
        evidence["answers"] = [
            _answer(gradebook, upload, question, first) for question, _ in scorable(card)
        ]
    question = desk.homework.question(first.subject.notebook, first.question)
    if first.is_for_everyone and question:
        evidence["asked"] = _question_in_doubt(desk, question)
    if first.topic is Topic.OWNER:
        students = [person.enrolled for person in desk.people]
        evidence["candidates"] = [student for student in students if student.id in first.choices]
    return evidence


def scorable(card: Card) -> list[tuple[StaffQuestion, FinalMark]]:
    """List the answers whose scores a TA may set from this card."""
    if card.first.topic not in (Topic.NOTEBOOK, Topic.ANSWER):
        return []
    places = {(doubt.subject.notebook, doubt.subject.question) for doubt in card.doubts}
    return [
        (question, final)
        for question, final in card.result.marks
        if question.counts and places & {(question.notebook, ""), (question.notebook, question.id)}
    ]


def cells_named(gradebook: Gradebook, upload: str, notebook: str, notes: Notes) -> list[Json]:
    """Show the cells that an answer's doubts point to."""
    numbers = {note.facts["cell"] for note in doubts_among(notes) if "cell" in note.facts}
    cells = gradebook.copies.cells(gradebook.copies.in_use(upload, notebook)) if numbers else []
    return [
        {"number": number, "html": cells_html([cell])}
        for number, cell in enumerate(cells, start=1)
        if number in numbers
    ]


def model_answer_html(question: StaffQuestion) -> str:
    """Show a model answer to staff. Its plots come first, since its code is long."""
    plots = [f"![The model answer's plot]({url})" for url in question.model_plots]
    return markdown_html("\n\n".join([*plots, question.model_answer]))


def _answer(gradebook: Gradebook, upload: str, question: StaffQuestion, doubt: Doubt) -> Json:
    cells = cells_of_answer(gradebook.answer(upload, question))
    marked = gradebook.copies.marked_answer(question, upload)
    return {
        "question": question,
        "prompt": markdown_html(question.prompt),
        "model": model_answer_html(question),
        "detail": marked.mark.detail if marked else "",
        "html": cells_html(cells, gradebook.texts.macros(upload, question)),
        "cells": cells_named(gradebook, upload, question.notebook, doubt.notes),
    }


def _question_in_doubt(desk: Desk, question: StaffQuestion) -> Json:
    """Show a question whose test or points are in doubt, with a few of the answers that fail."""
    gradebook, otter = desk.gradebook, desk.homework.otter
    marked = gradebook.copies.marked_answers(question)
    failing = [answer for answer in marked if answer.mark.has_note(NoteKind.CASES_FAILED)]
    return {
        "prompt": markdown_html(question.prompt),
        "model": markdown_html(question.model_answer),
        "solutions_failure": otter and (otter.failing_solutions or {}).get(question.id),
        "examples": [
            {
                "html": cells_html(cells_of_answer(gradebook.answer(student, question))),
                "message": mark.message_with_detail,
            }
            for student, _, mark in failing[:_MOST_EXAMPLES]
        ],
    }


def _comparison(desk: Desk, card: Card, doubt: Doubt) -> Json:
    """Set the grader's copy of a notebook beside those that a TA may choose."""
    gradebook, name = desk.gradebook, doubt.subject.notebook
    stored = {copy.copy: copy for copy in card.result.copies if copy.notebook == name}
    on_offer = ["", *map(str, doubt.choices)]
    copies = [GradedCopy.read(gradebook, stored[key]) for key in on_offer if key in stored]
    questions = [question for question in desk.homework.questions_of(name) if question.counts]
    rows = [_row(gradebook, question, copies) for question in questions] if len(copies) > 1 else []
    return {
        "title": desk.homework.notebooks[name],
        "copies": [copy.graded for copy in copies],
        "rows": rows,
        "sums": [sum(row["marks"][n].score or 0 for row in rows) for n in range(len(copies))],
    }


def _row(gradebook: Gradebook, question: StaffQuestion, copies: Sequence[GradedCopy]) -> Json:
    differs = len({copy.score_or_digest(question) for copy in copies}) > 1
    answers = (gradebook.copies.answer(copy.graded.key, question.id) for copy in copies)
    return {
        "question": question,
        "marks": [copy.mark(question).scaled(question) for copy in copies],
        "answers": [cells_html(cells_of_answer(answer)) for answer in answers] if differs else [],
    }


def _files(gradebook: Gradebook, card: Card) -> Iterator[Json]:
    """Show a file that was not graded as a picture or as text, where it is one."""
    kept, notes = gradebook.texts.other_files(card.result.person.upload), card.first.notes
    # The copies that were graded are shown answer by answer instead.
    graded = {copy.file for copy in card.result.copies if not copy.is_earlier}
    named = [name for name in files_named_in(notes) if name not in graded]
    if any(note.kind is NoteKind.LACKS_FILE_OR_PACKAGE for note in notes):
        named = list(kept)
    for name in named:
        if name not in kept:
            continue
        data = kept[name]
        text = data[:_LONGEST_EXCERPT].decode(errors="replace")
        is_text = "\0" not in text and not data.startswith(b"%PDF")
        picture = "" if is_text else drawable_url(Image(name, "", base64.b64encode(data).decode()))
        yield {"name": name, "picture": picture, "text": text if is_text else ""}
