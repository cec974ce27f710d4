"""Find the written answers that earn completion credit, and those of them that a TA must see."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from autograder.gradebook.store.answers import cells_of_answer
from autograder.gradebook.store.gradebook import Gradebook
from autograder.records.homework import Homework, StaffQuestion
from autograder.records.people import Person
from course_utils.engine.marks import Mark, Status
from course_utils.notebook_file.markers import PLACEHOLDER
from course_utils.notebook_file.reading import Cell
from course_utils.notes import Note, NoteKind

# An answer is very short with fewer different words than this. A symbol or a number is a word.
FEWEST_WORDS = 10
# This many words in a row that are also in the question are taken to be copied from it.
_COPIED_RUN = 5


@dataclass(frozen=True)
class Credit:
    """The completion credit that an answer earns, once a TA has settled the doubt, if any."""

    doubt: Note | None = None


class Completion:
    """Applies the course's [marking] table to a class. Without one, TAs mark every answer."""

    def __init__(
        self,
        gradebook: Gradebook,
        homework: Homework,
        default_track: str,
        people: Sequence[Person],
    ) -> None:
        self._gradebook = gradebook
        self._homework = homework
        self._default_track = default_track
        self._people = people
        self._by_hand = cache(self._find_by_hand)

    def covers(self, question: StaffQuestion, upload: str) -> bool:
        """Tell whether this student's answer is one of those that TAs do not mark."""
        if self._homework.by_hand is None or question.kind != "written":
            return False
        return (question.notebook, question.id) not in self._by_hand(upload)

    def credit(
        self, question: StaffQuestion, upload: str, mark: Mark, digest: str
    ) -> Credit | None:
        """Give the credit of the answer with this mark and digest, if it can get any."""
        if mark.status != Status.UNMARKED or not self.covers(question, upload):
            return None
        cells = cells_of_answer(self._gradebook.answer(upload, question))
        if _is_very_short(cells, question.prompt):
            return Credit(Note(NoteKind.TOO_SHORT_FOR_CREDIT))
        return Credit(Note(NoteKind.REPEATED) if digest in self._repeated else None)

    @cached_property
    def _repeated(self) -> set[str]:
        """The digests that several of the class's written answers share."""
        written = [question for question in self._homework.questions if question.kind == "written"]
        counts: Counter[str] = Counter()
        for question in written:
            counts.update(self._gradebook.copies.digests_of_class(question))
        return {digest for digest, count in counts.items() if count > 1}

    @cached_property
    def _given_tracks(self) -> dict[str, set[str]]:
        """The tracks of each upload's authors, where they are known."""
        tracks = defaultdict(set)
        for person in self._people:
            track = person.enrolled.track or self._default_track
            if track in self._homework.tracks:
                tracks[person.upload].add(track)
        return tracks

    def _find_by_hand(self, upload: str) -> set[tuple[str, str]]:
        """Give the notebook and id of each of this student's written answers that TAs mark."""
        tracks = self._given_tracks.get(upload) or {self._likely_track(upload)}
        return {place for track in tracks for place in (self._homework.by_hand or {})[track]}

    def _likely_track(self, upload: str) -> str:
        """Choose the shortest of the tracks that hold the most of a student's work."""
        tracks = self._homework.tracks
        started = self._gradebook.copies.started_notebooks(upload)
        return min(tracks, key=lambda name: (len(started - set(tracks[name])), len(tracks[name])))


def _is_very_short(cells: Sequence[Cell], prompt: str) -> bool:
    """Tell whether an answer has no picture, and only a few words of the student's own."""
    if any(cell.attachments for cell in cells):
        return False
    words = _words(" ".join(cell.source for cell in cells))
    in_prompt = set(_runs(_words(f"{prompt} {PLACEHOLDER}")))
    copied = {
        start + offset
        for start, run in enumerate(_runs(words))
        if run in in_prompt
        for offset in range(_COPIED_RUN)
    }
    return len({word for place, word in enumerate(words) if place not in copied}) < FEWEST_WORDS


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _runs(words: Sequence[str]) -> list[tuple[str, ...]]:
    """List every stretch of `_COPIED_RUN` words in a row."""
    starts = range(len(words) - _COPIED_RUN + 1)
    return [tuple(words[start : start + _COPIED_RUN]) for start in starts]
