from autograder.course.settings.config import read_course
from autograder.release.colab import colab_notebook
from autograder.release.student_folder import manifest_of, student_files
from course_utils.notebook_file.reading import read_cells
from tests.support import TOY


def test_the_grader_takes_no_cell_of_an_untouched_colab_file_for_the_students(toy, toy_suites):
    course = read_course(TOY)
    file = colab_notebook(toy[0], manifest_of(course, toy), student_files(course, toy))
    cells = read_cells(file)
    assert [cell.source for cell in cells if not toy_suites[0].released(cell)] == []
