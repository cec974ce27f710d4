"""Write each student's feedback page into a folder, and again in the form that delivers it."""

import hashlib
import re
import shutil
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from pathvalidate import is_valid_filename

from autograder.gradebook.marks.results import Result
from autograder.gradebook.writing import replacing_folder
from autograder.lms.exports import Export
from autograder.records.deadline import Deadline
from autograder.reports.delivery import Delivery
from autograder.reports.feedback_page import FeedbackPages
from course_utils.errors import UserError

TO_SEND = "feedback_to_send"
_LONGEST_NAME = 80


def write_feedback(
    pages: FeedbackPages, results: Sequence[Result], export: Export, folder: Path
) -> Delivery:
    """Replace the pages in `folder`, and all that is in the folder TO_SEND beside it."""
    _stop_if_too_early(pages, results)
    names = _file_names([result.person.enrolled.id for result in results])
    with (
        replacing_folder(folder.with_name(TO_SEND)) as outbox,
        replacing_folder(folder) as draft,
        closing(Delivery(pages, export, outbox)) as delivery,
    ):
        if folder.exists():
            # A TA's own files stay. A page under an id that has gone would hold old marks.
            old_pages = [page.name for page in folder.glob("*.html")]
            shutil.copytree(
                folder,
                draft,
                ignore=lambda parent, _names: old_pages if Path(parent) == folder else [],
                dirs_exist_ok=True,
            )
        for name, result in zip(names, results, strict=True):
            page = pages.page(result)
            (draft / name).write_text(page, encoding="utf-8")
            delivery.add(result, page, name.removesuffix(".html"))
    return delivery


def file_name(student_id: str, digits: int = 6) -> str:
    """Name a page safely for any system. An id that had to change gets digits of its digest."""
    safe = re.sub(r"[^a-z0-9_@.-]|^\.", "_", student_id.casefold())[:_LONGEST_NAME]
    if not is_valid_filename(f"{safe}.html", platform="windows"):
        safe = f"_{safe}"
    if safe == student_id:
        return f"{safe}.html"
    digest = hashlib.sha256(student_id.encode("utf-8")).hexdigest()
    return f"{safe}-{digest[:digits]}.html"


def _file_names(ids: Sequence[str]) -> list[str]:
    """Name each student's page. Where two names would clash, both get longer digests."""
    uses = Counter(map(file_name, ids))
    return [
        file_name(student_id, digits=32) if uses[name] > 1 else name
        for student_id, name in zip(ids, map(file_name, ids), strict=True)
    ]


def _stop_if_too_early(pages: FeedbackPages, results: Sequence[Result]) -> None:
    """Stop if the pages would hint at answers while someone can still hand in."""
    reason = _why_still_open(pages.homework.deadline, results)
    if reason and (pages.released or pages.shows_missed_items):
        remedy = "leave out --release and " if pages.released else ""
        raise UserError(
            f"Nothing was exported: {reason}, and the pages would give answers away. To send "
            f"feedback now, {remedy}use --hide-missed."
        )


def _why_still_open(deadline: Deadline | None, results: Sequence[Result]) -> str:
    if deadline and not deadline.has_passed():
        return f"the homework is not due until {deadline.when}"
    for result in results:
        student = result.person.enrolled
        if student.excused or not student.extension_days:
            continue
        if not deadline:
            return f"{student.label} has an extension, with no [deadline] in course.toml to end it"
        if not deadline.has_passed(student.extension_days):
            return f"the extension of {student.label} has not ended"
    return ""
