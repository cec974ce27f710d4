"""A small graded Canvas class, and a TA's hands on it."""

import csv
import html
import json
import re
import shutil
import subprocess
import threading
from contextlib import ExitStack, chdir, contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from unittest.mock import patch

from click.testing import CliRunner
from werkzeug.serving import make_server

from autograder.cli import main
from autograder.course.settings.config import SHIPPED_COURSE
from autograder.errors import warn
from autograder.marking.server import make_app
from autograder.release.packing import write_files
from course_utils.engine.pool import grade_all
from course_utils.engine.runner.child import PROGRAM
from course_utils.engine.sandbox.launchers import warming_up
from course_utils.notebook_file.markers import PLACEHOLDER
from tests.support import STATML, TOY, as_typed, read_scores, solved, solved_bytes

PROOF = "zero_sum_proof"
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAAB"
PIXEL += "JRU5ErkJggg=="
HOSTILE = '<script>window.ran = 1</script><img src="x" onerror="window.ran = 1"> ![](http://127.0.0.1:9/a.png)'
ROSTER = (
    "Student,ID,Section,Track,Excused\n"
    '"Li, Ada",11,A,long,\n"=Ek, Bo",12,A,short,\n"Oh, Cy",13,A,short,\n'
    '"Wu, Di",14,A,long,yes\n"Yu, Ed",15,A,short,\n'
)
# A fixture closes this when the tests end.
shared_sandbox = ExitStack()
_remembered_marks = {}


def write_class(folder, toy):
    ada = solved(toy[0], zero_sum_proof=r"Ada: $\sum_n x_n = N \bar x$")
    place = 1 + next(i for i, cell in enumerate(ada["cells"]) if cell["id"] == f"{PROOF}-answer")
    photo = {"p.png": {"image/png": PIXEL}}
    ada["cells"].insert(
        place,
        {
            "cell_type": "markdown",
            "source": "Continued. ![](attachment:p.png)",
            "attachments": photo,
        },
    )
    hidden_fault = "def centre(x):\n    return x - x.mean() if len(x) > 1 else x"
    files = {
        "liada_11_1_a.ipynb": json.dumps(ada).encode(),
        "liada_11_2_b.ipynb": solved_bytes(toy[1]),
        "ekbo_LATE_12_3_a.ipynb": solved_bytes(
            toy[0], zero_sum_proof=f"Bo: {HOSTILE}", centre=hidden_fault
        ),
        "ohcy_13_4_a.ipynb": solved_bytes(toy[0], zero_sum_proof=PLACEHOLDER),
    }
    write_files(folder / "class", files)
    (folder / "roster.csv").write_text(ROSTER)


def command(*arguments, cwd="."):
    """Runs `statml` in this process, which saves seconds of imports."""
    warn.cache_clear()
    with chdir(cwd):
        return CliRunner().invoke(main, as_typed(arguments), catch_exceptions=False)


@cache
def shared_launcher():
    """This process's one sandbox, since each takes seconds to start."""
    wait_for_sandbox = shared_sandbox.enter_context(warming_up(PROGRAM, [TOY]))
    return wait_for_sandbox()


def _grade_each_notebook_once(jobs, suites, launcher, limits, workers):
    """Tests hand in the same few notebooks again and again, so their marks are remembered."""
    for key, job in jobs:
        inputs = repr((job, suites[job.suite], limits))
        if inputs not in _remembered_marks:
            ((_, _remembered_marks[inputs]),) = grade_all([(key, job)], suites, launcher, limits, 1)
        yield key, list(_remembered_marks[inputs])


def warm_command(*arguments, cwd=".", launcher=None):
    """Like `command`, but `grade` and `demo` use a sandbox that is running already.

    So it heeds neither --unconfined nor a course's `packages`, and makes no trial. Unless it is
    given a `launcher`, it runs no notebook that an earlier test has run.
    """
    sandbox = nullcontext(lambda: launcher or shared_launcher())
    with (
        patch("autograder.grading.pipeline.warming_up", return_value=sandbox),
        patch(
            "course_utils.engine.pool.grade_all",
            grade_all if launcher else _grade_each_notebook_once,
        ),
    ):
        return command(*arguments, cwd=cwd)


def graded_rows(uploads, results, course=SHIPPED_COURSE):
    """Grades some uploads, and gives the rows of scores.csv."""
    arguments = ("grade", uploads, "--out", results, "--course", course)
    run = warm_command(*arguments, launcher=shared_launcher())
    assert run.exit_code == 0, run.output
    return read_scores(results)


@lru_cache(maxsize=8)
def marking_app(results, ta, track):
    """One app serves all of a TA's requests, as under `statml mark`."""
    return make_app(results, "token", ta, track)


@contextmanager
def serving_in_a_thread(laptop):
    """Gives the address of the marking pages, without the seconds that `statml mark` takes."""
    app = marking_app(laptop.results, laptop.ta, laptop.track)
    server = make_server("127.0.0.1", 0, app, threaded=True)
    thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01})
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.server_port}/token/"
    finally:
        server.shutdown()
        thread.join()


@contextmanager
def serving(laptop):
    """Gives the address that a real `statml mark` prints, and kills it afterwards."""
    command = [*STATML, "mark", laptop.results, "--no-browser", "--name", laptop.ta]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.kill()


def stops(run, words):
    return run.exit_code == 1 and words in run.output


@dataclass
class Laptop:
    folder: Path
    ta: str = "Tess"
    # In place of the shared one.
    launcher: object = None
    # As given to `statml mark --track`.
    track: str = ""

    @property
    def results(self):
        return self.folder / "results"

    def grade(self, *options, course=TOY):
        return self.take_in(None, *options, course=course)

    def try_grading(self, files=None, *options, roster=None, course=TOY):
        """`files` take the place of the last download. The roster is given as text."""
        download = self.folder / "class"
        if files:
            shutil.rmtree(download, ignore_errors=True)
            write_files(download, files)
        if roster:
            options += ("--roster", self.save("roster.csv", roster))
        if course:
            options += ("--course", course)
        options = ("--out", self.results, "--jobs", 1, *options)
        return warm_command("grade", download, *options, launcher=self.launcher)

    def take_in(self, *arguments, **options):
        run = self.try_grading(*arguments, **options)
        assert run.exit_code == 0, run.output
        return run.output

    def save(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def copy(self, ta="Omar"):
        return Laptop(shutil.copytree(self.folder, self.folder.with_name(ta)), ta, self.launcher)

    def run(self, name, *options):
        return command(name, self.results, *options)

    def export(self, target, *options):
        return self.run("export", "--to", target, "--track", "short", *options)

    def canvas_grades(self, *options):
        """By Canvas id, or else by the roster's, out of the short track's 14 points."""
        run = self.export("canvas", "--out-of", 14, *options)
        assert run.exit_code == 0, run.output
        return {row[1] or row[2]: float(row[5]) for row in self.table("canvas.csv")[2:]}

    def client(self):
        return marking_app(self.results, self.ta, self.track).test_client()

    def ask(self, path, question=PROOF, body=None, **query):
        query |= {"notebook": "1_spread", "question": question}
        return (
            self.client()
            .open(f"/token/{path}", method="POST" if body else "GET", query_string=query, json=body)
            .json
        )

    def decide(self, kind, student, question=PROOF, **value):
        """`kind` is any action of marking/judging.py, such as "override" or "credit"."""
        stamp = self.ask("answer", question, student=student)["stamp"]
        seen = [item["id"] for item in self.ask("question", question)["rubric"]]
        body = {"seen": seen} | value | {"action": kind, "stamp": stamp}
        return self.ask("judge", question, body, student=student)

    def mark(self, student, *numbers, comments=(), adjustment=0):
        """With no numbers, it gives a zero. The comments join those that the answer has."""
        for comment in comments:
            self.comment(student, comment)
        items = [self.items()[number - 1]["id"] for number in numbers]
        return self.decide("mark", student, items=items, adjustment=adjustment)

    def toggle(self, student, number):
        return self.decide("toggle", student, item=self.items()[number - 1]["id"])

    def adjust(self, student, typed):
        return self.decide("adjust", student, adjustment=typed)

    def unmark(self, student):
        return self.decide("unmark", student)

    def comment(self, student, text, given=True):
        return self.decide("comment" if given else "uncomment", student, text=text)

    def comments(self, student):
        return [comment["text"] for comment in self.ask("answer", student=student)["comments"]]

    def page(self, path, **query):
        return self.client().get(f"/token/{path}", query_string=query).text

    def history(self, student):
        return list(
            map(html.unescape, re.findall("<li>(.*?)</li>", self.page("student", upload=student)))
        )

    def keep_side(self, student, ta, question=PROOF):
        """Settles a conflict for this TA's verdict."""
        sides = self.ask("answer", question, student=student)["conflict"]["sides"]
        chosen = next(side for side in sides if side["by"].startswith(f"{ta},"))
        return self.decide("choose", student, question, decision=chosen["id"])

    def set_points(self, number, points):
        self.change_rubric("points", number, points)

    def change_rubric(self, kind, number, value, path="decide"):
        """`number` is an item's place, or else the text that the change is about."""
        about = number if isinstance(number, str) else self.items()[number - 1]["id"]
        if kind == "wording" and isinstance(value, str):
            value = {"text": value}
        return self.ask(path, body={"kind": kind, "about": about, "value": value})

    def items(self):
        return self.ask("question")["rubric"]

    def feedback(self, student, *options):
        run = self.run("export", "--to", "feedback", "--allow-unfinished", *options)
        assert run.exit_code == 0, run.output
        page = (self.results / "feedback" / f"{student}.html").read_text(encoding="utf-8")
        return page.partition("<body>")[2]

    def proofs(self):
        return {
            row["student"]: row["issue"] or row["score"] for row in self.ask("question")["rows"]
        }

    def table(self, name, **options):
        with (self.results / name).open(encoding="utf-8-sig", newline="") as stream:
            return list(csv.reader(stream, **options))
