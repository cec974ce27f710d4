"""Lay a problem out for paper: its text, questions and stubs, without hints or checks."""

import re
from dataclasses import replace

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.course.problem.model import AuthoredQuestion, Problem
from autograder.release.answer_key import execute_with_files, failure_in
from autograder.release.assigning import BuiltProblem, with_stable_ids
from autograder.release.master import DEMO_TAG, setup_source
from autograder.release.packing import Files
from autograder.release.templates import render
from course_utils.notebook_file import markers

_IN_PLACE_OF_A_DEMO = '<p class="aside">Run the notebook to see what it shows here.</p>'


def handout_notebook(built: BuiltProblem, student_files: Files) -> NotebookNode:
    shown = _demos_without_answers(built.problem, student_files)
    students_cells = {cell.id: cell.source for cell in built.student_notebook.cells}
    cells = []
    for item in built.problem.body:
        if isinstance(item, AuthoredQuestion):
            marker = markers.prompt_end(item.id)
            prompt = render("prompt.md", question=replace(item, hints=[]), marker=marker)
            cells.append(new_markdown_cell(prompt))
            if item.kind != "written":
                cells.append(new_code_cell(students_cells[markers.answer_cell_id(item.id)]))
        elif item.role == "demo":
            cells.append(shown.get(item.source) or new_markdown_cell(_IN_PLACE_OF_A_DEMO))
        elif item.role == "text":
            cells.append(new_markdown_cell(item.source))
    return with_stable_ids(new_notebook(cells=cells))


def _demos_without_answers(problem: Problem, student_files: Files) -> dict[str, NotebookNode]:
    """Run the demos that need no answer, and return their cells by source.

    The kernel holds no answers, since the audit could not find one in a picture.
    """
    answers = {name for question in problem.questions for name in question.names}
    demos = [
        demo for demo in problem.sources("demo") if answers.isdisjoint(re.findall(r"\w+", demo))
    ]
    if not demos:
        return {}
    cells = [new_code_cell(setup_source(problem))]
    cells += [new_code_cell(source, metadata={"tags": [DEMO_TAG]}) for source in demos]
    executed = execute_with_files(new_notebook(cells=cells), student_files).cells[1:]
    return {cell.source: cell for cell in executed if not any(map(failure_in, cell.outputs))}
