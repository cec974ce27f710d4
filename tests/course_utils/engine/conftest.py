import json

import pytest

from course_utils.engine.runner.notebook_run import grade_notebook
from course_utils.engine.sandbox.limits import Limits
from course_utils.notebook_file.reading import read_cells
from tests.support import solved


@pytest.fixture
def grade_with(toy, toy_suites):
    """Marks, by question, of the right notebook with some answers changed or cells added."""

    def grade(
        launcher, first=(), last=(), edit=None, timeout=10, trace=False, harmless=None, **answers
    ):
        notebook = solved(toy[0], **answers)
        cells = notebook["cells"]
        after_setup = 1 + next(i for i, c in enumerate(cells) if c["cell_type"] == "code")
        cells[after_setup:after_setup] = [{"cell_type": "code", "source": s} for s in first]
        cells += [{"cell_type": "code", "source": source} for source in last]
        notebook["cells"] = edit(cells) if edit else cells
        parsed = read_cells(json.dumps(notebook).encode())
        marks = grade_notebook(
            parsed, toy_suites[0], launcher, Limits(timeout, trace), None, harmless
        )
        return {mark.question: mark for mark in marks}

    return grade


@pytest.fixture
def grade(grade_with, launcher):
    return lambda **options: grade_with(launcher, **options)


@pytest.fixture
def losses():
    """The status of each question that does not have full marks."""
    fine = ("correct", "unmarked")
    return lambda marks: {name: m.status for name, m in marks.items() if m.status not in fine}
