"""Decide which grade each student gets in the file that Brightspace imports."""

from collections.abc import Sequence
from pathlib import Path

from autograder.errors import UserError
from autograder.exports.totals import require_tracks, scaled_total, why_no_grade
from autograder.gradebook.results import Result
from autograder.gradebook.store import Gradebook
from autograder.gradebook.writing import replace_files
from autograder.lms import brightspace
from autograder.spreadsheets import guarded_csv


def write_brightspace(
    gradebook: Gradebook, results: Sequence[Result], file: Path, column: tuple[str, float]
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
    require_tracks(known)
    grades = [(r.person.enrolled, scaled_total(homework, r, maximum)) for r in known]
    replace_files({file: guarded_csv(brightspace.import_table(item, grades))})
    return [f"{r.person.enrolled.id} {why}" for r in results if (why := why_no_grade(r))]
