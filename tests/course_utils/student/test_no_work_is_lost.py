"""Generated weeks of edits, corrections, saves and kills. No order of them may lose anything."""

import contextlib
import copy
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_markdown_cell

from autograder.course.problem.loading import load_problem
from autograder.course.settings.config import read_course
from autograder.release import student_folder
from autograder.release.assigning import assign, with_stable_ids
from autograder.release.packing import write_files, zip_bytes
from course_utils.notebook_file.reading import read_cells
from course_utils.student import handing_in
from course_utils.student.handing_in.public_grading import PublicGrading
from course_utils.student.updating import report_and_update
from tests.support import TOY, add_settings

NOTEBOOK = "1_spread.ipynb"
PLACES = st.integers(0, 20)
INSTRUCTORS_EDITS = ("reword", "correct a stub", "insert", "remove", "switch a question", "go back")
CORRECTIONS = st.lists(
    st.tuples(st.sampled_from(INSTRUCTORS_EDITS), PLACES), min_size=1, max_size=2
)
STEPS = st.one_of(
    st.tuples(st.sampled_from(["answer", "add_cell", "copy_cell", "type_in_cell"]), PLACES),
    st.tuples(st.just("change_editor"), st.sampled_from(["drops ids", "renumbers", "drops all"])),
    st.tuples(st.sampled_from(["save", "reopen"])),
    st.tuples(st.just("update"), st.integers(0, 3)),
    st.tuples(st.just("update"), st.integers(1, 3), st.integers(0, 70)),
)


@pytest.fixture(scope="module")
def editions(toy, tmp_path_factory):
    """The first toy problem, with and without one of its questions."""
    folder = shutil.copytree(TOY, tmp_path_factory.mktemp("shorter") / "course")
    add_settings(folder, '[questions]\nrobust_centre = { use = "off" }')
    course = read_course(folder)
    shorter = assign(load_problem(course.entries[0]), course.seed)
    library = {"course_utils/__init__.py": b"", "course_utils/student/updating/__init__.py": b""}
    with pytest.MonkeyPatch.context() as patch:
        # The real library, grading and page would take most of the time.
        patch.setattr(student_folder, "course_utils_files", lambda: library)

        patch.setattr(handing_in, "grade_with_public_tests", lambda *_: PublicGrading())
        patch.setattr(handing_in, "_write_page", lambda *_: [])
        yield course, [toy[0], shorter]


def release_after(edits, editions):
    course, problems = editions
    built = problems[sum(kind == "switch a question" for kind, _ in edits) % 2]
    notebook = copy.deepcopy(built.student_notebook)
    for number, (kind, place) in enumerate(edits):
        cells = with_stable_ids(notebook).cells
        stubs = [cell for cell in cells if cell.id.endswith("-answer") and cell.cell_type == "code"]
        plain = [cell for cell in cells if cell not in stubs and "-answer" not in cell.id]
        loose = [cell for cell in plain if "<!--" not in cell.source]
        if kind == "reword":
            plain[place % len(plain)].source += f"\n# reworded {number}"
        elif kind == "correct a stub":
            stubs[place % len(stubs)].source += f"\n# corrected {number}"
        elif kind == "insert":
            after = cells.index(loose[place % len(loose)])
            cells.insert(after + 1, new_markdown_cell(f"Paragraph {number}."))
        elif kind == "remove":
            cells.remove(loose[place % len(loose)])
    edited = replace(built, student_notebook=with_stable_ids(notebook))
    return student_folder.student_files(course, [edited])


def releases_after(corrections, editions):
    histories = [[]]
    for edits in corrections:
        kind, place = edits[0]
        earlier = histories[place % len(histories)]
        histories.append(earlier if kind == "go back" else histories[-1] + edits)
    return [release_after(edits, editions) for edits in histories]


class Killed(BaseException):
    pass


@contextlib.contextmanager
def killed_after(operations):
    """Let so many changes to files happen and no more, so that no clean-up runs either."""
    count = itertools.count()

    def limited(operation):
        def run(*arguments, **options):
            number = next(count)
            if number == operations and operation.__name__ == "write_bytes":
                operation(arguments[0], arguments[1][:20])
            if number >= operations:
                raise Killed
            return operation(*arguments, **options)

        return run

    with pytest.MonkeyPatch.context() as patch, contextlib.suppress(Killed):
        for name in ("rename", "replace", "unlink", "mkdir", "rmdir", "utime"):
            patch.setattr(os, name, limited(getattr(os, name)))
        patch.setattr(Path, "write_bytes", limited(Path.write_bytes))
        patch.setattr(shutil, "copyfile", limited(shutil.copyfile))
        yield


def texts_in(data):
    return [cell.source for cell in read_cells(data)]


class Student:
    """One who keeps a notebook open in an editor, which sees no update until it is reopened."""

    def __init__(self, folder, releases):
        self.folder, self.releases, self.file = folder, releases, folder / NOTEBOOK
        write_files(folder, releases[0])
        self.open, self.editor, self.is_saved = json.loads(self.file.read_bytes()), "", True
        self.numbers = itertools.count()
        # The student's cells in the editor, and those that were last saved.
        self.written, self.copied = Counter(), Counter()
        self.saved_written, self.saved_copied = Counter(), Counter()
        # By the text of an answer: the stub that it replaced.
        self.stubs = {}
        self.taken, self.newest = [releases[0]], 0
        # One of these releases must be in the notebook.
        self.expected = [0]

    def _write(self, cell, text):
        before = "".join(cell["source"])
        self.written -= Counter([before])
        self.copied -= Counter([before])
        self.written[text] += 1
        self.stubs[text] = self.stubs.get(before, before)
        cell["source"], self.is_saved = text, False

    def _insert(self, place, text):
        cells, name = self.open["cells"], f"added{next(self.numbers)}"
        cell = {"cell_type": "code", "id": name, "metadata": {}, "source": text}
        cells.insert(place % (len(cells) + 1), cell)
        self.is_saved = False

    def answer(self, place):
        code = [cell for cell in self.open["cells"] if cell["cell_type"] == "code"]
        if stubs := [cell for cell in code if re.search(r"\.\.\.$", "".join(cell["source"]), re.M)]:
            cell = stubs[place % len(stubs)]
            answer = f"abs({next(self.numbers)})"
            self._write(cell, "".join(cell["source"]).replace("...", answer))

    def add_cell(self, place):
        text = f"mine = {next(self.numbers)}"
        self._insert(place, text)
        self.written[text] += 1

    def copy_cell(self, place):
        texts = ["".join(cell["source"]) for cell in self.open["cells"]]
        checks = [text for text in texts if text.startswith("grader") and text not in self.written]
        # With neither ids nor metadata, nothing can tell a copy from the course's own cell.
        if checks and self.editor != "drops all":
            self._insert(place, checks[place % len(checks)])
            self.copied[checks[place % len(checks)]] += 1

    def type_in_cell(self, place):
        cell = self.open["cells"][place % len(self.open["cells"])]
        self._write(cell, f"{''.join(cell['source'])}\n# note {next(self.numbers)}")

    def change_editor(self, editor):
        if editor != "drops all" or not self.copied:
            self.editor = editor
            self.save()

    def save(self):
        for cell in self.open["cells"] if self.editor else []:
            cell.pop("id", None)
            if self.editor == "renumbers":
                cell["id"] = f"cell{next(self.numbers)}"
        if self.editor == "drops all":
            self.open["metadata"] = {}
        self.file.write_text(json.dumps(self.open))
        self.saved_written, self.saved_copied = self.written.copy(), self.copied.copy()
        self.is_saved = True

    def reopen(self):
        if not self.is_saved:
            self.save()
        self.open = json.loads(self.file.read_bytes())

    def update(self, number, operations=10**6):
        number = min(number, len(self.releases) - 1)
        release, name = self.releases[number], f"{number}.zip"
        (self.folder / name).write_bytes(zip_bytes(release))
        report, is_done = "", False
        uncopied = Counter(texts_in(self.file.read_bytes())) - self.saved_copied
        with killed_after(operations):
            report, is_done = report_and_update(name, self.folder)
        code = re.search(r"--instead-of (\w+)", report)
        if code and number < self.newest:
            return
        if code:
            # The instructor has gone back. The first two operations record the student's choice.
            with killed_after(operations + 2):
                report, is_done = report_and_update(name, self.folder, code[1])
        if number >= self.newest:
            self.newest, self.expected = number, [number]
        elif release not in self.taken:
            # Nothing says that an earlier zip is earlier, if it has text that the folder never saw.
            self.expected.append(number)
        if not (self.folder / "course_utils").is_dir():
            command = [sys.executable, "-ESB", "-c", "import course_utils.student.updating"]
            run = subprocess.run(command, cwd=self.folder, capture_output=True)
            assert run.returncode == 0, "no library is left"
        if is_done:
            self.taken.append(release)
            assert self._holds(release), "the update left out some of the new text"
            assert "is out of date" not in self._hand_in(), "the hand-in gives a false alarm"
            originals = uncopied.keys() & self.saved_copied.keys()
            self._require_work(originals.intersection(texts_in(release[NOTEBOOK])))

    def _hand_in(self):
        return handing_in.report_and_zip("", self.folder)[0]

    def _holds(self, release):
        texts = texts_in(self.file.read_bytes())
        whole = "\n".join([*texts, *(self.stubs.get(text, "") for text in texts)])
        # A corrected stub is shown as a quotation.
        whole += re.sub("^> ", "", whole, flags=re.M)
        return all(text in whole for text in texts_in(release[NOTEBOOK]))

    def _require_work(self, originals=()):
        """`originals` are the course's cells that must be there beside the student's copies."""
        work = self.saved_written + self.saved_copied + Counter(originals)
        assert not work - Counter(texts_in(self.file.read_bytes())), "a student's cell is gone"

    def require_nothing_lost(self):
        self._require_work()
        if not any(self._holds(self.releases[number]) for number in self.expected):
            report = self._hand_in()
            is_named = any(f"not taken {number}.zip" in report for number in self.expected)
            assert "is out of date" in report or is_named, "a correction is lost in silence"


@pytest.mark.slow
@settings(max_examples=40, suppress_health_check=[HealthCheck.too_slow])
@given(st.lists(CORRECTIONS, min_size=1, max_size=3), st.lists(STEPS, min_size=6, max_size=16))
@example([[("insert", 0)]], [("answer", 0), ("update", 1), ("save",)])
@example([[("reword", 0)]], [("copy_cell", 5), ("save",)])
@example([[("reword", 0)]], [("update", 1), ("update", 0)])
@example([[("correct a stub", 0)]], [("answer", 0), ("change_editor", "renumbers")])
@example([[("reword", 0)], [("reword", 3)]], [("update", 2), ("update", 1)])
def test_all_work_stays_and_the_newest_text_is_there_or_missed(editions, corrections, steps):
    with tempfile.TemporaryDirectory() as folder:
        student = Student(Path(folder), releases_after(corrections, editions))
        for action, *arguments in [*steps, ("save",), ("update", 3)]:
            getattr(student, action)(*arguments)
            student.require_nothing_lost()
