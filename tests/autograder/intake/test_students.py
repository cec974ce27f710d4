import pytest

from autograder.build.packing import write_files, zip_bytes
from autograder.intake.students import open_class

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
    with open_class(path, ["1_spread"]) as found:
        return {s.student: len(s.files) for s in found.submissions}, found.ignored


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
