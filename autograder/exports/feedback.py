"""One self-contained page for each student."""

import hashlib
import re
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from autograder.gradebook.answers import cells_of_answer
from autograder.gradebook.finals import Final
from autograder.gradebook.homework import Task
from autograder.gradebook.results import Result
from autograder.gradebook.store import Gradebook
from autograder.pages import render_page
from course_utils.pages.students_text import cells_html, markdown_html

_model_html = cache(markdown_html)


def file_name(student: str) -> str:
    """Safe on any system, and distinct even where letter case is ignored."""
    safe = re.sub(r"[^a-z0-9_@.-]|^\.", "_", student.casefold())[:80]
    return (
        f"{safe}.html"
        if safe == student
        else f"{safe}-{hashlib.sha256(student.encode()).hexdigest()[:6]}.html"
    )


def write_feedback(
    gradebook: Gradebook, results: Sequence[Result], folder: Path, released: Collection[str]
) -> None:
    homework = gradebook.homework()
    folder.mkdir(parents=True, exist_ok=True)
    # A page under an id that a new roster has replaced would hold old marks.
    for stale in folder.glob("*.html"):
        stale.unlink()
    for result in results:
        counted, notebooks = result.counted, []
        for name, title in homework.notebooks.items():
            finals = [(task, final) for task, final in result.finals if task.notebook == name]
            statuses = {final.mark.status for _, final in finals}
            absent = statuses in ({"missing"}, {"unreadable"})
            if statuses == {"missing"} and name not in counted:
                continue
            notebooks.append(
                {
                    "title": title,
                    "counts": name in counted,
                    "score": result.points(name),
                    "possible": sum(task.points for task, _ in finals),
                    "absence": finals[0][1].mark.message if absent else "",
                    "questions": [
                        _question(gradebook, result, *pair, released)
                        for pair in finals
                        if not absent
                    ],
                }
            )
        page = render_page(
            "feedback.html",
            title=homework.title,
            homework=homework,
            result=result,
            notebooks=notebooks,
        )
        (folder / file_name(result.person.enrolled.id)).write_text(page, encoding="utf-8")


def _question(
    gradebook: Gradebook, result: Result, task: Task, final: Final, released: Collection[str]
) -> dict[str, Any]:
    mark, earned = final.mark, final.earned
    message = "" if final.comments else mark.message
    if "hidden" in released and mark.status != "ungraded" and mark.detail not in message:
        message += f"\n{mark.detail}"
    # An item that was not earned says what the answer should have been.
    rubric = [
        (item, item in earned) for item in (final.rubric if "answers" in released else earned)
    ]
    shows_answer = mark.status not in ("blank", "correct", "missing")
    cells = cells_of_answer(gradebook.answer(result.person.upload, task)) if shows_answer else []
    return {
        "mark": mark,
        "message": message,
        "rubric": rubric,
        "adjustment": final.adjustment,
        "comments": final.comments,
        "answer": cells_html(cells),
        "model": _model_html(task.model) if "answers" in released else "",
    }
