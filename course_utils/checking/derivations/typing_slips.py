"""Name the slip behind an error in a derivation's cell, where Python's own words do not help."""

import re

from course_utils.checking.plain import Raised
from course_utils.checking.slips import POWER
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
_TRANSPOSE = Diagnosis("A transpose is written `.T`", "Write `(u - v).T`.")
_EXPONENTIAL = Diagnosis("`e` is not defined", "Write `exp(z)`.")
_INVERSE = Diagnosis(
    POWER.name, "Write `inv(M)` for a matrix's inverse, and `1 / a` for a number's."
)
_SIGMOID = Diagnosis("`sigma` is the sigmoid function, not a symbol", "Capital letters matter.")
_MATRIX = Diagnosis(
    "That is not how a matrix is used here", "Write `M.T`, `inv(M)`, `det(M)` or `u.T @ v`."
)
_NUMPY = Diagnosis(
    "The functions of NumPy and `math` do not work on symbols",
    "Use those that the cell imports.",
)
# What to write for a name that is usual on paper.
_USUAL_NAMES = {"ln": "log", "pi": "sp.pi", "I": "identity(D)", "sigmoid": "sigma"}
# A pattern for the error's message, one for the student's line, and the slip. The first fit wins.
_SLIPS = (
    (r"name 'e' is not", "", _EXPONENTIAL),
    (r"name 'T' is not|unterminated string", "", _TRANSPOSE),
    (r"for \^|Xor", r"\^\s*[({]?\s*-\s*1\b", _INVERSE),
    (r"for \^|Xor", "", POWER),
    (r"'function'|0-dimensional array", r"\bsigma\b(?!\s*\()", _SIGMOID),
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
    (r"'Matrix' object has no attribute|abs\(\): 'Matrix'", "", _MATRIX),
    (r"syntax", r"\|", _MATRIX),
    (r"ufunc|convert|0-dimensional array|real number", r"\b(np|math)\.[\w.]+\(", _NUMPY),
    (
        r"syntax|assign",
        r"^\s*=|[^\w\s=][^=]*=[^=]",
        Diagnosis("A line takes no `=`", "The comma between two lines stands for it."),
    ),
)


def typing_slip(error: Raised, cell: str) -> Diagnosis | None:
    """Name the slip behind an error in a cell of this text, and list the question's symbols."""
    symbols = _symbols_made_in(cell)
    slip = _listed_slip(error) or _unknown_name(error.undefined_name, symbols)
    if not (slip and symbols):
        return slip
    listed = ", ".join(f"`{symbol}`" for symbol in symbols)
    return Diagnosis(slip.name, f"{slip.advice} The question's symbols are {listed}.".strip())


def _listed_slip(error: Raised) -> Diagnosis | None:
    for message_pattern, line_pattern, slip in _SLIPS:
        if re.search(message_pattern, error.message) and re.search(line_pattern, error.line):
            return slip
    return None


def _unknown_name(name: str, symbols: list[str]) -> Diagnosis | None:
    if not name:
        return None
    alike = [symbol for symbol in symbols if _plain(symbol) == _plain(name)]
    meant = alike[0] if alike else _USUAL_NAMES.get(name)
    advice = f"Did you mean `{meant}`?" if meant else ""
    return Diagnosis(f"The question provides no `{name}`", advice)


def _plain(name: str) -> str:
    return name.replace("_", "").casefold()


def _symbols_made_in(cell: str) -> list[str]:
    """Read the names from lines such as `x, mu = vectors("x mu", D)`. The cell may not parse."""
    targets = re.findall(r"""^([\w, ]+) = [\w.]+\(["']""", cell, re.MULTILINE)
    return re.findall(r"\w+", " ".join(targets))
