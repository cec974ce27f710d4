"""Gather what grading needs to know of a problem."""

import base64
import hashlib
import zlib
from dataclasses import replace

from autograder.course.problem.dry_run import model_plots
from autograder.course.problem.figures import students_figures
from autograder.course.problem.model import AuthoredQuestion, Problem
from autograder.course.problem.source_files import homework_files
from autograder.records.homework import StaffQuestion
from autograder.records.staff_suite import StaffSuite
from autograder.release.assigning import BuiltProblem, without_markers
from autograder.release.colab_cell import COLAB_CELL
from autograder.release.master import setup_source
from autograder.release.templates import render
from course_utils.engine.suite import Suite
from course_utils.notebook_file.as_released import ReleasedNotebook, fingerprint
from course_utils.notebook_file.markers import prompt_end


def suite_of(built: BuiltProblem) -> StaffSuite:
    texts, plots = _notebook_texts(built), model_plots(built.problem)
    questions = [
        replace(
            _for_staff(question, built.problem.name),
            notebook_text=texts[question.id],
            model_plots=plots.get(question.id, ()),
        )
        for question in built.problem.questions
    ]
    references = {
        question.id: question.reference
        for question in built.problem.questions
        if question.kind in ("code", "formula")
    }
    suite = suite_without_answers(built)
    # A Colab file ends with other words, which are not the student's either.
    on_colab = fingerprint(render("closing_on_colab.md"))
    suite = replace(suite, references=references, fingerprints=[*suite.fingerprints, on_colab])
    return StaffSuite(**vars(suite), staff_questions=questions)


def suite_without_answers(built: BuiltProblem) -> Suite:
    problem = built.problem
    sources = [cell.source for cell in built.student_notebook.cells]
    # Colab's first cell, and the set-up cell of release 0.1.0, are not the student's work either.
    sources += [COLAB_CELL, setup_source(problem)]
    return Suite(
        outline=problem.outline,
        setup=setup_source(problem),
        demos=[*problem.sources("demo"), *problem.unused_demos],
        test_files={name: built.grading_files[f"tests/{name}.py"].decode() for name in built.tests},
        test_titles={name: [test.title for test in tests] for name, tests in built.tests.items()},
        prompt_cells={
            question.id: next(text for text in sources if prompt_end(question.id) in text)
            for question in problem.questions
        },
        fingerprints=[fingerprint(source) for source in sources],
        figures=problem.figures,
        source_digest=_source_digest(problem, built.seed),
        modules={name: package.version for package in problem.packages for name in package.modules},
        files={name: base64.b64encode(data).decode() for name, data in problem.files.items()},
    )


def students_record(built: BuiltProblem) -> ReleasedNotebook:
    """Return the part of a suite that the hand-in needs, beside the files that students have."""
    suite, problem = suite_without_answers(built), built.problem
    return ReleasedNotebook(
        suite.setup,
        problem.sources("demo"),
        suite.prompt_cells,
        suite.fingerprints,
        suite.modules,
        list(students_figures(problem)),
        {name: zlib.crc32(data) for name, data in problem.files.items()},
    )


def _notebook_texts(built: BuiltProblem) -> dict[str, str]:
    """Give each question the cells that lead up to it. The last also gets those after it."""
    waiting = [question.id for question in built.problem.questions]
    texts = dict.fromkeys(waiting, "")
    for cell in built.student_notebook.cells if waiting else ():
        texts[waiting[0]] += f"{cell.source}\n\n"
        if len(waiting) > 1 and prompt_end(waiting[0]) in cell.source:
            waiting.pop(0)
    return texts


def _source_digest(problem: Problem, seed: int) -> str:
    """Digest a problem as its author wrote it, apart from its model answers and rubrics."""
    cells = [
        (item.id, item.points, item.prompt, item.hints)
        if isinstance(item, AuthoredQuestion)
        else (item.role, item.source)
        for item in problem.whole_body
    ]
    files = [path for path in homework_files(problem.folder) if path.name != "notebook.py"]
    # Some editors change every line's ending when they save a file.
    contents = sorted(
        (path.relative_to(problem.folder).as_posix(), path.read_bytes().replace(b"\r\n", b"\n"))
        for path in files
    )
    return hashlib.sha256(ascii((seed, cells, contents)).encode()).hexdigest()


def _for_staff(question: AuthoredQuestion, notebook: str) -> StaffQuestion:
    cells = (
        f"```\n{without_markers(block.source)}\n```" if block.role == "code" else block.source
        for block in question.answer
    )
    return StaffQuestion(
        question.id,
        question.kind,
        question.points,
        question.names,
        notebook,
        question.prompt,
        model_answer="\n\n".join(cells),
        rubric=tuple(question.rubric),
        use=question.use,
        weight=question.weight,
    )
