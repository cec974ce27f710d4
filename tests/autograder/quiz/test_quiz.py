import re

import pytest

from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.quiz.making import Request, make_quiz
from autograder.quiz.planning import Swap
from autograder.scaffolding.editing import with_setting
from tests.classroom import command
from tests.support import add_settings, statml
from tests.toy_drills import argument, calculation, write_drills

FIGURE = "Figure(lambda axes: axes.plot([a, b]), f'A line from {a} to {b}')"


def set_seed(course, seed):
    file = course / "course.toml"
    file.write_bytes(with_setting(file.read_bytes(), "seed", seed))


@pytest.fixture
def course(toy_copy):
    set_seed(toy_copy, 918_273_645_546)
    write_drills(
        toy_copy / "p1_spread",
        calculation("first"),
        calculation("twin"),
        calculation("centred", parts="c", practises=["centre"]),
        calculation("spare", parts="d"),
        argument("even"),
    )
    write_drills(toy_copy / "p2_signs", calculation("longer"), calculation("longest", parts="b"))
    return toy_copy


def quiz(course, *options):
    return command("quiz", "--course", course, "--out", course.parent / "quiz", *options)


def made(course, forms=4, minutes=17, **options):
    return make_quiz(read_course(course), Request(forms, minutes, **options))


def prompts(made_quiz):
    return [
        {letter: drawn.version.prompt for letter, drawn in question.drawn.items()}
        for question in made_quiz.questions
    ]


def names(made_quiz):
    return [name for question in made_quiz.questions for name in question.pool.names]


def pages(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in folder.glob("*/*")
    }


def test_a_quiz_has_forms_with_no_answers_and_keys_with_them(course):
    assert "Track long answers questions 1 to 6, for 36 points" in quiz(course).output
    written = pages(course.parent / "quiz")
    for letter in ("A", "B", "C", "D", "M_make_up"):
        form, key = written.pop(f"forms/form_{letter}.html"), written.pop(f"keys/key_{letter}.html")
        for secret in ("Add them and halve.", "Did not halve.", "Finds its half."):
            assert (secret in form, secret in key) == (False, True)
        assert "918273645546" not in form + key
        assert form.count(f"Form {letter[0]}<") == form.count('class="sheet"')
        assert form.index("Question 4") < form.index("only for track long") < form.index("longer:")
    assert written == {}


def test_a_form_is_the_same_whatever_its_answers_are(course):
    forms = []
    for out, extra in (("one", 0), ("two", 1000)):
        text = calculation("first", answer=f"Fraction(a + b, 2) + {extra}", mistake=f"-1 - {extra}")
        write_drills(
            course / "p1_spread", text.replace("[(a + b) / 2]", f"[(a + b) / 2 + {extra}]")
        )
        quiz(course, "--out", course.parent / out, "--kind", "first")
        forms.append(pages(course.parent / out))
    assert forms[0]["forms/form_A.html"] == forms[1]["forms/form_A.html"]
    assert forms[0]["keys/key_A.html"] != forms[1]["keys/key_A.html"]


def test_the_plan_fits_the_time_has_an_argument_and_ends_with_the_longer_track(course):
    questions = made(course, minutes=13).questions
    assert [question.pool.tracks for question in questions] == [("long", "short")] * 2 + [("long",)]
    assert sum(question.pool.minutes for question in questions) == 13
    assert sum(question.pool.is_argument for question in questions) == 1


def test_forms_take_turns_among_a_pools_kinds_and_share_no_answer(course):
    write_drills(course / "p1_spread", calculation("first", limit=7), calculation("twin", limit=7))
    drawn = made(course, forms=6).questions[0].drawn
    assert drawn["A"].kind != drawn["B"].kind
    assert len({one.version.answers for one in drawn.values()}) == 7


def test_a_kind_with_too_few_answers_for_the_forms_gets_a_warning(course):
    write_drills(course / "p1_spread", calculation("first", limit=4))
    assert "two forms share an answer to question 1" in quiz(course).output


def test_the_seed_decides_the_quiz_and_more_forms_change_no_others(course):
    before = prompts(made(course))
    more = prompts(made(course, forms=5))
    assert all(old.items() < new.items() for old, new in zip(before, more, strict=True))
    set_seed(course, 918_273_645_547)
    assert all(old != new for old, new in zip(before, prompts(made(course)), strict=False))


@pytest.mark.slow
def test_the_same_command_gives_the_same_bytes_in_another_process(course, tmp_path):
    write_drills(course / "p2_signs", calculation("drawn", figure=FIGURE))
    quiz(course)
    statml("quiz", "--course", course, "--out", tmp_path / "again", check=True)
    assert pages(tmp_path / "again") == pages(tmp_path / "quiz")
    assert 'role="img" aria-label="A line from' in pages(tmp_path / "quiz")["forms/form_A.html"]


@pytest.mark.parametrize("kind", ["", "longer", "longest"])
def test_a_swap_changes_one_question_on_every_form_and_nothing_else(course, kind):
    *rest, old = prompts(made(course, minutes=13))
    *kept, new = prompts(made(course, minutes=13, swaps=(Swap(3, kind),)))
    assert kept == rest
    assert set(new.values()).isdisjoint(old.values())


def test_swapping_again_never_brings_back_a_kind(course):
    plan = made(course, minutes=13).questions
    number = next(question.number for question in plan if not question.pool.is_argument)
    swapped = [made(course, minutes=13, swaps=(Swap(number),) * times) for times in range(3)]
    assert len({one.questions[number - 1].pool.names[0] for one in swapped}) == 3


def test_problems_and_kinds_can_be_chosen(course):
    assert sorted(names(made(course, only=("2_signs",)))) == ["longer", "longest"]
    assert names(made(course, kinds=("longer", "twin"))) == ["twin", "longer"]
    assert len(names(made(course, only=("2_signs",), kinds=("twin",)))) == 3


def test_what_the_homework_does_not_grade_is_asked_only_by_name(course):
    assert "centred" in names(made(course, minutes=99))
    add_settings(course, '[questions]\ncentre = { use = "off" }')
    assert "centred" not in names(made(course, minutes=99))
    assert names(made(course, kinds=("centred",))) == ["centred"]
    assert re.search("centred .*not graded", quiz(course, "--list").output)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--kind frist", "Did you mean 'first'?"),
        ("--swap 9", "numbered from 1 to 6"),
        ("--swap three", "give a question's number"),
        ("--swap 1=longer", "Choose a kind for the same tracks"),
        ("--swap 1", "no other kind is left"),
        ("--minutes 2", "Give --minutes 4 or more"),
    ],
)
def test_a_bad_request_is_refused_with_a_remedy(course, options, words):
    assert words in quiz(course, *options.split()).output
    assert not (course.parent / "quiz").exists()


@pytest.mark.parametrize(
    ("planted", "words"),
    [
        ({"answer": "a * 100"}, "in the key, but `recompute` gives"),
        ({"more": "Read on. " * 600}, "no room to write on one sheet"),
    ],
)
def test_a_faulty_drill_is_never_printed(course, planted, words):
    write_drills(course / "p2_signs", calculation("faulty", **planted))
    assert words in quiz(course).output
    assert not (course.parent / "quiz").exists()


def test_the_public_seed_is_refused_in_the_shipped_course_and_in_a_copy(course, tmp_path):
    assert (
        "Run `statml init DIR`" in command("quiz", "--course", SHIPPED_COURSE, cwd=tmp_path).output
    )
    set_seed(course, 154254)
    assert "which is public" in quiz(course).output


def test_a_course_with_no_drills_is_told_how_to_get_them(toy_copy):
    assert "earlier release, run `statml init DIR`" in quiz(toy_copy).output


def test_a_new_quiz_replaces_only_its_own_pages(course):
    out = course.parent / "quiz"
    quiz(course)
    (out / "forms" / "copy.html").write_bytes((out / "forms" / "form_D.html").read_bytes())
    assert "They replace a different quiz" in quiz(course, "--forms", "1").output
    left = sorted(path.stem for path in (out / "forms").iterdir())
    assert left == ["copy", "form_A", "form_M_make_up"]
    key = out / "keys" / "key_A.html"
    key.write_bytes(key.read_bytes().replace(b"Add them", b"Sum them"))
    before = pages(out)
    assert "key_A.html has been edited" in quiz(course).output
    assert pages(out) == before
