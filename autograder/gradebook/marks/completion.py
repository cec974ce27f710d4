"""Find the answers that earn completion credit, and those of them that a TA must see."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache, partial

from autograder.gradebook.marks.attempts.autograded import autograded_credit, is_untouched
from autograder.gradebook.marks.attempts.credit import Credit
from autograder.gradebook.marks.attempts.written import WrittenJudge
from autograder.gradebook.marks.graded_copy import GradedCopy
from autograder.gradebook.store.answers import cells_of_answer
from autograder.gradebook.store.gradebook import Gradebook
from autograder.records.homework import Homework, StaffQuestion
from autograder.records.people import Person
from course_utils.engine.marks import Mark, Status
from course_utils.notes import Note, NoteKind

# An autograded answer with one of these may be a stub that was never touched.
_NO_RESULT = (Status.BLANK, Status.ERROR, Status.TIMEOUT)
_NOT_RIGHT = (*_NO_RESULT, Status.WRONG, Status.PARTIAL)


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
        self._repeated = cache(self._find_repeated)

    def covers(self, question: StaffQuestion, upload: str) -> bool:
        """Tell whether this student's answer is one of those that earn points for an attempt."""
        if self._homework.for_completion:
            return True
        if self._homework.by_hand is None or question.kind != "written":
            return False
        return (question.notebook, question.id) not in self._by_hand(upload)

    def credit(
        self, question: StaffQuestion, upload: str, mark: Mark, digest: str
    ) -> Credit | None:
        """Give the credit of the answer with this mark and digest, if it can get any."""
        if not self.covers(question, upload):
            return None
        return self._credit(
            question, mark, digest, lambda: self._gradebook.answer(upload, question)
        )

    def is_enough(self, copy: GradedCopy, question: StaffQuestion) -> bool:
        """Tell whether, in a homework for completion, a copy's answer earns its points unseen."""
        if not self._homework.for_completion:
            return False
        mark, digest = copy.mark(question), copy.digests.get(question.id, "")
        read = partial(self._gradebook.copies.answer, copy.graded.key, question.id)
        credit = self._credit(question, mark, digest, read)
        return not credit.doubt if credit else mark.status == Status.CORRECT

    def _credit(
        self, question: StaffQuestion, mark: Mark, digest: str, read: Callable[[], str]
    ) -> Credit | None:
        """`read` gives the answer. That is slow, so it is called only for a new one."""
        is_written = question.kind == "written"
        if mark.status not in ((Status.UNMARKED,) if is_written else _NOT_RIGHT):
            return None
        credit = self._judge.credit(question, mark.status, digest, read)
        if not credit or credit.doubt:
            return credit
        if is_written and digest in self._repeated(question.notebook):
            return replace(credit, doubt=Note(NoteKind.REPEATED))
        return credit

    @cached_property
    def _judge(self) -> "_Judge":
        return _judge_of(tuple(self._homework.questions))

    def _find_repeated(self, notebook: str) -> set[str]:
        """Give the digests that several of the class's written answers in a notebook share."""
        counts: Counter[str] = Counter()
        for question in self._homework.questions_of(notebook):
            if question.kind == "written":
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


class _Judge:
    """Judges each answer only once, since the marking page asks about the class again and again."""

    def __init__(self, questions: Sequence[StaffQuestion]) -> None:
        self._written = WrittenJudge(questions)
        self._known: dict[tuple[str, str, Status, str], Credit | None] = {}

    def credit(
        self, question: StaffQuestion, status: Status, digest: str, read: Callable[[], str]
    ) -> Credit | None:
        key = (question.notebook, question.id, status, digest)
        if key not in self._known:
            cells = cells_of_answer(read())
            if question.kind == "written":
                self._known[key] = self._written.credit(question, cells)
            elif status in _NO_RESULT and is_untouched(question, cells):
                self._known[key] = None
            else:
                self._known[key] = autograded_credit(question, cells)
        return self._known[key]


_judge_of = lru_cache(maxsize=1)(_Judge)
