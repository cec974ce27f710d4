"""Notice a download of another homework. It has the same students, and would replace their work."""

from collections.abc import Sequence
from pathlib import Path

from autograder.course.config import Course
from autograder.errors import UserError
from autograder.gradebook.store import Gradebook
from autograder.intake.unpacking import unpack
from autograder.records.suite import Suite
from autograder.records.uploads import Upload
from course_utils.saved.copies import identify
from course_utils.saved.label import CourseLabel

_SAMPLE_SIZE = 9


def require_work_for(
    course: Course, results: Path, download: Path, uploads: Sequence[Upload], insist: bool
) -> list[CourseLabel]:
    """Return the labels of the work that the results folder accepts."""
    return [course.label]


def require_same_homework(
    gradebook: Gradebook, download: str, uploads: Sequence[Upload], suites: Sequence[Suite]
) -> None:
    """Stop if most of a sample of the uploads hold none of the notebooks that count."""
    if not gradebook.holds_work():
        return
    homework, outlines = gradebook.homework(), [suite.outline for suite in suites]
    # Two homeworks may share a warm-up that does not count.
    warm_ups = homework.notebooks.keys() - homework.counted if homework.counted else set()

    def had_no_work(upload: Upload) -> bool:
        earlier = gradebook.graded(upload.student).values()
        return bool(earlier) and all(not g.file or g.notebook in warm_ups for g in earlier)

    expected = [upload for upload in uploads if not had_no_work(upload)]
    own = foreign = 0
    for upload in expected[:: len(expected) // _SAMPLE_SIZE + 1]:
        contents = unpack(upload.files)
        found = {o.name for n in contents.notebooks for o in identify(n.cells, outlines)}
        if found - warm_ups:
            own += 1
        elif not contents.bad_files:
            foreign += 1
    if foreign > own:
        raise UserError(
            f"Nothing was graded: most uploads in {download} hold no notebook that counts in "
            f"{homework.title!r}. Give the whole class's download of that homework, or give "
            "another homework its own --out."
        )
