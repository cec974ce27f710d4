"""The draw of the written answers that TAs mark by hand."""

from collections import Counter
from pathlib import Path

import pytest

from autograder.course.settings.config import Course, ListedProblem, read_course
from autograder.course.settings.hand_marking import marked_by_hand
from autograder.course.settings.schema import MarkingPolicy
from course_utils.errors import UserError
from course_utils.notebook_file.manifest import Outline, Question
from tests.support import TOY

SEEDS = range(20)
SIZES = {"warm_up": 2, "a": 4, "b": 3, "c": 1, "d": 3, "e": 2}
NESTED = {"short": ["warm_up", "a", "b", "c"], "long": list(SIZES)}
OVERLAPPING = {"short": ["a", "b"], "long": ["b", "c", "e"]}


def draw(by_hand, seed=1, tracks=NESTED, **uses):
    entries = tuple(
        ListedProblem(Path(name), tuple(t for t in tracks if name in tracks[t]), name != "warm_up")
        for name in SIZES
    )
    outlines = []
    for name, size in SIZES.items():
        ids = [f"{name}{number}" for number in range(size)]
        written = [Question(id_, "written", 2, (), use=uses.get(id_, "graded")) for id_ in ids]
        kept = [question for question in written if question.use != "off"]
        outlines.append(Outline(name, name, (*kept, Question(f"{name}_fit", "code", 2, ("f",)))))
    course = Course(Path(), "Title", seed, entries, marking=MarkingPolicy(by_hand=by_hand))
    found = marked_by_hand(course, outlines)
    return {track: {id_ for _, id_ in places} for track, places in found.items()}


def test_without_a_policy_every_written_answer_that_counts_is_marked():
    assert draw(None, a0="practice", a1="void", a2="extra")["short"] == {
        "a2",
        "a3",
        "b0",
        "b1",
        "b2",
        "c0",
    }
    assert {track: len(ids) for track, ids in draw(None, tracks={}).items()} == {"all": 13}


@pytest.mark.parametrize(("by_hand", "short", "long"), [(0, 0, 0), (5, 5, 5), (99, 8, 13)])
def test_a_track_draws_as_many_as_it_may(by_hand, short, long):
    assert {t: len(ids) for t, ids in draw(by_hand).items()} == {"short": short, "long": long}


def test_the_draw_follows_the_seed_and_spreads_across_the_problems_that_count():
    draws = [draw(5, seed) for seed in SEEDS]
    assert draws == [draw(5, seed) for seed in SEEDS]
    assert len(set().union(*(found["long"] for found in draws))) == 13
    for found in draws:
        assert Counter(id_[0] for id_ in found["short"]) == {"a": 2, "b": 2, "c": 1}
        assert sorted(id_[0] for id_ in found["long"]) == list("abcde")


@pytest.mark.parametrize("tracks", [NESTED, OVERLAPPING])
@pytest.mark.parametrize("by_hand", range(1, 8))
def test_the_longer_track_draws_from_shared_problems_only_what_the_shorter_does(tracks, by_hand):
    for seed in SEEDS:
        found = draw(by_hand, seed, tracks)
        assert {id_ for id_ in found["long"] if id_[0] in tracks["short"]} <= found["short"]


@pytest.mark.parametrize("id_", ["a0", "b1", "c0", "e1"])
def test_changing_one_question_leaves_the_others_drawn(id_):
    for seed in SEEDS:
        before = draw(4, seed)
        assert draw(4, seed, **{id_: "extra"}) == before
        assert draw(4, seed, **{id_: "void"}) == {t: ids - {id_} for t, ids in before.items()}
        for use in ("off", "practice"):
            for track, after in draw(4, seed, **{id_: use}).items():
                assert len(after) == 4
                assert before[track] - after == before[track] & {id_}


@pytest.fixture
def listing(toy_copy):
    def marked(name, *questions):
        settings = (TOY / "course.toml").read_text()
        (toy_copy / "course.toml").write_text(f'{settings}[marking]\nby_hand = ["{name}"]\n')
        return marked_by_hand(read_course(toy_copy), [Outline("1_spread", "Title", questions)])

    return marked


def test_listed_questions_are_marked_in_each_track_that_has_them(listing):
    questions = [Question(name, "written", 2, ()) for name in ("zero_sum_proof", "another")]
    place = ("1_spread", "zero_sum_proof")
    assert listing("zero_sum_proof", *questions) == {"short": [place], "long": [place]}


def test_a_listed_question_must_be_asked_and_written(listing):
    with pytest.raises(UserError, match=r"course\.toml.*zero_sum_proof is off.*Take it out"):
        listing("zero_sum_proof")
    with pytest.raises(UserError, match="centre is not a written question"):
        listing("centre", Question("centre", "code", 2, ("f",)))
