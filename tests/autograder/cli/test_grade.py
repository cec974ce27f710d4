import contextlib
import csv
import errno
import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from autograder.gradebook.store.database import only_run_in
from autograder.release.packing import write_files, zip_bytes
from autograder.sample_class import write_sample_class
from tests.classroom import warm_command
from tests.support import (
    STATML,
    TOY,
    heed_signals,
    is_alive,
    not_on_windows,
    read_scores,
    solved_bytes,
    statml,
    wait_until,
)

FAILS_WHEN_SHORT = "def centre(x):\n    return x - x.mean() if len(x) > 1 else x"


def grade(folder, *options, out="results", course=TOY):
    """Runs the real command, in a process of its own."""
    return statml("grade", folder / "class", "--out", folder / out, "--course", course, *options)


def grade_warm(folder, *options, out="results", course=TOY):
    arguments = ["grade", folder / "class", "--out", folder / out, "--course", course]
    return warm_command(*arguments, *options)


def snapshot(folder):
    return {p: (p.read_bytes(), p.stat().st_mtime) for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def small_class(tmp_path, toy):
    files = {
        "ada/a.ipynb": solved_bytes(toy[0]),
        "ada/b.ipynb": solved_bytes(toy[1]),
        "bo.zip": zip_bytes({"a.ipynb": solved_bytes(toy[0], centre=FAILS_WHEN_SHORT)}),
        "=cmd()/1_spread.ipynb": b"",
    }
    write_files(tmp_path / "class", files)
    return tmp_path


@pytest.mark.slow
def test_a_class_from_first_run_to_a_corrected_test(small_class, toy_copy, toy):
    before = snapshot(small_class / "class")
    first = grade_warm(small_class, course=toy_copy)
    assert first.exit_code == 0, first.output
    rows = read_scores(small_class / "results")
    assert ",".join(rows[0]) == "student,notebook,question,score,max_score,status,message"
    found = {(r["student"], r["question"]): (r["score"], r["max_score"], r["status"]) for r in rows}
    assert len(rows) == len(found) == 3 * 6
    assert found["ada", "square_root"] == ("4", "4", "correct")
    assert found["ada", "zero_sum_proof"] == ("", "3", "unmarked")
    assert found["bo", "centre"] == ("3", "4", "partial")
    assert found["bo", "square_root"] == ("0", "4", "missing")
    assert found["'=cmd()", "centre"] == ("0", "4", "unreadable")
    assert not any("expected:" in row["message"] for row in rows)
    assert snapshot(small_class / "class") == before

    assert "Notebooks run: 0." in grade_warm(small_class, course=toy_copy).stdout
    assert read_scores(small_class / "results") == rows

    shown = grade_warm(small_class, "--student", "bo", course=toy_copy).stdout
    for words in (
        "Notebooks run: 1.",
        "One value is not handled",
        "cell 5",
        "input:",
        "expected: [0]",
    ):
        assert words in shown

    checks = toy_copy / "p1_spread" / "checks.py"
    checks.write_text(checks.read_text().replace("call([rng.normal()]), ", ""))
    corrected = grade_warm(small_class, course=toy_copy).stdout
    assert "Notebooks run: 2." in corrected
    assert "): 1\n  bo, 1_spread, centre: 3 -> 4" in corrected

    write_files(small_class / "class", {"bo/late.ipynb": solved_bytes(toy[1])})
    late = grade_warm(small_class, course=toy_copy).stdout
    assert "Notebooks run: 1." in late
    assert "): 1\n  bo, 2_signs, square_root: 0 -> 4" in late


@pytest.mark.slow
def test_a_check_that_breaks_is_ungraded_and_fails_the_command(small_class, toy_copy):
    checks = toy_copy / "p2_signs" / "checks.py"
    checks.write_text(checks.read_text().replace("root**2", "root.square"))
    for _ in range(2):
        run = grade_warm(small_class, course=toy_copy)
        assert run.exit_code == 1
        assert "Notebooks run: 0." not in run.stdout
    rows = [row for row in read_scores(small_class / "results") if row["status"] == "ungraded"]
    assert [(r["student"], r["question"], r["score"]) for r in rows] == [("ada", "square_root", "")]


@pytest.mark.slow
def test_the_unconfined_path_gives_the_same_file_and_a_warning(small_class, confined):
    assert "NOT confined" not in grade(small_class).stdout
    assert "NOT confined" in grade(small_class, "--unconfined", out="unconfined").stdout
    assert read_scores(small_class / "unconfined") == read_scores(small_class / "results")


@pytest.mark.slow
def test_a_kernel_that_refuses_namespaces_gives_the_same_scores(small_class, confined):
    lock_down = 'echo 0 > /proc/sys/user/max_user_namespaces && exec "$@"'
    arguments = ["grade", small_class / "class", "--out", small_class / "locked", "--course", TOY]
    command = ["unshare", "--map-root-user", "sh", "-c", lock_down, "sh", *STATML, *arguments]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "confined by Landlock" in run.stdout
    grade_warm(small_class)
    assert read_scores(small_class / "locked") == read_scores(small_class / "results")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["class", "--out", "class/results"], "--out lies inside"),
        (["class", "--out", "results", "--student", "adda"], "Did you mean 'ada'?"),
        (["class/ada/empty", "--out", "results"], "holds no submission"),
        (["nowhere", "--out", "results"], "does not exist"),
        (["class", "--out", "newer"], "from a newer release"),
        (["class", "--out", "damaged"], "cannot be used"),
        (["class", "--out", "busy"], "Another run is using"),
    ],
)
def test_a_wrong_call_names_the_cause(small_class, monkeypatch, arguments, words):
    monkeypatch.chdir(small_class)
    (small_class / "class" / "ada" / "empty").mkdir()
    write_files(small_class, {"damaged/gradebook.sqlite": b"not a database" * 9, "newer/a": b""})
    with closing(sqlite3.connect(small_class / "newer" / "gradebook.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    with only_run_in(small_class / "busy"):
        result = warm_command("grade", *arguments, "--course", TOY)
    assert result.exit_code != 0
    assert words in result.output


def grade_here(folder, *options):
    """Gives the exit code and the rows of attention.csv."""
    result = grade_warm(folder, *options)
    with (folder / "results" / "attention.csv").open(encoding="utf-8") as stream:
        return result.exit_code, list(csv.DictReader(stream))


def test_a_notebook_that_has_gone_needs_a_look_until_it_is_back(tmp_path, toy):
    files = {"ada/a.ipynb": solved_bytes(toy[0]), "ada/b.ipynb": solved_bytes(toy[1])}
    write_files(tmp_path / "class", files)
    assert grade_here(tmp_path) == (0, [])
    (tmp_path / "class" / "ada" / "b.ipynb").unlink()
    for options in ([], ["--student", "ada"]):
        _, (row,) = grade_here(tmp_path, *options)
        assert (row["notebook"], "An earlier upload has answers" in row["note"]) == (
            "2_signs",
            True,
        )
    write_files(tmp_path / "class", files)
    # A folder gives no times, so the first upload coming back may be a stale download.
    _, (row,) = grade_here(tmp_path)
    assert "Grade the latest download" in row["note"]
    assert grade_here(tmp_path, "--allow-older") == (0, [])


def test_a_notebook_without_permission_is_ungraded_until_it_can_be_read(tmp_path, toy, monkeypatch):
    def denying(path, *arguments, opener=Path.open, **options):
        if path.name == "shut.ipynb":
            raise PermissionError(errno.EACCES, "Permission denied")
        return opener(path, *arguments, **options)

    def centre():
        return [r["score"] for r in read_scores(tmp_path / "results") if r["question"] == "centre"]

    work = solved_bytes(toy[0])
    write_files(tmp_path / "class", {"ada/shut.ipynb": work, "bo/a.ipynb": work})
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", denying)
        code, (row,) = grade_here(tmp_path)
    assert (code, row["notebook"], centre()) == (1, "1_spread, 2_signs", ["", "4"])
    assert (grade_here(tmp_path), centre()) == ((0, []), ["4", "4"])


@pytest.fixture(scope="module")
def big_class(tmp_path_factory, toy):
    """A generated class, graded once without interruption on one job."""
    folder = tmp_path_factory.mktemp("big")
    write_sample_class(toy, folder / "class", 60)
    assert grade_warm(folder, "--jobs", 1, "--timeout", 1).exit_code == 0
    return folder


def saved_count(results):
    with contextlib.suppress(sqlite3.Error):
        address = f"file:{results / 'gradebook.sqlite'}?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as database:
            marked = "SELECT count(*) FROM notebooks WHERE tests_digest != ''"
            return database.execute(marked).fetchone()[0]
    return 0


@pytest.mark.slow
@not_on_windows
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_leaves_no_process_and_resumes(big_class, name):
    stop, out = signal.Signals[name], big_class / name
    command = [
        *STATML,
        "grade",
        big_class / "class",
        "--out",
        out,
        "--course",
        TOY,
        "--timeout",
        "1",
    ]
    for saved in (3, 30, 70):
        with subprocess.Popen(
            command, stderr=subprocess.PIPE, start_new_session=True, preexec_fn=heed_signals
        ) as run:
            wait_until(lambda saved=saved: saved_count(out) >= saved)
            family = psutil.Process(run.pid).children(recursive=True)
            # A terminal sends Ctrl-C to the whole group; `kill` reaches one process.
            (os.killpg if stop == signal.SIGINT else os.kill)(run.pid, stop)
            assert b"Traceback" not in run.communicate()[1]
        assert run.returncode != 0
        wait_until(lambda family=family: not any(map(is_alive, family)))
    finish = grade_warm(big_class, "--timeout", 1, out=stop.name)
    assert int(finish.stdout.split("Notebooks run: ")[1].split(".")[0]) <= 50
    assert read_scores(out) == read_scores(big_class / "results")


@pytest.mark.slow
def test_scores_do_not_depend_on_jobs_or_load(big_class):
    spin = "import time\nend = time.time() + 300\nwhile time.time() < end: pass"
    load = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(4)]
    try:
        assert grade(big_class, "--jobs", 5, "--timeout", 1, out="loaded").returncode == 0
    finally:
        for process in load:
            process.kill()
            process.wait()
    assert read_scores(big_class / "loaded") == read_scores(big_class / "results")
