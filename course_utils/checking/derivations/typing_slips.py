"""Name the slip behind an error in a derivation's cell, where Python's own words do not help."""

import re

from course_utils.checking.plain import Raised
from course_utils.checking.verdict import Diagnosis

_COMMA = Diagnosis(
    "A comma or a `*` is missing",
    "End each line with a comma, write `(a) * (b)` for a product, and delete the `...`.",
)
_SUM = Diagnosis(
    "A sum or a product needs its index", "Write `Sum(term, c)` or `Product(term, c)`."
)
_ENTRY = Diagnosis(
    "An array is used one entry at a time",
    "Use square brackets, as in `a[c]` or `a[k, j]`, inside a `Sum` if need be.",
)
SYMPYS_DIFF = Diagnosis(
    "`sp.diff` treats the question's named quantities as constants", "Write `diff` instead."
)
# A pattern for the error's message, one for the student's line, and the slip. The first fit wins.
_SLIPS = (
    (r"forgot a comma|'ellipsis'", "", _COMMA),
    (r"'IndexedBase'|Rank mismatch|'Indexed' object is not subscriptable", "", _ENTRY),
    (r"object is not callable", "", _COMMA),
    (r"specify dummy variables", "", _SUM),
    (r"object is not iterable", r"\bsum\(", _SUM),
    (
        r"Idx value too",
        "",
        Diagnosis("An index runs from 0 to its size minus 1", "`Sum(term, c)` covers just that."),
    ),
    (r"'bool'", "==", Diagnosis("`==` is not an indicator", "Write `indicator(y, c)`.")),
    (
        r"",
        r"\b(np|math)\.\w",
        Diagnosis(
            "NumPy and `math` do not work on symbols", "Use the functions that the cell imports."
        ),
    ),
    (r"no attribute 'dot'", "", Diagnosis("A product of vectors takes `@`", "Write `u.T @ v`.")),
    (
        r"syntax|assign",
        r"^\s*=|[^\w\s=][^=]*=[^=]",
        Diagnosis("A line takes no `=`", "The comma between two lines stands for it."),
    ),
)


def typing_slip(error: Raised) -> Diagnosis | None:
    for message_pattern, line_pattern, slip in _SLIPS:
        if re.search(message_pattern, error.message) and re.search(line_pattern, error.line):
            return slip
    return None
