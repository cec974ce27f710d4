"""A generated class, whose answers are drawn from the references and the known attempts."""

import random
from collections.abc import Sequence
from pathlib import Path

from autograder.build.assigning import Assigned
from autograder.build.packing import Files, notebook_bytes, write_files, zip_bytes
from autograder.course.model import Question
from autograder.verify.notebooks import answered

_MISHAPS = ("endless loop", "syntax error", "cut short", "left out")


def write_sample_class(
    built: Sequence[Assigned], folder: Path, size: int, mishaps: bool = True
) -> None:
    """The same class on every call. With `mishaps`, a few students meet one accident each."""
    for number in range(1, size + 1):
        student, rng = f"generated_{number:03}", random.Random(number)
        skill = rng.betavariate(5, 1.5)
        mishap = dict(enumerate(_MISHAPS, start=2)).get(number, "") if mishaps else ""
        unlucky = rng.choice(built)
        files: Files = {}
        for assigned in built:
            own = mishap if assigned is unlucky else ""
            if own != "left out":
                copy = " (1)" if rng.random() < 0.2 else ""
                name = f"{assigned.problem.name}{copy}.ipynb"
                files[name] = _notebook(assigned, student, skill, rng, own)
        if number % 2:
            write_files(folder, {f"{student}.zip": zip_bytes(files)})
        else:
            write_files(folder / student, files)


def _notebook(
    assigned: Assigned, student: str, skill: float, rng: random.Random, mishap: str
) -> bytes:
    answers = {}
    for question in assigned.problem.questions:
        if rng.random() > (1 - skill) / 3:
            answers[question.id] = _answer(question, student, rng.random() < skill, rng)
    if code := [question.id for question in assigned.problem.questions if question.kind == "code"]:
        if mishap == "endless loop":
            answers[code[0]] = f"def {code[0]}(*arguments):\n    while True:\n        pass"
        elif mishap == "syntax error":
            answers[code[0]] = f"def {code[0]}(*arguments)\n    return 0"
    data = notebook_bytes(answered(assigned.student_notebook, answers))
    return data[: len(data) // 2] if mishap == "cut short" else data


def _answer(question: Question, student: str, is_right: bool, rng: random.Random) -> str:
    if question.kind == "written":
        first = question.answer[0]
        paragraphs = first.source.split("\n\n")
        whole = is_right or first.role == "code"
        return "\n\n".join(paragraphs if whole else paragraphs[: len(paragraphs) // 2 + 1])
    sources = [a.source for a in question.attempts if bool(a.diagnosis) != is_right]
    if is_right or not sources:
        sources.append(question.reference)
    return f"{rng.choice(sources)}\n# Generated for {student}."
