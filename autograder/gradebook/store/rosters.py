"""Keep the roster. What it says of a student stays until another roster says otherwise.

Each setting, such as an extension, is logged as a decision. So settings merge as marks do, and two
copies that were told different things have a conflict, which becomes a doubt.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from autograder.gradebook.store.decision_kinds import ROSTER, Setting, Settlement
from autograder.gradebook.store.decisions import (
    Decision,
    Decisions,
    Log,
    LogRow,
    Standing,
    Subject,
    new_row,
    values_of,
)
from autograder.gradebook.store.facts import Facts
from autograder.gradebook.store.settlements import (
    agreed_choice,
    in_force,
    subject_on_topic,
    version_of,
)
from autograder.records.names import name_forms
from autograder.records.people import SETTINGS, Enrolled, Roster
from autograder.records.storing import to_json

_BLANK_ROW = Enrolled("")
# Of two values of this setting, the later time is from the newer worksheet. They never conflict.
_WORKSHEET_TIME = "worksheet_time"


@dataclass(frozen=True)
class Disagreement:
    """Rosters gave a student different values of one setting."""

    student_id: str
    name: str
    values: list[Setting]

    @property
    def subject(self) -> Subject[Settlement]:
        return subject_on_topic(self.student_id, f"roster {self.name}")

    @property
    def version(self) -> str:
        return version_of(self.values)


class Rosters:
    def __init__(self, facts: Facts, decisions: Decisions) -> None:
        self._facts = facts
        self._decisions = decisions

    def students(self) -> list[Enrolled]:
        """Give the last roster's students, with every setting that is in force."""
        return self._read()[0]

    def disagreements(self) -> list[Disagreement]:
        return self._read()[1]

    def _read(self) -> tuple[list[Enrolled], list[Disagreement]]:
        rows = self._facts.roster.get()
        standing = self._decisions.standing(notebook="")
        aliases = self._aliases(rows)
        students, disagreements = [], []
        for row in rows:
            settings: dict[str, Any] = {}
            for name in SETTINGS:
                values = _distinct_values(name, _decisions_on(name, aliases[row.id], standing))
                settings[name] = values[0].value
                if len(values) > 1:
                    rivals = Disagreement(row.id, name, values)
                    disagreements.append(rivals)
                    choice = agreed_choice(in_force(rivals.subject, rivals.version, standing))
                    if isinstance(choice, Setting):
                        settings[name] = choice.value
            students.append(replace(row, **settings))
        return students, disagreements

    def keep_completed(self, students: Sequence[Enrolled], uploads: Iterable[str]) -> None:
        """Keep the roster as an export's worksheet completed it, so the page has its doubts too."""
        version = version_of(self.students(), sorted(uploads))
        self._facts.completed_roster.set((version, list(students)))

    def completed(self, uploads: Iterable[str]) -> list[Enrolled]:
        """Give the completed roster, unless the roster or the uploads have changed since."""
        students = self.students()
        version, completed = self._facts.completed_roster.get() or ("", [])
        is_current = version and version == version_of(students, sorted(uploads))
        return completed if is_current else students

    def take_in(self, roster: Roster) -> None:
        earlier_rows = _same_students(roster.students, self._facts.roster.get())
        self._add_aliases(earlier_rows)
        aliases = self._aliases(roster.students)
        standing = self._decisions.standing(ROSTER)
        earlier_columns = self._facts.roster_columns.get()
        rows = []
        for student in roster.students:
            earlier = earlier_rows.get(student.id)
            rows.append(student.with_lms_ids_of(earlier) if earlier else student)
            for name in sorted(roster.settings_given):
                value = _setting(student, name)
                was_given = earlier and name in earlier_columns and _setting(earlier, name)
                decisions = _decisions_on(name, aliases[student.id], standing)
                self._log(student.id, name, value, decisions, is_repeated=value == was_given)
        self._facts.roster.set(rows)
        self._facts.roster_columns.set(sorted(roster.settings_given))
        if roster.assignments:
            self._facts.lms_assignments.set(roster.assignments)

    def learn_from(self, others: list[Enrolled]) -> None:
        """Take in another copy's roster. Its settings come with its decisions."""
        if not self._facts.roster.get():
            self._facts.roster.set(others)
        self._add_aliases(_same_students(self._facts.roster.get(), others))

    def _log(
        self,
        student_id: str,
        name: str,
        value: Setting,
        standing: Sequence[Decision[Setting]],
        is_repeated: bool,
    ) -> None:
        """Log a setting, if it is news. `is_repeated` means that the last roster gave it too."""
        values = _distinct_values(name, standing)
        if values == [value] or (is_repeated and value in values):
            return
        if name == _WORKSHEET_TIME and str(value.value) <= str(values[0].value):
            return
        ids = [decision.id for decision in standing]
        # The same cell again is no news, so it cannot overrule what a merge has brought since.
        replaced = [] if is_repeated else ids
        self._decisions.take_in(Log([_log_row(student_id, name, value, ids)], replaced))

    def _aliases(self, rows: Sequence[Enrolled]) -> dict[str, set[str]]:
        """Give each student's id, with the ids under which other rosters listed them."""
        stored = self._facts.roster_aliases.get()
        taken = {row.id for row in rows}
        return {row.id: {row.id} | (set(stored.get(row.id, [])) - taken) for row in rows}

    def _add_aliases(self, other_rows: dict[str, Enrolled]) -> None:
        aliases = dict(self._facts.roster_aliases.get())
        for student_id, other in other_rows.items():
            if student_id != other.id:
                ids = {other.id, *aliases.get(other.id, []), *aliases.get(student_id, [])}
                aliases[student_id] = sorted(ids)
        self._facts.roster_aliases.set(aliases)


def settings_as_decisions(students: Iterable[Enrolled]) -> list[LogRow]:
    """Log the settings of a roster that an earlier release stored."""
    return [
        _log_row(student.id, name, _setting(student, name), [])
        for student in students
        for name in SETTINGS
        if _setting(student, name) != _setting(_BLANK_ROW, name)
    ]


def _setting(student: Enrolled, name: str) -> Setting:
    value = getattr(student, name)
    # 2 and 2.0 days are the same setting, and so must be the same JSON.
    return Setting(float(value) if type(value) is int else value)


def _decisions_on(name: str, ids: Iterable[str], standing: Standing) -> list[Decision[Setting]]:
    subjects = [Subject("", name, ROSTER, student_id) for student_id in sorted(ids)]
    return [decision for subject in subjects for decision in standing.on(subject)]


def _distinct_values(name: str, decisions: Sequence[Decision[Setting]]) -> list[Setting]:
    """List the values that stand. Where no roster gave one, it is that of a blank cell."""
    values = list(set(values_of(decisions))) or [_setting(_BLANK_ROW, name)]
    if len(values) > 1:
        values.sort(key=to_json)
    return values[-1:] if name == _WORKSHEET_TIME else values


def _log_row(student_id: str, name: str, value: Setting, after: Sequence[str]) -> LogRow:
    """Two copies that read the same rosters make the same decisions, with the same ids."""
    decision_id = f"roster-{version_of(student_id, name, value, sorted(after))}"
    return new_row(decision_id, Subject("", name, ROSTER, student_id), value, "the roster")


def _same_students(students: Sequence[Enrolled], others: Sequence[Enrolled]) -> dict[str, Enrolled]:
    """Find each student's row on another roster: by their id, another id or else their name."""
    by_id = {other.id: other for other in others}
    matches = {student.id: by_id[student.id] for student in students if student.id in by_id}
    for keys_of in (_all_ids, _spellings_of_name):
        taken = {match.id for match in matches.values()}
        ours = _rows_by_key([row for row in students if row.id not in matches], keys_of)
        theirs = _rows_by_key([row for row in others if row.id not in taken], keys_of)
        for key, rows in ours.items():
            if len(rows) == len(theirs[key]) == 1:
                matches.setdefault(rows[0].id, theirs[key][0])
    return matches


def _rows_by_key(
    rows: Sequence[Enrolled], keys_of: Callable[[Enrolled], set[str]]
) -> defaultdict[str, list[Enrolled]]:
    by_key = defaultdict(list)
    for row in rows:
        for key in keys_of(row):
            by_key[key].append(row)
    return by_key


def _all_ids(student: Enrolled) -> set[str]:
    return {key.casefold().lstrip("0") for key in (student.id, *student.other_ids)}


def _spellings_of_name(student: Enrolled) -> set[str]:
    return name_forms(student.name)
