"""What a system is given to make its grade file and route its feedback, and what it gives back."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from autograder.records.people import Enrolled, Person
from autograder.records.uploads import Origin
from autograder.text import normalized, words_and_numbers
from course_utils.errors import UserError

# The name of a feedback page, as its student receives it.
PAGE_NAME = "feedback.html"
_MOST_NAMED = 10


@dataclass(frozen=True)
class Grade:
    """Where one student stands. `Export.points` turns it into a number."""

    student: Enrolled
    # A key of `Export.uploads`, or empty if they handed in nothing.
    upload: str
    # The upload's files that were graded.
    files: Sequence[str]
    # Why their total is not final, if so. It follows their id in a sentence.
    why_withheld: str
    # Their total, as a share of their track's points. None if it is withheld.
    share: float | None
    lacks_track: bool

    @property
    def why_no_number(self) -> str:
        """Say why the student must be left out of a file that can hold only numbers, if so."""
        if self.student.excused:
            return "is excused, which this file cannot say"
        return self.why_withheld

    @property
    def has_work_that_counts(self) -> bool:
        return bool(self.upload) and not self.student.excused


@dataclass(frozen=True)
class Worksheet:
    """A sheet that a TA downloaded from an LMS, and gave as --worksheet."""

    file: Path
    # A worksheet lists students, so reading one may need these two rules of `autograder.roster`.
    # They are handed in because that package imports this one.
    is_roster_heading: Callable[[str], bool]
    people_of: Callable[[Mapping[str, Origin], Sequence[Enrolled]], list[Person]]


@dataclass(frozen=True)
class Export:
    """One run of `statml export`: the class, and the TA's options."""

    course_title: str
    grades: Sequence[Grade]
    uploads: Mapping[str, Origin]
    # Empty if the class has no roster.
    roster: Sequence[Enrolled]
    # What `System.assignment_points` read from the roster.
    assignment_points: Mapping[str, float]
    assignment: str | None
    out_of: float | None
    worksheet: Worksheet | None
    allow_unfinished: bool

    def points(self, grade: Grade, maximum: float) -> str:
        """Scale a final total to the LMS's maximum, since tracks differ in size."""
        if grade.why_no_number or grade.share is None:
            raise ValueError(f"{grade.student.id} {grade.why_no_number}, and so has no total")
        if grade.lacks_track:
            count = sum(other.lacks_track and not other.why_no_number for other in self.grades)
            raise UserError(
                f"An LMS takes one total, but {count} students have no track (the first is "
                f"{grade.student.id}). Grade with a roster that has a `track` column, or add "
                "--track."
            )
        return f"{grade.share * maximum:.2f}"

    def without_a_number(self) -> list[str]:
        """Give a sentence on each student who cannot be in a file that holds only numbers."""
        left_out = [grade for grade in self.grades if grade.why_no_number]
        return [f"{grade.student.id} {grade.why_no_number}" for grade in left_out]

    def stop_unless_allowed(self, unplaced: Sequence[str]) -> None:
        """Stop if some grades would go astray. `unplaced` says, of each, why and what to do."""
        if unplaced and not self.allow_unfinished:
            lines = "".join(f"\n  {line}" for line in unplaced[:_MOST_NAMED])
            raise UserError(
                f"Nothing was exported. Grades that would not reach their student: {len(unplaced)}"
                f"{lines}\nTo leave them out, add --allow-unfinished."
            )

    def find_column(self, titles: Mapping[str, str]) -> str:
        """Find the heading that --assignment names, or else one that starts like the course's.

        `titles` gives each heading's title, without the id and points that an LMS adds to it.
        """
        if self.assignment:
            wanted = words_and_numbers(self.assignment)
            headings = [
                heading
                for heading, title in titles.items()
                if wanted in (words_and_numbers(heading), words_and_numbers(title))
            ]
        else:
            headings = [h for h, title in titles.items() if _start_alike(title, self.course_title)]
        if len(headings) > 1:
            raise UserError(f"Choose the column with --assignment: {', '.join(headings)}.")
        return headings[0] if headings else ""

    def choose_column(self) -> tuple[str, float]:
        """Choose the heading to fill and its points, from the TA's options and the roster.

        The points are 0 if the roster is no gradebook, and the TA gave none.
        """
        columns = self.assignment_points
        titles = {heading: re.sub(r" \(\d+\)$", "", heading) for heading in columns}
        heading = self.find_column(titles)
        if not heading:
            wanted = self.assignment or self.course_title
            if columns and not self.out_of:
                raise UserError(
                    f"The roster has no assignment {wanted!r}. Choose one with "
                    f"--assignment: {', '.join(columns)}. For another, give --out-of too."
                )
            return wanted, self.out_of or 0
        points = self.out_of or columns[heading]
        if not points:
            raise UserError(f"The roster does not say what {heading} is out of. Give --out-of.")
        if columns[heading] and points != columns[heading]:
            raise UserError(
                f"The roster has {heading} out of {columns[heading]:g}, but --out-of is "
                f"{points:g}. Leave out --out-of, or grade with a new export of the gradebook as "
                "--roster."
            )
        return heading, points

    def grades_from(self, system: str) -> list[Grade]:
        """List the grades of those whose upload came from this system."""
        with_upload = [grade for grade in self.grades if grade.upload]
        return [grade for grade in with_upload if self.uploads[grade.upload].system == system]

    def has_uploads_from(self, system: str) -> bool:
        return any(origin.system == system for origin in self.uploads.values())

    @cached_property
    def authors(self) -> dict[str, list[Grade]]:
        """The grades that each upload counts for, by its key."""
        by_upload = defaultdict(list)
        for grade in self.grades:
            by_upload[grade.upload].append(grade)
        return by_upload

    def is_group_work(self, grade: Grade) -> bool:
        """Tell whether the student's upload bears the name of their group."""
        name = self.uploads[grade.upload].members[0].name if grade.upload else ""
        return bool(name) and normalized(name) == normalized(grade.student.group)


def _start_alike(title: str, other_title: str) -> bool:
    """Tell whether one starts the other, as with "Homework 2" and "Homework 2: Trees"."""
    pairs = zip(words_and_numbers(title), words_and_numbers(other_title), strict=False)
    return all(word == other_word for word, other_word in pairs)


@dataclass(frozen=True)
class GradeFile:
    """The file that an LMS imports, and what to tell the TA of it."""

    content: bytes
    # A sentence on each student who gets no grade, which starts with their id.
    left_out: Sequence[str]
    # The heading that was filled and its points, if the TA should check the choice.
    column: tuple[str, float] | None = None
    remarks: Sequence[str] = ()


@dataclass(frozen=True)
class Route:
    """Where one student's page goes in the zip that an LMS takes back."""

    # A group's members all have the same path, and get one page that names none of them.
    path: str
    # Why the LMS might give the page to someone else, if so. It then goes by email.
    risk: str = ""
