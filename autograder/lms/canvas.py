"""Canvas: its download, its gradebook as a roster, the file that it imports, and its feedback."""

import io
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar

from autograder.lms.downloads import if_most_are, is_loose_file
from autograder.lms.exports import PAGE_NAME, Export, Grade, GradeFile, Route
from autograder.lms.system import Cells, System
from autograder.records.names import group_key, may_name_a_group
from autograder.records.people import Enrolled
from autograder.records.uploads import Entries, Member, Origin, Upload
from autograder.spreadsheets import Rows, guarded_csv, read_points
from autograder.text import normalized
from course_utils.notes import Note, NoteKind
from course_utils.text import printable

# A download is loose files such as liada_LATE_12_503_hand_in.zip: name, user id and file number.
# A longer number than 18 digits is not Canvas's own, and may be too long to convert.
_FILE = r"_(?:(?:(?P<number>\d{1,18})|\d+)_.+|text\.html|link\.html)"
# Unlike \w, this takes the combining marks that Canvas keeps: accents, and Hindi's vowel signs.
_LETTER = r"[0-9A-Za-z_\x80-\U0010ffff]"
# A name may end in a short number, as team_1 does.
_NAME = rf"(?P<name>{_LETTER}*?(?:_\d{{1,2}}(?=_\d{{3,}}_[1-9]\d{{2,}}_))?)"
_NAMED = re.compile(rf"{_NAME}_(?P<late>LATE_)?(?P<id>\d+){_FILE}", re.S)
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<id>anon_[0-9A-Za-z]{{5}}){_FILE}", re.S)

# A second upload of helper.py becomes helper-1.py.
_REPEAT_NUMBER = re.compile(r"-\d{1,2}(?=\.\w+$)")
_POINTS_ROW = "Points Possible"
_ASSIGNMENT_HEADING = re.compile(r".+ \(\d+\)")
_EXCUSED = "EX"
# The imported file says what its grades are out of, so any number will do.
_DEFAULT_POINTS = 100
_LONGEST_FILE_NAME = 60
_WHOLE_GROUP = "Canvas could give one member's page to a whole group"


class Canvas(System):
    name = "Canvas"
    flags_late_uploads = True
    has_internal_numbers = True
    gives_groups_a_members_id = True
    id_headings = ("canvasid", "canvasuserid")
    export_options: ClassVar[Mapping[str, str]] = {
        "--assignment": "",
        "--out-of": f"If the roster has none, Canvas gets {_DEFAULT_POINTS}.",
    }

    # The download

    def recognises_name(self, name: str) -> bool:
        return bool(_match(name))

    def recognised_entries(self, entries: Entries) -> Entries:
        recognised = if_most_are(
            lambda name: is_loose_file(entries[name]) and self.recognises_name(name), entries
        )
        members = _matches_by_member(recognised)
        # In ada_2026_10_hw.zip and bo_2026_10_hw.zip, the number is a year and not an id.
        ids_are_distinct = len({member.id for member in members}) == len(members)
        return recognised if ids_are_distinct else {}

    def read_uploads(self, entries: Entries) -> list[Upload]:
        """Canvas sends only the latest attempt, under a group's name where there are groups."""
        uploads = []
        for member, matches in _matches_by_member(entries).items():
            origin = Origin(
                self.name,
                (member,),
                flagged_late=bool(matches[0]["late"]),
                is_anonymous=matches[0].re is _ANONYMOUS,
                file_numbers=tuple(int(match["number"]) for match in matches if match["number"]),
            )
            files = [entries[match.string][0] for match in matches]
            uploads.append(Upload(member.id, files, origin))
        return uploads

    def uploaded_names(self, name: str) -> list[str]:
        match = _match(name)
        if not (match and match["number"]):
            return [name]
        uploaded = name[match.end("number") + 1 :]
        return [uploaded, _REPEAT_NUMBER.sub("", uploaded)]

    def former_keys(self, upload: Upload) -> set[str]:
        """A file whose name was not recognised as Canvas's was a student of its own."""
        return {file.name.rpartition(".")[0] for file in upload.files}

    def name_in_download(self, author: Member, is_late: bool, number: int, file_name: str) -> str:
        """Name a file as Canvas would, for a generated class."""
        late = "LATE_" if is_late else ""
        return f"{normalized(author.name)}_{late}{author.id}_{number}_{file_name}"

    # The roster

    def recognises_heading(self, heading: str, header: Sequence[str]) -> bool:
        if "canvasgroupid" in header and normalized(heading) in ("canvasgroupid", "groupid"):
            return True
        # In a TA's own table, "Extension (2)" is a second column of extensions.
        is_numbered_copy = re.fullmatch(r"\w+ \(\d\)", heading) and not _is_gradebook(header)
        return bool(_ASSIGNMENT_HEADING.fullmatch(heading)) and not is_numbered_copy

    def is_extra_row(self, row: Sequence[str], header: Sequence[str], names_someone: bool) -> bool:
        """The gradebook has a row of points, and may have one of posting policies."""
        return _is_points_row(row) or (not names_someone and _is_gradebook(header))

    def is_test_student(self, name: str) -> bool:
        return normalized(name) in ("studenttest", "teststudent")

    def assignment_points(self, headings: Sequence[str], rows: Rows) -> dict[str, float]:
        points_row = next(filter(_is_points_row, rows), [])
        return {
            heading: read_points(text)
            for heading, text in zip(headings, points_row, strict=False)
            if _ASSIGNMENT_HEADING.fullmatch(heading)
        }

    def id_on_roster(self, cells: Cells, header: Sequence[str]) -> str:
        in_gradebook = cells.get("id", "") if _is_gradebook(header) else ""
        return super().id_on_roster(cells, header) or in_gradebook

    def id_on_upload(self, member: Member) -> str:
        """An anonymous upload has letters in place of the id."""
        return member.id if member.id.isdigit() else ""

    def with_implied_ids(
        self, roster: list[Enrolled], uploads: Mapping[str, Origin]
    ) -> list[Enrolled]:
        """If most uploads bear a roster's main ids, those are Canvas's, even for the absent."""
        matched = [uploads[student.id] for student in roster if student.id in uploads]
        from_canvas = sum(origin.system == self.name for origin in matched)
        has_canvas_ids = any(student.lms_id(self.name) for student in roster)
        if has_canvas_ids or 2 * from_canvas <= len(uploads):
            return roster
        return [student.with_lms_id(self.name, student.id) for student in roster]

    # The grade file

    def grade_file(self, export: Export) -> GradeFile:
        assignment, maximum = export.choose_column()
        maximum = maximum or _DEFAULT_POINTS
        # These dictionaries hold a sentence on each student who is left out, by their id.
        unplaced = _without_canvas_id(export)
        export.stop_unless_allowed(list(unplaced.values()))
        withheld = {
            grade.student.id: f"{grade.student.id} {grade.why_withheld}"
            for grade in export.grades
            if grade.why_withheld
        }
        groups = _groups_graded_as_one(export)
        left_out = _waiting_for_their_group(groups, unplaced | withheld) | unplaced | withheld
        cells = {
            grade.student.id: _EXCUSED if grade.student.excused else export.points(grade, maximum)
            for grade in export.grades
            if grade.student.id not in left_out
        }
        unequal = _in_unequal_groups(groups, cells)
        export.stop_unless_allowed(list(unequal.values()))
        left_out |= unequal
        rows: list[list[object]] = [
            ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", assignment],
            [_POINTS_ROW, "", "", "", "", float(maximum)],
        ]
        students = [grade.student for grade in export.grades if grade.student.id not in left_out]
        rows += [_import_row(student, cells[student.id]) for student in students]
        return GradeFile(guarded_csv(rows), list(left_out.values()), (assignment, maximum))

    # Feedback

    def feedback_routes(self, export: Export) -> dict[str, Route]:
        """Canvas gives a file to the whole group, even where it grades members individually."""
        has_groups = _has_groups(export)
        routes = {}
        for grade in export.grades_from(self.name):
            student, origin = grade.student, export.uploads[grade.upload]
            name_is_doubtful = may_name_a_group(origin.members[0].name, student.name, [])
            may_be_in_group = has_groups or student.group or name_is_doubtful
            risk = _WHOLE_GROUP if may_be_in_group and not export.is_group_work(grade) else ""
            routes[student.id] = Route(_feedback_path(grade, origin), risk)
        return routes

    def feedback_file(self, path: str, page: str) -> bytes:
        """Make a zip or a notebook, since Canvas hands the file out under the upload's own name."""
        if not path.lower().endswith(".zip"):
            return _notebook_showing(page)
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(PAGE_NAME, page)
        return buffer.getvalue()


def _match(name: str) -> re.Match[str] | None:
    return _ANONYMOUS.fullmatch(name) or _NAMED.fullmatch(name)


def _matches_by_member(entries: Entries) -> dict[Member, list[re.Match[str]]]:
    by_member = defaultdict(list)
    for match in filter(None, map(_match, entries)):
        name = printable(match.groupdict().get("name", ""))
        by_member[Member(match["id"], name)].append(match)
    return by_member


def _is_gradebook(header: Sequence[str]) -> bool:
    """Tell whether a roster is Canvas's exported gradebook."""
    has_names = "student" in header or list(header[:3]) == ["lastname", "firstname", "id"]
    return "sisuserid" in header or (has_names and "id" in header and "section" in header)


def _is_points_row(row: Sequence[str]) -> bool:
    return normalized(_POINTS_ROW) in map(normalized, row)


def _import_row(student: Enrolled, grade: str) -> list[object]:
    canvas_id = student.lms_id(Canvas.name)
    # Without its own id, Canvas looks for the roster's id among its SIS ids and logins.
    sis_id = "" if canvas_id else student.id
    return [student.name or student.id, canvas_id, sis_id, sis_id, "", grade]


def _without_canvas_id(export: Export) -> dict[str, str]:
    """Say why Canvas could not place each upload that has no Canvas id, if there is no roster."""
    if export.roster or not export.has_uploads_from(Canvas.name):
        return {}
    reasons = {}
    for grade in export.grades:
        if grade.student.lms_id(Canvas.name):
            continue
        reason = "has no Canvas id. Name its folder with the id, and grade with --forget-absent."
        if export.uploads[grade.upload].is_anonymous:
            reason = f"{Note(NoteKind.ANONYMOUS)}. {Note(NoteKind.DOWNLOAD_WITH_NAMES)}"
        reasons[grade.student.id] = f"{grade.student.id} {reason}"
    return reasons


def _groups_graded_as_one(export: Export) -> list[list[str]]:
    """List the ids in each group, if Canvas gives the grade in one member's row to them all.

    It does so where it sends a group's work once. An excused member keeps their excusal.
    """
    if all(len(export.authors[grade.upload]) == 1 for grade in export.grades_from(Canvas.name)):
        return []
    members = defaultdict(list)
    for grade in export.grades:
        if grade.student.group and not grade.student.excused:
            members[group_key(grade.student.group)].append(grade.student.id)
    return list(members.values())


def _waiting_for_their_group(
    groups: Sequence[Sequence[str]], left_out: Mapping[str, str]
) -> dict[str, str]:
    reasons: dict[str, str] = {}
    for members in groups:
        waiting = [member for member in members if member in left_out]
        if waiting:
            reason = f"waits for {waiting[0]}, as Canvas gives one member's grade to the group"
            reasons |= {member: f"{member} {reason}" for member in members}
    return reasons


def _in_unequal_groups(groups: Sequence[Sequence[str]], cells: Mapping[str, str]) -> dict[str, str]:
    unequal = [members for members in groups if len(set(map(cells.get, members))) > 1]
    return {
        member: f"{member} has {cells[member]}, but others in the group do not, and Canvas "
        "gives a group one grade. Make their tracks and lateness agree in the roster, or have "
        "Canvas grade each student individually and grade a new download with --forget-absent."
        for members in unequal
        for member in members
    }


def _has_groups(export: Export) -> bool:
    """Where Canvas grades a group's members individually, it sends each one's copy of a file."""
    named = [origin for origin in export.uploads.values() if not origin.is_anonymous]
    anonymous = [origin for origin in export.uploads.values() if origin.is_anonymous]
    has_copies = _share_a_file(named) or _share_a_file(anonymous)
    return has_copies or any(map(export.is_group_work, export.grades))


def _share_a_file(origins: Iterable[Origin]) -> bool:
    numbers = [number for origin in origins for number in set(origin.file_numbers)]
    return len(set(numbers)) < len(numbers)


def _feedback_path(grade: Grade, origin: Origin) -> str:
    """Answer a file that the student gave Canvas: a zip if there is one, or else a notebook."""
    uploaded = sorted(file.partition("/")[0] for file in grade.files)
    names = [feedback_name(file, origin) for file in uploaded]
    zips = [name for name in names if name.lower().endswith(".zip")]
    notebooks = [name for name in names if name.lower().endswith(".ipynb")]
    return next(iter(zips + notebooks), "")


def feedback_name(file_name: str, origin: Origin) -> str:
    """Name the file that answers one file of an upload. Give nothing if it is not the upload's.

    Canvas reads the first two numbers as the user and the file. A student chose what follows.
    """
    match = _match(file_name)
    if not (match and match["number"] and int(match["number"]) in origin.file_numbers):
        return ""
    start = file_name[: match.end("number")]
    if match.re is _NAMED:
        start = re.sub(r"[\W_]", "", match["name"]) + start[match.end("name") :]
    chosen = re.sub(r"[^\w.-]|\.\.+", "_", file_name[match.end("number") + 1 :])
    return f"{start}_{chosen[-_LONGEST_FILE_NAME:]}"


def _notebook_showing(page: str) -> bytes:
    body = page.partition("<body>")[2].rpartition("</body>")[0]
    cell: dict[str, object] = {
        "cell_type": "code",
        "id": "feedback",
        "metadata": {},
        "execution_count": None,
        "source": "# Your feedback is below. Do not run this cell.\n"
        '# To see its maths in JupyterLab, press Ctrl+Shift+C and choose "Trust Notebook".',
        "outputs": [{"output_type": "display_data", "metadata": {}, "data": {"text/html": body}}],
    }
    notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook).encode()
