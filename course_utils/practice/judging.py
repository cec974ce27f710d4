"""Judge what a student has put in one blank."""

import math
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto

import sympy

from course_utils.drills import Answer, Blank
from course_utils.drills.answers import SAMPLES, symbol_names, value_of
from course_utils.practice.arithmetic import NUMBER, Malformed, evaluate, standard_spelling

_LONGEST_TEXT = 100
# A rounded decimal is right with this many significant digits. With one fewer it is close.
_DIGITS = 3
_GREEK_NAMES = {"lam": "lambda", "lamda": "lambda", "eps": "epsilon"}


class Outcome(Enum):
    RIGHT = auto()
    WRONG = auto()
    # The last three are never counted as a miss.
    CLOSE = auto()
    MALFORMED = auto()
    EMPTY = auto()


@dataclass(frozen=True)
class Judgement:
    outcome: Outcome
    # Markdown. It never holds the student's own text.
    message: str


def judge(blank: Blank, typed: str) -> Judgement:
    if not typed.strip():
        return Judgement(Outcome.EMPTY, "Not answered.")
    try:
        return _judged(blank, typed)
    except Malformed as error:
        return Judgement(Outcome.MALFORMED, f"{error} {what_to_enter(blank)}")


def what_to_enter(blank: Blank) -> str:
    if blank.options:
        return "Pick one of the options."
    count, names = len(_entries(blank.answer)), sorted(_names_in(blank))
    if names:
        what = "a formula" if count == 1 else f"{count} formulas, with commas between them,"
        letters = " and ".join(f"`{name}`" for name in names)
        return f"Type {what} in {letters}, such as `2{names[0]}^2 - log(1 + {names[0]})`."
    if count == 1:
        return "Type a number, such as `7/11`, `0.636` or `log(7)/2`."
    example = ", ".join(["7/11", *["-1.5"] * (count - 1)])
    return f"Type {count} numbers with commas between them, such as `({example})`."


def _judged(blank: Blank, typed: str) -> Judgement:
    given = _Option(typed) if blank.options else _Typed(typed, blank)
    mistakes = blank.mistakes.items()
    # An exact match comes first, since a known mistake may lie close to the answer.
    for digits in (None, _DIGITS):
        if given.matches(blank.answer, digits):
            return Judgement(Outcome.RIGHT, "Right.")
        causes = [mistake for mistake, result in mistakes if given.matches(result, digits)]
        if causes:
            return Judgement(Outcome.WRONG, f"Not right. Likely cause: {' Or: '.join(causes)}")
    if given.matches(blank.answer, _DIGITS - 1):
        advice = f"Give the exact value, or at least {_DIGITS} significant digits."
        return Judgement(Outcome.CLOSE, f"Close. {advice}")
    return Judgement(Outcome.WRONG, "Not right.")


@dataclass(frozen=True)
class _Option:
    picked: str

    def matches(self, result: Answer, _digits: int | None) -> bool:
        return self.picked == result


class _Typed:
    """A typed number, formula or tuple, with the value of each entry at each sample."""

    def __init__(self, typed: str, blank: Blank) -> None:
        if len(typed) > _LONGEST_TEXT:
            raise Malformed("That is longer than any answer here.")
        # A student may start with a name, as in "t = 3/4".
        text = re.sub(r"^[^=,]*=", "", standard_spelling(typed))
        self._texts = _split_at_commas(text)
        expected = len(_entries(blank.answer))
        if len(self._texts) != expected:
            if expected == 1:
                raise Malformed("That has a comma. A decimal takes a point.")
            raise Malformed("That has too few or too many entries.")
        names = _names_in(blank)
        samples = [_symbol_values(names, sample) for sample in range(SAMPLES if names else 1)]
        self._values = [[evaluate(text, symbols) for text in self._texts] for symbols in samples]

    def matches(self, result: Answer, digits: int | None) -> bool:
        """With `digits`, a decimal that has so many significant digits may have been rounded."""
        entries = _entries(result)
        return len(entries) == len(self._texts) and all(
            _agrees(text, value, value_of(entry, sample).real, digits)
            for sample, values in enumerate(self._values)
            for text, value, entry in zip(self._texts, values, entries, strict=True)
        )


def _agrees(text: str, value: float, wanted: float, digits: int | None) -> bool:
    if math.isclose(value, wanted, rel_tol=1e-9, abs_tol=1e-12):
        return True
    decimals = [number[1] for number in NUMBER.finditer(text) if "." in number[1]]
    # 0.0667 has the significant digits 667, so it may be out by less than one part in 667.
    significant = [decimal.replace(".", "").lstrip("0") for decimal in decimals]
    slack = sum(1 / int(kept) for kept in significant if digits and len(kept) >= digits)
    return abs(value - wanted) < 0.999 * slack * abs(value)


def _split_at_commas(text: str) -> list[str]:
    """Split "(1, -2)" or "1; -2" into its entries, without the brackets that enclose several."""
    parts = re.split("[,;]", text.rstrip(",;"))
    return parts if len(parts) == 1 else list(map(_without_unpaired_brackets, parts))


def _without_unpaired_brackets(text: str) -> str:
    for _ in range(text.count("(") - text.count(")")):
        text = text.strip().removeprefix("(")
    for _ in range(text.count(")") - text.count("(")):
        text = text.strip().removesuffix(")")
    return text


def _entries(answer: Answer) -> list[Answer]:
    if isinstance(answer, tuple):
        return [entry for part in answer for entry in _entries(part)]
    return [answer]


def _names_in(blank: Blank) -> set[str]:
    return symbol_names((blank.answer, *blank.mistakes.values()))


def _symbol_values(names: set[str], sample: int) -> dict[str, float]:
    """Give each symbol's value under every spelling, such as "lam", "lambda" and "λ"."""
    values: dict[str, float] = {}
    for name in names:
        full_name = _GREEK_NAMES.get(name, name)
        spellings = [standard_spelling(name), standard_spelling(full_name)]
        # Unicode spells lambda without its b.
        with suppress(KeyError):
            letter = full_name.replace("lambda", "lamda")
            spellings.append(unicodedata.lookup(f"greek small letter {letter}"))
        values |= dict.fromkeys(spellings, value_of(sympy.Symbol(name), sample).real)
    return values
