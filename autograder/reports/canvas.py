"""Decide which grade each student gets in the file that Canvas's gradebook imports."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from autograder.gradebook.marks.results import Result
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.writing import replace_files
from autograder.lms import canvas
from autograder.reports.totals import require_tracks, scaled_total, stop_unless, withheld
from autograder.roster.names import group_key
from autograder.spreadsheets import guarded_csv
from course_utils.notes import Note, NoteKind


def write_canvas(
    gradebook: Gradebook,
    results: Sequence[Result],
    file: Path,
    column: tuple[str, float],
    allow_unfinished: bool,
) -> list[str]:
    """Write the file, and list those who are left out, each with the reason."""
    homework, (assignment, maximum) = gradebook.homework(), column
    strangers = _unknown_to_canvas(gradebook, results)
    stop_unless(allow_unfinished, list(strangers.values()))
    left_out, groups = strangers | withheld(results), _graded_together(gradebook, results)
    left_out = _waiting_with_their_group(groups, left_out) | left_out
    known = [result for result in results if result.person.enrolled.id not in left_out]
    require_tracks(known)
    grades = {}
    for result in known:
        who = result.person.enrolled
        grades[who.id] = canvas.EXCUSED if who.excused else scaled_total(homework, result, maximum)
    unequal = _in_unequal_groups(groups, grades)
    stop_unless(allow_unfinished, list(unequal.values()))
    students = [result.person.enrolled for result in known]
    rows = [(who, grades[who.id]) for who in students if who.id not in unequal]
    replace_files({file: guarded_csv(canvas.import_table(assignment, maximum, rows))})
    return list((left_out | unequal).values())


def _graded_together(gradebook: Gradebook, results: Sequence[Result]) -> list[list[str]]:
    """List the ids in each group, if Canvas gives the grade in one member's row to them all.

    It does so where it sends a group's work once. An excused member keeps their excusal.
    """
    uploads = gradebook.uploads()
    authors = Counter(result.person.upload for result in results if result.person.upload)
    if not any(count > 1 and uploads[key].system == canvas.NAME for key, count in authors.items()):
        return []
    members = defaultdict(list)
    for who in (result.person.enrolled for result in results):
        if who.group and not who.excused:
            members[group_key(who.group)].append(who.id)
    return list(members.values())


def _waiting_with_their_group(
    groups: Sequence[Sequence[str]], left_out: Mapping[str, str]
) -> dict[str, str]:
    reasons: dict[str, str] = {}
    for members in groups:
        if waiting := [member for member in members if member in left_out]:
            reason = f"waits for {waiting[0]}, as Canvas gives one member's grade to the group"
            reasons |= {member: f"{member} {reason}" for member in members}
    return reasons


def _in_unequal_groups(
    groups: Sequence[Sequence[str]], grades: Mapping[str, str]
) -> dict[str, str]:
    reasons = {}
    for members in groups:
        if len({grades.get(member) for member in members}) > 1:
            for member in members:
                reasons[member] = (
                    f"{member} has {grades[member]}, but others in the group do not, and Canvas "
                    "gives a group one grade. Make their tracks and lateness agree in the roster, "
                    "or have Canvas grade each student individually and grade a new download with "
                    "--forget-absent."
                )
    return reasons


def _unknown_to_canvas(gradebook: Gradebook, results: Sequence[Result]) -> dict[str, str]:
    """Say why Canvas could not place each upload that has no Canvas id, if there is no roster."""
    uploads = gradebook.uploads()
    if gradebook.roster() or all(origin.system != canvas.NAME for origin in uploads.values()):
        return {}
    reasons = {}
    for person in (result.person for result in results if not result.person.enrolled.canvas_id):
        if uploads[person.upload].is_anonymous:
            reason = f"{Note(NoteKind.ANONYMOUS)}. {Note(NoteKind.DOWNLOAD_WITH_NAMES)}"
        else:
            reason = (
                "has no Canvas id. Name its folder with the id, and grade with --forget-absent."
            )
        reasons[person.enrolled.id] = f"{person.enrolled.id} {reason}"
    return reasons
