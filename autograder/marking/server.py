"""Serve the marking pages on loopback. Every address starts with a secret token."""

import hashlib
import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, render_template, request, send_file
from werkzeug.serving import BaseWSGIServer, make_server

from autograder.gradebook.store.database import GRADEBOOK_FILE, open_gradebook
from autograder.marking import question_view
from autograder.marking.desk import ClassList, Desk
from autograder.marking.doubts.routes import doubt_routes
from autograder.marking.doubts.settling import settle_by_verdict
from autograder.marking.judging import COMMENT_ACTIONS, judge
from autograder.marking.overview import overview, overview_with_markers
from autograder.marking.refreshing import Refresher
from autograder.marking.rubric_changes import requested_change
from autograder.marking.rubric_view import preview
from autograder.marking.student_view import student_page
from autograder.pages import number_text, signed_text
from autograder.pages.mark_text import item_html, note_html, typed_html
from autograder.records.homework import StaffQuestion
from course_utils.errors import UserError
from course_utils.pages import rendering

HOST = "127.0.0.1"
_PORT_FILE = ".port"
_FONT = Path(rendering.__file__).with_name("font") / "latinmodern-math.woff2"
_HEADERS = {
    # A second line of defence, behind the rendering: only our own script, and nothing remote.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
        "font-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_OLD_ADDRESS = (
    "This address is not in use. Each run of statml mark prints a new one in its terminal: open "
    "that. Your marks are saved."
)


def make_app(
    folder: Path, token: str, author: str, track: str = "", refresher: Refresher | None = None
) -> Flask:
    app = Flask(__name__, static_url_path=f"/{token}/static")
    class_list = ClassList()
    app.jinja_env.filters.update(number=number_text, signed=signed_text)
    app.jinja_env.filters.update(typed=typed_html, item=item_html, note=note_html)
    # The browser keeps a TA's place and unsaved text under this name.
    store = hashlib.sha256(bytes(folder.resolve())).hexdigest()[:12]
    app.jinja_env.globals.update(author=author, store=store)

    @contextmanager
    def open_desk() -> Iterator[Desk]:
        with open_gradebook(folder) as gradebook:
            yield Desk(gradebook, class_list, track)

    def version() -> str:
        """Give a value that changes whenever anything saves to the gradebook."""
        status = (folder / GRADEBOOK_FILE).stat()
        return f"{status.st_mtime_ns}:{status.st_size}"

    def saved(version_before: str) -> dict[str, str]:
        """Have the CSV files rewritten, and give the versions from before and after a save.

        With those, the page can tell its own saves from anyone else's.
        """
        if refresher:
            refresher.ask()
        return {"versionBefore": version_before, "version": version()}

    def question_asked(desk: Desk) -> StaffQuestion:
        question = desk.homework.question(request.args["notebook"], request.args["question"])
        if not question:
            raise UserError("This question is no longer in the course. Reload the page.")
        return question

    @app.before_request
    def refuse_other_hosts() -> None:
        if request.host.partition(":")[0] not in (HOST, "localhost"):
            abort(403)

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(UserError)
    def explain(error: UserError) -> Any:
        return _refusal(str(error)), 400

    @app.errorhandler(404)
    def explain_old_address(_error: Exception) -> Any:
        return _refusal(_OLD_ADDRESS), 404

    @app.get(f"/{token}/")
    def question_marking_page() -> str:
        return render_template("by_question.html")

    @app.get(f"/{token}/skim")
    def skimming_page() -> str:
        return render_template("skim.html")

    @app.get(f"/{token}/student")
    def student() -> str:
        seen, asked = version(), request.args
        with open_desk() as desk:
            page = student_page(desk, asked.get("id", ""), asked.get("upload", ""))
        return render_template("by_student.html", version=seen, **page)

    @app.get(f"/{token}/progress")
    def progress() -> str:
        seen = version()
        with open_desk() as desk:
            return render_template("overview.html", version=seen, **overview_with_markers(desk))

    @app.get(f"/{token}/static/content.css")
    def shared_style() -> Response:
        return Response(rendering.STYLE, mimetype="text/css")

    @app.get(f"/{token}/static/maths.woff2")
    def maths_font() -> Response:
        return send_file(_FONT, mimetype="font/woff2")

    @app.get(f"/{token}/pulse")
    def pulse() -> Any:
        return {"version": version(), "tables": refresher.status if refresher else ""}

    @app.get(f"/{token}/overview")
    def questions() -> Any:
        with open_desk() as desk:
            return overview(desk)

    @app.get(f"/{token}/question")
    def question() -> Any:
        seen = version()
        with open_desk() as desk:
            return question_view.question_page(desk, question_asked(desk)) | {"version": seen}

    @app.get(f"/{token}/answer")
    def answer() -> Any:
        with open_desk() as desk:
            return question_view.answer_view(desk, question_asked(desk), request.args["student"])

    @app.get(f"/{token}/code")
    def code() -> Any:
        with open_desk() as desk:
            cells = desk.gradebook.texts.code(request.args["student"], request.args["notebook"])
        return {"html": render_template("code.html", cells=cells)}

    @app.post(f"/{token}/preview")
    def preview_change() -> Any:
        with open_desk() as desk:
            return preview(desk, question_asked(desk), request.get_json())

    @app.post(f"/{token}/judge")
    def judge_answer() -> Any:
        """Save an action on one answer. Every verdict and comment from a page comes this way."""
        with open_desk() as desk:
            asked, student = question_asked(desk), request.args["student"]
            with desk.gradebook.transaction():
                before = version()
                judge(desk, asked, student, request.get_json(), author)
                answer = desk.answer(asked, student)
                if request.get_json()["action"] not in COMMENT_ACTIONS:
                    settle_by_verdict(desk, answer, author)
                state = question_view.mark_view(answer)
            return state | saved(before)

    @app.post(f"/{token}/decide")
    def change_question() -> Any:
        with open_desk() as desk:
            asked, before = question_asked(desk), version()
            with desk.gradebook.transaction():
                requested_change(desk, asked, request.get_json()).save(desk, author)
            versions = saved(before)
            return question_view.question_page(desk, asked) | versions

    app.register_blueprint(doubt_routes(f"/{token}/", author, open_desk, version, saved))
    return app


def _refusal(text: str) -> Any:
    """Word a refusal for a person who opened the address, or else for the page's script."""
    is_a_person = "text/html" in request.headers.get("Accept", "")
    return Response(text, mimetype="text/plain") if is_a_person else {"error": text}


def make_marking_server(
    folder: Path, token: str, author: str, port: int, track: str
) -> BaseWSGIServer:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    app = make_app(folder, token, author, track, Refresher(folder))
    server = make_server(HOST, port or _last_port_if_free(folder), app, threaded=True)
    with suppress(OSError):
        (folder / _PORT_FILE).write_text(str(server.server_port), encoding="ascii")
    return server


def _last_port_if_free(folder: Path) -> int:
    """On the same port, an old tab learns what happened, and the browser has the TA's place."""
    with suppress(OSError, ValueError, OverflowError):
        port = int((folder / _PORT_FILE).read_text(encoding="ascii"))
        socket.create_server((HOST, port)).close()
        return port
    return 0
