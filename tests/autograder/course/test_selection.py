"""What students see of a problem, under an edition and [questions]."""

import pytest

from autograder.course.problem.loading import load_problem
from autograder.course.settings.config import read_course
from autograder.errors import warn
from course_utils.errors import UserError
from tests.support import add_settings


@pytest.fixture
def load(toy_copy):
    def load(settings="", edition="full", edits=()):
        source = toy_copy / "p1_spread" / "notebook.py"
        for old, new in edits:
            assert old in source.read_text()
            source.write_text(source.read_text().replace(old, new))
        file = toy_copy / "course.toml"
        lines = [line for line in file.read_text().splitlines() if not line.startswith("edition")]
        file.write_text("\n".join([f'edition = "{edition}"', *lines, ""]))
        add_settings(toy_copy, f"[questions]\n{settings}")
        warn.cache_clear()
        return load_problem(read_course(toy_copy).entries[0])

    return load


def ids(problem):
    return [question.id for question in problem.questions]


def test_a_question_that_is_off_takes_its_demos_and_the_hints_that_name_it(load):
    edits = [("# Split the sum.", "# Look at your `centre`.")]
    problem = load('centre = { use = "off" }', edits=edits)
    assert "centre" not in ids(problem)
    assert problem.sources("demo") == []
    assert problem.questions[-1].hints == ["Use the definition."]


def test_text_follows_its_conditions(load):
    text = "# <% if spread %>Both ends.<% else %>No ends.<% endif %> It takes <%= time %>."
    edits = [("# That is all.", f'{text}\n\n# %% [markdown] when="core"\n# Only in the core.')]
    assert load(edits=edits).sources("text")[1:] == ["Both ends. It takes about 1 hour."]
    cut = load('spread = { use = "off" }', "core")
    assert cut.sources("text")[1:] == ["No ends. It takes about 45 minutes.", "Only in the core."]


def test_whole_cells_follow_their_conditions(load):
    cells = """# Split the sum.

# %% [markdown] tags=["hint"] when="not spread"
# A hint for those without it.

# %% [markdown] tags=["prompt"] when="spread"
# Use both ends.

# %% [markdown] tags=["prompt"] when="core and not spread" fold="Don't peek"
# Use no end."""
    closing = '# %% when="full"\nprint(1)\n\n# %% [markdown] when="spread" fold=true\n# That'
    full = load(edits=[("# Split the sum.", cells), ("# %% [markdown]\n# That", closing)])
    core = load('spread = { use = "off" }', "core")
    prompt, added = full.questions[-1].prompt.split("\n\n")
    assert added == "Use both ends."
    folded = "<details><summary>{}</summary>\n\n{}\n\n</details>".format
    assert core.questions[-1].prompt == prompt + "\n\n" + folded("Don't peek", "Use no end.")
    assert set(core.questions[-1].hints) - set(full.questions[-1].hints) == {
        "A hint for those without it."
    }
    assert full.sources("text")[1:] == [folded("Compare with your prediction", "That is all.")]
    assert core.sources("text")[1:] == []
    assert set(full.sources("demo")) - set(core.sources("demo")) == {"print(1)"}


def test_text_that_names_a_question_that_is_off_is_left_out_with_a_warning(load, capsys):
    problem = load('spread = { use = "off" }', edits=[("That is all.", "Try your `spread`.")])
    assert problem.sources("text") == ["# Spread"]
    assert 'when="spread"' in capsys.readouterr().err


@pytest.mark.parametrize(
    "edit",
    [('part="b"', 'part="b" needs=["centre"]'), ("centred values", "the values from `centre`")],
)
def test_a_question_that_needs_one_that_is_off_is_named(load, edit):
    with pytest.raises(UserError, match=r"(?s)zero_sum_proof.*it needs centre, which is off"):
        load('centre = { use = "off" }', edits=[edit])


def test_course_toml_comes_before_the_edition(load):
    edits = [('part="a"', 'part="a" core="off"'), ('part="b"', 'part="b" core=6')]
    assert "spread" in ids(load(edits=edits))
    core = load(edition="core")
    assert "spread" not in ids(core) and core.questions[-1].weight == 2
    changed = load('spread = { use = "graded" }\nzero_sum_proof = { points = 1.5 }', "core")
    assert "spread" in ids(changed) and changed.questions[-1].weight == 0.5


def test_a_line_for_a_question_that_the_edition_leaves_out_takes_effect_or_is_refused(load):
    edits = [('part="a"', 'part="a" core="off"')]
    voided = load('spread = { use = "void" }', "core", edits)
    assert [q.use for q in voided.questions if q.id == "spread"] == ["void"]
    with pytest.raises(UserError, match="the core edition leaves it out"):
        load("spread = { points = 2 }", "core")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("<% if sprad %>x<% endif %>", "Did you mean 'spread'"),
        ("<% if spread %>x", "cannot be read"),
    ],
)
def test_a_faulty_condition_is_explained(load, text, words):
    with pytest.raises(UserError, match=words):
        load(edits=[("That is all.", text)])


def test_a_core_edition_that_no_question_marks_draws_a_warning(load, capsys):
    load(edition="core")
    assert "no question of this course is marked" in capsys.readouterr().err
    load(edition="core", edits=[('part="a"', 'part="a" core="off"')])
    assert capsys.readouterr().err == ""
