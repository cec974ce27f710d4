"""The practice notebook's judging, memory and flow, with real widgets and no browser."""

from fractions import Fraction

import pytest
import sympy as sp

from course_utils.drills import Blank, Version, drill
from course_utils.practice import screen
from course_utils.practice.catalogue import Kind, Topic
from course_utils.practice.desk import Desk
from course_utils.practice.judging import Outcome, judge
from course_utils.practice.progress import Progress, Standing

p, eta, lam = sp.symbols("p eta lam")
THIRD, THREE_QUARTERS = Fraction(1, 3), Fraction(3, 4)


@pytest.mark.parametrize(
    ("answer", "spellings"),
    [
        (THREE_QUARTERS, ["3/4", "0.75", ".75", "75%", " 6 / 8 ", "¾", "t = 3/4", r"\frac{3}{4}"]),
        (THIRD, ["0.333", "0.33333", "33.3%", "3^-1", "３／９"]),
        (Fraction(2, 3), ["0.667", "0.666"]),
        (-2, ["−2", "-2.", "-(1+1)", "-2^2/2", "-2e0"]),
        (2 * p * (1 - p), ["2p(1-p)", "2*p - 2*p**2", "2p − 2p²", "2 P [1 - p]"]),
        (sp.exp(eta), ["e^eta", "exp(η)", r"$e^{\eta}$", "E^eta"]),
        (sp.log(3) / 2, ["log(3)/2", "ln 3 / 2", "1/2 ln3", "0.549", "log √3", "np.log(3)/2"]),
        (lam / 3, ["λ/3", "lambda/3", "0.333lam"]),
        ((1, -2), ["(1, -2)", "1, -2", "[1;−2]", "1,-2"]),
        ((sp.log(2), -THIRD), ["(log(2), -(1/3))", "(ln 2), (-1/3)", "0.693, -0.333"]),
        (sp.oo, ["∞", "inf"]),
    ],
)
def test_a_right_answer_is_right_however_it_is_typed(answer, spellings):
    for typed in spellings:
        assert judge(Blank("", answer), typed).outcome is Outcome.RIGHT, typed


@pytest.mark.parametrize(
    "typed",
    [
        *["3/", "1/0", "9^9^9^9", "x", "0,75", "(3/4", "3/4)", "1 1/2", "1½", "log(-1)", "=", ","],
        *[
            "<b>3</b>",
            "__import__('os')",
            "(" * 99,
            "9" * 5000,
            "inf - inf",
            "(-8)^.5",
            "ıNF",
            "\0",
        ],
    ],
)
def test_malformed_text_is_told_what_to_type_and_is_never_quoted(typed):
    judgement = judge(Blank("", THREE_QUARTERS), typed)
    assert judgement.outcome is Outcome.MALFORMED
    assert "Type a number" in judgement.message
    assert not set(judgement.message) & set("<_")


@pytest.mark.parametrize(
    ("answer", "typed"),
    [(THIRD, "0.335"), (THIRD, "-0.333"), (THIRD, "0.3"), (Fraction(1, 8), "0.126"), (0, "0.001")],
)
def test_a_near_number_is_wrong(answer, typed):
    assert judge(Blank("", answer), typed).outcome is Outcome.WRONG


def test_two_digits_are_close_unless_they_are_a_known_mistake():
    assert judge(Blank("", THIRD), "0.33").outcome is Outcome.CLOSE
    mistakes = {"Guessed.": Fraction(33, 100), "Rounded.": Fraction(33, 100)}
    assert "Guessed. Or: Rounded." in judge(Blank("", THIRD, mistakes), "0.33").message


def kind(name, topic, rubric=(), blank_count=1):
    def make(_rng):
        blanks = [Blank("$t$", THIRD, {"Flipped it.": 3})] * blank_count
        return Version(f"Find {name}.", "Divide.", list, blanks, rubric)

    make.__name__ = name
    return Kind(drill(name.title(), minutes=10)(make), topic)


SHORT = Topic("1_a", "Short", ["long", "short"], True, [])
LONG = Topic("2_b", "Long", ["long"], True, [])
ANY_TRACK = Topic("3_c", "Any", [], True, [])
KINDS = [kind("one", SHORT), kind("two", SHORT), kind("argue", SHORT, ["Says why."])]
KINDS += [kind(name, LONG) for name in ("three", "four", "five")]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "new" / "progress.txt"


@pytest.fixture
def desk(file, monkeypatch):
    monkeypatch.setattr(screen, "display", lambda *_, **__: None)
    return Desk(KINDS, ["long", "short"], Progress(file))


def enter(desk, text):
    desk.screen._inputs[0].value = text
    desk.screen.main_button.click()
    return desk.screen.feedback.text


def test_only_the_first_readable_try_counts(desk, file):
    desk.screen.kind.label = "One"
    assert "unfinished" in enter(desk, "1/")
    assert not file.exists()
    assert "Flipped it." in enter(desk, "3")
    assert "Divide." not in desk.screen.feedback.text
    assert "Right." in enter(desk, "1/3")
    for standing in (Standing.MISSED, Standing.STARTED, Standing.MASTERED):
        assert Progress(file).standing(KINDS[0]) is standing
        desk.screen.main_button.click()
        enter(desk, "1/3")
    assert "| Short | 1 of 3 |" in desk.screen.progress.text


def test_asking_for_the_solution_is_a_miss_and_that_kind_comes_back(desk, file):
    missed = desk.question.kind
    desk.screen.solution_button.click()
    assert "Divide." in desk.screen.feedback.text
    restarted = Progress(file)
    assert [restarted.choose(KINDS) is missed for _ in range(3)] == [False, False, True]


@pytest.mark.parametrize(("tick", "standing"), [(True, "started"), (False, "missed")])
def test_an_argument_is_marked_by_its_ticks(desk, file, tick, standing):
    desk.screen.kind.label = "Argue"
    assert "Says why." in enter(desk, "1/3")
    desk.screen._ticks[0].value = tick
    desk.screen.main_button.click()
    assert Progress(file).standing(KINDS[2]) == standing


def test_a_mock_quiz_keeps_to_the_track_and_tells_nothing_until_the_end(desk, file):
    desk.screen.track.value = "short"
    desk.screen.mock_button.click()
    assert [question.kind for question in desk.mock.questions] == KINDS[:3]
    assert "unfinished" in enter(desk, "1/")
    assert [enter(desk, "3"), enter(desk, "3")] == ["", ""]
    desk.screen.back_button.click()
    assert desk.screen.entered() == ["3"]
    enter(desk, "1/3")
    enter(desk, "0.333")
    assert not file.exists()
    desk.screen.mock_button.click()
    assert "Your score so far: 9 of 18" in desk.screen.progress.text
    assert "Flipped it." in desk.screen.feedback.text
    for _ in range(2):
        desk.screen.main_button.click()
    desk.screen._ticks[0].value = True
    desk.screen.main_button.click()
    assert "Your score: 12 of 18" in desk.screen.progress.text
    assert list(map(Progress(file).standing, KINDS[:3])) == ["missed", "started", "started"]


def test_a_damaged_file_loses_only_its_damaged_lines(tmp_path):
    file = tmp_path / "progress.txt"
    file.write_bytes(b"\xef\xbb\xbfone right\r\n\xff\0{\r\ngone right\r\none right\r\ntwo mis")
    Progress(file).record(KINDS[1], is_right=True)
    assert list(map(Progress(file).standing, KINDS[:2])) == ["mastered", "started"]


def test_practice_goes_on_where_nothing_can_be_saved(desk, file):
    file.mkdir(parents=True)
    desk.screen.kind.label = "One"
    assert "Right." in enter(desk, "1/3")
    assert "not being saved" in desk.screen.progress.text


def test_in_a_mock_quiz_enter_does_not_jump_past_an_empty_blank(desk, file):
    desk = Desk([kind(name, ANY_TRACK, blank_count=2) for name in ("a", "b")], [], Progress(file))
    desk.screen.mock_button.click()
    assert "Fill in the rest" in enter(desk, "1/3")
    desk.screen.main_button.click()
    assert "Question 2 of 2" in desk.screen.question.text
