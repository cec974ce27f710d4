"""Write each student's feedback page into a folder, and again in the form that delivers it."""

import hashlib
import re
import shutil
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from autograder.gradebook.marks.results import Result
from autograder.gradebook.writing import replacing_folder
from autograder.records.deadline import Deadline
from autograder.reports.delivery import Delivery
from autograder.reports.feedback_page import FeedbackPages
from autograder.reports.routes import Routes
from course_utils.errors import UserError

TO_SEND = "feedback_to_send"
# Windows takes these for devices, whatever follows a dot.
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def file_name(student: str, digits: int = 6) -> str:
    """Name a page safely for any system. An id that had to change gets digits of its digest."""
    safe = re.sub(r"[^a-z0-9_@.-]|^\.", "_", student.casefold())[:80]
    if _DEVICE.match(safe):
        safe = f"_{safe}"
    if safe == student:
        return f"{safe}.html"
    return f"{safe}-{hashlib.sha256(student.encode('utf-8')).hexdigest()[:digits]}.html"


def file_names(students: Sequence[str]) -> list[str]:
    """Name each student's page, distinctly even where letter case is ignored."""
    uses = Counter(map(file_name, students))
    return [file_name(s) if uses[file_name(s)] == 1 else file_name(s, digits=32) for s in students]


def stop_if_too_early(pages: FeedbackPages, results: Sequence[Result]) -> None:
    """Stop if the pages would hint at answers while someone can still hand in."""
    if not (pages.released or pages.shows_missed_items):
        return
    if reason := _why_still_open(pages.homework.deadline, results):
        remedy = "leave out --release and " if pages.released else ""
        raise UserError(
            f"Nothing was exported: {reason}, and the pages would give answers away. To send "
            f"feedback now, {remedy}use --hide-missed."
        )


def _why_still_open(deadline: Deadline | None, results: Sequence[Result]) -> str:
    if deadline and not deadline.has_passed():
        return f"the homework is not due until {deadline.when}"
    for who in (result.person.enrolled for result in results):
        if who.excused or not who.extension_days:
            continue
        if not deadline:
            return f"{who.label} has an extension, with no [deadline] in course.toml to end it"
        if not deadline.has_passed(who.extension_days):
            return f"the extension of {who.label} has not ended"
    return ""


def write_feedback(
    pages: FeedbackPages, results: Sequence[Result], routes: Routes, folder: Path
) -> Delivery:
    names = file_names([result.person.enrolled.id for result in results])
    with (
        replacing_folder(folder.with_name(TO_SEND)) as outbox,
        replacing_folder(folder) as draft,
        closing(Delivery(pages, results, routes, outbox)) as delivery,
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
