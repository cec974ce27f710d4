"""Gather an assignment's tests and questions into a suite."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.otter_assignments.environment import Environment
from autograder.otter_assignments.notebooks import NOTEBOOK_NAME
from autograder.otter_assignments.notebooks.index import Indexer
from autograder.otter_assignments.notebooks.questions import Examples, WrittenQuestion
from autograder.otter_assignments.reading.assignment import Assignment
from autograder.otter_assignments.reading.zips import digest_of
from autograder.otter_assignments.running.marking import grade_notebook
from autograder.otter_assignments.running.suite import OtterSuite, Test
from autograder.records.homework import Homework
from course_utils.engine.marks import Status
from course_utils.engine.sandbox.limits import Limits
from course_utils.engine.sandbox.processes import StartsChildren
from course_utils.notebook_file.as_released import fingerprint
from course_utils.notebook_file.manifest import Outline, Question


def suite_of(
    assignment: Assignment,
    environment: Environment,
    examples: Examples,
    tests: Mapping[str, Test],
    written: Sequence[WrittenQuestion],
) -> OtterSuite:
    # In the notebook's order, and then those that no cell checks.
    in_order = [name for notebook in examples.released for name in notebook.checked_parts]
    questions = [
        examples.tested_question(name, tests[name].question, tests[name].points)
        for name in dict.fromkeys([*in_order, *tests])
        if name in tests
    ]
    questions += [question.for_staff() for question in written]
    outlined = tuple(Question(q.id, q.kind, q.points, q.names) for q in questions)
    archive, prompts = assignment.zip, [(question.id, question.prompt) for question in written]
    return OtterSuite(
        outline=Outline(NOTEBOOK_NAME, assignment.title, outlined),
        setup="",
        demos=[],
        test_files={},
        test_titles={},
        prompt_cells={question.id: question.prompt for question in written},
        fingerprints=_released_cells(examples),
        figures={},
        source_digest=digest_of(archive.tests, archive.files_digest, archive.settings, prompts),
        modules=environment.versions,
        staff_questions=questions,
        tests=dict(tests),
        settings=archive.settings,
    )


def _released_cells(examples: Examples) -> list[int]:
    """A cell was released if the master has it, or if two students do."""
    cells_of_each = [{fingerprint(c.source) for c in each.cells} for each in examples.sample]
    counts = Counter(cell for cells in cells_of_each for cell in cells)
    released = {cell for cell, count in counts.items() if count > 1}
    if examples.unsolved:
        released.update(fingerprint(cell.source) for cell in examples.unsolved.cells)
    return sorted(released)


def with_earlier_prompts(suite: OtterSuite, earlier: Homework) -> OtterSuite:
    """Keep one late notebook, which its student may have edited, from rewording the questions."""
    prompts = {question.id: question.prompt for question in earlier.questions}
    questions = [replace(q, prompt=prompts.get(q.id) or q.prompt) for q in suite.staff_questions]
    return replace(suite, staff_questions=questions)


def indexer_for(assignment: Assignment, suite: OtterSuite) -> Indexer:
    tested = {name: test.question for name, test in suite.tests.items()}
    return Indexer(assignment.zip, tested, suite.prompt_cells)


def failing_solutions(
    assignment: Assignment,
    examples: Examples,
    suite: OtterSuite,
    launcher: StartsChildren,
    limits: Limits,
) -> dict[str, str]:
    """Grade the master's own solutions, and say why each that fails does so, by question."""
    assert assignment.master and examples.solved
    folder = Path(assignment.master.solved_notebook).parent
    files = {name: (folder / name).read_bytes() for name in assignment.master.student_files}
    cells = indexer_for(assignment, suite).cells_with_index(examples.solved, files)
    tested = {test.question for test in suite.tests.values() if test.points}
    return {
        mark.question: mark.message_with_detail
        for mark in grade_notebook(cells, suite, launcher, limits)
        if mark.question in tested and mark.status != Status.CORRECT
    }
