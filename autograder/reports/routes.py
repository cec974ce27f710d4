"""Decide whether an LMS would hand a feedback page to its owner, and to nobody else."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from autograder.gradebook.marks.results import Result
from autograder.lms import canvas, moodle
from autograder.records.people import Enrolled, Person
from autograder.records.uploads import Origin
from autograder.roster.matching import is_named
from autograder.roster.names import may_name_a_group
from autograder.text import normalized

PAGE = "feedback.html"
_WHOLE_GROUP = "Canvas could give one member's page to a whole group"
_MEMBER_WAITS = "a group's page would also reach a member whose marks are not final"
_NO_WORKSHEET = (
    "Moodle numbers teams and students alike. For a zip, give the assignment's grading worksheet "
    "as --worksheet"
)
_NUMBER_CLASHES = "some versions of Moodle could take the team's number for another student's"


@dataclass(frozen=True)
class Route:
    """A file in the zip that an LMS takes back."""

    system: str
    path: str
    reaches_a_group: bool = False


class Routes:
    def __init__(
        self, uploads: Mapping[str, Origin], results: Sequence[Result], listed: Sequence[Enrolled]
    ) -> None:
        """`listed` are the students of the roster and of Moodle's worksheet."""
        self._uploads, self._listed_ids = uploads, {student.id for student in listed}
        self._participants = {student.moodle_id: student for student in listed if student.moodle_id}
        self._waiting = {result.person.upload for result in results if result.why_withheld}
        self._authors: dict[str, list[Enrolled]] = defaultdict(list)
        for result in results:
            self._authors[result.person.upload].append(result.person.enrolled)
        # Where Canvas grades a group's members individually, it sends each one's copy of a file.
        named = [origin for origin in uploads.values() if not origin.is_anonymous]
        anonymous = [origin for origin in uploads.values() if origin.is_anonymous]
        self._has_groups = _share_a_file(named) or _share_a_file(anonymous)
        self._has_groups |= any(self._is_groups(r.person) for r in results if r.person.upload)
        # Why pages go by email and not through their LMS, with the number of students.
        self.diverted: Counter[str] = Counter()

    def through_lms(self, result: Result) -> Route | None:
        """Find a safe route through the student's LMS, if there is one."""
        origin = self._uploads.get(result.person.upload)
        if not origin or origin.system not in (canvas.NAME, moodle.NAME):
            return None
        is_groups, member = self._is_groups(result.person), origin.members[0]
        if origin.system == canvas.NAME:
            path = _canvas_path(result, origin)
            risk = "" if is_groups else self._risk_on_canvas(result.person, origin)
        else:
            path = moodle.feedback_path(member.name, member.id, PAGE)
            risk = self._risk_for_a_team(result) if is_groups else self._risk_on_moodle(result)
        if result.person.upload in self._waiting:
            risk = _MEMBER_WAITS
        if risk:
            self.diverted[risk] += 1
        return Route(origin.system, path, is_groups) if path and not risk else None

    def _is_groups(self, person: Person) -> bool:
        """Tell whether the upload bears the name of this person's group."""
        name, group = self._uploads[person.upload].members[0].name, person.enrolled.group
        return bool(name) and normalized(name) == normalized(group)

    def _risk_on_canvas(self, person: Person, origin: Origin) -> str:
        """Canvas gives a file to the whole group, even where it grades members individually."""
        who, name = person.enrolled, origin.members[0].name
        is_doubtful = self._has_groups or who.group or may_name_a_group(name, who.name, [])
        return _WHOLE_GROUP if is_doubtful else ""

    def _risk_on_moodle(self, result: Result) -> str:
        """A folder's number is known to be a student's only if a listed student has its name."""
        who, member = result.person.enrolled, self._uploads[result.person.upload].members[0]
        if self._has_groups:
            return _NUMBER_CLASHES
        student = self._participants.get(member.id, who if who.id in self._listed_ids else None)
        is_known = student and student.name and member.id.isdigit() and is_named(member, student)
        return "" if is_known else _NO_WORKSHEET

    def _risk_for_a_team(self, result: Result) -> str:
        """Recent versions of Moodle read a team's number as such, older ones as a student's."""
        upload = result.person.upload
        number = self._uploads[upload].members[0].id
        team = {who.moodle_id for who in self._authors[upload]}
        if not team <= self._participants.keys():
            return _NO_WORKSHEET
        is_anothers = number in self._participants and number not in team
        # Those who are in no team share a folder with no number.
        return _NUMBER_CLASHES if is_anothers or not number.isdigit() else ""


def _share_a_file(origins: Sequence[Origin]) -> bool:
    numbers = [number for origin in origins for number in set(origin.file_numbers)]
    return len(set(numbers)) < len(numbers)


def _canvas_path(result: Result, origin: Origin) -> str:
    """Answer a file that the student gave Canvas: a zip if there is one, or a notebook."""
    files = sorted(graded.file.partition("/")[0] for graded in result.notebooks)
    names = [canvas.feedback_name(file, origin) for file in files]
    return next((n for end in (".zip", ".ipynb") for n in names if n.lower().endswith(end)), "")
