import lzma
import tracemalloc

import pytest

from autograder.release.packing import write_files, zip_bytes
from course_utils.engine.upload import limits
from course_utils.errors import UserError
from tests.support import open_download

CLASS = {
    "ada/hw/1_spread.ipynb": b"{}",
    "ada.zip": b"",
    "Bo Li.ZIP": b"",
    "cy.ipynb": b"{}",
    "di.rar": b"",
    "roster.csv": b"",
    ".DS_Store": b"",
    "__MACOSX/._ada.zip": b"",
}
OWN_FOLDER = {
    "1_spread.ipynb": b"",
    "start_here.ipynb": b"",
    "hand_in (1).zip": b"",
    "checks/a.py": b"",
}


def students(path):
    with open_download(path, ["1_spread"]) as found:
        return {s.student: len(s.files) for s in found.uploads}, found.ignored


@pytest.mark.parametrize("form", ["folder", "zip", "zip of the folder", "folder of the folder"])
def test_each_subfolder_zip_or_loose_notebook_is_a_student(tmp_path, form):
    prefix = "downloads/class/" if form.endswith("of the folder") else ""
    write_files(tmp_path / "class" / prefix, CLASS)
    write_files(tmp_path, {"class.zip": zip_bytes({prefix + n: d for n, d in CLASS.items()})})
    found = students(tmp_path / ("class" if form.startswith("folder") else "class.zip"))
    assert found == ({"Bo Li": 1, "ada": 2, "cy": 1, "di": 1}, ["roster.csv"])


def test_one_students_own_folder_zip_or_notebook(tmp_path):
    write_files(tmp_path / "ada", OWN_FOLDER)
    write_files(tmp_path, {"bo.zip": zip_bytes(OWN_FOLDER)})
    assert students(tmp_path / "ada") == ({"ada": 4}, [])
    assert students(tmp_path / "bo.zip") == ({"bo": 4}, [])
    assert students(tmp_path / "ada" / "1_spread.ipynb") == ({"1_spread": 1}, [])


def test_a_template_left_beside_the_students_does_not_merge_them(tmp_path):
    write_files(tmp_path, {"1_spread.ipynb": b"", "ada/a.ipynb": b"", "bo.zip": b""})
    assert set(students(tmp_path)[0]) == {"1_spread", "ada", "bo"}


def test_students_who_each_uploaded_a_hand_in_zip_stay_apart(tmp_path):
    write_files(tmp_path, {"1_spread.ipynb": b"", "ada/hand_in.zip": b"", "bo/hand_in.zip": b""})
    assert set(students(tmp_path)[0]) == {"1_spread", "ada", "bo"}


def test_an_empty_folder_is_still_a_student(tmp_path):
    (tmp_path / "ada").mkdir()
    assert students(tmp_path) == ({"ada": 0}, [])


@pytest.mark.parametrize("names", [["ada", "bo", "1_spread"], ["1_spread_ada", "1_spread_bo"]])
def test_a_class_of_loose_notebooks_is_not_merged(tmp_path, names):
    write_files(tmp_path, {f"{name}.ipynb": b"" for name in names})
    assert set(students(tmp_path)[0]) == set(names)


def test_a_roster_beside_the_classs_folder_does_not_make_it_one_student(tmp_path):
    write_files(tmp_path, {"roster.csv": b"", "hw/ada/a.ipynb": b"", "hw/bo/a.ipynb": b""})
    assert set(students(tmp_path)[0]) == {"ada", "bo"}


def test_loose_uploads_are_known_by_their_content(tmp_path):
    notebook = b'{"cells": []}'
    files = dict.fromkeys(["ada.ipynb", "bo.json", "cy.li", "di.txt"], notebook)
    files |= {"ed.tar.xz": lzma.compress(b""), "flo": zip_bytes({"a.ipynb": notebook})}
    write_files(tmp_path, files | {"roster.xlsx": zip_bytes({"a.xml": b""}), "x.json": b"{}"})
    found, ignored = students(tmp_path)
    assert list(found) == ["ada", "bo", "cy.li", "di", "ed", "flo"]
    assert ignored == ["roster.xlsx", "x.json"]


@pytest.mark.parametrize("name", ["class.zip", "download"])
def test_a_classs_zip_has_no_limit_on_its_index(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "ZIP_INDEX_SIZE", 50)
    write_files(tmp_path, {name: zip_bytes(CLASS | {".ipynb_checkpoints/cy.ipynb": b""})})
    assert list(students(tmp_path / name)[0]) == ["Bo Li", "ada", "cy", "di"]


def test_a_download_is_never_one_student(tmp_path):
    canvas = {"ada_11_501_a.ipynb": b"", "bo_12_502_a.ipynb": b""}
    download = {"submissions.zip": zip_bytes(canvas)}
    write_files(tmp_path / "folder", download)
    write_files(tmp_path, {"outer.zip": zip_bytes(download)})
    for name in ("folder", "outer.zip"):
        with pytest.raises(UserError, match=r"several students: submissions\.zip"):
            students(tmp_path / name)
    write_files(tmp_path / "folder", canvas)
    found, (ignored,) = students(tmp_path / "folder")
    assert list(found) == ["11", "12"]
    assert ignored.startswith("submissions.zip")


def test_one_students_numbered_files_are_no_download(tmp_path):
    write_files(tmp_path, {"ada.zip": zip_bytes({"hw_1_1_a.ipynb": b"", "hw_2_1_a.ipynb": b""})})
    assert students(tmp_path) == ({"ada": 1}, [])


def test_utf_8_names_in_a_zip_that_does_not_say_so(tmp_path):
    data = zip_bytes({"ZoXX/a.ipynb": b"", "bo/a.ipynb": b""}).replace(b"XX", "ë".encode())
    write_files(tmp_path, {"class.zip": data})
    assert list(students(tmp_path / "class.zip")[0]) == ["Zoë", "bo"]


def test_a_lone_student_keeps_their_name_beside_a_file_that_looks_like_canvass(tmp_path):
    write_files(tmp_path / "late" / "ada", OWN_FOLDER | {"Screenshot_20261005_1430_a.jpg": b""})
    assert list(students(tmp_path / "late")[0]) == ["ada"]


def test_a_gradescope_export_is_never_one_student(tmp_path):
    entry = "submission_{0}:\n  :submitters:\n  - :name: Student {0}\n"
    export = {"submission_metadata.yml": "".join(map(entry.format, (1, 2))).encode()}
    write_files(tmp_path, {"export.zip": zip_bytes(export | {"submission_1/a.ipynb": b""})})
    with pytest.raises(UserError, match=r"several students: export\.zip"):
        students(tmp_path)


def test_a_huge_file_named_as_gradescopes_is_not_read_whole_from_a_students_zip(tmp_path):
    huge = {"submission_metadata.yml": b" " * 50 * limits.MEGABYTE}
    write_files(tmp_path, {"ada.zip": zip_bytes(huge), "bo.zip": b""})
    tracemalloc.start()
    try:
        assert list(students(tmp_path)[0]) == ["ada", "bo"]
        assert tracemalloc.get_traced_memory()[1] < 20 * limits.MEGABYTE
    finally:
        tracemalloc.stop()


def test_a_name_with_thousands_of_digits_in_a_students_zip_stops_no_one(tmp_path):
    write_files(
        tmp_path, {"ada.zip": zip_bytes({f"hw_1_{'9' * 5000}_a.ipynb": b""}), "bo.zip": b""}
    )
    assert list(students(tmp_path)[0]) == ["ada", "bo"]
