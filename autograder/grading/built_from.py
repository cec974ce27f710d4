"""Tell which course and edition a student's notebooks were built from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from autograder.course.settings.config import (
    Course,
    ListedProblem,
    marks_core_edition,
    question_ids,
)
from autograder.course.settings.schema import EDITIONS
from autograder.records.uploads import Upload
from course_utils.engine.upload.unpacking import unpack
from course_utils.notebook_file import markers
from course_utils.notebook_file.label import CourseLabel
from course_utils.notebook_file.locating import declared


@dataclass(frozen=True)
class Work:
    """What one student's notebooks say of where they came from."""

    labels: list[CourseLabel]
    # The ids of the questions that each notebook holds, by the name in its marker.
    questions: dict[str, set[str]]


def read_work(upload: Upload) -> Work:
    notebooks = unpack(upload.files).notebooks
    questions: dict[str, set[str]] = {}
    for notebook in notebooks:
        marker = declared(notebook.cells)
        ids = {name for cell in notebook.cells for name in markers.PROMPT_END.findall(cell.source)}
        if marker and ids:
            questions.setdefault(marker[0], set()).update(ids)
    return Work([notebook.label for notebook in notebooks if notebook.label], questions)


def _deduced(edition: str = "") -> CourseLabel:
    """Label work that has no label: as another edition of this course, or as another course."""
    return CourseLabel(title="", edition=edition, is_shipped=False)


class BuiltFrom:
    """Compares work with one course: by its labels, or else by the questions that it holds."""

    def __init__(self, course: Course, accepted: Sequence[CourseLabel]) -> None:
        self._course = course
        self.accepted = accepted

    def label_of(self, work: Work) -> CourseLabel:
        # A student may hand in last week's notebooks along with this week's.
        if any(label in self.accepted for label in work.labels):
            return self._course.label
        if work.labels:
            return Counter(work.labels).most_common(1)[0][0]
        if self._is_another_courses(work):
            return _deduced()
        edition = self._closest_edition(work)
        return self._course.label if edition == self._course.edition else _deduced(edition)

    def describe(self, label: CourseLabel, works: Sequence[Work]) -> str:
        if label == _deduced():
            names = Counter(name for work in works for name in self._unknown_notebooks(work))
            commonest = sorted(name for name, _ in names.most_common(5))
            return f"another course, which has {', '.join(commonest)}"
        if label == _deduced(label.edition):
            return f"the {label.edition} edition, to judge by its questions"
        return str(label)

    def voids_never_asked(self, works: Sequence[Work]) -> Iterator[str]:
        """Yield each void question that the edition leaves out, and that no notebook holds."""
        for entry in self._course.entries:
            held = [work.questions[entry.name] for work in works if entry.name in work.questions]
            voids = {name for name, line in entry.question_settings.items() if line.use == "void"}
            if held and voids.difference(*held):
                asked = _asked_in_each_edition(replace(entry, question_settings={}))
                yield from sorted(voids.difference(*held, asked[entry.edition]))

    @cached_property
    def _known_questions(self) -> set[str]:
        return {name for entry in self._course.with_drafts for name in question_ids(entry.folder)}

    def _unknown_notebooks(self, work: Work) -> list[str]:
        return [name for name, ids in work.questions.items() if not ids & self._known_questions]

    def _is_another_courses(self, work: Work) -> bool:
        unknown = self._unknown_notebooks(work)
        # An instructor may delete a problem after release, but not from the shipped course.
        tolerated = 0 if self._course.label.is_shipped else len(work.questions) / 2
        return len(unknown) > tolerated

    def _closest_edition(self, work: Work) -> str:
        def differences(edition: str) -> int:
            return sum(
                len(work.questions[name] ^ asked[edition])
                for name, asked in self._asked.items()
                if name in work.questions
            )

        # On a tie, the first wins.
        return min((self._course.edition, *EDITIONS), key=differences)

    @cached_property
    def _asked(self) -> dict[str, dict[str, set[str]]]:
        """The questions that each edition asks, by notebook. [questions] applies to both alike."""
        differing = (entry for entry in self._course.entries if marks_core_edition(entry.folder))
        return {entry.name: _asked_in_each_edition(entry) for entry in differing}


def _asked_in_each_edition(entry: ListedProblem) -> dict[str, set[str]]:
    # Imported late: they are slow to load, and labelled work needs neither.
    from autograder.course.problem.notebook_source import read_questions
    from autograder.course.problem.selection import use_in

    questions = read_questions(entry.folder / "notebook.py")
    return {
        edition: {q.id for q in questions if use_in(edition, q, entry) != "off"}
        for edition in EDITIONS
    }
