"""Refuse a download of another homework, or of another edition, before anything is stored."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.course.settings.config import COURSE_FILE, SHIPPED_COURSE, Course
from autograder.errors import warn
from autograder.gradebook.store.database import GRADEBOOK_FILE, open_gradebook
from autograder.gradebook.store.gradebook import Gradebook
from autograder.grading.built_from import BuiltFrom, Work, read_work
from autograder.records.uploads import Upload
from course_utils.engine.suite import Suite
from course_utils.engine.upload.unpacking import Contents
from course_utils.errors import UserError
from course_utils.notebook_file.copies import identify
from course_utils.notebook_file.label import CourseLabel

_SAMPLE_SIZE = 9
# This many students may hand in a PDF by mistake, even in a small download. Each is a doubt.
_FEW = 2


def require_work_for(
    course: Course, results: Path, download: Path, uploads: Sequence[Upload], insist: bool
) -> list[CourseLabel]:
    """Stop if most of the work was built from another course or edition, unless told to `insist`.

    Returns the labels that the results folder accepts from now on.
    """
    accepted_before = [] if insist else _accepted(course, results)
    accepted = list(dict.fromkeys([course.label, *accepted_before]))
    built_from = BuiltFrom(course, accepted)
    works = [read_work(upload) for upload in sample_of(uploads)]
    if _mostly_foreign(works, built_from) or any(built_from.voids_never_asked(works)):
        # The sample may have met the few who have other notebooks.
        works = [read_work(upload) for upload in uploads]
    foreign = _mostly_foreign(works, built_from)
    if foreign:
        mismatch = (
            f"the work in {download} was built from {built_from.describe(foreign[0], works)}, "
            f"but {course.folder} is {course.label}"
        )
        if not insist:
            raise UserError(
                f"Nothing was graded: {mismatch}. {_remedy(course, foreign[0])} To grade it with "
                "this course all the same, as after correcting its title, add --change-course."
            )
        warn(f"{mismatch}. It is graded all the same, as --change-course asks.")
    # Such a void changes no total, so the faulty question that was meant would still count.
    voids = ", ".join(built_from.voids_never_asked(works))
    if voids:
        raise UserError(
            f"Nothing was graded: {course.folder / COURSE_FILE} voids {voids}, which the "
            f"{course.edition} edition leaves out, and no notebook in {download} asks. Check the "
            'id. If it is right, write use = "off".'
        )
    return accepted + foreign


def sample_of(uploads: Sequence[Upload]) -> Sequence[Upload]:
    """Pick a few uploads, evenly spread."""
    return uploads[:: len(uploads) // _SAMPLE_SIZE + 1]


def _accepted(course: Course, results: Path) -> list[CourseLabel]:
    """Give the labels that a results folder has accepted, unless its edition has changed since."""
    if not (results / GRADEBOOK_FILE).is_file():
        return []
    with open_gradebook(results, create=True) as gradebook:
        if not gradebook.copies.hold_work():
            return []
        graded = gradebook.homework()
    labels = graded.accepted_labels or [replace(course.label, title=graded.title)]
    return labels if replace(labels[0], title=course.title) == course.label else []


def _mostly_foreign(works: Sequence[Work], built_from: BuiltFrom) -> list[CourseLabel]:
    """If most works have a label that is not accepted, list those labels, commonest first."""
    labels = [built_from.label_of(work) for work in works if work.labels or work.questions]
    foreign = Counter(label for label in labels if label not in built_from.accepted)
    if 2 * foreign.total() <= len(labels):
        return []
    return [label for label, _ in foreign.most_common()]


def _remedy(course: Course, label: CourseLabel) -> str:
    remedy = "Give that course's folder as --course"
    if label.is_shipped and not course.label.is_shipped:
        return f"{remedy}: it is {SHIPPED_COURSE}."
    if label.edition not in ("", course.edition) and not course.label.is_shipped:
        return f'{remedy}. If it is this one, write edition = "{label.edition}" in its course.toml.'
    return f"{remedy}."


def require_same_homework(
    gradebook: Gradebook,
    download: str,
    uploads: Sequence[Upload],
    suites: Sequence[Suite],
    read: Callable[[Upload], Contents],
) -> None:
    """Stop if most of a sample hold no notebook that counts. They would replace earlier work."""
    if not gradebook.copies.hold_work():
        return
    homework, outlines = gradebook.homework(), [suite.outline for suite in suites]
    # Two homeworks may share a warm-up that does not count.
    warm_ups = homework.notebooks.keys() - homework.counted if homework.counted else set()

    def had_no_work(upload: Upload) -> bool:
        earlier = gradebook.copies.graders_choices(upload.student).values()
        return bool(earlier) and all(not copy.file or copy.notebook in warm_ups for copy in earlier)

    expected = [upload for upload in uploads if not had_no_work(upload)]
    expected_work = foreign = without_notebook = 0
    for upload in sample_of(expected):
        contents = read(upload)
        matches = [match for each in contents.notebooks for match in identify(each.cells, outlines)]
        if any(match.name not in warm_ups for match in matches):
            expected_work += 1
        elif contents.notebooks and not contents.bad_files:
            foreign += 1
        elif not contents.bad_files:
            without_notebook += 1
    if without_notebook > _FEW:
        foreign += without_notebook
    if foreign > expected_work:
        raise UserError(
            f"Nothing was graded: most uploads in {download} hold no notebook that counts in "
            f"{homework.title!r}. Give the whole class's download of that homework, or give "
            "another homework its own --out."
        )
