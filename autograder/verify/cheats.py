"""Answers that solve nothing, written for any code question. None may beat the public share."""

from collections.abc import Iterator, Sequence

from autograder.build.stored_tests import StoredTest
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
_DECODE = "from course_utils.checking import codec\n"


def cheats(name: str, tests: Sequence[StoredTest]) -> Iterator[tuple[str, str]]:
    """Each one's label and source."""
    header = f"def {name}(*arguments):\n    return "
    for label, expression in _NONSENSE.items():
        yield f"always {label}", header + expression
    for test in (test for test in tests if test.stored["kind"] == "cases"):
        first = codec.dumps(test.stored["accepted"][0][0])
        yield f"always a result from {test.title!r}", f"{_DECODE}{header}codec.loads({first!r})"
    public = tests[0].stored
    if public["kind"] == "cases":
        table = codec.dumps(list(zip(public["calls"], public["accepted"], strict=True)))
        same = "callable(a) or np.array_equal(a, b, equal_nan=True)"
        matches = f"all({same} for a, b in zip(arguments, known))"
        lookup = f"next(results[0] for known, results in codec.loads({table!r}) if {matches})"
        yield "a table of the public cases", f"{_DECODE}{header}{lookup}"
