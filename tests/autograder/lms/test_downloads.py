"""Downloads laid out as each system lays them out, with made-up students."""

import pytest

from autograder.records.uploads import Member
from autograder.release.packing import write_files, zip_bytes
from course_utils.errors import UserError
from tests.support import open_download


@pytest.fixture(params=["zip", "unzipped"])
def download(request, tmp_path):
    def read(files):
        files = {name: text.encode() for name, text in files.items()}
        write_files(tmp_path / "unzipped", files)
        write_files(tmp_path, {"download.zip": zip_bytes(files)})
        path = tmp_path / ("download.zip" if request.param == "zip" else "unzipped")
        with open_download(path, ["1_spread"]) as found:
            return {s.student: s for s in found.uploads}

    return read


def summary(found):
    return {
        key: (s.origin.system, s.origin.members[0].name, sum(not f.is_hidden for f in s.files))
        for key, s in found.items()
    }


def test_canvas(download):
    names = [
        "liada_11_501_1_spread.ipynb",
        "liada_11_502_2_signs-1.ipynb",
        "liada_LATE_12_503_hand_in.zip",
        "de_la_peñajosé_13_504_hw_2_3_final.zip",
        "team7_14_text.html",
        "team_1_123_456_01_a.ipynb",
        "ohcy_124_457_01_a.ipynb",
        "LATE_anon_aB3x9_505_hw.zip",
    ]
    found = download(dict.fromkeys(names, "") | {"emailed/hw.ipynb": "", "11/extra.ipynb": ""})
    assert summary(found) == {
        "11": ("Canvas", "liada", 3),
        "12": ("Canvas", "liada", 1),
        "13": ("Canvas", "de_la_peñajosé", 1),
        "14": ("Canvas", "team7", 1),
        "123": ("Canvas", "team_1", 1),
        "124": ("Canvas", "ohcy", 1),
        "anon_aB3x9": ("Canvas", "", 1),
        "emailed": ("folder", "", 1),
    }
    assert [key for key, s in found.items() if s.origin.flagged_late] == ["12", "anon_aB3x9"]
    assert {s.origin.time for s in found.values()} == {""}


def test_dated_file_names_are_not_taken_for_canvas(download):
    found = download({"ada_2026_10_hw.zip": "", "bo_2026_10_hw.zip": ""})
    assert list(found) == ["ada_2026_10_hw", "bo_2026_10_hw"]


def test_moodle(download):
    names = [
        "Ada Li_7_assignsubmission_file/a.ipynb",
        "Ada Li_7_assignsubmission_onlinetext/onlinetext.html",
        "Ada Li_8_assignsubmission_file_/deep/a.ipynb",
        "Bo Ek_9_assignsubmission_file_1_spread.ipynb",
        "Default group_assignsubmission_file/a.ipynb",
    ]
    assert summary(download(dict.fromkeys(names, ""))) == {
        "7": ("Moodle", "Ada Li", 2),
        "8": ("Moodle", "Ada Li", 1),
        "9": ("Moodle", "Bo Ek", 1),
        "Default group": ("Moodle", "Default group", 1),
    }


def test_a_moodle_download_of_one_student(download):
    assert list(
        download(
            {"Ada_7_assignsubmission_file/x/a.ipynb": "", "Ada_7_assignsubmission_file/b.zip": ""}
        )
    ) == ["7"]


def test_blackboard_takes_the_latest_attempt(download):
    receipt = (
        "Name: Ada Li (a_li)\r\nAssignment: HW_2\r\n"
        "Date Submitted: Monday, October 5, 2026 8:30:10 PM PDT\r\nCurrent Grade: Needs Grading\r\n"
    )
    found = download(
        {
            "HW_2_a_li_attempt_2026-10-04-09-00-00_old.ipynb": "",
            "HW_2_a_li_attempt_2026-10-04-09-00-00.txt": "",
            "HW_2_a_li_attempt_2026-10-05-20-30-10_new.ipynb": "",
            "HW_2_a_li_attempt_2026-10-05-20-30-10.txt": receipt,
            "HW_2_b_ek_attempt_2026-10-05-10-00-00_hw.zip": "",
        }
    )
    assert summary(found) == {"a_li": ("Blackboard", "Ada Li", 1), "b_ek": ("Blackboard", "", 1)}
    assert [(f.name[-9:], f.is_hidden) for f in found["a_li"].files] == [
        ("new.ipynb", False),
        ("old.ipynb", True),
    ]
    assert [s.origin.time for s in found.values()] == [
        "2026-10-05T20:30:10 PDT",
        "2026-10-05T10:00:00",
    ]


@pytest.mark.parametrize("word", ["poging", "Versuch", "lần thử", "尝试"])
def test_blackboard_in_another_language(download, word):
    found = download(
        {
            f"Huiswerk 2_ada_{word}_2026-10-04-09-00-00_hw.ipynb": "",
            f"Huiswerk 2_ada_{word}_2026-10-05-20-30-10_hw.ipynb": "",
            f"Huiswerk 2_ada_{word}_2026-10-05-20-30-10.txt": "Naam: Ada Li (ada)\n",
            f"Huiswerk 2_b_ek_{word}_2026-10-05-10-00-00_hw.zip": "",
        }
    )
    assert summary(found) == {"ada": ("Blackboard", "Ada Li", 1), "b_ek": ("Blackboard", "", 1)}
    assert "20-30-10" in found["ada"].files[0].name
    assert found["ada"].origin.time == "2026-10-05T20:30:10"


def test_stamped_file_names_are_not_taken_for_blackboard(download):
    names = [f"stat_hw_{name}_2026-10-05-20-30-10_a.zip" for name in ("ada", "bo")]
    assert [s.origin.system for s in download(dict.fromkeys(names, "")).values()] == ["folder"] * 2


@pytest.mark.parametrize("folder", ["ada/hw2", "ada+hw2+2026-12-03 19_05_00.000000 UTC"])
def test_nbgraders_own_files_are_not_work(download, folder):
    names = ("a.ipynb", "timestamp.txt", "submission_secret.txt")
    (upload,) = download({f"{folder}/{name}": "" for name in names}).values()
    assert [file.name for file in upload.files] == ["ada/a.ipynb"]


METADATA = """---
submission_100:
  :submitters:
  - :name: Ada Li
    :sid: 0017
    :email: ada@example.edu
  - :name: Bo Ek
    :sid:
    :email: bo@example.edu
  :created_at: &1 2026-10-06 03:30:10.123456000 Z
  :results:
    output: 'two
      lines
'
  :history:
  - :submitters: []
    :created_at: 2026-12-01 00:00:00.000000000 Z
...
submission_99:
  :submitters:
  - :name: Cy Oh
    :sid: '3'
    :email: cy@example.edu
  :created_at: 2026-10-05 20:00:00.000000000 -07:00
"""


def test_gradescope(download):
    files = {
        "submission_metadata.yml": METADATA,
        "submission_100/a.ipynb": "",
        "submission_99/a.zip": "",
    }
    group, alone = download(
        {f"assignment_1_export/{n}": text for n, text in files.items()}
    ).values()
    assert group.origin.members == (
        Member("0017", "Ada Li", "ada@example.edu"),
        Member("bo@example.edu", "Bo Ek", "bo@example.edu"),
    )
    assert group.origin.time == "2026-10-06T03:30:10.123456+00:00"
    assert (alone.student, len(alone.files), alone.origin.time) == (
        "3",
        1,
        "2026-10-06T03:00:00+00:00",
    )


def test_damaged_gradescope_metadata_is_named(download):
    with pytest.raises(UserError, match=r"submission_metadata\.yml is not as Gradescope writes it"):
        download({"submission_metadata.yml": "a: [", "submission_1/a.ipynb": ""})
