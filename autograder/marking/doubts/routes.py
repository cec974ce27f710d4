"""Serve the page of doubts. The marking page opens on it while any is open."""

import io
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from flask import Blueprint, Response, redirect, render_template, request, send_file
from werkzeug.utils import secure_filename

from autograder.gradebook.marks.results import results_of
from autograder.marking.desk import Desk, Json
from autograder.marking.doubts.cards import cards_of, listed, results_for
from autograder.marking.doubts.evidence import evidence_for
from autograder.marking.doubts.settling import settle
from course_utils.errors import UserError

# Set once a browser has been shown the doubts, so that it can then leave them for later.
_SHOWN_COOKIE = "doubts_shown"


def doubt_routes(
    root: str,
    author: str,
    open_desk: Callable[[], AbstractContextManager[Desk]],
    version: Callable[[], str],
    saved: Callable[[str], dict[str, str]],
) -> Blueprint:
    """`version` and `saved` are those of `server.make_app`."""
    routes = Blueprint("doubts", __name__, url_prefix=root)

    @routes.before_app_request
    def open_on_doubts() -> Any:
        if request.path != root or _SHOWN_COOKIE in request.cookies:
            return None
        with open_desk() as desk:
            results = results_of(desk.gradebook, desk.track)
            has_doubts = any(result.open_doubts for result in results)
        return redirect(f"{root}doubts") if has_doubts else None

    @routes.after_app_request
    def remember_visit(response: Response) -> Response:
        if request.path in (root, f"{root}doubts") and response.status_code == 200:
            response.set_cookie(_SHOWN_COOKIE, "yes", path=root, samesite="Strict")
        return response

    @routes.get("doubts")
    def page() -> str:
        return render_template("doubts.html")

    @routes.get("doubts/cards")
    def cards() -> Json:
        seen = version()
        with open_desk() as desk:
            results = results_for(desk)
        waiting = {
            (result.person.upload, question.notebook, question.id)
            for result in results
            for question, _ in result.waiting_marks
        }
        return {"cards": listed(results), "toMark": len(waiting), "version": seen}

    @routes.get("doubts/evidence")
    def evidence() -> Json:
        with open_desk() as desk:
            for result in results_for(desk, [request.args["student"]]):
                for card in cards_of(result):
                    if card.id == request.args["id"]:
                        html = render_template("evidence.html", **evidence_for(desk, card))
                        return {"html": html}
        return {"html": None}

    @routes.get("doubts/file")
    def file() -> Response:
        name = request.args["name"]
        with open_desk() as desk:
            data = desk.gradebook.texts.other_files(request.args["upload"]).get(name)
        if data is None:
            raise UserError("This file is no longer in the upload. Reload the page.")
        safe_name = secure_filename(name.rpartition("/")[2]) or "file"
        return send_file(
            io.BytesIO(data),
            "application/octet-stream",
            as_attachment=True,
            download_name=safe_name,
        )

    @routes.post("doubts/settle")
    def save() -> Json:
        """Reply with the cards of the students concerned, since settling one may raise another."""
        asked, before = request.get_json(), version()
        with open_desk() as desk:
            settle(desk, asked, author)
            versions = saved(before)
            named = {card["student"] for card in asked["cards"]}
            uploads = {person.upload for person in desk.people if person.enrolled.id in named}
            partners = [person for key in uploads if key for person in desk.authors[key]]
            students = named | {person.enrolled.id for person in partners}
            results = results_for(desk, students)
        return {"students": sorted(students), "cards": listed(results)} | versions

    return routes
