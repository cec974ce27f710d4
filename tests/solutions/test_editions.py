"""The shipped course's two editions, and each question switched in each."""

import re
from collections import Counter
from dataclasses import replace

import pytest

from autograder.course.problem.loading import load_problem
from autograder.course.problem.model import Block
from autograder.course.problem.selection import select
from autograder.course.problem.workload import estimate_tracks, warn_past_budget
from autograder.course.settings.config import read_course
from autograder.course.settings.schema import EDITIONS, QuestionSetting
from autograder.errors import AuthoringError, warn
from tests.classroom import command
from tests.solutions.shipped import COURSE, problems

LETTERS = {"02": "abc", "03": "abcd", "04": "abc", "05": "abcdefgh", "06": "abcde", "07": "abcdef"}


def shown(problem):
    texts = [item.source for item in problem.body if isinstance(item, Block)]
    return "\n".join([*texts, *(t for q in problem.questions for t in (q.prompt, *q.hints))])


@pytest.mark.parametrize("edition", EDITIONS)
def test_every_lettered_part_is_asked(edition):
    found = {
        problem.name[:2]: "".join(sorted(set("".join(q.part for q in problem.questions)) - {*", "}))
        for problem in problems(edition)
    }
    assert found == {"00": "", "01": ""} | LETTERS


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_loss_along_the_ray_is_derived_after_part_a_and_is_not_supplied(edition):
    problem = problems(edition)[3]
    parts = [question.part for question in problem.questions if question.part]
    assert parts == sorted(parts)
    assert not re.search(r"e\^\{-[^}]*m|\\sigma\(-?m", shown(problem))


def test_the_core_asks_for_the_plot_of_noise_and_shows_the_hull():
    problem = problems("core")[2]
    (noise,) = (question for question in problem.questions if question.part == "a")
    assert [block.role for block in noise.answer] == ["code", "text"]
    assert "convex hull" in shown(problem)
    assert "demos.coin_toss()" in problem.sources("demo")


def test_the_core_takes_about_nine_hours_and_the_full_edition_keeps_its_totals():
    core, full = (estimate_tracks(COURSE, problems(edition)) for edition in ("core", "full"))
    assert 8.5 <= core[0].student_hours <= 9.5
    assert [track.points for track in full] == [168, 263]


@pytest.mark.parametrize("edition", EDITIONS)
def test_rubrics_have_whole_or_half_points_that_add_up(edition):
    for question in (q for problem in problems(edition) for q in problem.questions if q.rubric):
        values = [question.public.scaled(item.points) for item in question.rubric]
        assert all(value % 0.5 == 0 for value in values), (question.id, values)
        assert sum(v for v in values if v > 0) == question.public.scaled(question.points)


def test_an_editions_item_values_keep_the_authors_scale():
    core, full = (
        next(q for q in problems(edition)[1].questions if q.id == "bayes_rule_proof")
        for edition in ("core", "full")
    )
    assert (core.points, core.public.scaled(core.points)) == (full.points, 8)
    assert [item.id for item in core.rubric] == [item.id for item in full.rubric]


def test_question_ids_are_unique():
    wholes = (replace(problem, body=problem.whole_body) for problem in problems("full"))
    assert max(Counter(q.id for whole in wholes for q in whole.questions).values()) == 1


def test_the_core_needs_nothing_from_the_warm_up():
    assert not [p.name for p in problems("core")[1:] if "warm-up" in shown(p).lower()]


@pytest.mark.parametrize("edition", EDITIONS)
def test_any_question_can_be_switched_alone_or_the_build_says_what_it_needs(edition, capsys):
    warn.cache_clear()
    outcomes = Counter()
    for entry, problem in zip(COURSE.entries, problems(edition), strict=True):
        whole = replace(problem, body=problem.whole_body)
        asked = {question.id for question in problem.questions}
        for question in whole.questions:
            use = "off" if question.id in asked else "graded"
            settings = {question.id: QuestionSetting(use=use)}
            try:
                changed = select(whole, replace(entry, edition=edition, question_settings=settings))
            except AuthoringError as error:
                assert "it needs" in str(error) and question.id in str(error)
                outcomes["refused"] += 1
                continue
            outcomes["built"] += 1
            remaining, text = {q.id for q in changed.questions}, shown(changed)
            assert remaining == asked ^ {question.id}
            for gone in {q.id for q in whole.questions} - remaining:
                assert not re.search(rf"`{gone}\b|(?<![\w.]){gone}[(,)]", text), gone
            assert "<%" not in text
            assert_each_prediction_has_its_figure(changed)
    assert capsys.readouterr().err == ""
    assert outcomes["built"] > 4 * outcomes["refused"]


def assert_each_prediction_has_its_figure(problem):
    for item, following in zip(problem.body, [*problem.body[1:], None], strict=True):
        if isinstance(item, Block) and "Predict first" in item.source:
            assert getattr(following, "role", "") == "demo", item.source


def test_the_commented_examples_of_a_new_core_course_work(tmp_path, capsys):
    assert command("init", tmp_path / "mine", "--edition", "core").exit_code == 0
    file = tmp_path / "mine" / "course.toml"
    assert '\nedition = "core"\n' in file.read_text()
    # `completion` is left out, since it takes the place of `by_hand`.
    examples = r"(?m)^# (?!completion)(\[\w+\]$|\w+ = )"
    file.write_text(re.sub(examples, r"\1", file.read_text()))
    course = read_course(file.parent)
    loaded = [load_problem(entry) for entry in course.entries]
    uses = {question.id: question.use for problem in loaded for question in problem.questions}
    assert (uses["gaussian_log_density"], uses["ridge_fit"]) == ("practice", "extra")
    tracks = estimate_tracks(course, loaded)
    assert [track.answers_per_100_students for track in tracks] == [600, 600]
    warn_past_budget(course, tracks)
    warnings = capsys.readouterr().err
    assert "track 254 takes an estimated" in warnings and "track 154" not in warnings
