"""Formats 1 and 2 put a hidden test's whole error into the notes, which students read."""

import builtins
import json
import re
import sqlite3
from typing import Any

_HIDDEN_TEST = re.compile(r"(Hidden test \(.*?\): )(.*)", re.S)
_RAISED = re.compile(r"(`\w+` raised )(\w*)")
_PLACE = re.compile(r"^at cell \d{1,6}, line \d{1,6}(?=:)", re.M)
_HANG_OR_CRASH = re.compile(r"`\w+` (ran for|did not finish|used more|(ended|crashed) Python) .*")
_UNEXPECTED = "The result is not what was expected."
# What release 0.1.0 wrote below a verdict, in the same note.
_GRADED_CELL = re.compile(r"^The answer graded is the one in cell \d+", re.M)
_ERROR_MESSAGE = re.compile(r"(`\) raised )(\w*).*", re.S)
_KNOWN_ERRORS = {*dir(builtins), "LinAlgError"}


def move_hidden_inputs_to_detail(database: sqlite3.Connection) -> None:
    """Leave only an error's type and line in each mark's notes. The whole text goes to `detail`."""
    rows = database.execute("SELECT rowid, notes, detail, diagnosis FROM marks").fetchall()
    for row, stored, detail, diagnosis in rows:
        notes, withheld = json.loads(stored), []
        for note in notes:
            for fact, safe in _safe_facts(note, diagnosis).items():
                if safe != note[fact]:
                    withheld.append(note[fact])
                    note[fact] = safe
        if withheld:
            database.execute(
                "UPDATE marks SET notes = ?, detail = ? WHERE rowid = ?",
                [json.dumps(notes), "\n".join([*withheld, detail]).strip(), row],
            )


def _safe_facts(note: dict[str, Any], diagnosis: str) -> dict[str, str]:
    """Give each fact of a note that could hold a hidden input, in a form that cannot."""
    if note["kind"] == "HIDDEN_TEST_FAILED":
        return {"verdict": _safe_verdict(note["verdict"], diagnosis)}
    if note["kind"] in ("CAUSED_BY", "SET_AGAIN_AFTER_ERROR"):
        return {"failure": _without_error_message(note["failure"])}
    if note["kind"] in ("QUOTED", "QUOTED_DOUBT"):
        return {"text": _safe_message(note["text"], diagnosis)}
    return {}


def _safe_message(message: str, diagnosis: str) -> str:
    """Do the same for release 0.1.0, which stored all of a mark's notes as one text."""
    hidden = _HIDDEN_TEST.match(message)
    if not hidden:
        return message
    verdict, rest = hidden[2], ""
    later_notes = list(_GRADED_CELL.finditer(verdict))
    if later_notes:
        start = later_notes[-1].start()
        verdict, rest = verdict[:start].rstrip("\n"), "\n" + verdict[start:]
    return hidden[1] + _safe_verdict(verdict, diagnosis) + _without_error_message(rest)


def _safe_verdict(verdict: str, diagnosis: str) -> str:
    lines = [_UNEXPECTED]
    raised = _RAISED.match(verdict)
    if raised:
        lines = [raised[1] + _safe_error_type(raised[2]), *_PLACE.findall(verdict)[-1:]]
    elif _HANG_OR_CRASH.fullmatch(verdict):
        return verdict
    if diagnosis:
        # The author's advice comes last, after anything that the error said.
        _, cause, advice = verdict.rpartition(f"\nLikely cause: {diagnosis}.")
        if cause:
            lines.append(cause.lstrip() + advice)
    return "\n".join(lines)


def _without_error_message(failure: str) -> str:
    return _ERROR_MESSAGE.sub(lambda match: match[1] + _safe_error_type(match[2]), failure)


def _safe_error_type(error_type: str) -> str:
    return error_type if error_type in _KNOWN_ERRORS else "an error"
