import pytest

from autograder.records.people import Enrolled
from autograder.records.uploads import Member, Origin
from autograder.roster.matching import people_of


def uploads(system, **names):
    return {
        key.strip("_"): Origin(system, (Member(key.strip("_"), name),))
        for key, name in names.items()
    }


def owners(found, roster):
    return {p.enrolled.id: (p.upload, str(p.open_issue or "")) for p in people_of(found, roster)}


def test_nobody_is_dropped_and_namesakes_are_told_apart_by_id():
    roster = [Enrolled("0011", "Li, Ada"), Enrolled("12", "Ada Li"), Enrolled("13", "Bo Ek")]
    assert owners(uploads("Canvas", _11="liada", _12="liada", _99="ohcy"), roster) == {
        "0011": ("11", ""),
        "12": ("12", ""),
        "13": ("", ""),
        "99": ("99", "matches no one on the roster"),
    }


def test_a_name_matches_only_when_it_is_unique_on_both_sides():
    roster = [
        Enrolled("a", "Ada Li"),
        Enrolled("b", "Ada Li"),
        Enrolled("c", "José Peña"),
        Enrolled("d", "Bo Ek"),
    ]
    found = owners(uploads("Moodle", _1="Ada Li", _2="Pena Jose", _3="Bo Ek", _4="Bo Ek"), roster)
    assert {who: upload for who, (upload, issue) in found.items() if not issue} == {
        "a": "",
        "b": "",
        "c": "2",
        "d": "",
    }
    assert found["1"] == ("1", "matches several students on the roster")


def test_moodles_number_is_not_taken_for_a_student_id():
    found = owners(uploads("Moodle", _7="Ada Li"), [Enrolled("7", "Bo Ek")])
    assert found == {"7": ("", ""), "7 (not on the roster)": ("7", "matches no one on the roster")}


def test_only_an_upload_in_a_groups_name_is_shared():
    roster = [
        Enrolled(i, group=group)
        for i, group in zip("1234", ["Team A", "Team A", "B", "B"], strict=True)
    ]
    found = owners(uploads("Canvas", _1="teama", _3="ekbo"), roster)
    assert [upload for upload, _ in found.values()] == ["1", "1", "3", ""]


def test_of_two_uploads_the_later_counts_and_without_times_a_ta_decides():
    ada, bo = Member("a"), Member("b")
    timed = {
        "a": Origin("Gradescope", (ada,), "2026-10-01"),
        "a+b": Origin("Gradescope", (ada, bo), "2026-10-02"),
    }
    assert owners(timed, []) == {"a": ("a+b", ""), "b": ("a+b", "")}
    found = owners(uploads("folder", ada="", _17=""), [Enrolled("17", other_ids=("ada",))])
    assert sorted(found.values()) == [
        (key, "has several uploads (ada, 17)") for key in ("17", "ada")
    ]


def test_a_mistyped_id_gives_nobody_another_students_work():
    roster = [Enrolled("2", "Ann Lee"), Enrolled("3", "Bo Wu")]
    found = owners(uploads("Gradescope", _3="Ann Lee"), roster)
    assert found["3"] == found["2"] == ("", "")
    assert found["3 (not on the roster)"] == ("3", "matches several students on the roster")


def test_a_numbered_folder_is_a_student_before_it_is_a_group():
    roster = [Enrolled("1", group="2"), Enrolled("2", group="1")]
    assert owners(uploads("folder", _2=""), roster) == {"1": ("", ""), "2": ("2", "")}


def test_a_roster_of_canvas_ids_gives_absent_students_theirs():
    people = people_of(uploads("Canvas", _11="liada"), [Enrolled("11"), Enrolled("12")])
    assert [person.enrolled.lms_id("Canvas") for person in people] == ["11", "12"]


@pytest.mark.parametrize(
    ("listed", "uploaded", "is_doubted"),
    [
        ("Li, Ada", "liada", False),
        ("Li, Ada", "adali", False),
        ("Li, Ada", "liadamarie", False),
        ("Ada Marie Li", "liada", False),
        ("Bob Fox", "foxrobert", False),
        ("Ada Li", "wongada", False),
        ("Ana Ruiz-Paz", "ruizanita", False),
        ("Wei Wang", "王伟", False),
        ("White, Amy", "whiteamy", False),
        ("Teamer, Jo", "teamerjoanne", False),
        ("Gruppe, Karl", "gruppekarl", False),
        ("", "liada", False),
        ("Li, Ada", "projectgroup1", True),
        ("Li, Ada", "thebayesians", True),
        ("Søren Li", "thebayesians", True),
        ("Li, Ada", "teamada", True),
        ("Li, Ada", "liandek", True),
        ("Li, Ada", "adabo", True),
        ("Li, Ada", "第3组", True),
        ("", "teama", True),
    ],
)
def test_a_students_name_is_told_from_a_groups(listed, uploaded, is_doubted):
    roster, found = (
        [Enrolled("11", listed), Enrolled("12", "Bo Ek")],
        uploads("Canvas", _11=uploaded),
    )
    assert bool(owners(found, roster)["11"][1]) == is_doubted
    assert owners(found, roster[:1]) == {"11": ("11", "")}
