"""What one student's upload may look like, and what is then taken from it."""

import errno
import io
import json
import lzma
import os
import zipfile
from pathlib import Path

import nbformat
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from autograder.course.settings.config import read_course
from autograder.grading.digests import work_digest
from autograder.intake.choosing import choose_notebooks
from autograder.release.packing import notebook_bytes, write_files, zip_bytes
from autograder.release.student_folder import student_files
from course_utils.engine.upload import limits
from course_utils.engine.upload.files import File
from course_utils.engine.upload.unpacking import unpack
from course_utils.engine.upload.zips import in_zip
from course_utils.notebook_file.answered import unanswered
from course_utils.notebook_file.markers import PLACEHOLDER
from course_utils.notes import doubts_among, text_of
from course_utils.student.handing_in import report_and_zip
from tests.support import RIGHT, TOY, not_on_windows, open_download, solved, solved_bytes

FIRST, SECOND = "1_spread", "2_signs"
ACCENTED = "Déjà vu: they cancel – €0."


def has_doubts(chosen):
    return bool(doubts_among(chosen.notes))


@pytest.fixture
def take(tmp_path, toy):
    def read(files):
        write_files(tmp_path / "class" / "ada", files)
        with open_download(tmp_path / "class", [FIRST, SECOND]) as found:
            (submission,) = found.uploads
            return choose_notebooks(submission.files, [a.problem.outline for a in toy])

    return read


@pytest.fixture
def good(toy):
    return solved_bytes(toy[0], zero_sum_proof=ACCENTED)


@pytest.fixture
def is_whole(toy):
    def check(work):
        sources = [cell.source for cell in work.cells]
        complete = not unanswered(work.cells, toy[0].problem.outline)
        return complete and RIGHT["centre"] in sources and ACCENTED in sources

    return check


@pytest.mark.parametrize(
    "name",
    [
        "hw (2).ipynb",
        "hw.ipynb.json",
        "hw.ipynb.txt",
        "HW.IPYNB",
        "hw",
        "hw.zip",
        f"{SECOND}.ipynb",
    ],
)
def test_a_notebook_is_known_by_its_content(take, good, is_whole, name):
    works = take({name: good})
    assert is_whole(works[FIRST])
    assert (works[SECOND].status, has_doubts(works[SECOND])) == ("missing", False)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_any_usual_encoding_and_line_ending(take, good, is_whole, encoding):
    text = json.dumps(json.loads(good), indent=1, ensure_ascii=False)
    windows = text.replace("\n", "\r\n").replace("\\n", "\\r\\n")
    assert is_whole(take({"hw.ipynb": windows.encode(encoding)})[FIRST])


def test_nbformat_3(take, good, is_whole):
    old = nbformat.convert(nbformat.reads(good.decode(), 4), 3)
    assert is_whole(take({"hw.ipynb": nbformat.writes(old).encode()})[FIRST])


def test_no_metadata_no_ids_and_a_foreign_kernel(take, good, is_whole):
    cells = [
        {"cell_type": c["cell_type"], "source": c["source"]} for c in json.loads(good)["cells"]
    ]
    notebook = {"cells": cells, "metadata": {"kernelspec": {"name": "conda-env-ml"}}}
    assert is_whole(take({"hw.ipynb": json.dumps(notebook).encode()})[FIRST])


def test_a_notebook_of_bare_answers_is_known_by_them(take):
    cells = [{"cell_type": "code", "source": RIGHT[name]} for name in ("centre", "spread")]
    assert (
        take({"mine.ipynb": json.dumps({"cells": cells}).encode()})[FIRST].file == "ada/mine.ipynb"
    )


def test_two_notebooks_pasted_into_one_answer_both(take, toy):
    merged = {"cells": solved(toy[0])["cells"] + solved(toy[1])["cells"]}
    works = take({"all.ipynb": json.dumps(merged).encode()})
    assert works[FIRST].file == works[SECOND].file == "ada/all.ipynb"


def test_only_notebooks_are_taken_from_a_cluttered_zip(take, toy, good, is_whole):
    stale = solved_bytes(toy[0], centre="stale")
    inner = {
        "hw/work/mine.ipynb": good,
        "hw/.ipynb_checkpoints/mine-checkpoint.ipynb": stale,
        "__MACOSX/hw/._mine.ipynb": b"\0\5\x16\7",
        "hw/Untitled.ipynb": b'{"cells": []}',
        "hw/course_utils/__init__.py": b"raise SystemExit",
        "hw/checks/course.json": b"{}",
        "hw/.OTTER_LOG": b"cos\nabort\n(tR.",
        "__zip_filename__": b"hw.zip",
    }
    work = take({"outer.zip": zip_bytes({"deep/inner.ZIP": zip_bytes(inner)})})[FIRST]
    assert is_whole(work)
    assert not has_doubts(work)


def test_of_two_versions_the_fuller_wins_and_then_the_newer(take, tmp_path, toy, good):
    untouched = notebook_bytes(toy[0].student_notebook)
    take({"a.ipynb": good, "b.ipynb": solved_bytes(toy[0]), "c.ipynb": untouched})
    for name, time in (("a", 2e9), ("b", 1e9), ("c", 3e9)):
        os.utime(tmp_path / "class" / "ada" / f"{name}.ipynb", (time, time))
    work = take({})[FIRST]
    assert work.file == "ada/a.ipynb"
    assert has_doubts(work)
    assert "Left out: ada/b.ipynb." in text_of(work.notes)
    assert [other.name for other in work.others] == ["ada/b.ipynb"]


def test_identical_copies_need_no_look(take, good):
    assert not has_doubts(
        take({"a.ipynb": good, "hand_in.zip": zip_bytes({"a.ipynb": good})})[FIRST]
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b'{"cells": [{"cell_type": "co', "cut short"),
        (b'{\n<<<<<<< HEAD\n"a": 1\n=======\n"a": 2\n>>>>>>> main\n}', "conflict markers"),
        (b"\n<!DOCTYPE html><html>", "web page"),
        (b"%PDF-1.7\n\xff\xfe", "PDF"),
        (b"[1, 2]", "not a notebook"),
        (b"[" * 100_000, "not a notebook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_costs_only_its_notebook(take, good, is_whole, data, cause):
    works = take({"good.ipynb": good, f"{SECOND}.ipynb": data})
    assert works[SECOND].status == "unreadable"
    assert cause in text_of(works[SECOND].notes)
    assert is_whole(works[FIRST])
    assert not has_doubts(works[FIRST])


def test_a_damaged_file_is_attributed_by_what_remains_of_it(take, good):
    works = take({"mine.ipynb": good[:-50]})
    assert (works[FIRST].status, works[SECOND].status) == ("unreadable", "missing")


def test_another_assignments_notebook_is_named(take):
    other = {"cells": [{"cell_type": "code", "source": "def centre(x): ..."}]}
    work = take({"hw1.ipynb": json.dumps(other).encode()})[FIRST]
    assert work.status == "missing"
    assert "ada/hw1.ipynb" in text_of(work.notes)


@pytest.fixture
def starter(toy):
    return notebook_bytes(toy[0].student_notebook)


@pytest.fixture(params=["loose", "zipped"])
def take_either(request, take):
    return lambda files: take({"hw.zip": zip_bytes(files)} if request.param == "zipped" else files)


def looks(works):
    return [text_of(work.notes) for work in works.values() if has_doubts(work)]


@pytest.mark.parametrize("name", ["hand_in", "hand_in.zip (1)", "hand_in.zip.txt", "hand_in.docx"])
def test_a_zip_is_known_by_its_content(take, good, is_whole, name):
    assert is_whole(take({name: zip_bytes({"a.ipynb": good})})[FIRST])


@pytest.mark.parametrize(
    ("name", "data"), [("a.zip", b"Rar!\x1a\7\1\0"), ("a.tar.xz", lzma.compress(b""))]
)
def test_another_kind_of_archive_is_named_as_one(take, starter, name, data):
    assert f"{name} is an archive, but not" in text_of(
        take({"a.ipynb": starter, name: data})[FIRST].notes
    )


@pytest.mark.parametrize(
    "name", [".hw.ipynb", "course_utils/a.ipynb", "venv/hw/a.ipynb", ".ipynb_checkpoints/a.ipynb"]
)
def test_answers_among_clutter_are_named_but_not_graded(take_either, good, starter, name):
    work = take_either({"blank.ipynb": starter, name: good})[FIRST]
    assert work.file.endswith("blank.ipynb")
    assert has_doubts(work)
    assert name in text_of(work.notes)


@pytest.mark.parametrize("name", ["mine.py", "mine.html", "proof.jpg", "proofs.pdf"])
def test_a_stray_file_is_named_only_while_an_answer_is_blank(take, toy, good, starter, name):
    works = take({"a.ipynb": starter, "b.ipynb": solved_bytes(toy[1]), name: b""})
    assert [name in note for note in looks(works)] == [True]
    assert not looks(take({"a.ipynb": good}))


def test_an_export_of_a_missing_notebook_is_named(take, good):
    works = take({"a.ipynb": good, f"{SECOND}.html": b"<html>"})
    assert looks(works) == [text_of(works[SECOND].notes)]
    assert f"ada/{SECOND}.html" in text_of(works[SECOND].notes)


def test_a_photo_that_is_only_linked_is_named(take, toy):
    files = {"a.ipynb": solved_bytes(toy[0], zero_sum_proof="![](p.jpg)"), "p.jpg": b""}
    assert "ada/p.jpg" in text_of(take(files)[FIRST].notes)


def test_an_upload_without_a_notebook_needs_a_look(take):
    assert "holds no notebook" in looks(take({"hw.zip": zip_bytes({})}))[0]


@pytest.fixture(scope="module")
def folder_after_hand_in(tmp_path_factory, toy):
    """All the files of a student who left gaps, and then ran the real hand-in."""
    work = solved_bytes(toy[0], zero_sum_proof=PLACEHOLDER, centre="")
    files = student_files(read_course(TOY), toy) | {f"{FIRST}.ipynb": work}
    files[f".ipynb_checkpoints/{FIRST}-checkpoint.ipynb"] = notebook_bytes(toy[0].student_notebook)
    files["for_students/a.png"] = b""
    folder = tmp_path_factory.mktemp("course")
    write_files(folder, files)
    report_and_zip("long", folder)
    written = ("hand_in.zip", "written_answers.html")
    return files | {name: (folder / name).read_bytes() for name in written}


@pytest.mark.slow
def test_a_whole_course_folder_with_gaps_needs_no_look(take_either, folder_after_hand_in):
    assert not looks(take_either(folder_after_hand_in))


@pytest.mark.parametrize(
    "beside",
    [
        {"__zip_filename__": b"otter.zip", ".OTTER_LOG": b""},
        {f"{FIRST}.ipynb:Zone.Identifier": b"[ZoneTransfer]"},
        {"Untitled.ipynb": b""},
    ],
    ids=lambda files: next(iter(files)),
)
def test_by_products_need_no_look(take, toy, beside):
    works = take({f"{FIRST}.ipynb": solved_bytes(toy[0], zero_sum_proof=PLACEHOLDER)} | beside)
    assert (works[SECOND].status, looks(works)) == ("missing", [])


@pytest.mark.parametrize(
    ("name", "data"),
    [
        (f"{FIRST}.ipynb - Colab.pdf", b"%PDF"),
        ("data.npz", zip_bytes({"x.npy": b""})),
        ("data.csv.gz", b"\x1f\x8b"),
    ],
    ids=["print", "npz", "gz"],
)
def test_a_print_or_a_data_set_is_a_stray_file_and_no_damaged_upload(take, good, name, data):
    works = take({f"{FIRST}.ipynb": good, name: data})
    assert (has_doubts(works[FIRST]), works[SECOND].status) == (False, "missing")
    assert name in text_of(works[SECOND].notes)


def test_a_pasted_photo_that_also_lies_beside_the_notebook_needs_no_look(take, toy):
    pasted = solved_bytes(toy[0], zero_sum_proof="![](attachment:p.jpg)")
    assert not has_doubts(take({"a.ipynb": pasted, "p.jpg": b""})[FIRST])


@pytest.mark.parametrize("sign", ["ml/pyvenv.cfg", "ml/conda-meta/history", "pyvenv.cfg"])
def test_an_environment_of_any_name_is_not_counted(take_either, good, is_whole, monkeypatch, sign):
    monkeypatch.setattr(limits, "FILES", 5)
    folder = "ml/" * sign.startswith("ml/")
    files = {f"{folder}lib/{n}.py": b"" for n in range(9)}
    works = take_either(files | {sign: b"", "a.ipynb": good})
    assert is_whole(works[FIRST])
    assert not looks(works)


def test_commas_in_printed_text_are_not_json_values(take, good, is_whole, monkeypatch):
    monkeypatch.setattr(limits, "JSON_VALUES", 20_000)
    notebook = json.loads(good)
    notebook["cells"][0]["outputs"] = [{"text": ['"' + "[1, 2], " * 40 + "\\"] * 5_000}]
    assert is_whole(take({"a.ipynb": json.dumps(notebook).encode()})[FIRST])


@pytest.mark.parametrize(
    ("changes", "graded"),
    [
        ({"robust_centre": 'robust_centre: str = "mean"'}, "a (1).ipynb"),
        ({"centre": "%%time\ndef centre(x):\n    ..."}, "a.ipynb"),
        ({"centre": "%%time\ndef centre(x):\n    return x"}, "a (1).ipynb"),
    ],
)
def test_which_of_two_versions_of_one_time_is_graded(take, toy, good, changes, graded):
    files = {"a.ipynb": good, "a (1).ipynb": solved_bytes(toy[0], **changes)}
    work = take({"hw.zip": zip_bytes(files)})[FIRST]
    assert work.file == f"ada/hw.zip/{graded}"
    assert "SEVERAL STUDENTS" not in text_of(work.notes)


def test_versions_that_differ_only_in_a_photo_need_a_look(take, good):
    notebook = json.loads(good)
    notebook["cells"][0]["attachments"] = {"a.png": {"image/png": "QUJD"}}
    assert looks(take({"a.ipynb": good, "b.ipynb": json.dumps(notebook).encode()}))


def test_a_section_taken_for_a_student_is_pointed_out(take, toy, good):
    works = take({"a.zip": zip_bytes({"bo/a.ipynb": good, "cy/a.ipynb": solved_bytes(toy[0])})})
    assert "SEVERAL STUDENTS" in text_of(works[FIRST].notes)


@pytest.mark.parametrize(
    ("name", "status"), [("notes.txt", "missing"), ("b.ipynb", "ungraded"), ("more", "ungraded")]
)
def test_a_file_without_permission_is_no_fault_of_the_students(
    take, good, is_whole, monkeypatch, name, status
):
    def denying(function):
        def call(path, *arguments):
            if Path(path).name == name:
                raise PermissionError(errno.EACCES, "Permission denied")
            return function(path, *arguments)

        return call

    take({"a.ipynb": good, "notes.txt": b"", "b.ipynb": good, "more/a.png": b""})
    # Root reads everything, whatever its mode.
    monkeypatch.setattr(Path, "open", denying(Path.open))
    monkeypatch.setattr(os, "listdir", denying(os.listdir))
    works = take({})
    assert is_whole(works[FIRST])
    assert works[SECOND].status == status
    assert [f"{name} cannot be read on this machine" in n for n in looks(works)] == [True, True]


def nested(data, depth):
    return nested(zip_bytes({"a.zip": data}), depth - 1) if depth else data


def zipped_with(method, name, pieces):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method, compresslevel=1) as z, z.open(name, "w") as entry:
        for piece in pieces:
            entry.write(piece)
    return buffer.getvalue()


REFUSED = {
    "points outside": lambda: zip_bytes({"../evil.ipynb": b"{}"}),
    "entry that points outside": lambda: zip_bytes({"/etc/evil": b""}),
    "other zips": lambda: nested(zip_bytes({}), limits.ZIP_NESTING),
    "more than 5,000 files": lambda: zip_bytes({str(n): b"" for n in range(limits.FILES + 1)}),
    "limit of 100 MB": lambda: zipped_with(zipfile.ZIP_DEFLATED, "a.ipynb", [bytes(2**20)] * 101),
    "unusual method": lambda: zipped_with(zipfile.ZIP_BZIP2, "a.ipynb", [b"{}"]),
    "damaged or incomplete zip": lambda: zip_bytes({"a.ipynb": b"{}"})[:-9],
    "more than 2,000 cells": lambda: zip_bytes(
        {"a.ipynb": json.dumps({"cells": [{}] * 2001}).encode()}
    ),
    "millions of lines": lambda: zip_bytes({"a.ipynb": b"[]," * 3_000_000}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_an_upload_past_a_limit_is_refused_alone(take, good, is_whole, cause):
    works = take({"good.ipynb": good, "bad.zip": REFUSED[cause]()})
    assert is_whole(works[FIRST])
    assert works[SECOND].status == "unreadable"
    assert cause in text_of(works[SECOND].notes)


@pytest.mark.parametrize("limit", ["UPLOAD_SIZE", "UNPACKED_SIZE", "ZIP_INDEX_SIZE", "CODE_SIZE"])
def test_each_size_limit_is_enforced(take, good, monkeypatch, limit):
    upload = {"hw.zip": zip_bytes({"a.ipynb": good} | {f"{n}.png": b"" for n in range(9)})}
    assert take(upload)[FIRST].status is None
    monkeypatch.setattr(limits, limit, 200)
    assert take(upload)[FIRST].status == "unreadable"


def test_a_notebook_with_many_photos_is_within_the_limits(take, good, is_whole):
    notebook = json.loads(good)
    notebook["cells"][0]["attachments"] = {
        str(n): {"image/jpeg": "A" * 5_000_000} for n in range(10)
    }
    assert is_whole(take({"hw.ipynb": json.dumps(notebook).encode()})[FIRST])


@not_on_windows
def test_a_link_is_not_followed(take, tmp_path, good):
    write_files(tmp_path, {"answer_key.ipynb": good, "class/ada/notes.txt": b""})
    (tmp_path / "class" / "ada" / "hw.ipynb").symlink_to(tmp_path / "answer_key.ipynb")
    assert "is a link" in text_of(take({})[FIRST].notes)


def read_bytes_as(name, data, toy):
    file = File((name,), len(data), 0, lambda: io.BytesIO(data))
    return choose_notebooks([file], [built.problem.outline for built in toy])


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    edits=st.lists(st.tuples(st.integers(-160, 80), st.binary(max_size=4)), max_size=4),
    zipped=st.booleans(),
)
def test_any_damage_gives_cells_or_a_reason(toy, good, edits, zipped):
    data = bytearray(zip_bytes({"a.ipynb": good}) if zipped else good)
    for place, junk in edits:
        data[place : place + len(junk) or None] = junk
    work = read_bytes_as("a.zip" if zipped else "a.ipynb", bytes(data), toy)[FIRST]
    assert work.cells or (work.status in ("missing", "unreadable") and text_of(work.notes))


KEYS = st.sampled_from(
    ["cells", "worksheets", "source", "cell_type", "outputs", "data", "id", "input"]
)
LEAVES = (
    st.none()
    | st.integers()
    | st.text()
    | st.sampled_from(["code", RIGHT["square_root"], "\ud800"])
)


@pytest.mark.slow
@given(st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner)))
def test_any_json_gives_cells_or_a_reason(toy, cells):
    work = read_bytes_as("a.ipynb", json.dumps({"cells": cells}).encode(), toy)[SECOND]
    assert work.cells or text_of(work.notes)
    assert len(work_digest(work)) == 64


@pytest.mark.parametrize("zipped", [False, True])
def test_a_disk_that_fails_in_mid_read_is_not_blamed_on_the_student(good, zipped):
    class Disk(io.BytesIO):
        failing = False

        def read(self, size=-1):
            if self.failing:
                raise OSError(errno.EIO, "Input/output error")
            return super().read(size)

    disk = Disk(zip_bytes({"a.ipynb": good}) if zipped else good)
    files = in_zip(disk, ()) if zipped else [File(("a.ipynb",), len(good), 0, lambda: disk)]
    disk.failing = True
    with pytest.raises(OSError, match=r"Input/output error: 'a\.ipynb'"):
        unpack(files)
    with pytest.raises(OSError, match=r"Input/output error: 'b\.zip'"):
        in_zip(type("Dead", (Disk,), {"failing": True})(good), ("b.zip",))
