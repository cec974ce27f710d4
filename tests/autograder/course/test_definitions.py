"""Every copy of a reference behaves as the original does, and the key shows it as it is written."""

import ast
from textwrap import dedent

import pytest
from otter.assign.solutions import replace_solutions

from autograder.course.copying.definitions import SourceFile
from autograder.course.problem.answer_cells import code_cell
from autograder.course.problem.loading import load_problem
from autograder.course.problem.model import AuthoredQuestion
from autograder.course.settings.config import read_course
from autograder.release.assigning import assign, without_markers
from autograder.verify.verification import verify
from course_utils.errors import UserError


def case(above, body, *shown):
    """A file in which `f(x)` returns `body`, and text that its answer key must show."""
    return f'{dedent(above)}\ndef f(x: int) -> int:\n    """Doc."""\n    return {body}\n', shown


CASES = {
    "a comment after def": (
        'def f(x: int) -> int:  # Secret.\n    """Doc."""\n    if x:\n        return x + 1\n',
        ["# Secret."],
    ),
    "comments all around the signature": (
        'def f(\n    x: int,  # A.\n) -> int:\n    # B:\n    """Doc."""  # C.\n    return x  # D.',
        ["# A.", "# B:", "# C.", "return x  # D."],
    ),
    "two spaces": ('def f(x):\n  """Doc."""\n  return x + 1\n', ["\n  return x + 1"]),
    "tabs": ('def f(x):\n\t"""Doc."""\n\treturn x + 1\n', ["\n\treturn x + 1"]),
    "a helper's signature": case(
        """
        def g(
            é: "é", *rest: (int), tol: dict[
                str, int
            ] = {"a: b": 1},  # Why.
        ) -> (
            int
        ):  # How.
            def inner(y: int = 2) -> int: return y
            return é + tol["a: b"] + inner()
        """,
        "g(x)",
        'é, *rest, tol={"a: b": 1},  # Why.\n):  # How.',
        "def inner(y=2): return y",
    ),
    "annotations that name the tools": case(
        """
        from autograder.authoring import Call
        STEP: Call = 2  # Two.
        def g(x: Call) -> Call:
            y: Call
            y: Call = x + STEP
            return y
        """,
        "g(x)",
        "STEP = 2  # Two.",
        "    y = x + STEP",
    ),
    "a NamedTuple": case(
        """
        from typing import NamedTuple
        low = 5
        class Pair(NamedTuple):
            high: float  # The greater.
            low: float = low
        """,
        "tuple(Pair(x)), Pair(x, low=1).low",
        "    high: float  # The greater.\n    low: float = low",
    ),
    "a dataclass with methods": case(
        """
        from dataclasses import dataclass
        _scale = size = 3
        @dataclass(frozen=True)
        class Box:
            size: int = 2
            twice = 2 * size
            @property
            def area(self) -> int:
                return self.size * _scale + size + self.twice
        """,
        "Box(x).area",
        "@dataclass(frozen=True)\nclass Box:",
    ),
    "a field that names its own class": case(
        """
        from __future__ import annotations
        from dataclasses import dataclass
        @dataclass
        class Node:
            value: int
            left: Node | None = None
        """,
        "Node(x).value",
    ),
    "decorators": case(
        """
        from functools import cache, wraps
        def doubled(function):
            return wraps(function)(lambda x: 2 * function(x))
        @doubled
        def g(x): return x + 1
        @cache  # Fast.
        @doubled""",
        "g(x)",
        "@doubled\ndef g(x)",
        "@cache  # Fast.\n@doubled\ndef f(x):",
    ),
    "local names that match top-level ones": case(
        """
        n = 10
        rows = [1, 2]
        def g(x, n=n):
            return x + n
        """,
        "sum(n for n in rows) + (lambda n: n)(1) + n + g(x, n=g(x)), [rows for rows in rows]",
    ),
    "a value built in steps": case(
        """
        W = [1, 1]; unused = 0; K = 1
        W[0] = 5
        W.append(7)
        W.append(7)
        K += 1
        for step in (1, 2):
            K *= 2 + step
        if __name__ == "__main__":
            K = 0
        """,
        "x * K + sum(W)",
        "W = [1, 1]\n",
    ),
    "imports and definitions in blocks": case(
        """
        import os.path
        import os.path as paths
        try:
            from math import sqrt
        except ImportError:
            sqrt = None
        if sqrt:
            def g(x): return sqrt(x)
        """,
        "g(x), os.path.sep, paths.sep",
    ),
    "a global statement": case(
        "calls = 0\ndef g():\n    global calls\n    calls += 1\n    return calls", "g() + g()"
    ),
    "strings": case(
        'NAME = """a\n  b: int = 1\u2028"""\nD = {"k": 1}\n\f', """f"{NAME} {D['k']:>{x}}" """
    ),
    "recursion": case("", "x * f(x - 1) if x else 1"),
}
each_case = pytest.mark.parametrize(("source", "shown"), CASES.values(), ids=CASES)


def saved(folder, source, name="reference.py"):
    (folder / name).write_text(source, encoding="utf-8-sig", newline="\r\n")
    return SourceFile(folder / name)


def result(source, name="f", module="builtins"):
    namespace = {"__name__": module}
    exec(source, namespace)
    return namespace[name](4)


def cell_of(reference):
    return code_cell(AuthoredQuestion("f", ""), reference, provided=())


@each_case
def test_the_key_is_as_written_and_students_see_only_the_stub(tmp_path, source, shown):
    cell = cell_of(saved(tmp_path, source))
    key = without_markers(cell)
    assert result(key, module="__main__") == result(source)
    assert [text for text in shown if text not in key] == []
    assert "SOLUTION" not in key
    stub = "\n".join(replace_solutions(cell.split("\n"), "python"))
    assert stub.split() == ["def", "f(x):", '"""Doc."""', "..."]
    assert result(stub) is None


@each_case
def test_a_renamed_copy_gives_the_same_result(tmp_path, source, shown):
    reference = saved(tmp_path, source)
    attempt = "from . import reference\n@attempts.right('f')\ndef same(x): return reference.f(x)"
    attempts = saved(tmp_path, attempt, "attempts.py")
    expected = result(source)
    assert result("\n".join(reference.with_prefix(["f"], "_own_", keep=["f"]))) == expected
    assert result(attempts.standalone("same", "f", reference)) == expected
    assert result(reference.standalone("f", "judge"), "judge") == expected


def test_a_copy_brings_nothing_that_it_does_not_need(tmp_path):
    source, _ = case(
        "import math\nmath.sqrt(2)\nx = y = 1\nSECRET = [y for y in (1, 2)]  # Hidden.",
        "math.e * y",
    )
    copy = ast.parse(saved(tmp_path, source).standalone("f", "judge")).body
    assert list(map(ast.unparse, copy[:-1])) == ["import math", "x = y = 1"]


def test_a_variable_called_reference_is_not_the_module(tmp_path):
    checks = saved(tmp_path, "from . import reference\ndef f(reference): return reference.real")
    assert result(checks.standalone("f", "judge"), "judge") == 4


@pytest.mark.parametrize(
    ("above", "body", "words"),
    [
        ("from . import reference", "reference.f(x)", "it cannot use reference"),
        ("from .other import a, g", "g(x)", "but needs `from .other import g`"),
        ("from autograder.authoring import call", "call(x)", "must run without the course"),
    ],
)
def test_a_shipped_function_cannot_need_the_course(tmp_path, above, body, words):
    with pytest.raises(UserError, match=words):
        saved(tmp_path, case(above, body)[0]).standalone("f", "judge")


@pytest.mark.parametrize("source", ['def f(x): "Doc."', 'def f(x):\n    "Doc."; return x'])
def test_a_docstring_that_shares_a_line_with_code_is_refused(tmp_path, source):
    with pytest.raises(UserError, match="line 1, question f: put the reference's docstring"):
        cell_of(saved(tmp_path, source))


@pytest.mark.slow
def test_a_problem_with_such_a_reference_verifies(toy_copy, confined):
    file = toy_copy / "p1_spread" / "reference.py"
    text = file.read_text().replace("return np.min(x), np.max(x)", "return Ends(min(x), max(x))")
    text = text.replace("-> np.ndarray:", "-> np.ndarray:  # Uses the mean.")
    helpers = "from typing import NamedTuple\nclass Ends(NamedTuple):\n    low: float\n"
    helpers += '    high: float\n@np.errstate(all="ignore")\n'
    file.write_text(text.replace("def spread", f"{helpers}def spread"))
    built = assign(load_problem(read_course(toy_copy).entries[0]), seed=1)
    assert verify([built], confined, workers=2).failures == []
    assert "@np.errstate" in str(built.key_notebook)
    assert "errstate" not in str(built.student_notebook)
