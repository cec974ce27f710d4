"""Gather the evidence on each pair over all the questions, and show it side by side."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache

from autograder.gradebook.marks.people import people_in
from autograder.gradebook.store.answers import cells_of_answer
from autograder.gradebook.store.gradebook import Gradebook
from autograder.pages import render_page
from autograder.records.homework import StaffQuestion
from autograder.reports.similarity.key import Key, KeyCopy
from autograder.reports.similarity.matching import CODE, WORDS, Comparison, Pair
from autograder.reports.similarity.tokens import text_of
from course_utils.engine.marks import Status
from course_utils.pages.students_text import markdown_html

# About a paragraph, or a function of ten lines, that nobody else has.
_LEAST_SCORE = 25
# Of the pairs, and of the students who follow the key. The rest are only listed.
_MOST_SHOWN = 100


@dataclass
class Evidence:
    pair: Pair
    # Each question, its score, and the comparison that gave it.
    questions: list[tuple[StaffQuestion, float, Comparison]] = field(default_factory=list)

    @property
    def score(self) -> float:
        return sum(score for _, score, _ in self.questions)


def alike_pairs(gradebook: Gradebook) -> list[Evidence]:
    """List the pairs of uploads that are unusually alike, the most alike first."""
    by_pair: dict[Pair, Evidence] = {}
    for question in gradebook.homework().questions:
        if question.kind not in ("code", "written"):
            continue
        answers = {
            student: text_of(cells_of_answer(gradebook.answer(student, question)))
            for student, _, mark in gradebook.copies.marked_answers(question)
            if mark.status not in (Status.BLANK, Status.MISSING)
        }
        is_code = question.kind == "code" or question.model_answer.startswith("```")
        comparison = Comparison(answers, question.prompt, CODE if is_code else WORDS)
        for pair, score in comparison.scores().items():
            evidence = by_pair.setdefault(pair, Evidence(pair))
            evidence.questions.append((question, score, comparison))
    strong = [evidence for evidence in by_pair.values() if evidence.score >= _LEAST_SCORE]
    return sorted(strong, key=lambda evidence: (-evidence.score, evidence.pair))


def key_copies(gradebook: Gradebook) -> dict[str, list[KeyCopy]]:
    """Give each upload's written answers that follow the key, starting with whoever has most."""
    copies = defaultdict(list)
    for question in gradebook.homework().questions:
        if question.kind != "written":
            continue
        key = Key(question)
        for student, _, _ in gradebook.copies.marked_answers(question):
            cells = cells_of_answer(gradebook.answer(student, question))
            copy = key.copy_in(text_of([cell for cell in cells if cell.kind != "code"]))
            if copy:
                copies[student].append(copy)
    return dict(sorted(copies.items(), key=lambda entry: (-len(entry[1]), entry[0])))


def similarity_page(
    gradebook: Gradebook, pairs: list[Evidence], copies: dict[str, list[KeyCopy]]
) -> str:
    names = defaultdict(list)
    for person in people_in(gradebook):
        names[person.upload].append(person.enrolled.label)
    return render_page(
        "similarity.html",
        title=f"Similar answers: {gradebook.homework().title}",
        names={upload: ", ".join(names[upload]) or upload for upload in gradebook.uploads()},
        pairs=pairs,
        key_copies=copies,
        problems=gradebook.homework().notebooks,
        prompt_html=cache(markdown_html),
        most_shown=_MOST_SHOWN,
    )
