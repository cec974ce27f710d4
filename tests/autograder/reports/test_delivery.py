"""Feedback in the form that each system takes back. The readers follow each system's source."""

import email
import email.policy
import io
import re
import zipfile
from datetime import UTC, datetime, timedelta

import nbformat
import pytest

from autograder.lms import canvas
from autograder.records.uploads import Member, Origin
from autograder.release.packing import zip_bytes
from tests.classroom import stops
from tests.support import add_settings, not_on_windows


def send(ta, *options):
    run = ta.run("export", "--to", "feedback", "--allow-unfinished", *options)
    assert run.exit_code == 0, run.output
    return ta.results / "feedback_to_send", run.output


def unzipped(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def as_canvas_reads(name):
    """The user and the attachment: the first two parts that are numbers."""
    return tuple(part for part in name.split("_") if part.isdigit())[:2]


def as_moodle_reads(path):
    _, participant, *plugin, rest = path.split("/")[0].split("_", 4)
    assert (plugin, rest) == (["assignsubmission", "file"], "")
    return participant


def test_canvas_gets_each_page_in_the_form_of_the_upload_and_the_absent_get_drafts(ta, work):
    files = {
        "liada_LATE_11_501_hand_in.zip": zip_bytes({"a.ipynb": work()}),
        "ekbo_12_502_1_spread.ipynb": work(),
    }
    roster = "id,name,email\n11,Ada Li,\n12,Bo Ek,\n13,Çy Oh,cy@example.edu\n14,Di Wu,\n"
    ta.take_in(files, roster=roster)
    folder, output = send(ta)
    sent = {as_canvas_reads(name): data for name, data in unzipped(folder / "canvas.zip").items()}
    assert sent.keys() == {("11", "501"), ("12", "502")}
    assert b"<b>Ada Li</b>" in unzipped(io.BytesIO(sent["11", "501"]))["feedback.html"]
    nbformat.validate(notebook := nbformat.reads(sent["12", "502"].decode(), 4))
    assert "<b>Bo Ek</b>" in notebook.cells[0].outputs[0].data["text/html"]
    assert sorted(file.name for file in (folder / "emails").iterdir()) == ["13.eml", "14.eml"]
    data = (folder / "emails" / "13.eml").read_bytes()
    draft = email.message_from_bytes(data, policy=email.policy.default)
    assert draft["To"] == "cy@example.edu"
    assert "<b>Çy Oh</b>" in next(draft.iter_attachments()).get_content()
    assert re.search(r"no address.*: 1\n  14", output)


def test_a_canvas_group_gets_one_page_with_nothing_of_one_members(ta, work):
    roster = "id,name,group,excused\n11,Ada Li,Team A,yes\n12,Bo Ek,Team A,\n"
    ta.take_in({"teama_11_501_a.ipynb": work()}, roster=roster)
    (page,) = unzipped(send(ta)[0] / "canvas.zip").values()
    assert b"group's work" in page and not re.search(b"Ada|Bo Ek|excused", page)


def drafts_in(folder):
    """The name on each draft's page, by its address."""
    files = (folder / "emails").glob("*.eml")
    drafts = [email.message_from_bytes(f.read_bytes(), policy=email.policy.default) for f in files]
    pages = {draft["To"]: next(draft.iter_attachments()).get_content() for draft in drafts}
    return {to: re.search(r"for <b>(.*?)</b>", page)[1] for to, page in pages.items()}


def test_a_canvas_group_that_is_graded_individually_gets_its_pages_by_email(ta, work):
    roster = "id,name,email\n11,Ada Li,a@x.edu\n12,Bo Ek,b@x.edu\n13,Cy Oh,c@x.edu\n"
    # Cy's partner may be in a section that this download lacks.
    names = ("liada_11_501_a.ipynb", "ekbo_12_501_a.ipynb", "ohcy_13_502_a.ipynb")
    ta.take_in(dict.fromkeys(names, work()), roster=roster)
    folder, output = send(ta)
    assert not list(folder.glob("*.zip")) and "to a whole group. Students: 3." in output
    assert drafts_in(folder) == {"a@x.edu": "Ada Li", "b@x.edu": "Bo Ek", "c@x.edu": "Cy Oh"}


@pytest.mark.parametrize(
    "name", ["liada_11_501_..\\..\\a.ipynb", "liada_11_501_C:\\a\n.ipynb", "li_1_11_501_a.ipynb"]
)
def test_a_students_file_name_is_made_harmless(name):
    origin = Origin("Canvas", (Member("11"),), file_numbers=(11, 501))
    safe = canvas.feedback_name(name, origin)
    assert re.fullmatch(r"\w+\.ipynb", safe)
    assert as_canvas_reads(safe) == as_canvas_reads(name)


@not_on_windows
def test_canvass_zip_holds_no_path(ta, work):
    ta.take_in({"liada_11_501_..\\..\\a.ipynb": work()})
    assert list(unzipped(send(ta)[0] / "canvas.zip")) == ["liada_11_501_____a.ipynb"]


TEAMS = (
    "Identifier,Full name,Email address,Group,Grade,Maximum grade\n"
    "Participant 3,Ada Li,a@x.edu,Owls,,10\nParticipant 4,Bo Ek,b@x.edu,Owls,,10\n"
    "Participant 9,Cy Oh,c@x.edu,Bats,,10\n"
)


@pytest.mark.parametrize("as_roster", [True, False])
def test_a_moodle_team_gets_its_page_under_a_number_that_is_no_one_elses(ta, work, as_roster):
    # An older Moodle would take Bats' number for Ada's.
    files = {f"{team}_assignsubmission_file/a.ipynb": work() for team in ("Owls_70", "Bats_3")}
    ta.take_in(files, roster=TEAMS if as_roster else None)
    folder, _ = send(ta, *([] if as_roster else ["--worksheet", ta.save("sheet.csv", TEAMS)]))
    ((path, page),) = unzipped(folder / "moodle.zip").items()
    assert as_moodle_reads(path) == "70"
    assert b"group's work" in page and not re.search(b"Ada Li|Bo Ek", page)
    assert drafts_in(folder) == {"c@x.edu": "Cy Oh"}


@pytest.mark.parametrize("roster", [None, "id,name,group\na,Ada Li,Owls\nb,Bo Ek,Owls\n"])
def test_without_a_worksheet_nothing_that_may_be_a_teams_goes_to_moodle(ta, work, roster):
    ta.take_in({"Owls_70_assignsubmission_file/a.ipynb": work()}, roster=roster)
    folder, output = send(ta)
    assert not list(folder.glob("*.zip")) and "as --worksheet" in output


@pytest.mark.parametrize("roster", [None, "id,name\na,Ada Li\nc,Cy O_h\n"])
def test_moodle_gets_the_numbers_of_students_who_are_listed(ta, work, roster):
    files = {f"{name}_assignsubmission_file/a.ipynb": work() for name in ("Ada Li_3", "Cy O_h_9")}
    ta.take_in(files, roster=roster)
    sheet = "Identifier,Name,Grade,Maximum grade\nParticipant 3,Ada Li,,9\nParticipant 9,Cy O_h,,9"
    folder, _ = send(ta, *([] if roster else ["--worksheet", ta.save("sheet.csv", sheet)]))
    pages = unzipped(folder / "moodle.zip")
    names = {as_moodle_reads(n): re.search(rb"for <b>(.*?)</b>", p)[1] for n, p in pages.items()}
    assert names == {"3": b"Ada Li", "9": b"Cy O_h"}


@pytest.mark.parametrize(
    ("system", "name"),
    [("moodle", "S {0}_{0}_assignsubmission_file/a.ipynb"), ("canvas", "s{0}_{0}_50{0}_a.zip")],
)
def test_a_large_zip_comes_in_parts(ta, work, monkeypatch, system, name):
    data = zip_bytes({"a.ipynb": work()}) if system == "canvas" else work()
    ta.take_in({name.format(n): data for n in "123"}, roster="id,name\n1,S 1\n2,S 2\n3,S 3\n")
    whole = send(ta)[0] / f"{system}.zip"
    names, limit = sorted(unzipped(whole)), whole.stat().st_size * 0.9
    monkeypatch.setattr("autograder.reports.delivery._PART_SIZE", limit)
    folder, output = send(ta)
    parts = sorted(folder.glob("*.zip"))
    assert len(parts) > 1 and not whole.exists()
    assert all(part.stat().st_size < limit and part.name in output for part in parts)
    assert sorted(name for part in parts for name in unzipped(part)) == names


@pytest.mark.parametrize(
    ("days_ago", "bo", "words"),
    [
        (-1, ",", "is not due until"),
        (2, "3,", "extension of bo has not ended"),
        (None, "3,", "no [deadline]"),
        (2, "1,", ""),
        (2, "3,yes", ""),
    ],
)
def test_no_hint_leaves_while_anyone_can_hand_in(ta, work, toy_copy, days_ago, bo, words):
    if days_ago:
        due = datetime.now(UTC) - timedelta(days=days_ago)
        add_settings(toy_copy, f'[deadline]\ndue = {due:%Y-%m-%dT%H:%M:00}\ntime_zone = "UTC"')
    roster = f"id,extension,excused\nada,,\nbo,{bo}\n"
    ta.take_in({"ada/a.ipynb": work(), "bo/a.ipynb": work()}, roster=roster, course=toy_copy)
    for options in ([], ["--allow-unfinished"], ["--hide-missed", "--release", "hidden"]):
        run = ta.export("feedback", *options)
        assert stops(run, words) if words else run.exit_code == 0
    assert (ta.results / "feedback").exists() == (not words)
    assert ta.export("feedback", "--hide-missed").exit_code == 0


def test_a_shared_address_and_an_unmatched_upload_get_nothing(ta, work):
    roster = "id,email\nada,us@example.edu\nbo,US@example.edu\n"
    ta.take_in({f"{name}/a.ipynb": work() for name in ("ada", "bo", "who")}, roster=roster)
    folder, output = send(ta)
    drafts = [email.message_from_bytes(f.read_bytes()) for f in (folder / "emails").iterdir()]
    assert [draft["To"] for draft in drafts] == [None, None]
    assert "who matches no one" in output
