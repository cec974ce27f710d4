import base64
import errno
import json
import os
import sys
import zipfile
from datetime import datetime
from pathlib import Path

import pytest

from autograder.course.settings.config import read_course
from autograder.release.packing import write_files
from autograder.release.student_folder import student_files
from course_utils.notebook_file.markers import PLACEHOLDER
from course_utils.student import handing_in
from course_utils.student.handing_in import report_and_zip
from course_utils.student.handing_in.public_grading import PublicGrading
from tests.support import RIGHT, TOY, solved, solved_bytes


@pytest.fixture(autouse=True)
def no_public_grading(monkeypatch):
    """It takes seconds, and test_public_grading.py covers it."""
    monkeypatch.setattr(handing_in, "grade_with_public_tests", lambda *_: PublicGrading())


@pytest.fixture(scope="module")
def files(toy):
    files = student_files(read_course(TOY), toy)
    return {name: data for name, data in files.items() if "course_utils" not in name}


@pytest.fixture
def folder(tmp_path, files):
    write_files(tmp_path, files)
    return tmp_path


def zipped(folder):
    with zipfile.ZipFile(folder / "hand_in.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_zip_holds_the_tracks_notebooks_under_their_own_names(folder, toy):
    work = solved_bytes(toy[0])
    (folder / "mine (2).ipynb").write_bytes(work)
    os.utime(folder / "mine (2).ipynb", (0, datetime(2026, 3, 4, 5, 6, 7).timestamp()))
    report, written = report_and_zip("short", folder)
    assert written
    assert zipped(folder) == {"1_spread.ipynb": work}
    assert "5 of 5 answered\n    mine (2).ipynb, saved Wed 04 Mar 2026 at 05:06:07" in report
    assert "WARNING" not in report


def test_of_versions_saved_at_one_time_the_later_copy_is_zipped(folder, toy):
    for name in ("a (1).ipynb", "a.ipynb"):
        (folder / name).write_bytes(solved_bytes(toy[0], zero_sum_proof=name))
        os.utime(folder / name, (1e9, 1e9))
    report_and_zip("short", folder)
    assert b"a (1).ipynb" in zipped(folder)["1_spread.ipynb"]


def test_unanswered_questions_are_named_written_ones_too(folder, toy):
    (folder / "1_spread.ipynb").write_bytes(solved_bytes(toy[0], zero_sum_proof=PLACEHOLDER))
    report, _ = report_and_zip("long", folder)
    assert "unanswered: zero_sum_proof (written)" in report
    assert "2_signs: not started" in report
    assert "WARNING: unanswered questions that count: 2." in report


def test_a_damaged_notebook_is_reported_and_the_rest_is_zipped(folder):
    (folder / "2_signs.ipynb").write_text('{"cells": [')
    report, _ = report_and_zip("long", folder)
    assert "2_signs.ipynb is left out: it is cut short" in report
    assert "2_signs: NOT FOUND" in report
    assert list(zipped(folder)) == ["1_spread.ipynb"]


def test_the_page_of_written_answers_lies_beside_the_zip(folder, toy):
    (folder / "1_spread.ipynb").write_bytes(solved_bytes(toy[0]))
    report, _ = report_and_zip("short", folder)
    assert f"Wrote {folder / 'written_answers.html'}" in report
    assert "They cancel." in (folder / "written_answers.html").read_text(encoding="utf-8")


def test_without_the_pages_libraries_the_zip_is_written_and_the_old_page_is_named(
    folder, monkeypatch
):
    (folder / "written_answers.html").write_text("last week's answers")
    for name in (
        "course_utils.pages.written_answers",
        "course_utils.pages.students_text",
        "course_utils.pages.harmless_html",
    ):
        monkeypatch.delitem(sys.modules, name, raising=False)
    monkeypatch.setitem(sys.modules, "nh3", None)
    report, written = report_and_zip("short", folder)
    assert written
    assert list(zipped(folder)) == ["1_spread.ipynb"]
    assert "pip install -r requirements.txt" in report
    assert "is from an earlier hand-in" in report


def test_a_page_that_cannot_be_saved_costs_no_zip(folder):
    (folder / "written_answers.html").mkdir()
    report, written = report_and_zip("short", folder)
    assert written
    assert "close or move whatever has that name" in report


@pytest.mark.parametrize("track", ["", "short", "long", "999"])
def test_work_is_zipped_whatever_the_track(folder, toy, track):
    (folder / "drafts").mkdir()
    (folder / "drafts" / "signs.ipynb").write_bytes(solved_bytes(toy[1]))
    report, written = report_and_zip(track, folder)
    assert written
    assert zipped(folder)["2_signs.ipynb"] == solved_bytes(toy[1])
    assert ("there is no track" in report) == (track == "999")


def test_a_notebook_of_another_track_is_zipped_only_if_something_was_typed_in_it(folder, toy):
    assert "in track long, you have still to start 2_signs" in report_and_zip("", folder)[0]
    assert list(zipped(folder)) == ["1_spread.ipynb"]
    (folder / "2_signs.ipynb").write_bytes(solved_bytes(toy[1], square_root="# Newton's method?"))
    report_and_zip("short", folder)
    assert list(zipped(folder)) == ["1_spread.ipynb", "2_signs.ipynb"]


def save_copies(folder, older, newer):
    for name, data, time in (("old.ipynb", older, 1e9), ("new.ipynb", newer, 2e9)):
        (folder / name).write_bytes(data)
        os.utime(folder / name, (time, time))


def test_a_newer_copy_that_is_passed_over_is_named(folder, toy):
    stubs = {
        name: f"def {name}(x):\n    raise NotImplementedError" for name in ("centre", "spread")
    }
    save_copies(folder, solved_bytes(toy[0]), solved_bytes(toy[0], **stubs))
    assert "WARNING: the newer copy new.ipynb" in report_and_zip("", folder)[0]
    assert zipped(folder)["1_spread.ipynb"] == solved_bytes(toy[0])


def test_an_answer_that_only_another_copy_has_is_named(folder, toy):
    save_copies(folder, solved_bytes(toy[0], centre=""), solved_bytes(toy[0], spread=""))
    assert "old.ipynb is left out, and only it answers spread" in report_and_zip("", folder)[0]


JPEG = base64.b64encode(b"\xff\xd8\xff\xe0 a photo").decode()
HEIC = base64.b64encode(b"\0\0\0\x18ftypheic a photo").decode()


@pytest.mark.parametrize(
    ("text", "attached", "is_seen"),
    [
        ("![](attachment:a)", {"image/jpg": JPEG}, True),
        ("![](attachment:a)", {"image/heic": JPEG}, True),
        ("![](attachment:a)", {"image/heic": HEIC}, False),
        ("![](attachment:a)", {"image/jpeg": HEIC}, False),
        ("![](attachment:a)", None, False),
        ("![](photo.jpg)", None, False),
        (f"![](data:image/jpg;base64,{JPEG})", None, True),
        (f'<img src="data:image/heic;base64,{HEIC}">', None, False),
    ],
)
def test_a_photo_is_drawn_or_else_the_student_is_warned(folder, toy, text, attached, is_seen):
    notebook = solved(toy[0], zero_sum_proof=f"{RIGHT['zero_sum_proof']} {text}")
    cell = next(cell for cell in notebook["cells"] if cell["id"] == "zero_sum_proof-answer")
    cell["attachments"] = {"a": attached} if attached else {}
    (folder / "1_spread.ipynb").write_text(json.dumps(notebook))
    report, _ = report_and_zip("", folder)
    page = (folder / "written_answers.html").read_text(encoding="utf-8")
    assert ('src="data:image/jpeg' in page) == ("will not see" not in report) == is_seen


def test_a_zip_that_cannot_be_written_is_reported(folder):
    (folder / "hand_in.zip").mkdir()
    report, written = report_and_zip("", folder)
    assert not written
    assert "was NOT written" in report


@pytest.mark.parametrize("damage", ["cut short", "deleted", "an answer erased"])
def test_the_earlier_zip_is_kept_and_what_only_it_has_is_named(folder, toy, damage):
    notebook = folder / "1_spread.ipynb"
    notebook.write_bytes(solved_bytes(toy[0]))
    report_and_zip("long", folder)
    good = (folder / "hand_in.zip").read_bytes()
    assert "earlier zip" not in report_and_zip("long", folder)[0]
    notebook.write_bytes(b"{" if damage == "cut short" else solved_bytes(toy[0], centre=""))
    if damage == "deleted":
        notebook.unlink()
    report, _ = report_and_zip("long", folder)
    report_and_zip("long", folder)
    (kept,) = folder.glob("before_update/*/hand_in.zip")
    assert kept.read_bytes() == good
    assert str(kept) in report
    assert "WARNING: only the earlier zip answers centre" in report


@pytest.mark.parametrize("name", ["hand_in.zip", "written_answers.html"])
def test_on_a_full_disk_the_earlier_file_stays_whole(folder, toy, monkeypatch, name):
    def write_bytes(path, data, write=Path.write_bytes):
        if path.parent != folder or name not in path.name:
            return write(path, data)
        write(path, data[:100])
        raise OSError(errno.ENOSPC, "No space left on device")

    report_and_zip("short", folder)
    good = (folder / name).read_bytes()
    (folder / "1_spread.ipynb").write_bytes(solved_bytes(toy[0]))
    monkeypatch.setattr(Path, "write_bytes", write_bytes)
    assert "see that the disk has room" in report_and_zip("short", folder)[0]
    assert (folder / name).read_bytes() == good
    assert not list(folder.glob("*.part"))
