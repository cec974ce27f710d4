"""An export is written whole or not at all."""

import errno
from pathlib import Path

import pytest

from autograder.reports.feedback import file_name
from tests.classroom import stops

WORKSHEET = "Identifier,Full name,Grade,Maximum grade,Comments\n" + "".join(
    f"Participant {number},{name},,28.00,\n"
    for number, name in enumerate(["Ada Li", "Bo Ek", "Cy Oh"], start=1)
)


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".sqlite")
    return {file: file.read_bytes() for file in files}


def fill_the_disk(monkeypatch):
    def write_half(path, data, **_options):
        with path.open("wb") as stream:
            stream.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    for method in ("write_bytes", "write_text"):
        monkeypatch.setattr(Path, method, write_half)


@pytest.mark.parametrize("target", ["canvas", "moodle", "csv", "feedback", "report"])
def test_a_full_disk_leaves_the_last_export_as_it_was(laptop, monkeypatch, target):
    options = ("--allow-unfinished", "--worksheet", laptop.save("worksheet.csv", WORKSHEET))
    assert laptop.export(target, *options).exit_code == 0
    laptop.mark("11", 1)
    # This brings the tables up to date, so that the export itself meets the full disk.
    laptop.run("merge", laptop.results)
    before = files_in(laptop.results)
    with monkeypatch.context() as patch:
        fill_the_disk(patch)
        assert stops(laptop.export(target, *options), "No space left on device")
    assert files_in(laptop.results) == before
    assert laptop.export(target, *options).exit_code == 0
    assert files_in(laptop.results).keys() == before.keys()
    assert files_in(laptop.results) != before


def test_a_table_that_is_open_in_excel_matters_only_once_it_must_change(laptop, monkeypatch):
    def replace_unless_open(draft, file, replace=Path.replace):
        if file.name == "totals.csv":
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, file)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace_unless_open)
        assert laptop.export("csv", "--allow-unfinished").exit_code == 0
        laptop.mark("11", 1)
        refused = laptop.export("csv", "--allow-unfinished")
    assert stops(refused, "totals.csv cannot be written")
    assert "Close it in Excel" in refused.output
    assert not list(laptop.results.glob("*.part"))
    assert laptop.export("csv", "--allow-unfinished").exit_code == 0
    assert laptop.table("totals.csv")[1][3] == "13"


def test_new_feedback_replaces_the_old_pages_and_keeps_a_tas_own_files(laptop):
    (folder := laptop.results / "feedback").mkdir()
    for name in ("left_the_class.html", "notes.txt"):
        (folder / name).write_text("old")
    assert laptop.export("feedback", "--allow-unfinished").exit_code == 0
    assert {file.stem for file in folder.iterdir()} == {"11", "12", "13", "14", "15", "notes"}


def test_no_page_has_a_name_that_windows_reserves():
    students = ("con", "CON", "nul", "aux.li", "com1", "lpt9", "prn")
    names = {file_name(student) for student in students}
    assert len(names) == len(students)
    assert all(name.startswith("_") for name in names)
    assert file_name("connor") == "connor.html"
