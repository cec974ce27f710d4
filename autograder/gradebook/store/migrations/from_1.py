"""Format 1 stored notes as sentences, and read some facts back out of them."""

import hashlib
import json
import re
import sqlite3

_STRAY_FILES = "These files are not graded, but may hold answers that are lacking: "
_NO_PERMISSION = (
    " cannot be read on this machine, for lack of permission. Allow it, and grade again."
)
_ONLY_IN_EARLIER_UPLOAD = (
    " An earlier upload had it, but a new upload replaces the whole of the last."
)
_SENTENCES_WITH_MEANING = re.compile(
    rf"^{re.escape(_STRAY_FILES)}(?P<files>.*)\.$"
    rf"|(?P<file>.+?){re.escape(_NO_PERMISSION)}"
    rf"|(?P<text>.+?)(?={re.escape(_ONLY_IN_EARLIER_UPLOAD)}|$)",
    re.S,
)


def from_1_to_2(database: sqlite3.Connection) -> None:
    for student, text in database.execute("SELECT * FROM uploads").fetchall():
        origin = json.loads(text)
        if origin["system"] == "Canvas":
            origin["is_anonymous"] = origin["members"][0]["id"].startswith("anon_")
            origin["file_numbers"] = _canvas_file_numbers(database, student)
        database.execute("REPLACE INTO uploads VALUES (?,?)", [student, json.dumps(origin)])
    database.create_function("typed_notes", 1, _typed_notes)
    database.create_function("quoted_note", 1, _quoted_note)
    database.create_function("renamed_homework", 1, _renamed_homework)
    for statement in (
        "UPDATE notebooks SET note = typed_notes(note)",
        "ALTER TABLE notebooks RENAME note TO notes",
        # A public test's detail was stored in the message too.
        "UPDATE marks SET detail = '' WHERE instr(message, detail)",
        "UPDATE marks SET message = quoted_note(message)",
        "ALTER TABLE marks RENAME message TO notes",
        "UPDATE facts SET value = renamed_homework(value) WHERE name = 'homework'",
        "CREATE TABLE surroundings (student TEXT, notebook TEXT, code TEXT, macros TEXT, "
        "PRIMARY KEY (student, notebook))",
        "CREATE TABLE earlier_answers (digest TEXT PRIMARY KEY, content TEXT)",
    ):
        database.execute(statement)
    _note_items_seen(database)


def _note_items_seen(database: sqlite3.Connection) -> None:
    """Take each mark to have been given with the stored rubric in sight."""
    for (text,) in database.execute("SELECT value FROM facts WHERE name = 'homework'").fetchall():
        for question in json.loads(text)["questions"]:
            seen = [hashlib.sha256(i["text"].encode()).hexdigest()[:8] for i in question["rubric"]]
            database.execute(
                "UPDATE decisions SET value = json_set(value, '$.seen', json(?)) "
                "WHERE notebook = ? AND question = ? AND kind = 'mark' AND value != 'null'",
                [json.dumps(seen), question["notebook"], question["id"]],
            )


def _canvas_file_numbers(database: sqlite3.Connection, student: str) -> list[int]:
    """Find the numbers in the names of the files graded, or else of those that the notes name."""
    rows = database.execute("SELECT file, note FROM notebooks WHERE student = ?", [student])
    names = " ".join(file or note for file, note in rows)
    return sorted(set(map(int, re.findall(rf"(?:\b|_){re.escape(student)}_(\d{{1,18}})_", names))))


def _quoted_note(text: str) -> str:
    return json.dumps([{"kind": "QUOTED", "text": text}] if text else [])


def _typed_notes(text: str) -> str:
    """Give a kind to the three sentences that later stages act on, and quote all else."""
    notes = []
    for match in _SENTENCES_WITH_MEANING.finditer(text):
        if match["files"]:
            notes.append({"kind": "STRAY_FILES", "files": match["files"]})
        elif match["file"]:
            notes.append({"kind": "NO_PERMISSION", "file": match["file"].lstrip()})
        elif match["text"] == _ONLY_IN_EARLIER_UPLOAD:
            notes.append({"kind": "ONLY_IN_EARLIER_UPLOAD"})
        else:
            notes.append({"kind": "QUOTED", "text": match["text"].lstrip()})
    return json.dumps(notes)


def _renamed_homework(text: str) -> str:
    homework = json.loads(text)
    homework["questions"] = homework.pop("tasks")
    for question in homework["questions"]:
        # The names of an answer's variables were not stored. Only grading needs them.
        question.update(model_answer=question.pop("model"), names=[])
    return json.dumps(homework)
