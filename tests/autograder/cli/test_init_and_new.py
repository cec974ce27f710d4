import stat

import pytest

from autograder.course.settings.config import SHIPPED_COURSE, read_course
from autograder.release.packing import write_files
from tests.classroom import command, graded_rows


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_each_copy_differs_from_the_shipped_course_only_in_its_seed_and_edition(tmp_path):
    shipped, seeds = read_course(SHIPPED_COURSE), set()
    for name in ("one", "two"):
        assert "publishing it publishes them" in command("init", tmp_path / name).output
        seeds.add(seed := read_course(tmp_path / name).seed)
        expected = (shipped.folder / "course.toml").read_text()
        expected = expected.replace(f"seed = {shipped.seed}", f"seed = {seed}")
        expected = expected.replace('edition = "full"', 'edition = "core"')
        assert (tmp_path / name / "course.toml").read_text() == expected
    assert len(seeds - {shipped.seed}) == 2


def test_init_copies_the_shipped_course_even_beside_another(toy_copy, monkeypatch):
    monkeypatch.chdir(toy_copy.parent)
    assert "the full edition" in command("init", "other", "--edition", "full").output
    assert read_course(toy_copy.parent / "other").title == read_course(SHIPPED_COURSE).title


def test_a_copy_of_a_course_with_no_edition_stays_full(toy_copy, tmp_path):
    command("init", tmp_path / "copy", "--course", toy_copy)
    assert read_course(tmp_path / "copy").edition == read_course(SHIPPED_COURSE).edition == "full"


def test_a_copy_is_writable_and_has_drafts_but_no_litter_or_results(toy_copy, tmp_path):
    write_files(toy_copy, {"draft/notebook.py": b"", "p2_signs/handout/a.csv": b"1"})
    wanted = contents(toy_copy).keys()
    extras = ("p2_signs/__pycache__/a.pyc", "p2_signs/.ipynb_checkpoints/a.py", "results/a.csv")
    write_files(toy_copy, dict.fromkeys(extras, b""))
    (toy_copy / "p2_signs" / "checks.py").chmod(0o444)
    output = command("init", tmp_path / "copy", "--course", toy_copy).output
    assert contents(tmp_path / "copy").keys() == wanted
    assert "part of no problem: results" in output
    assert (tmp_path / "copy" / "p2_signs" / "checks.py").stat().st_mode & stat.S_IWUSR


def test_init_refuses_a_folder_that_holds_anything(toy_copy):
    before = contents(toy_copy)
    assert "Name a new folder" in command("init", toy_copy).output
    assert contents(toy_copy) == before


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Nearest neighbours", "such as 'nearest_neighbours'"),
        ("../out", "cannot name a problem"),
        ("x" * 41, "cannot name a problem"),
        ("p1_spread", "is taken"),
        ("1_Spread", "is taken"),
        ("homework", "is reserved"),
        ("Homework_long", "is reserved"),
        ("start_here", "is reserved"),
        ("Aux", "is reserved"),
        ("com1", "is reserved"),
    ],
)
def test_new_refuses_a_name(toy_copy, name, words):
    before = contents(toy_copy.parent)
    result = command("new", name, "--course", toy_copy)
    assert result.exit_code == 1 and words in result.output
    assert contents(toy_copy.parent) == before


def test_a_short_name_is_not_taken_for_a_number(toy_copy):
    for name in ("nn", "nn_deep"):
        command("new", name, "--course", toy_copy)
    assert [entry.name for entry in read_course(toy_copy).only(["nn/"]).entries] == ["nn"]


@pytest.mark.slow
def test_two_new_problems_verify_build_and_are_told_apart(toy_copy):
    def run(*arguments):
        done = command(*arguments, "--course", ".", cwd=toy_copy)
        assert (done.exit_code, done.stderr) == (0, ""), done.output

    for name in ("p3_trees", "trees"):
        run("new", name)
    run("verify", "--only", "3_trees", "--only", "trees", "--timeout", 30)
    run("build")
    key = toy_copy / "dist" / "answer_key" / "trees.ipynb"
    rows = graded_rows(key, toy_copy / "results", toy_copy)
    rows = [row for row in rows if row["status"] != "missing"]
    assert [row["notebook"] for row in rows] == ["trees"] * 4
    assert [row["status"] for row in rows] == ["correct"] * 3 + ["unmarked"]


@pytest.mark.slow
def test_build_gives_the_line_of_a_typo_inside_a_figure(toy_copy):
    command("new", "trees", "--course", toy_copy)
    file = toy_copy / "trees" / "figures.py"
    file.write_text(file.read_text().replace("axes.scatter(", "axes.scater("))
    done = command("build", "--only", "trees", "--course", ".", cwd=toy_copy)
    assert "figures.py, line 20" in done.stderr
    assert "axes.scater(truth, shrunk)\nDid you mean: 'scatter'?" in done.stderr


def test_new_starts_a_course_whose_problems_were_all_removed(toy_copy):
    file = toy_copy / "course.toml"
    file.write_text(file.read_text().partition("p1_spread")[0])
    assert "add one with `statml new`" in command("build", "--course", toy_copy).output
    assert command("new", "trees", "--course", toy_copy).exit_code == 0
    assert [entry.name for entry in read_course(toy_copy).entries] == ["trees"]


@pytest.mark.parametrize(
    ("package", "words"),
    [
        ("sklearn", 'Write "scikit-learn"'),
        ("scikit-lern", "did you mean 'scikit-learn'"),
        ("scikit-learn<0.1", "but 1."),
        ("scikit-learn, pandas", "does not name a package"),
    ],
)
def test_a_package_that_cannot_be_used_is_explained(toy_copy, package, words):
    file = toy_copy / "course.toml"
    file.write_text(f'packages = ["{package}"]\n{file.read_text()}')
    run = command("build", "--course", toy_copy, "--out", toy_copy / "dist")
    assert run.exit_code == 1 and words in run.output
