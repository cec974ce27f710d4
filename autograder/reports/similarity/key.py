"""Compare a written answer with the model answer, however many students share it.

Only prose counts, since right answers share their formulas and their code.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from autograder.records.homework import MATHS_OR_CODE, StaffQuestion

Run = tuple[str, ...]
# A copy has this many of the model answer's words. They make up this share of one of the texts.
_FEWEST_WORDS = 15
_SHARE_OF_KEY, _SHARE_OF_ANSWER = 0.45, 0.75
# Words count as shared in runs of this length, which survive a light rewording.
_RUN_LENGTH = 3
_WORD = re.compile(r"(?<![\\\w])[^\W\d_]{2,}\b")


@dataclass(frozen=True)
class KeyCopy:
    question: StaffQuestion
    text: str
    shared_words: Sequence[re.Match[str]]

    def passages(self) -> Iterator[tuple[str, bool]]:
        """Cut the answer into pieces, and say of each whether the model answer has it."""
        done = 0
        for word in self.shared_words:
            between = self.text[done : word.start()]
            yield between, between.isspace()
            yield word[0], True
            done = word.end()
        yield self.text[done:], False


class Key:
    """One question's model answer, without what students were given of it."""

    def __init__(self, question: StaffQuestion) -> None:
        self._question = question
        self._words = _prose_words(question.model_answer)
        self._runs = _runs_of(self._words)
        given = _runs_of(_prose_words(question.notebook_text or question.prompt))
        self._telling = set(self._runs).difference(given)

    def copy_in(self, text: str) -> KeyCopy | None:
        words = _prose_words(text)
        runs = _runs_of(words)
        shared = self._telling.intersection(runs)
        # Counted in the key, so that a phrase which the answer repeats counts once.
        taken = len(_places_covered(self._runs, shared))
        enough = min(_SHARE_OF_KEY * len(self._words), _SHARE_OF_ANSWER * len(words))
        if taken < max(_FEWEST_WORDS, enough):
            return None
        shared_words = [words[place] for place in _places_covered(runs, shared)]
        return KeyCopy(self._question, text, shared_words)


def _places_covered(runs: Sequence[Run], shared: set[Run]) -> list[int]:
    starts = [start for start, run in enumerate(runs) if run in shared]
    return sorted({start + offset for start in starts for offset in range(_RUN_LENGTH)})


def _prose_words(text: str) -> list[re.Match[str]]:
    # Formulas are blanked out, so that each word keeps its place.
    prose = MATHS_OR_CODE.sub(lambda formula: " " * len(formula[0]), text)
    return list(_WORD.finditer(prose))


def _runs_of(words: Sequence[re.Match[str]]) -> list[Run]:
    texts = [word[0].casefold() for word in words]
    return list(zip(*(texts[start:] for start in range(_RUN_LENGTH)), strict=False))
