import subprocess
import sys
import sysconfig
from dataclasses import replace

import pytest

from autograder.course.settings.config import read_course
from autograder.records.deadline import Deadline
from autograder.release.audit import LeakAudit
from autograder.release.colab import colab_notebook
from autograder.release.packing import write_files
from autograder.release.student_folder import manifest_of, student_files
from course_utils.errors import UserError
from tests.support import TOY

COURSE = read_course(TOY)


def changed(built_problem, **fields):
    return replace(built_problem, problem=replace(built_problem.problem, **fields))


def test_the_deadline_is_on_the_start_page(toy):
    deadline = Deadline("2027-02-05T23:59:00", "Europe/Paris", 10)
    files = student_files(replace(COURSE, deadline=deadline), toy)
    notice = b"**Due Friday 5 February 2027 at 23:59 (Europe/Paris time).** Each day begun after "
    for name in ("README.md", "start_here.ipynb"):
        assert notice + b"that costs 10% of your score." in files[name]
    assert b"**Due" not in student_files(COURSE, toy)["README.md"]


def test_only_the_folder_for_students_is_handed_out(toy, tmp_path):
    names = (
        "a/for_students/x.csv",
        "a/for_students/__pycache__/x.pyc",
        "a/secret.csv",
        "b/for_students/x.csv",
    )
    write_files(tmp_path, dict.fromkeys(names, b"1"))
    built = [changed(a, folder=tmp_path / name) for a, name in zip(toy, "ab", strict=True)]
    added = student_files(COURSE, built).items() - student_files(COURSE, toy).items()
    assert dict(added).keys() == {"for_students/x.csv", "course_utils/release.json"}
    write_files(tmp_path, {"b/for_students/x.csv": b"2"})
    with pytest.raises(UserError, match="a different file of this name"):
        student_files(COURSE, built)


def test_an_id_in_two_notebooks_is_refused(toy):
    with pytest.raises(UserError, match="line 7, question square_root: 2_signs has this id too"):
        student_files(COURSE, [toy[1], changed(toy[1], name="3_twin")])


@pytest.mark.parametrize("says_where", [True, False])
def test_in_another_working_folder_the_set_up_works_or_names_the_cause(toy, tmp_path, says_where):
    write_files(tmp_path / "homework", student_files(COURSE, toy))
    set_up = next(cell.source for cell in toy[0].student_notebook.cells if cell.cell_type == "code")
    where = f"__vsc_ipynb_file__ = {str(tmp_path / 'homework' / 'a.ipynb')!r}" if says_where else ""
    # Without `site`, this project's own install is not found, though its libraries are.
    libraries = f"import sys; sys.path.append({sysconfig.get_path('purelib')!r})"
    script = "\n".join([libraries, where, set_up, "print(grader.check('centre').passed_all)"])
    done = subprocess.run(
        [sys.executable, "-S", "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout == ("False\n" if says_where else "")
    assert says_where or f"runs in {tmp_path}, which is not the homework's folder" in done.stderr


def test_a_leak_inside_a_colab_notebook_is_found(toy):
    leak = {"course_utils/leak.py": toy[0].problem.questions[0].reference.encode()}
    notebook = colab_notebook(toy[0], manifest_of(COURSE, toy), student_files(COURSE, toy) | leak)
    (found,) = LeakAudit(toy).find_leaks({"colab/a.ipynb": notebook})
    assert found.startswith("colab/a.ipynb/course_utils/leak.py holds the solution")


@pytest.mark.parametrize(
    ("id_", "words"), [("aux", "Windows allows no"), ("Centre", "cannot tell")]
)
def test_an_id_that_cannot_name_a_file_everywhere_is_refused(toy, id_, words):
    centre = toy[0].problem.questions[0]
    with pytest.raises(UserError, match=words):
        student_files(COURSE, [changed(toy[0], body=[centre, replace(centre, id=id_)])])
