import pytest

from course_utils.notebook_file.answer_cells import answering_cells, is_answer_cell
from course_utils.notebook_file.manifest import Question
from course_utils.notebook_file.reading import Cell

CENTRE = Question("centre", "code", 1, ("centre",))
FINISHED = "def centre(x):\n    return x - x.mean()"
STUB = "def centre(x):\n    ..."


def test_the_courses_answer_cell_is_known_by_its_id_or_its_comment():
    assert is_answer_cell(Cell("code", "", id="centre-answer"), "centre")
    assert is_answer_cell(Cell("code", "# Your answer to centre:"), "centre")
    assert not is_answer_cell(Cell("code", FINISHED, id="spread-answer"), "centre")


@pytest.mark.parametrize(
    ("first", "second", "does_second_answer"),
    [
        (FINISHED, "centre = centre(data)", False),
        (FINISHED, "centre = lambda x: x", True),
        (STUB, "from numpy import sort as centre", True),
        (STUB, "print(centre)", False),
    ],
)
def test_a_later_cell_answers_only_if_it_replaces_the_function(first, second, does_second_answer):
    cells = [Cell("code", first), Cell("code", second)]
    assert answering_cells(cells, CENTRE) == (cells if does_second_answer else cells[:1])
