"""The one total that leaves for each student, and none for anyone who is not final."""

from collections.abc import Sequence

from autograder.gradebook.marks.results import Result
from autograder.gradebook.marks.tables import totals_header, totals_row
from autograder.lms.exports import Grade, GradeFile
from autograder.records.homework import Homework
from autograder.spreadsheets import guarded_csv

_COLUMNS_WITHOUT_MARKS = ("student", "name", "track", "days late", "state")


def grade_of(homework: Homework, result: Result) -> Grade:
    """Reduce a result to the plain record that an LMS's file is made from."""
    person, why_withheld = result.person, result.why_withheld
    # Someone who handed in nothing has 0 on any track, so they need none.
    track = min(result.tracks)
    share = result.total(track) / (homework.possible(track) or 1)
    return Grade(
        person.enrolled,
        person.upload,
        files=[notebook.file for notebook in result.notebooks],
        why_withheld=why_withheld,
        share=None if why_withheld else share,
        lacks_track=bool(person.upload) and len(result.tracks) > 1,
    )


def grades_csv(homework: Homework, results: Sequence[Result]) -> GradeFile:
    header = totals_header(homework)
    rows: list[Sequence[object]] = [header]
    left_out = []
    for result in results:
        row = totals_row(homework, result)
        if result.why_withheld:
            cells = zip(header, row, strict=True)
            row = [cell if heading in _COLUMNS_WITHOUT_MARKS else None for heading, cell in cells]
            left_out.append(f"{result.person.enrolled.id} {result.why_withheld}")
        rows.append(row)
    return GradeFile(guarded_csv(rows, "utf-8-sig"), left_out)
