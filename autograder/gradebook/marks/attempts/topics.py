"""Measure how well a text fits each question, by the cosine of their TF-IDF vectors."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

# Each word is cut to both lengths. The first forgives slips of spelling, and the second endings.
_SHORT_STEM, _LONG_STEM = 3, 6
_WORD = re.compile(r"[^\W\d_]{2,}")
_GREEK_LETTER = re.compile("[Α-Ωα-ω]")
_LAYOUT = re.compile(
    r"\\(?:math[a-z]+|text[a-z]*|left|right|[bB]igg?|q?quad|begin|end|[dt]?frac)\b"
)
# A letter or digit that stands alone says nothing, but with the sign beside it, it does.
_SYMBOL_AND_SIGN = re.compile(r"(?=(\b\w ?[-+/=<>^_('|]|[-+/=<>^_(|] ?\w\b))")
_COMMON_WORDS = """
    about after all also am an and any are as at be because been before but by can could did do
    does each for from had has have he her here his how if in into is it its just me more my no
    not of on one only or other our out say see she should show so some such than that the their
    them then there these they this those to too up us use very was we were what when where which
    who why will with would you your
    """
_IGNORED = frozenset(_COMMON_WORDS.split())


class Topics:
    """`texts` has one text for each question, which shows what it is about."""

    def __init__(self, texts: Sequence[str]) -> None:
        counts = [_with_short_stems(terms_of(text)) for text in texts]
        spread = Counter(term for terms in counts for term in terms)
        self._rarity = {term: math.log(1 + len(texts) / found) for term, found in spread.items()}
        self._rarity_of_unknown = math.log(1 + len(texts))
        self._rows = {term: row for row, term in enumerate(spread)}
        # It has a row for each term, and a column for each question.
        self._table = np.zeros((len(spread), len(texts)))
        for column, terms in enumerate(counts):
            rows, weights = self._unit_vector(terms)
            self._table[rows, column] = weights

    def fits(self, terms: Sequence[str]) -> NDArray[np.float64]:
        """Give the fit of a text's `terms_of` to each question, from 0 to 1."""
        rows, weights = self._unit_vector(_with_short_stems(terms))
        return np.array(weights) @ self._table[rows]

    def _unit_vector(self, terms: Counter[str]) -> tuple[list[int], list[float]]:
        """Give the rows and the weights of the terms that some question has."""
        weights = {
            term: (1 + math.log(count)) * self._rarity.get(term, self._rarity_of_unknown)
            for term, count in terms.items()
        }
        length = math.hypot(*weights.values())
        known = [term for term in terms if term in self._rows]
        return [self._rows[term] for term in known], [weights[term] / length for term in known]


def terms_of(text: str) -> list[str]:
    """List the long stems of a text's telling words, and the small pieces of its formulas."""
    text = _GREEK_LETTER.sub(lambda letter: f" {_name_of(letter[0])} ", text)
    text = _LAYOUT.sub(" ", text).casefold()
    words = [word for word in _WORD.findall(text) if word not in _IGNORED]
    pieces = [piece.replace(" ", "") for piece in _SYMBOL_AND_SIGN.findall(text)]
    return [word[:_LONG_STEM] for word in words] + pieces


def _with_short_stems(terms: Sequence[str]) -> Counter[str]:
    return Counter([*terms, *(f"{term[:_SHORT_STEM]}…" for term in terms)])


@lru_cache
def _name_of(letter: str) -> str:
    """Spell a Greek letter, as LaTeX does."""
    return unicodedata.name(letter, "").rpartition(" ")[2]
