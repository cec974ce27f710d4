"""Judge a written answer: set aside what is not the student's own attempt, and test the rest."""

import math
import re
from collections.abc import Sequence

from autograder.gradebook.marks.attempts.credit import Credit
from autograder.gradebook.marks.attempts.giving_up import after_giving_up
from autograder.gradebook.marks.attempts.topics import Topics, terms_of
from autograder.records.homework import StaffQuestion
from course_utils.notebook_file.markers import PLACEHOLDER
from course_utils.notebook_file.pictures import DATA_URL, pictures_in
from course_utils.notebook_file.reading import Cell
from course_utils.notes import Note, NoteKind

# An attempt fits its question this well, and has this share of its best fit to any question.
_LEAST_FIT = 0.06
_LEAST_SHARE_OF_BEST_FIT = 0.65
# An attempt has a term that its prompt lacks. Beside excuses or copied text, it has this many.
_FEWEST_NEW_TERMS = 4
# An answer of this many terms is copied, in whatever order, if the cells above have this share.
_FEWEST_TERMS_OF_A_COPY, _SHARE_OF_GIVEN_TERMS = 8, 0.8
# A sentence is the notebook's if this share of its phrases are, each of three words.
_COPIED_SHARE = 0.75
_LONGEST_READ = 20_000

# HTML's comment, and Markdown's: `[//]: # (text)`.
_COMMENT = r"<!--.*?(?:-->|\Z)|\[[^\[\]\n]*\]: *(?:#|<>)[^\n]*"
_TAG = r"</?(?:img|a|details|summary|b|i|p|br|div|span)\b(?: [^<>]*=[^<>]*)?/?>"
_PICTURE_OR_ADDRESS = r"!\[[^\]]*\]\([^)]*\)|https?://\S+"
_NOT_PROSE = re.compile(f"{_COMMENT}|{_TAG}|{_PICTURE_OR_ADDRESS}", re.S)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_TOKEN = re.compile(r"[^\W_]+")
# This leaves out maths, which reads differently once it is copied from the screen.
_PROSE_WORD = re.compile(r"(?<![\\\w])[a-z]{3,}\b")


class WrittenJudge:
    """Judges the written answers to a homework with these questions."""

    def __init__(self, questions: Sequence[StaffQuestion]) -> None:
        written = [question for question in questions if question.kind == "written"]
        self._columns = {question: column for column, question in enumerate(written)}
        self._topics = Topics([_topic_of(question) for question in written])
        self._prompt_terms = {question: set(terms_of(question.prompt)) for question in written}
        texts = {question: question.notebook_text or question.prompt for question in questions}
        self._given_terms = {question: set(terms_of(texts[question])) for question in written}
        given = _sentences_in("\n".join([PLACEHOLDER, *texts.values()]))
        self._given_sentences = {_tokens_of(sentence) for sentence in given}
        self._given_phrases = set(_phrases_of(" ".join(given)))

    def credit(self, question: StaffQuestion, cells: Sequence[Cell]) -> Credit:
        typed = DATA_URL.sub("", "\n".join(cell.source for cell in cells))
        sentences = _sentences_in(typed[:_LONGEST_READ])
        students_sentences = [sentence for sentence in sentences if not self._is_given(sentence)]
        attempt = "\n".join(map(after_giving_up, students_sentences))
        gives_up = attempt != "\n".join(students_sentences)
        is_mostly_copied = sum(map(len, students_sentences)) < sum(map(len, sentences)) / 2

        terms = terms_of(attempt)
        fits = self._topics.fits(terms)
        fit = float(fits[self._columns[question]])
        is_on_topic = fit >= max(_LEAST_FIT, _LEAST_SHARE_OF_BEST_FIT * fits.max())
        new_terms = len(set(terms) - self._prompt_terms[question])
        adds_enough = new_terms >= (_FEWEST_NEW_TERMS if gives_up or is_mostly_copied else 1)
        likelihood = fit * math.log(1 + new_terms)
        if is_on_topic and adds_enough and not self._is_reworded(question, set(terms)):
            return Credit(likelihood=likelihood)

        if any(map(pictures_in, cells)):
            reason = NoteKind.ONLY_A_PICTURE
        elif gives_up:
            reason = NoteKind.GAVE_UP
        elif is_mostly_copied or is_on_topic:
            reason = NoteKind.NOTEBOOKS_OWN_TEXT
        else:
            reason = NoteKind.OFF_TOPIC
        return Credit(Note(reason), likelihood)

    def _is_reworded(self, question: StaffQuestion, terms: set[str]) -> bool:
        """Tell whether nearly all of an answer's terms come from the cells above it."""
        given = terms & self._given_terms[question]
        is_long = len(terms) >= _FEWEST_TERMS_OF_A_COPY
        return is_long and len(given) > _SHARE_OF_GIVEN_TERMS * len(terms)

    def _is_given(self, sentence: str) -> bool:
        """Tell whether a sentence is copied from the notebooks."""
        if _tokens_of(sentence) in self._given_sentences:
            return True
        phrases = _phrases_of(sentence)
        copied = sum(phrase in self._given_phrases for phrase in phrases)
        return copied >= max(2, _COPIED_SHARE * len(phrases))


def _topic_of(question: StaffQuestion) -> str:
    rubric = [item.text for item in question.rubric]
    return "\n".join([question.prompt, question.model_answer, *rubric])


def _sentences_in(text: str) -> list[str]:
    prose = _NOT_PROSE.sub("\n", text).replace("’", "'")
    return [sentence for sentence in _SENTENCE_END.split(prose) if sentence.strip()]


def _tokens_of(sentence: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(sentence.casefold()))


def _phrases_of(text: str) -> list[tuple[str, str, str]]:
    words = _PROSE_WORD.findall(text.casefold())
    return list(zip(words, words[1:], words[2:], strict=False))
