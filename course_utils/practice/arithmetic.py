"""Work out a number or a formula as a student types it, such as `2p(1-p)` or `ln 3`.

SymPy's parser runs its input as Python, so it is not used. All arithmetic here is on floats, so
no text can take long.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Mapping

_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "log": math.log,
    "ln": math.log,
    "exp": math.exp,
    "sqrt": math.sqrt,
}
_CONSTANTS = {"e": math.e, "pi": math.pi, "π": math.pi} | dict.fromkeys(
    ("infinity", "infty", "inf", "oo", "∞"), math.inf
)
_OTHER_SPELLINGS = {
    "-": "[−–—‐]",
    "^": r"\*\*",
    "*": r"[×·⋅∗]|\\cdot|\\times",
    "/": "[÷⁄∕]",
    "(": r"[\[{]",
    ")": r"[\]}]",
    "sqrt": "√",
    "": r"\\left|\\right|\b(sp|np|math)\.|[$\\_\u200b\ufeff]",
}
_LATEX_FRACTION = re.compile(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}")
NUMBER = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")


class Malformed(Exception):
    """The text cannot be read as an answer. The message says why, and never quotes the text."""


def standard_spelling(text: str) -> str:
    """Rewrite what a keyboard, a phone or a paste gives in the signs that `evaluate` reads."""
    # Normalising alone would turn 3² into 32, and 1½ into 11/2.
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", r"^(\g<0>)", text)
    text = re.sub("[¼-¾⅐-⅞]", r" \g<0>", text)
    text = _LATEX_FRACTION.sub(r"((\1)/(\2))", unicodedata.normalize("NFKC", text))
    for sign, others in _OTHER_SPELLINGS.items():
        text = re.sub(others, sign, text)
    return text.strip()


def evaluate(text: str, symbols: Mapping[str, float]) -> float:
    """Give the value of a text in standard spelling, or raise `Malformed`."""
    values = _CONSTANTS | dict(symbols)
    try:
        value = _Parser(_tokens(text, values), values).whole()
    except ZeroDivisionError:
        raise Malformed("That divides by zero.") from None
    except OverflowError:
        raise Malformed("That is too large to work out.") from None
    except ValueError:
        value = math.nan
    if math.isnan(value):
        raise Malformed("That has no real value.")
    return value


def _tokens(text: str, values: Mapping[str, float]) -> list[str]:
    """Split a text into numbers, signs and known names, which need no space between them."""
    names = sorted([*_FUNCTIONS, *values], key=len, reverse=True)
    token = re.compile("|".join([NUMBER.pattern, *map(re.escape, names), "[-+*/^()%]"]), re.I)
    unknown = token.sub("", text).strip()
    if unknown:
        what = "letter" if unknown[0].isalpha() else "sign"
        raise Malformed(f"That has a {what} that this answer does not use.")
    return [match[0] if match[0] in values else match[0].lower() for match in token.finditer(text)]


class _Parser:
    """Reads tokens from left to right. Each method takes what binds tighter from the next one."""

    def __init__(self, tokens: list[str], values: Mapping[str, float]) -> None:
        self._tokens = tokens
        self._values = values

    def whole(self) -> float:
        value = self._sum()
        if self._tokens:
            raise Malformed("A bracket or a sign is missing or out of place.")
        return value

    def _take(self, sign: str) -> bool:
        is_next = self._tokens[:1] == [sign]
        if is_next:
            del self._tokens[0]
        return is_next

    def _sum(self) -> float:
        value = self._product()
        while self._tokens[:1] in (["+"], ["-"]):
            value += self._product()
        return value

    def _product(self) -> float:
        value = self._signed()
        while True:
            if self._take("/"):
                value /= self._signed()
            elif self._take("*") or self._is_before_a_factor():
                value *= self._signed()
            else:
                return value

    def _is_before_a_factor(self) -> bool:
        """A number is none, since `1 1/2` might mean a product or one and a half."""
        following = self._tokens[0] if self._tokens else ""
        return following == "(" or following in _FUNCTIONS or following in self._values

    def _signed(self) -> float:
        if self._take("-"):
            return -self._signed()
        return self._signed() if self._take("+") else self._power()

    def _power(self) -> float:
        base = self._operand()
        if self._take("%"):
            return base / 100
        return math.pow(base, self._signed()) if self._take("^") else base

    def _operand(self) -> float:
        if not self._tokens:
            raise Malformed("That looks unfinished.")
        token = self._tokens.pop(0)
        if token in self._values:
            return self._values[token]
        if token in _FUNCTIONS:
            has_brackets = self._tokens[:1] == ["("]
            return _FUNCTIONS[token](self._operand() if has_brackets else self._signed())
        if NUMBER.fullmatch(token):
            return float(token)
        if token == "(":
            value = self._sum()
            if self._take(")"):
                return value
        raise Malformed("A bracket or a sign is missing or out of place.")
