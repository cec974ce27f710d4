"""The shipped drills, laid out as forms in a real browser."""

import re
from dataclasses import replace

import pytest

from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.quiz import MAKE_UP
from autograder.quiz.forms import draw_question
from autograder.quiz.making import Quiz, Request
from autograder.quiz.pools import load_pools, tracks_of
from autograder.quiz.printing import quiz_pages

# Under a figure. There is more beside it.
LEAST_ROOM_MM = 15
MEASURE = """() => {
  const mm = 25.4 / 96;
  const boxes = [...document.querySelectorAll('.question, .instructions, header')];
  return {
    places: boxes.map(box => [box.offsetTop, box.offsetHeight]),
    overflowing: boxes
      .filter(b => b.scrollHeight > b.offsetHeight + 1 || b.scrollWidth > b.offsetWidth + 1)
      .map(box => box.innerText),
    rooms: [...document.querySelectorAll('.room')].map(room => room.offsetHeight * mm),
    sheets: document.querySelectorAll('.sheet').length,
  };
}"""


@pytest.mark.slow
def test_every_kind_keeps_its_place_and_its_room_on_letter_and_a4(page):
    course = read_course(SHIPPED_COURSE)
    pools = [replace(pool, kinds=(kind,)) for pool in load_pools(course) for kind in pool.kinds]
    questions = [draw_question(n, pool, "A", f"test {n}") for n, pool in enumerate(pools, start=1)]
    pages = quiz_pages(Quiz(course.title, Request(1, 30), tracks_of(course), questions))
    page.emulate_media(media="print")
    places = []
    for name, paper in (("A", "Letter"), (f"{MAKE_UP}_make_up", "A4")):
        page.set_content(pages[f"forms/form_{name}.html"])
        page.evaluate("document.fonts.ready")
        measured = page.evaluate(MEASURE)
        assert measured["overflowing"] == []
        assert min(measured["rooms"]) > LEAST_ROOM_MM
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == measured["sheets"]
        places.append(measured["places"])
    assert places[0] == places[1]
