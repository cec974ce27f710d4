"""Decide which grade each student gets in the file that Brightspace imports."""

from collections.abc import Sequence
from pathlib import Path

from autograder.gradebook.marks.results import Result
from autograder.gradebook.store.gradebook import Gradebook
from autograder.gradebook.writing import replace_files
from autograder.lms import brightspace
from autograder.reports.totals import require_tracks, scaled_total, stop_unless, why_no_grade
from autograder.spreadsheets import guarded_csv
from course_utils.errors import UserError


def write_brightspace(
    gradebook: Gradebook,
    results: Sequence[Result],
    file: Path,
    column: tuple[str, float],
    allow_unfinished: bool,
) -> list[str]:
    """Write the file, and list those who are left out, each with the reason."""
    systems = {origin.system for origin in gradebook.uploads().values()}
    if brightspace.NAME in systems and not gradebook.roster():
        raise UserError(
            "Brightspace's download does not hold the ids that its import needs. Export the "
            "grades there, with names, and grade again with that file as --roster."
        )
    homework, (item, maximum) = gradebook.homework(), column
    if not maximum:
        raise UserError(
            f"Brightspace takes points, and the roster does not say what {item} is out of. "
            "Give --out-of."
        )
    known = [result for result in results if not why_no_grade(result)]
    students, strangers = [result.person.enrolled for result in known], []
    # One column names everyone, so it must be of a kind of id that each of them has.
    if any(s.org_defined_id for s in students) and not all(s.username for s in students):
        lacking = (student.id for student in students if not student.org_defined_id)
        strangers = [f"{key} has no OrgDefinedId. Add it to the roster." for key in lacking]
        known = [result for result in known if result.person.enrolled.org_defined_id]
    stop_unless(allow_unfinished, strangers)
    require_tracks(known)
    grades = [(r.person.enrolled, scaled_total(homework, r, maximum)) for r in known]
    replace_files({file: guarded_csv(brightspace.import_table(item, grades))})
    return strangers + [
        f"{r.person.enrolled.id} {why}" for r in results if (why := why_no_grade(r))
    ]
