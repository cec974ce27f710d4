"""The mutants and the second seed run for a problem or checker that changed, and for no other."""

from contextlib import nullcontext

import pytest
from click.testing import CliRunner

from autograder.course.settings.config import read_course
from scripts import recheck


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def digest(folder):
    course = read_course(folder)
    return recheck.digest_of(course.entries[1], course.seed)


@pytest.fixture
def run(toy_copy, tmp_path, best_launcher, monkeypatch):
    monkeypatch.setattr(recheck, "RECORD", tmp_path / "record.json")
    monkeypatch.setattr(recheck, "warming_up", lambda *_: nullcontext(lambda: best_launcher))
    recheck.RECORD.write_text("{}")
    arguments = ["--course", str(toy_copy), "--only", "2_signs"]
    return lambda *options: CliRunner().invoke(recheck.main, [*arguments, *options]).output


@pytest.mark.parametrize(
    ("name", "old", "new", "counts"),
    [
        ("p2_signs/notebook.py", "There are two", "There are 2", False),
        ("p1_spread/reference.py", "import numpy", "import  numpy", False),
        ("p2_signs/reference.py", "import numpy", "import  numpy", True),
        ("p2_signs/checks.py", "its square", "the square", True),
        ("p2_signs/attempts.py", "It is squared", "It was squared", True),
        ("p2_signs/notebook.py", "import numpy", "import math\nimport numpy", True),
        ("course.toml", "seed = ", "seed = 1", True),
    ],
)
def test_which_edits_count_as_a_change(toy_copy, name, old, new, counts):
    before = digest(toy_copy)
    edit(toy_copy / name, old, new)
    assert (digest(toy_copy) != before) == counts


def test_an_edit_to_the_checker_counts_but_its_line_endings_do_not(toy_copy, tmp_path, monkeypatch):
    (tmp_path / "checker").mkdir()
    monkeypatch.setattr(recheck, "CHECKER", [tmp_path / "checker"])
    digests = []
    for source in (b"limit = 1\n", b"limit = 1\r\n", b"limit = 2\n"):
        (tmp_path / "checker" / "limits.py").write_bytes(source)
        digests.append(digest(toy_copy))
    assert digests[0] == digests[1] != digests[2]


@pytest.mark.slow
def test_only_a_recorded_pass_spares_a_problem(run, toy_copy):
    assert "2_signs: passed" in run()
    assert "2_signs: passed" in run("--record")
    assert "2_signs: unchanged" in run()
    assert "2_signs: passed" in run("--all")
    edit(toy_copy / "p2_signs" / "attempts.py", "-(y**", "-(2 * y**")
    for _ in range(2):
        assert "needs full marks" in run("--record")
