"""Recognise slips: maths notation typed as Python, such as `x^2` or `2p`."""

import ast
import re

from course_utils.checking.plain import Raised
from course_utils.checking.verdict import Diagnosis

POWER = Diagnosis("`^` is not a power in Python", "Write `**`, as in `x**2`.")
PRODUCT = Diagnosis(
    "A `*` is missing before a bracket", "Python needs `(a) * (b)`, and reads `(a)(b)` as a call."
)
STAR = Diagnosis(
    "A `*` is missing before a name", "Python needs `2 * p` and `(a) * b`, not `2p` and `(a)b`."
)
BRACKETS = Diagnosis(
    "`&` and `|` bind more tightly than a comparison", "Write `(a == 0) & (b == 1)`."
)

# A number or bracket that touches a name. In `(x)T` and `(x)sum()`, it is a dot that is missing.
_BEFORE_A_NAME = re.compile(r"\b\d+(?=[A-Za-z])|\)(?=[a-z]\w*\b(?!\())")
# SymPy turns `p^q` into a logical Xor, which fails only when it is used.
_SYMPY_CARET = re.compile(r"'Xor'|for \^=?: .*'(Symbol|Add|Mul|Pow|Indexed|Matrix)'")
_ANY_CARET = re.compile(r"for \^=?: |'bitwise_xor'")
_NOT_CALLABLE = re.compile(r"'([\w.]+)' object is not callable")
# A call of one of these types is another slip, such as a missing comma.
_NOT_NUMBERS = ("tuple", "list", "dict", "set", "str", "module", "NoneType")
_NUMERIC_FUNCTIONS = ("exp", "log", "log1p", "sqrt", "abs", "sum", "mean", "dot", "len", "Rational")


def slip_in_answer_cell(raised: Raised, is_choice: bool) -> Diagnosis | None:
    """Name the slip behind an error that kept an answer from being set, if it is a known one."""
    if is_choice and raised.undefined_name:
        advice = f'For an option, write `"{raised.undefined_name}"`.'
        return Diagnosis("A word without quotes is read as a variable", advice)
    return likely_slip(raised)


def likely_slip(raised: Raised) -> Diagnosis | None:
    """Name the slip behind an exception, if it is one of those above."""
    kind, message, line = raised.kind, raised.message, raised.line
    nodes = _nodes(line)
    if kind == "SyntaxError" and not nodes and _nodes(_BEFORE_A_NAME.sub(r"\g<0>*", line)):
        return STAR
    if "truth value of an array" in message and any(map(_is_unbracketed_mask, nodes)):
        return BRACKETS
    if kind != "TypeError":
        return None
    if "^" in line and _SYMPY_CARET.search(message):
        return POWER
    if _ANY_CARET.search(message) and any(map(_is_power, nodes)):
        return POWER
    called = _NOT_CALLABLE.fullmatch(message)
    if not called or called[1] in _NOT_NUMBERS:
        return None
    if called[1] == "Symbol" or any(map(_is_product, nodes)):
        return PRODUCT
    return None


def called_name(call: ast.Call) -> str:
    """Return the last part of the called name: `log` for both `log(x)` and `np.log(x)`."""
    return ast.unparse(call.func).rpartition(".")[2]


def _nodes(line: str) -> list[ast.AST]:
    """Return the line's syntax nodes, or none if it cannot be parsed on its own."""
    code = line.strip()
    # The line may be complete, open a block, or be the first or last line inside brackets.
    for completed in (code, f"{code}\n pass", f"{code}\n0)", f"{code}\n)", f"({code}"):
        try:
            return list(ast.walk(ast.parse(completed)))
        except (SyntaxError, ValueError, RecursionError):
            continue
    return []


def _is_power(node: ast.AST) -> bool:
    """Tell whether a `^` is meant as a power. `y ^ y_hat` and `y ^ 1` may be exclusive or."""
    if not isinstance(node, ast.BinOp) or not isinstance(node.op, ast.BitXor):
        return False
    return any(
        _is_arithmetic(side) and ast.unparse(side) not in ("0", "1")
        for side in (node.left, node.right)
    )


def _is_unbracketed_mask(node: ast.AST) -> bool:
    """Recognise `a == 0 & b == 1`, which Python reads as `a == (0 & b) == 1`."""
    return isinstance(node, ast.Compare) and any(
        isinstance(middle, ast.BinOp) and isinstance(middle.op, ast.BitAnd | ast.BitOr)
        for middle in node.comparators[:-1]
    )


def _is_product(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call) or len(node.args) != 1:
        return False
    if isinstance(node.func, ast.Name):
        # Any other name may be a function's, reused for a number.
        return ast.unparse(node.args[0]) == f"1 - {node.func.id}" or _is_bracketed(node)
    return _is_arithmetic(node.func)


def _is_bracketed(call: ast.Call) -> bool:
    """Tell whether a call is written `(a)(b)` rather than `a(b)`."""
    return call.col_offset < call.func.col_offset


def _is_arithmetic(node: ast.expr) -> bool:
    """Tell whether an expression is plainly a number or an array of numbers."""
    if isinstance(node, ast.Constant):
        return type(node.value) in (int, float)
    if isinstance(node, ast.UnaryOp):
        return isinstance(node.op, ast.USub)
    if isinstance(node, ast.BinOp):
        return not isinstance(node.op, ast.BitXor | ast.BitAnd | ast.BitOr)
    if isinstance(node, ast.Call):
        return called_name(node) in _NUMERIC_FUNCTIONS
    return isinstance(node, ast.Attribute) and node.attr in ("e", "E", "pi")
