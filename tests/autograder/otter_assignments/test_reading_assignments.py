"""What is read from a zip, and what is refused before anything is graded."""

import zipfile

import pytest

from autograder.otter_assignments.environment import made_environment
from autograder.otter_assignments.notebooks.prompts import pair_prompts
from autograder.otter_assignments.reading.zips import read_zip
from autograder.otter_assignments.requirements import Requirements, requirements_in
from autograder.records.otter_facts import OtterFacts
from tests.classroom import command
from tests.otter_assignment import (
    TESTS,
    autograder_zip,
    cells_of_work,
    saved,
    try_grading,
    work,
    zipped,
)

ENVIRONMENT = """
dependencies:
  - python=3.8
  - pip
  - nb_conda_kernels
  - conda-forge::scipy=1.10=py38
  - pip: [-r requirements.txt, "otter-grader[grading,plugins]==6.1.3"]
"""


@pytest.mark.parametrize(
    ("course", "reason"),
    [
        (autograder_zip(lang="r"), "the language R"),
        (autograder_zip(plugins=[{"mine.Bonus": {}}]), "the plugin mine.Bonus"),
        (autograder_zip(grade_from_log=True), "`grade_from_log`"),
        (autograder_zip(seed="many"), "settings"),
        (autograder_zip(files={"environment.yml": "- numpy"}), "The settings in"),
        (autograder_zip({"q1": ""}), "check the tests double, total, draw"),
        (autograder_zip(assignment_name="hw4"), "belong to 'hw3'"),
        (zipped({"ada.ipynb": work()}), "not an otter autograder zip"),
        (autograder_zip()[:200], "cannot be read as a zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refused_by_name_before_anything_is_stored(ta, course, reason):
    notebook = saved(cells_of_work(), otter={"assignment_name": "hw3"})
    run = try_grading(ta, {"hw.zip": course}, {"ada.ipynb": notebook})
    assert run.exit_code == 1 and reason in run.output
    assert not ta.results.exists()


@pytest.mark.parametrize("words", [["build"], ["verify"], ["lab"], ["demo"], ["init", "copy"]])
def test_other_commands_need_a_course_of_ours(tmp_path, words):
    (tmp_path / "hw.zip").write_bytes(autograder_zip())
    run = command(*words, "--course", "hw.zip", cwd=tmp_path)
    assert "needs the folder of a course in statml's own format" in run.output


def test_a_zip_that_was_zipped_again_gives_only_its_files_and_tests(tmp_path):
    (tmp_path / "first.zip").write_bytes(autograder_zip(token="secret"))
    with zipfile.ZipFile(tmp_path / "first.zip") as first:
        files = {f"hw/{name}": first.read(name) for name in first.namelist()}
    files |= {"__MACOSX/hw/tests/._draw.py": "\0", "hw/files/../../out.txt": ""}
    (tmp_path / "again.zip").write_bytes(zipped(files))
    folder = read_zip(tmp_path / "again.zip").unpacked(tmp_path / "cache")
    given = {file.relative_to(folder).as_posix() for file in folder.rglob("*.*")}
    assert given == {"data/rain.csv", *(f"tests/{name}.py" for name in TESTS)}


def test_requirements_come_from_conda_and_pip():
    found = requirements_in(ENVIRONMENT, "# Ours.\nsklearn\ntqdm>=4  # bars\n--pre\n")
    packages = ("scipy==1.10.*", "otter-grader[grading]==6.1.3", "scikit-learn", "tqdm>=4")
    assert found == Requirements((3, 8), packages, ("--pre",))
    assert "numpy<2" in found.constraints


def write_wheel(folder, name, version):
    info = f"{name}-{version}.dist-info"
    files = {
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/RECORD": "",
    }
    (folder / f"{name}-{version}-py3-none-any.whl").write_bytes(zipped(files))


@pytest.mark.slow
def test_an_environment_is_made_once_and_names_what_it_lacks(tmp_path):
    for name, version in [("ipython", "1"), ("gauge", "1"), ("gauge", "2")]:
        write_wheel(tmp_path, name, version)
    options = ("--no-index", f"--find-links {tmp_path.as_uri()}")
    requirements, said = Requirements(None, ("gauge==1", "barometer"), options), []
    first = made_environment(requirements, tmp_path / "cache", said.append)
    assert first.versions["gauge"] == "1" and list(first.not_installed) == ["barometer"]
    write_wheel(tmp_path, "barometer", "1")
    assert not made_environment(requirements, tmp_path / "cache", said.append).not_installed
    said.clear()
    assert "barometer" in made_environment(requirements, tmp_path / "cache", said.append).versions
    assert not said


def test_prompts_are_paired_though_one_is_deleted_and_one_corrected():
    known = [f"Explain your answer to {part} in two sentences." for part in ("1a", "1b", "1c")]
    found = [known[1], known[2].replace("two", "three"), "Anything else to say?"]
    assert pair_prompts(known, found) == {1: 0, 2: 1}


@pytest.mark.parametrize(
    ("points", "threshold", "earned", "total"),
    [(10, None, 1, 5), (None, 0.5, 0.99999, 2), (10, 0.5, 1, 10), (10, 0.5, 0.9, 0)],
)
def test_settings_scale_the_total(points, threshold, earned, total):
    assert OtterFacts({}, points, threshold).scaled(earned, possible=2) == total
