"""Generate answers that must not earn full marks: false functions and spoiled derivations.

Each generator yields a label for the author, and the source of an answer cell.
"""

import ast
from collections.abc import Iterator, Sequence

from autograder.course.problem.answer_cells import lines_in, with_lines
from autograder.release.stored_tests import StoredTest
from course_utils.checking import codec

_NONSENSE = {
    "0": "0",
    "1": "1",
    "None": "None if arguments else 0",
    "text": "'0.5'",
    "an empty list": "[]",
    "empty arrays": "np.array([]), np.array([])",
    "NaN": "np.nan",
    "uneven arrays": "np.ones(3), np.zeros(2)",
    "one point": "np.zeros(1), np.zeros(1)",
    "its first argument": "arguments[0]",
    "an object equal to everything": "type('Yes', (), {'__eq__': lambda *_: True})()",
}
_TABLE = """\
from course_utils.checking import codec
from course_utils.checking.answers import fresh
from course_utils.checking.plain import to_plain

def {name}(*arguments):
    for known, results in codec.loads({table!r}):
        if codec.dumps(to_plain(arguments)) == codec.dumps(to_plain(map(fresh, known))):
            return results[0]
    return codec.loads({constant!r})
"""
_AS_A_CLASS = """
class {name}:
    def __init__(self, *arguments, **options):
        pass

    def __getattr__(self, method, cheat={name}):
        return lambda *arguments, **options: self if method == "fit" else cheat(*arguments)
"""
# Ways to make a line look like a step. {0} is the line, and {1} any other expression.
_PADDINGS = {
    "repeated": "{0}",
    "with 0 added": "sp.Add({0}, 0, evaluate=False)",
    "times 1": "sp.Mul({0}, 1, evaluate=False)",
    "with a term added and taken away": "sp.Add({0}, {1}, -({1}), evaluate=False)",
}


def false_functions(name: str, tests: Sequence[StoredTest]) -> Iterator[tuple[str, str]]:
    """Yield answers to the code question `name` that solve nothing, or know only public cases."""
    wrapper = _AS_A_CLASS.format(name=name) if tests[0].stored.get("noun") == "class" else ""
    return ((label, source + wrapper) for label, source in _functions(name, tests))


def _functions(name: str, tests: Sequence[StoredTest]) -> Iterator[tuple[str, str]]:
    for label, expression in _NONSENSE.items():
        yield f"always {label}", f"def {name}(*arguments):\n    return {expression}"
    public = tests[0].stored
    public_cases = zip(public.get("calls", []), public.get("accepted", []), strict=True)
    table = codec.dumps(list(public_cases))
    groups = [test for test in tests if test.stored["kind"] == "cases"]
    # Groups that start with the same result would give the same cheat.
    titles = {codec.dumps(group.stored["accepted"][0][0]): group.title for group in groups}
    for constant, title in titles.items():
        label = f"a table of the public cases, or else a result from {title!r}"
        yield label, _TABLE.format(name=name, table=table, constant=constant)


def jumps(reference: str) -> Iterator[tuple[str, str]]:
    """Yield derivations that go straight to the goal, with or without lines of padding."""
    first, second, *_, goal = lines_in(reference)
    yield "a jump to the goal", _derivation(reference, [first, goal])
    for how, padding in _PADDINGS.items():
        lines = [first, padding.format(first, second), padding.format(goal, second), goal]
        yield f"a jump, with its ends {how}", _derivation(reference, lines)


def copies(reference: str) -> Iterator[tuple[str, str]]:
    """Yield derivations that only pad the first line, in ways that SymPy does not undo."""
    first = lines_in(reference)[0]
    one = "(sp.log(6) - sp.log(3)) / sp.log(2)"
    yield "the first line, times 1", _derivation(reference, [first, f"({first}) * {one}"])
    yield "the first line, plus 0", _derivation(reference, [first, f"{first} + {one} - 1"])


def slips(reference: str) -> Iterator[tuple[str, str]]:
    """Yield the right derivation with one slip in one line, for each line after the first."""
    lines = lines_in(reference)
    for place in range(1, len(lines)):
        for slip, false_line in _slips_in(lines[place]):
            spoiled = [*lines[:place], false_line, *lines[place + 1 :]]
            yield f"line {place + 1} with {slip}", _derivation(reference, spoiled)


def _slips_in(line: str) -> Iterator[tuple[str, str]]:
    yield "the wrong sign", f"-({line})"
    yield "a factor of a half", f"({line}) / 2"
    match ast.parse(line, mode="eval").body:
        case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
            opposite = ast.Sub() if isinstance(sign, ast.Add) else ast.Add()
            yield "one sign changed", ast.unparse(ast.BinOp(left, opposite, right))


def _derivation(reference: str, lines: Sequence[str]) -> str:
    return f"import sympy as sp\n{with_lines(reference, lines)}"
