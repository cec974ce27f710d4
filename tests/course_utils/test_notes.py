from pathlib import Path

import pytest

from course_utils.errors import UserError
from course_utils.notes import Note, NoteKind, notes_from_json, notes_to_json

# One line for each kind that a gradebook may hold: its name, then the names of its facts.
STORED = Path(__file__).with_name("stored_notes.txt").read_text(encoding="utf-8").splitlines()


def test_every_stored_kind_can_still_be_shown_from_the_facts_that_it_was_given():
    for name, *facts in map(str.split, STORED):
        assert str(Note(NoteKind[name], **dict.fromkeys(facts, 1))), name


def test_a_note_comes_back_from_json_with_its_inner_notes_and_lists():
    outcome = Note(NoteKind.WOULD_SCORE, score=1.5, max_score=4)
    notes = (
        Note(NoteKind.VERSION_ELSEWHERE, cell=3, outcome=outcome),
        Note(NoteKind.STRAY_FILES, files=["a.py", "é.pdf"]),
    )
    assert notes_from_json(notes_to_json(notes)) == notes
    assert "would" not in notes_to_json(notes)


def test_a_students_text_stays_text():
    note = Note(NoteKind.QUOTED, text="{kind} \x1b[2J\ud800\nend")
    assert str(*notes_from_json(notes_to_json([note]))) == "{kind}  [2J \nend"


def test_a_long_list_is_cut_short():
    assert "0, 1, 2, 3, 4 and 2 more" in str(Note(NoteKind.STRAY_FILES, files=list("0123456")))


def test_a_kind_from_a_newer_release_asks_for_an_upgrade():
    with pytest.raises(UserError, match="Upgrade"):
        notes_from_json('[{"kind": "NOT_INVENTED_YET"}]')
