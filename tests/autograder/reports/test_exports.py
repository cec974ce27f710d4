import re

import pytest

from autograder.release.packing import write_files
from tests.classroom import Laptop
from tests.support import solved_bytes


@pytest.fixture
def marked(laptop):
    laptop.mark("11", 1, 2)
    laptop.mark("12", 2, comments=["=SUM(A1) <b>Why?</b>"])
    return laptop


@pytest.mark.parametrize("target", ["canvas", "csv", "feedback"])
def test_export_stops_while_anything_is_unmarked(laptop, target):
    before = set(laptop.results.iterdir())
    refused = laptop.run("export", "--to", target)
    assert refused.exit_code == 1
    assert "11: zero_sum_proof is unmarked" in refused.output
    assert set(laptop.results.iterdir()) == before
    assert laptop.run("export", "--to", target, "--allow-unfinished").exit_code == 0


def test_totals_follow_the_track_and_text_stays_text(marked):
    assert marked.run("export", "--to", "csv").exit_code == 0
    assert marked.table("grades.csv") == [
        [
            "student",
            "name",
            "track",
            "1_spread",
            "2_signs",
            "days late",
            "total long (of 18)",
            "total short (of 14)",
            "state",
        ],
        ["11", "Li, Ada", "long", "14", "4", "", "18", "", "final"],
        ["12", "'=Ek, Bo", "short", "11", "0", "", "", "11", "final"],
        ["13", "Oh, Cy", "short", "11", "0", "", "", "11", "final"],
        ["14", "Wu, Di", "long", "0", "0", "", "", "", "excused"],
        ["15", "Yu, Ed", "short", "0", "0", "", "", "0", "final"],
    ]
    assert [
        "12",
        "1_spread",
        "zero_sum_proof",
        "1",
        "3",
        "marked",
        "'=SUM(A1) <b>Why?</b>",
    ] in marked.table("scores.csv")
    notes = {row[0]: row[3] for row in marked.table("attention.csv")}
    assert notes["15"] == "Handed in nothing."
    assert "12" not in notes  # Late, but the course has no deadline.


def test_canvas(marked):
    marked.run("export", "--to", "canvas", "--assignment", "HW 2 (77)", "--out-of", 50)
    header, possible, *rows = marked.table("canvas.csv")
    assert header == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "HW 2 (77)"]
    assert possible == ["Points Possible", "", "", "", "", "50"]
    assert {row[1]: row[5] for row in rows} == {
        "11": "50.00",
        "12": "39.29",
        "13": "39.29",
        "14": "EX",
        "15": "0.00",
    }


def test_moodle_without_a_roster_in_german(tmp_path, toy):
    ta = Laptop(tmp_path)
    write_files(
        tmp_path / "class", {"Ada Li_7_assignsubmission_file/a.ipynb": solved_bytes(toy[0])}
    )
    ta.grade()
    ta.mark("7", 1)
    ta.run("export", "--to", "csv")
    assert ta.table("grades.csv")[1][-3:] == ["13", "13", "final"]
    worksheet = tmp_path / "worksheet.csv"
    header = "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)\n"
    rows = (
        'Teilnehmer/in7,Ada Li,Abgegeben,,"28,00",-\nTeilnehmer/in8,Bo Ek,Keine Abgabe,,"28,00",-\n'
    )
    worksheet.write_text(header + rows, encoding="utf-8-sig")
    wrong = tmp_path / "wrong.csv"
    wrong.write_text(header + rows.replace("Ada Li", "Cy Oh"), encoding="utf-8")
    assert "matches this class" in ta.run("export", "--to", "moodle", "--worksheet", wrong).output
    assert "have no track" in ta.run("export", "--to", "moodle", "--worksheet", worksheet).output
    done = ta.run("export", "--to", "moodle", "--worksheet", worksheet, "--track", "short")
    assert "No grade written: Teilnehmer/in8 (Bo Ek)" in done.output
    assert ta.table("moodle.csv") == [
        header.strip().split(","),
        ["Teilnehmer/in7", "Ada Li", "Abgegeben", "26,00", "28,00", "-"],
        ["Teilnehmer/in8", "Bo Ek", "Keine Abgabe", "", "28,00", "-"],
    ]


def test_a_late_gradescope_group_with_one_extension(tmp_path, toy, toy_copy):
    settings = toy_copy / "course.toml"
    deadline = (
        '[deadline]\ndue = 2026-10-05T23:59:00\ntime_zone = "Europe/Paris"\npercent_per_day = 10'
    )
    settings.write_text(f"{settings.read_text()}\n{deadline}")
    metadata = (
        "submission_1:\n  :submitters:\n  - :sid: a\n  - :sid: b\n"
        "  :created_at: 2026-10-06 22:30:00 Z\n"
        "submission_2:\n  :submitters:\n  - :sid: c\n"
    )
    work = solved_bytes(toy[0], zero_sum_proof="")
    files = {
        "submission_metadata.yml": metadata.encode(),
        "submission_1/a.ipynb": work,
        "submission_2/a.ipynb": work,
    }
    write_files(tmp_path / "class", files)
    (tmp_path / "roster.csv").write_text("id,track,extension\na,short,\nb,short,1\nc,short,\n")
    ta = Laptop(tmp_path)
    assert "c: Lateness costs marks, and nothing says when" in ta.grade(
        "--roster", tmp_path / "roster.csv", course=toy_copy
    )
    assert [(row[0], row[5], row[7]) for row in ta.table("totals.csv")[1:]] == [
        ("a", "2", "8.8"),
        ("b", "1", "9.9"),
        ("c", "", "11"),
    ]


def test_feedback_holds_only_what_is_the_students_or_was_released(marked):
    def page(*options):
        assert marked.run("export", "--to", "feedback", *options).exit_code == 0
        return (marked.results / "feedback" / "12.html").read_text(encoding="utf-8")

    plain, hidden, answers = page(), page("--release", "hidden"), page("--release", "answers")
    assert plain.index("Where marks were lost") < plain.index("Show that centred values")
    assert "Splits the sum" not in page("--hide-missed")
    for words in (
        "11 of 14",
        "One value is not handled",
        "Concludes.",
        "&lt;b&gt;Why?",
        "Bo: &lt;script",
    ):
        assert words in plain
    assert not re.search(r"Ada|Oh, Cy|Signs|<script|<img|src=.http", plain.partition("<body>")[2])
    secrets = ("expected:", "np.subtract", "nothing is left over", "Splits the sum")
    assert [[secret in text for secret in secrets] for text in (plain, hidden, answers)] == [
        [False, False, False, True],
        [True, False, False, True],
        [False, True, True, True],
    ]


def test_the_report_needs_no_finished_marking(laptop):
    assert laptop.run("export", "--to", "report").exit_code == 0
    page = (laptop.results / "report.html").read_text(encoding="utf-8")
    assert page.count('src="data:image/png') == 3
    for words in ("2 of them have answers", "One value is not handled", "Handed in nothing."):
        assert words in page


def test_a_written_question_that_went_badly_heads_what_to_reteach(laptop):
    for student in ("11", "12"):
        laptop.mark(student, 2)
    laptop.run("export", "--to", "report")
    page = (laptop.results / "report.html").read_text(encoding="utf-8")
    first_row = page.partition("What to reteach")[2].split("<tr>")[2]
    assert "zero_sum_proof" in first_row and "2 × Missing: Splits the sum" in first_row
