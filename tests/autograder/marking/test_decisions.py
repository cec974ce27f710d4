import json
import shutil

import pytest

from autograder.marking.server import make_app
from autograder.release.packing import write_files, zip_bytes
from tests.classroom import Laptop
from tests.support import solved, solved_bytes


def test_a_blank_needs_no_mark_and_a_score_stays_within_the_question(laptop):
    assert laptop.proofs() == {"11": "is unmarked", "12": "is unmarked", "13": 0}
    laptop.mark("11", 1, 2, adjustment=2)
    laptop.mark("12", 2, adjustment=-0.5)
    assert laptop.proofs() == {"11": 3, "12": 0.5, "13": 0}


def test_an_items_new_value_reaches_everyone_who_has_it(laptop):
    laptop.mark("11", 1)
    laptop.mark("12", 1, 2)
    laptop.set_points(1, 1.5)
    assert laptop.proofs() == {"11": 1.5, "12": 2.5, "13": 0}


def test_an_override_needs_a_reason_and_a_possible_score(laptop):
    assert (
        "needs a reason" in laptop.decide("override", "12", "centre", score=4, reason=" ")["error"]
    )
    assert (
        "from 0 to 4" in laptop.decide("override", "12", "centre", score=40, reason="Why")["error"]
    )
    assert (
        laptop.decide("override", "12", "centre", score=4, reason="Unfair test")["row"]["score"]
        == 4
    )


def test_marks_survive_a_regrade_and_a_changed_answer_is_flagged(laptop, toy, toy_copy):
    laptop.mark("11", 1)
    laptop.mark("12", 2)
    laptop.decide("override", "12", "centre", score=3.5, reason="Close")
    script = toy_copy / "p1_spread" / "notebook.py"
    first, second = (
        "# - (2) Splits the sum into the values and the copies of their mean.\n",
        "# - (1) Concludes.\n",
    )
    script.write_text(script.read_text().replace(first + second, second + first))
    (laptop.folder / "class" / "ekbo_LATE_12_3_a.ipynb").unlink()
    write_files(
        laptop.folder / "class",
        {"ekbo_12_9_a.ipynb": solved_bytes(toy[0], zero_sum_proof="Better.")},
    )
    output = laptop.grade("--timeout", 9, course=toy_copy)
    assert "12, 1_spread, centre: 3 -> 4" in output
    notes = [row[2:] for row in laptop.table("attention.csv")]
    assert ["centre", "This answer has changed since a TA set its score."] in notes
    assert laptop.proofs() == {"11": 2, "12": "has changed since it was marked", "13": 0}
    assert laptop.ask("answer", student="12")["ticked"]


@pytest.fixture
def other(laptop, tmp_path):
    laptop.mark("11", 1)
    return Laptop(shutil.copytree(laptop.folder, tmp_path / "other"), "Omar")


def test_work_on_different_answers_merges_and_so_does_a_later_correction(laptop, other):
    other.mark("11", 1, 2)
    laptop.mark("12", 2)
    assert "1 new decisions" in laptop.run("merge", other.results / "gradebook.sqlite").output
    assert "0 new decisions" in laptop.run("merge", other.results).output
    other.run("merge", laptop.results)
    assert laptop.proofs() == other.proofs() == {"11": 3, "12": 1, "13": 0}


def test_a_conflict_is_shown_and_holds_up_the_export_until_a_ta_settles_it(laptop, other):
    for ta, items in ((laptop, [2]), (other, [1, 2])):
        ta.mark("11", *items)
        ta.mark("12", 1, 2)
    output = laptop.run("merge", other.results).output
    assert "side by side: 1\n  zero_sum_proof, mark of 11: " in output
    assert "Omar" in output
    assert laptop.proofs() == {"11": "has conflicting marks", "12": 3, "13": 0}
    assert laptop.run("export", "--to", "csv").exit_code == 1
    laptop.mark("11", 2)
    laptop.run("merge", other.results)
    assert laptop.proofs()["11"] == 1
    assert laptop.run("export", "--to", "csv").exit_code == 0


def test_nothing_is_served_without_the_token_or_under_another_name(laptop):
    client = make_app(laptop.results, "token", "Tess").test_client()
    assert client.get("/token/overview").status_code == 200
    for path in ("/", "/overview", "/wrong/", "/wrong/overview", "/static/marking.js"):
        assert client.get(path).status_code == 404
    assert client.get("/token/overview", headers={"Host": "example.test"}).status_code == 403


def test_marks_follow_a_gradescope_submission_when_a_partner_is_added(tmp_path, toy):
    ta = Laptop(tmp_path)
    for partner in ("", "  - :sid: b\n"):
        metadata = f"submission_1:\n  :submitters:\n  - :sid: a\n{partner}".encode()
        files = {"submission_metadata.yml": metadata, "submission_1/a.ipynb": solved_bytes(toy[0])}
        write_files(tmp_path / "class", files)
        ta.grade()
        if not partner:
            ta.mark("a", 1)
    assert ta.proofs() == {"a+b": 2}


def test_an_absent_upload_stays_until_it_is_forgotten(laptop):
    (laptop.folder / "class" / "ohcy_13_4_a.ipynb").unlink()
    assert "drops them): 1\n  13" in laptop.grade()
    laptop.grade("--forget-absent")
    assert set(laptop.proofs()) == {"11", "12"}


def test_marks_stored_under_a_garbled_name_follow_it_when_it_is_read_rightly(tmp_path, toy):
    def download(folder):
        return zip_bytes({f"{name}/a.ipynb": solved_bytes(toy[0]) for name in (folder, "bo")})

    laptop, garbled = Laptop(tmp_path), "Zoë".encode().decode("cp437")
    write_files(tmp_path, {"class": download(garbled)})
    laptop.grade()
    laptop.mark(garbled, 1)
    write_files(tmp_path, {"class": download("ZoXX").replace(b"ZoXX", "Zoë".encode())})
    laptop.grade()
    assert laptop.proofs() == {"Zoë": 2, "bo": "is unmarked"}


def test_a_macro_from_elsewhere_in_the_notebook_reaches_the_ta_and_the_feedback(ta, toy):
    notebook = solved(toy[0], zero_sum_proof=r"So $\Ev[x] = 0$.")
    notebook["cells"].insert(1, {"cell_type": "markdown", "source": r"$\def\Ev{\mathbb{E}}$"})
    ta.take_in({"s_11_1_a.ipynb": json.dumps(notebook).encode()})
    assert "𝔼" in ta.ask("answer", student="11")["html"]
    assert "𝔼" in ta.feedback("11")
