"""Keep the roster. What it says of a student stays until another roster says otherwise.

Each setting, such as an extension, is logged as a decision. So settings merge as marks do, and two
copies that were told different things have a conflict, which becomes a doubt.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from autograder.gradebook.store.decisions import ROSTER, Decision, Decisions, Log, Standing, Subject
from autograder.gradebook.store.facts import Facts
from autograder.gradebook.store.settlements import (
    Doubt,
    Topic,
    doubt_on,
    subject_on_topic,
    version_of,
)
from autograder.records.people import SETTINGS, Enrolled, Roster
from autograder.records.storing import to_json
from autograder.roster.names import name_forms
from course_utils.notes import Note, NoteKind

_BLANK = Enrolled("")
# The ids by which an LMS knows a student. A roster that lacks them leaves them as they were.
_LMS_IDS = ("canvas_id", "moodle_id", "org_defined_id", "username")
# Of two times from Moodle's worksheet, the later is from the newer worksheet.
_ONLY_GROWS = "worksheet_time"


class Rosters:
    """The caller commits what these methods write."""

    def __init__(self, facts: Facts, decisions: Decisions) -> None:
        self._facts, self._decisions = facts, decisions

    def students(self) -> list[Enrolled]:
        """Give the last roster's students, with every setting that is in force."""
        return [student for student, _ in self._settled()]

    def keep_completed(self, students: Sequence[Enrolled], uploads: Iterable[str]) -> None:
        """Keep the roster as an export's worksheet completed it, so the page has its doubts too."""
        self._facts.set("completed roster", (self._version(uploads), students))

    def completed(self, uploads: Iterable[str]) -> list[Enrolled]:
        """Give that roster until the roster or the list of uploads changes, and then the plain."""
        kept = self._facts.get("completed roster", tuple[str, list[Enrolled]])
        return kept[1] if kept and kept[0] == self._version(uploads) else self.students()

    def _version(self, uploads: Iterable[str]) -> str:
        return version_of(to_json(self.students()), sorted(uploads))

    def doubts(self) -> dict[str, list[Doubt]]:
        return {student.id: doubts for student, doubts in self._settled()}

    def take_in(self, roster: Roster) -> None:
        twins = _twins_among(roster.students, self._rows())
        self._add_aliases(twins)
        standing, aliases = self._decisions.standing(""), self._aliases(roster.students)
        last_columns = self._facts.get("roster columns", list[str]) or []
        for student in roster.students:
            for setting in sorted(roster.settings_given):
                value = _value(student, setting)
                said = _said(aliases[student.id], setting, standing)
                is_repeated = (
                    setting in last_columns
                    and student.id in twins
                    and value == _value(twins[student.id], setting)
                )
                self._log(student.id, setting, value, said, is_repeated)
        rows = [_with_lms_ids(student, twins.get(student.id)) for student in roster.students]
        self._facts.set("roster", rows)
        self._facts.set("roster columns", sorted(roster.settings_given))
        if roster.assignments:
            self._facts.set("assignments", roster.assignments)

    def learn_from(self, others: Sequence[Enrolled]) -> None:
        """Take in another copy's roster. Its settings come with its decisions."""
        if not self._rows():
            self._facts.set("roster", others)
        self._add_aliases(_twins_among(self._rows(), others))

    def _log(
        self, student: str, setting: str, value: Any, said: Sequence[Decision], is_repeated: bool
    ) -> None:
        values = _values(said, setting)
        if values == [value] or (is_repeated and value in values):
            return
        if setting == _ONLY_GROWS and value <= values[0]:
            return
        ids = [decision.id for decision in said]
        # The same cell again is no news, so it cannot overrule what a merge has brought since.
        replaced = [] if is_repeated else ids
        self._decisions.take_in(Log([_row(student, setting, value, ids)], replaced))

    def _rows(self) -> list[Enrolled]:
        return self._facts.get("roster", list[Enrolled]) or []

    def _aliases(self, rows: Sequence[Enrolled]) -> dict[str, set[str]]:
        """Give each student's id, with the ids under which other rosters listed them."""
        stored = self._facts.get("roster aliases", dict[str, list[str]]) or {}
        taken = {row.id for row in rows}
        return {row.id: {row.id} | (set(stored.get(row.id, [])) - taken) for row in rows}

    def _add_aliases(self, twins: dict[str, Enrolled]) -> None:
        stored = self._facts.get("roster aliases", dict[str, list[str]]) or {}
        for student, twin in twins.items():
            if student != twin.id:
                known = {twin.id, *stored.get(twin.id, []), *stored.get(student, [])}
                stored[student] = sorted(known)
        self._facts.set("roster aliases", stored)

    def _settled(self) -> Iterator[tuple[Enrolled, list[Doubt]]]:
        rows, standing = self._rows(), self._decisions.standing("")
        aliases = self._aliases(rows)
        for row in rows:
            settings: dict[str, Any] = {}
            doubts = []
            for setting in SETTINGS:
                value, *others = _values(_said(aliases[row.id], setting, standing), setting)
                if others:
                    doubts.append(_disagreement(row.id, setting, [value, *others], standing))
                    (value,) = doubts[-1].choice or [value]
                settings[setting] = tuple(value) if isinstance(value, list) else value
            yield replace(row, **settings), doubts


def _disagreement(student: str, setting: str, values: list[Any], standing: Standing) -> Doubt:
    note = Note(NoteKind.ROSTERS_DISAGREE, setting=setting.replace("_", " "))
    subject = subject_on_topic(student, Topic.ROSTER, setting)
    # Each is in a list, since a value may be None, and a choice of None means something else.
    choices = [[value] for value in values]
    version = version_of(values)
    return doubt_on(
        Topic.ROSTER, subject, version, (note,), standing, choices=choices, can_accept=False
    )


def _value(student: Enrolled, setting: str) -> Any:
    """Give a setting as JSON holds it."""
    value = getattr(student, setting)
    if type(value) is int:
        return float(value)
    return list(value) if isinstance(value, tuple) else value


def _said(ids: Iterable[str], setting: str, standing: Standing) -> list[Decision]:
    subjects = (Subject("", setting, ROSTER, student) for student in sorted(ids))
    return [decision for subject in subjects for decision in standing.get(subject, [])]


def _values(said: Sequence[Decision], setting: str) -> list[Any]:
    """List the different values that stand. Where no roster gave one, it is a blank cell's."""
    texts = sorted({json.dumps(decision.value) for decision in said})
    if setting == _ONLY_GROWS:
        texts = texts[-1:]
    return list(map(json.loads, texts)) or [_value(_BLANK, setting)]


def _row(
    student: str, setting: str, value: Any, after: Sequence[str]
) -> tuple[str, str, str, str, str, str, str, str]:
    """Make a row of the log. Two copies that read the same rosters make the same decisions."""
    key = f"roster-{version_of(student, setting, value, sorted(after))}"
    now = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}"
    return key, "", setting, ROSTER, student, json.dumps(value), "the roster", now


def settings_as_decisions(students: Iterable[Enrolled]) -> Log:
    """Log the settings of a roster that an earlier release stored."""
    rows = [
        _row(student.id, setting, _value(student, setting), [])
        for student in students
        for setting in SETTINGS
        if _value(student, setting) != _value(_BLANK, setting)
    ]
    return Log(rows, [])


def _with_lms_ids(student: Enrolled, earlier: Enrolled | None) -> Enrolled:
    if not earlier:
        return student
    ids: dict[str, Any] = {n: getattr(student, n) or getattr(earlier, n) for n in _LMS_IDS}
    return replace(student, **ids)


def _twins_among(students: Sequence[Enrolled], others: Sequence[Enrolled]) -> dict[str, Enrolled]:
    """Find each student's row on another roster: by their id, another id or else their name."""
    by_id = {other.id: other for other in others}
    twins = {student.id: by_id[student.id] for student in students if student.id in by_id}
    for keys_of in (_all_ids, _spellings_of_name):
        taken = {twin.id for twin in twins.values()}
        ours, theirs = defaultdict(list), defaultdict(list)
        for student in (student for student in students if student.id not in twins):
            for key in keys_of(student):
                ours[key].append(student)
        for other in (other for other in others if other.id not in taken):
            for key in keys_of(other):
                theirs[key].append(other)
        for key, found in ours.items():
            if len(found) == len(theirs[key]) == 1:
                twins.setdefault(found[0].id, theirs[key][0])
    return twins


def _all_ids(student: Enrolled) -> set[str]:
    return {key.casefold().lstrip("0") for key in (student.id, *student.other_ids)}


def _spellings_of_name(student: Enrolled) -> set[str]:
    return name_forms(student.name)
