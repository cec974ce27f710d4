from dataclasses import replace
from types import SimpleNamespace

import pytest

from autograder.grading import digests
from autograder.release.packing import write_files
from tests.support import ROOT


@pytest.mark.parametrize(
    ("file", "regrades"),
    [
        ("autograder/marking/static/marking.css", False),
        ("course_utils/notes.py", False),
        ("course_utils/pages/rendering.py", False),
        ("autograder/gradebook/merging/merge.py", False),
        ("autograder/lms/__init__.py", False),
        ("autograder/gradebook/store/gradebook.py", False),
        ("autograder/grading/answers.py", True),
        ("course_utils/engine/runner/scoring.py", True),
        ("autograder/intake/choosing.py", True),
        ("course_utils/checking/results.py", True),
    ],
)
def test_only_code_that_can_change_a_mark_regrades_a_class(tmp_path, file, regrades):
    text = (ROOT / file).read_bytes()
    write_files(tmp_path, {f"old/{file}": text, f"new/{file}": text + b"\n"})
    old, new = (digests.tools_digest(tmp_path / version) for version in ("old", "new"))
    assert (old != new) == regrades


def test_all_that_the_digest_names_exists():
    assert [name for name in digests.CAN_CHANGE_A_MARK if not (ROOT / name).exists()] == []


def test_a_new_rubric_regrades_no_one_but_a_new_test_does(toy_suites):
    suite = toy_suites[0]
    digest = digests.tests_digest(suite, 10)
    assert digests.tests_digest(replace(suite, staff_questions=[]), 10.0) == digest
    assert digests.tests_digest(replace(suite, source_digest="edited"), 10) != digest


@pytest.mark.parametrize("upgraded", ["pandas", "matplotlib", "numpy", "mpmath", "ipython"])
def test_an_upgraded_package_regrades_a_class(tmp_path, monkeypatch, upgraded):
    before = digests.tools_digest.__wrapped__(tmp_path)
    installed = digests.metadata.version
    monkeypatch.setattr(
        digests.metadata, "version", lambda name: "99" if name == upgraded else installed(name)
    )
    assert digests.tools_digest.__wrapped__(tmp_path) != before


def test_an_upgraded_python_regrades_a_class(tmp_path, monkeypatch):
    before = digests.tools_digest.__wrapped__(tmp_path)
    monkeypatch.setattr(digests, "sys", SimpleNamespace(version_info=(3, 99, 0)))
    assert digests.tools_digest.__wrapped__(tmp_path) != before


def test_an_upgrade_of_the_courses_own_package_regrades_a_class(toy_suites):
    old, new = (replace(toy_suites[0], modules={"sklearn": version}) for version in ("1.5", "1.6"))
    assert digests.tests_digest(old, 10) != digests.tests_digest(new, 10)
