"""What earlier releases stored or offered must keep working. Never regenerate the files here."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from autograder.course.problem.loading import load_problem
from autograder.course.settings.config import read_course
from autograder.release.assigning import assign
from autograder.release.packing import write_files
from autograder.release.suites import suite_of
from course_utils.engine.runner.notebook_run import grade_notebook
from course_utils.engine.sandbox.limits import Limits
from course_utils.notebook_file import markers
from course_utils.notebook_file.reading import read_cells
from tests.classroom import Laptop
from tests.support import ROOT

HERE = Path(__file__).parent


def test_a_format_1_results_folder_opens_with_its_marks(tmp_path):
    ta = Laptop(tmp_path)
    ta.results.mkdir()
    with closing(sqlite3.connect(ta.results / "gradebook.sqlite")) as database:
        database.executescript((HERE / "format_1" / "gradebook.sql").read_text(encoding="utf-8"))
    assert ta.proofs() == {"11": 2.5, "12": 0.5, "13": 0}
    assert "<img" in ta.ask("answer", student="11")["html"]
    assert ta.run("export", "--to", "csv").exit_code == 0
    assert [row[3] for row in ta.table("grades.csv")[1:]] == ["13.5", "11", "11", "0", "0"]


def test_a_format_1_course_grades_a_format_1_notebook(tmp_path, best_launcher):
    files = json.loads((HERE / "format_1" / "course.json").read_text(encoding="utf-8"))
    write_files(tmp_path, {name: text.encode() for name, text in files.items()})
    course = read_course(tmp_path)
    suites = [suite_of(assign(load_problem(entry), course.seed)) for entry in course.entries]
    cells = read_cells((HERE / "format_1" / "notebook.json").read_bytes())
    marks = grade_notebook(cells, suites[0], best_launcher, Limits())
    assert [mark.status for mark in marks] == ["correct"] * 4 + ["unmarked"]


def test_no_released_question_has_gone():
    notebooks = {path.stem: path.read_text("utf-8") for path in ROOT.glob("notebooks/*.ipynb")}
    for line in (HERE / "question_ids.txt").read_text().splitlines():
        notebook, question = line.split()
        assert markers.prompt_end(question) in notebooks[notebook]
