"""A generated class, whose answers are drawn from the references and the known attempts."""

import itertools
import random
from collections.abc import Mapping, Sequence
from pathlib import Path

from nbformat import NotebookNode

from autograder.course.problem.model import AuthoredQuestion
from autograder.lms import DEMO_SYSTEM
from autograder.records.uploads import Member
from autograder.release.assigning import BuiltProblem, without_markers
from autograder.release.packing import Files, notebook_bytes, write_files, zip_bytes
from autograder.spreadsheets import guarded_csv
from autograder.verify.notebooks import answered
from course_utils.notebook_file.markers import PLACEHOLDER, answer_cell_id

# What goes wrong for a few students, by their number.
_ACCIDENTS = {2: "endless loop", 3: "syntax error", 4: "cut short", 5: "left out"}


def write_sample_class(
    built: Sequence[BuiltProblem], folder: Path, size: int, accidents: bool = True
) -> None:
    """Write a zip or a folder for each student. Every call gives the same class."""
    for number in range(1, size + 1):
        student, files = f"generated_{number:03}", generated_work(built, number, accidents)
        if number % 2:
            write_files(folder, {f"{student}.zip": zip_bytes(files)})
        else:
            write_files(folder / student, files)


def write_sample_download(
    built: Sequence[BuiltProblem], tracks: Mapping[str, list[str]], folder: Path, size: int
) -> tuple[Path, Path]:
    """Write an LMS's submissions.zip, and roster.csv. The last student hands in nothing."""
    uploads: Files = {}
    roster: list[list[object]] = [["Student", "ID", "Section", "Track", "Extension", "Excused"]]
    for number, track in zip(range(1, size + 1), itertools.cycle(tracks or [""])):
        user_id = 1000 + number
        name = f"Generated, Student{number}"
        roster.append([name, user_id, "A", track, "", "yes" if number == 7 else ""])
        on_track = [each for each in built if not track or each.problem.name in tracks[track]]
        files = generated_work(on_track, number, accidents=True) if number < size else {}
        if files and number % 2:
            files = {"hand_in.zip": zip_bytes(files)}
        author, is_late = Member(str(user_id), name), number % 50 == 6
        for file_number, (file_name, data) in enumerate(files.items(), start=user_id * 100):
            uploads[DEMO_SYSTEM.name_in_download(author, is_late, file_number, file_name)] = data
    write_files(folder, {"submissions.zip": zip_bytes(uploads), "roster.csv": guarded_csv(roster)})
    return folder / "submissions.zip", folder / "roster.csv"


def generated_work(built: Sequence[BuiltProblem], number: int, accidents: bool) -> Files:
    """Generate one student's notebooks. With `accidents`, a few students have one each."""
    rng = random.Random(number)
    skill = rng.betavariate(5, 1.5)
    accident = _ACCIDENTS.get(number, "") if accidents else ""
    unlucky, files = rng.choice(built), {}
    for built_problem in built:
        accident_here = accident if built_problem is unlucky else ""
        if accident_here != "left out":
            name = built_problem.problem.name + (" (1).ipynb" if rng.random() < 0.2 else ".ipynb")
            files[name] = _notebook(built_problem, f"student {number}", skill, rng, accident_here)
    return files


def _notebook(
    built_problem: BuiltProblem, student: str, skill: float, rng: random.Random, accident: str
) -> bytes:
    questions, answers = built_problem.problem.questions, {}
    for question in questions:
        if rng.random() > (1 - skill) / 3:
            answers[question.id] = _answer(question, student, rng.random() < skill, rng)
    function = next((question.id for question in questions if question.kind == "code"), "")
    if function and accident == "endless loop":
        answers[function] = f"def {function}(*arguments):\n    while True:\n        pass"
    elif function and accident == "syntax error":
        answers[function] = f"def {function}(*arguments)\n    return 0"
    notebook = answered(built_problem.student_notebook, answers)
    for question in questions:
        if question.id in answers and not question.check:
            _add_plots_and_text(notebook, built_problem, question)
    data = notebook_bytes(notebook)
    return data[: len(data) // 2] if accident == "cut short" else data


def _add_plots_and_text(
    notebook: NotebookNode, built_problem: BuiltProblem, question: AuthoredQuestion
) -> None:
    """Complete a written answer that starts with code: what that drew, and the text after it."""
    if question.answer[0].role != "code":
        return
    place = [cell.id for cell in notebook.cells].index(answer_cell_id(question.id))
    in_key = [
        cell for cell in built_problem.key_notebook.cells if cell.id == notebook.cells[place].id
    ]
    notebook.cells[place].outputs = [output for cell in in_key for output in cell.outputs]
    text_cell = next((cell for cell in notebook.cells[place:] if PLACEHOLDER in cell.source), None)
    if text_cell:
        text_cell.source = question.answer[-1].source


def _answer(question: AuthoredQuestion, student: str, is_right: bool, rng: random.Random) -> str:
    if question.kind == "written":
        first = question.answer[0]
        paragraphs = without_markers(first.source).split("\n\n")
        whole = is_right or first.role == "code"
        kept = paragraphs if whole else paragraphs[: len(paragraphs) // 2 + 1]
        comment_sign = "# " if first.role == "code" else ""
        return "\n\n".join([*kept, f"{comment_sign}Generated for {student}."])
    # An attempt with a diagnosis is a known mistake. One without is another right answer.
    sources = [
        attempt.source for attempt in question.attempts if bool(attempt.diagnosis) != is_right
    ]
    if is_right or not sources:
        sources.append(question.reference)
    return f"{rng.choice(sources)}\n# Generated for {student}."
