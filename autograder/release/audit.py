"""Search the files that students will receive for solutions, rubrics, hidden tests and drills.

The search is for text, with spacing and comments ignored. It cannot see an answer given away in
other words: that takes a reader.
"""

import ast
import base64
import html
import io
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from autograder.course.problem.answer_cells import lines_in
from autograder.course.problem.authors_code import as_authoring_error
from autograder.course.problem.model import AuthoredQuestion, Problem
from autograder.course.problem.source_files import DRILLS_FILE
from autograder.release.assigning import BuiltProblem
from autograder.release.hidden_results import HiddenResults
from autograder.release.packing import Files
from autograder.release.stored_tests import StoredTest
from course_utils.errors import UserError
from course_utils.notebook_file.markers import PACKED_FILES

# This many consecutive words of a secret are a leak.
CODE_MATCH, PROSE_MATCH = 36, 14
# A shorter secret must appear whole. One shorter than these could appear by chance.
SHORTEST_CODE, SHORTEST_PROSE, SHORTEST_ASSIGNMENT = 7, 6, 3
_STAFF_FILE = re.compile(
    r"(^|/)(reference|attempts|checks|notebook|drills)\.py$|\.pyc$|course\.toml$"
    r"|(^|/)practice\.zip$"
)
_STAFF_MARKER = re.compile(
    r"# ?(BEGIN |END )?SOLUTION|hidden ?= ?True|\*\*(Model answer|Rubric)\.|@drill\("
)
Words = tuple[str, ...]


class LeakAudit:
    """Collects a course's secrets once, and then searches any files for them."""

    def __init__(self, problems: Sequence[BuiltProblem]) -> None:
        self._code, self._prose = _Phrases(CODE_MATCH), _Phrases(PROSE_MATCH)
        tests = {}
        for built in problems:
            self._add_drills(built.problem)
            for question in built.problem.questions:
                label = f"{built.problem.name}, question {question.id}"
                self._add_answer(question, label)
                if question.check:
                    tests[label] = built.tests[question.id]
                    self._add_hidden_tests(tests[label], label)
        self.hidden_results = HiddenResults(tests)

    def refuse_leaks(self, files: Files) -> None:
        leaks = self.find_leaks(files)
        if leaks:
            listed = "\n".join(f"  {leak}" for leak in leaks)
            raise UserError(f"Students would receive these. Remove or reword them:\n{listed}")

    def find_leaks(self, files: Files) -> list[str]:
        """Return a sentence for each leak, which names the file and the secret."""
        texts, leaks = texts_in(files), []
        for file, text in texts.items():
            if _STAFF_FILE.search(file):
                leaks.append(f"{file} is a staff file")
            marker = _STAFF_MARKER.search(text)
            if marker:
                leaks.append(f"{file} holds the staff marker {marker[0]!r}")
            code = _code_words(text)
            if file.endswith(".csv"):  # Its numbers would match short answers by chance.
                code = tuple(word for word in code if not word.isdigit() and word != ".")
            quoted = self._code.found_in(code) | self._prose.found_in(_prose_words(text))
            for secret, words in quoted.items():
                leaks.append(f"{file} holds {secret}: {' '.join(words)!r}")
        for file, label in self.hidden_results.leaks(texts):
            leaks.append(f"{file} holds hidden results of {label}")
        return leaks

    def _add_answer(self, question: AuthoredQuestion, label: str) -> None:
        solution = f"the solution of {label}"
        for block in question.answer:
            if block.role == "text":
                words = _prose_words(block.source)
                self._prose.add(f"the model answer of {label}", words, SHORTEST_PROSE)
            elif question.kind == "code":
                for body in _function_bodies(block.source):
                    self._code.add(solution, body, SHORTEST_CODE)
            elif question.kind == "written":
                words = _code_words(ast.unparse(ast.parse(block.source)))
                self._code.add(solution, words, SHORTEST_CODE)
        if question.kind == "derivation":
            for line in lines_in(question.reference)[1:]:
                self._code.add(solution, _code_words(line), SHORTEST_CODE)
        elif question.kind not in ("code", "written"):
            assignments = question.reference.splitlines()[-len(question.names) :]
            for line in assignments:
                self._code.add(solution, _code_words(line), SHORTEST_ASSIGNMENT)
        for item in question.rubric:
            self._prose.add(f"the rubric of {label}", _prose_words(item.text), SHORTEST_PROSE)

    def _add_drills(self, problem: Problem) -> None:
        """Add what shows a drill's method: its worked solution, and the code that calculates."""
        file = problem.folder / DRILLS_FILE
        if not file.is_file():
            return
        with as_authoring_error(file):
            statements = ast.parse(file.read_bytes(), str(file)).body
        for function in statements:
            if not isinstance(function, ast.FunctionDef) or not function.decorator_list:
                continue
            label = f"the drill {function.name} of {problem.name}"
            # Its last statement holds its prompt, which may rightly repeat the homework's words.
            calculation = "\n".join(map(ast.unparse, function.body[:-1]))
            self._code.add(label, _code_words(calculation), CODE_MATCH)
            for node in ast.walk(function):
                if isinstance(node, ast.keyword) and node.arg == "solution":
                    self._prose.add(label, _prose_words(_fixed_text(node.value)), PROSE_MATCH)

    def _add_hidden_tests(self, tests: Sequence[StoredTest], label: str) -> None:
        public, *hidden = (set(_function_bodies(test.code)) for test in tests)
        for body in set().union(*hidden) - public:
            self._code.add(f"a hidden test of {label}", body, CODE_MATCH)


class _Phrases:
    """The secret phrases of up to `length` words, indexed by their first two words."""

    def __init__(self, length: int) -> None:
        self._length = length
        self._by_start: dict[Words, list[tuple[str, Words]]] = defaultdict(list)

    def add(self, secret: str, words: Words, shortest: int) -> None:
        if len(words) >= shortest:
            for start in range(max(1, len(words) - self._length + 1)):
                phrase = words[start : start + self._length]
                self._by_start[phrase[:2]].append((secret, phrase))

    def found_in(self, words: Words) -> dict[str, Words]:
        """Return each secret that these words quote, with one of the phrases that they quote."""
        return {
            secret: phrase
            for start, pair in enumerate(pairwise(words))
            if pair in self._by_start
            for secret, phrase in self._by_start[pair]
            if words[start : start + len(phrase)] == phrase
        }


def texts_in(files: Files) -> dict[str, str]:
    """Return the text of each file as a reader sees it, without JSON's escapes or HTML's tags."""
    texts = {}
    for name, data in sorted(_with_packed_files(files).items()):
        text = data.decode(errors="replace")
        if name.endswith((".ipynb", ".json")):
            text = PACKED_FILES.sub("", _json_text(json.loads(text)))
        elif name.endswith(".html"):
            text = _page_text(text)
        texts[name] = text
    return texts


def _with_packed_files(files: Files) -> Files:
    """Add the files inside each Colab notebook, but for copies of those that are here already."""
    inside = {}
    notebooks = [name for name in files if name.endswith(".ipynb")]
    for name in notebooks:
        for packed in PACKED_FILES.findall(_json_text(json.loads(files[name]))):
            archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(packed)))
            for inner in archive.namelist():
                data = archive.read(inner)
                if data != files.get(inner):
                    inside[f"{name}/{inner}"] = data
    return files | inside


def _page_text(page: str) -> str:
    """Return a page's text without its maths, which `_prose_words` also leaves out."""
    page = re.sub(r"<(math|style)\b.*?</\1>", " ", page, flags=re.S)
    return html.unescape(re.sub(r"<[^>]*>", "", page))


def _json_text(value: Any) -> str:
    """Return all the text in JSON data, such as a notebook's cells, outputs and metadata."""
    if isinstance(value, dict):
        return "\n".join(map(_json_text, value.values()))
    return "".join(map(_json_text, value)) if isinstance(value, list) else str(value)


def _code_words(text: str) -> Words:
    """Split code into tokens, less the brackets, quotes and commas that a formatter may change."""
    without_comments = re.sub(r"  # .*", "", text)
    return tuple(re.findall(r"\w+|[-+*/@<>=~&|%\[.:]", without_comments))


def _prose_words(text: str) -> Words:
    """Split prose into words, less its maths: a prompt rightly repeats the formula to prove."""
    without_maths = re.sub(r"\$\$.*?\$\$|\$.*?\$", " ", text, flags=re.S)
    return tuple(re.findall(r"[a-z]{2,}", without_maths.lower()))


def _fixed_text(text: ast.expr) -> str:
    """Return a string's text, less any values that an f-string puts into it."""
    parts = text.values if isinstance(text, ast.JoinedStr) else [text]
    return " ".join(str(part.value) for part in parts if isinstance(part, ast.Constant))


def _function_bodies(source: str) -> Iterator[Words]:
    """Yield the words of each top-level function and each method, without its docstring."""
    statements = ast.parse(source).body
    members = [part for node in statements if isinstance(node, ast.ClassDef) for part in node.body]
    for node in statements + members:
        # Students see the parameters that `__init__` stores, and other classes store the same.
        if isinstance(node, ast.FunctionDef) and node.name != "__init__":
            body = node.body[1:] if ast.get_docstring(node) else node.body
            yield _code_words("\n".join(map(ast.unparse, body)))
