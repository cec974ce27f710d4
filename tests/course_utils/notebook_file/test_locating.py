from dataclasses import replace

import pytest

from autograder.verify.notebooks import cells_of
from course_utils.notebook_file.copies import identify
from course_utils.notebook_file.locating import written_answer
from course_utils.notebook_file.reading import Cell, Image

QUESTION = "zero_sum_proof"


@pytest.fixture
def parts(toy):
    """The cells before the prompt, the prompt, the placeholder, and the cells after it."""
    cells = cells_of(toy[0].student_notebook)
    place = next(i for i, cell in enumerate(cells) if cell.id == f"{QUESTION}-answer")
    return cells[: place - 1], cells[place - 1], cells[place], cells[place + 1 :]


def texts(cells):
    return [cell.source.strip() for cell in written_answer(cells, QUESTION)]


def test_cells_added_below_belong_to_the_answer_but_later_ones_do_not(parts):
    before, prompt, placeholder, after = parts
    added = [Cell("markdown", "First"), Cell("code", "print(2)"), Cell("raw", "Third")]
    cells = [*before, prompt, placeholder, *added, *after, Cell("markdown", "A note")]
    assert texts(cells) == ["First", "print(2)", "Third"]


def test_text_typed_into_the_prompt_counts(parts):
    before, prompt, placeholder, after = parts
    assert texts(
        [*before, replace(prompt, source=f"{prompt.source}\nMine"), placeholder, *after]
    ) == ["Mine"]


def test_an_answer_is_found_without_its_prompt(parts):
    before, _, placeholder, after = parts
    assert texts([*before, replace(placeholder, source="Mine"), *after]) == ["Mine"]


def test_a_photo_alone_is_an_answer(parts):
    before, prompt, placeholder, after = parts
    assert (
        len(
            texts(
                [
                    *before,
                    prompt,
                    replace(placeholder, attachments=(Image("a", "image/png", ""),)),
                    *after,
                ]
            )
        )
        == 1
    )


def test_an_untouched_or_emptied_answer_is_blank(parts):
    before, prompt, placeholder, after = parts
    assert texts([*before, prompt, placeholder, Cell("code", " \n"), *after]) == []
    assert texts([*before, prompt, *after]) == []


def test_an_answer_merged_with_the_cell_below_or_with_both_neighbours(parts):
    before, prompt, _, (closing, *after) = parts
    below = replace(closing, source=f"Mine\n\n{closing.source}")
    assert texts([*before, prompt, below, *after]) == ["Mine"]
    assert texts([*before, replace(prompt, source=f"{prompt.source}\n{below.source}"), *after]) == [
        "Mine"
    ]


def test_an_id_that_two_notebooks_share_identifies_neither(toy):
    first, second = (built.problem.outline for built in toy)
    second = replace(second, questions=(*second.questions, first.questions[0]))
    assert identify(cells_of(toy[0].student_notebook), [first, second]) == [first]
