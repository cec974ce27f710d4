"""The one grade that leaves for each student, and none for anyone who is not final."""

from collections.abc import Sequence

from autograder.gradebook.marks.results import Result
from autograder.gradebook.marks.tables import totals_header, totals_row
from autograder.records.homework import Homework
from course_utils.errors import UserError

_MOST_NAMED = 10
_COLUMNS_WITHOUT_MARKS = ("student", "name", "track", "days late", "state")


def require_tracks(results: Sequence[Result]) -> None:
    """Nothing handed in is 0 on any track."""
    with_work = (result for result in results if result.person.upload and result.needs_a_grade)
    unsure = [result.person.enrolled.id for result in with_work if len(result.tracks) > 1]
    if unsure:
        raise UserError(
            f"An LMS takes one total, but {len(unsure)} students have no track (the first is "
            f"{unsure[0]}). Grade with a roster that has a `track` column, or add --track."
        )


def scaled_total(homework: Homework, result: Result, maximum: float) -> str:
    """Scale a total to the LMS's maximum, since tracks differ in size."""
    if reason := why_no_grade(result):
        raise ValueError(f"{result.person.enrolled.id} {reason}, and so has no total")
    track = min(result.tracks)
    return f"{result.total(track) / (homework.possible(track) or 1) * maximum:.2f}"


def grades_table(homework: Homework, results: Sequence[Result]) -> list[Sequence[object]]:
    """Lay out grades.csv, headings first."""
    header = totals_header(homework)
    rows: list[Sequence[object]] = [header]
    for result in results:
        row = totals_row(homework, result)
        if result.why_withheld:
            cells = zip(header, row, strict=True)
            row = [cell if heading in _COLUMNS_WITHOUT_MARKS else None for heading, cell in cells]
        rows.append(row)
    return rows


def stop_unless(allowed: bool, unplaced: Sequence[str]) -> None:
    """Stop if some grades would go astray. `unplaced` says, of each, why and what to do."""
    if unplaced and not allowed:
        lines = "".join(f"\n  {line}" for line in unplaced[:_MOST_NAMED])
        raise UserError(
            f"Nothing was exported. Grades that would not reach their student: {len(unplaced)}"
            f"{lines}\nTo leave them out, add --allow-unfinished."
        )


def why_no_grade(result: Result) -> str:
    """Say why a person gets no number in a file that can hold only numbers, if so."""
    if result.person.enrolled.excused:
        return "is excused, which this file cannot say"
    return result.why_withheld


def withheld(results: Sequence[Result]) -> dict[str, str]:
    """Give a sentence on each person who has no grade yet, by their id."""
    reasons = {result.person.enrolled.id: result.why_withheld for result in results}
    return {student: f"{student} {reason}" for student, reason in reasons.items() if reason}
