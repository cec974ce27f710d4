"""Work out each person's final marks and totals, afresh from the gradebook."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from autograder.gradebook.marks.completion import Completion
from autograder.gradebook.marks.doubts.answers import Finals, doubts_on_answers
from autograder.gradebook.marks.doubts.doubt import Doubt, Topic, grouped
from autograder.gradebook.marks.doubts.lateness import Lateness
from autograder.gradebook.marks.doubts.notebooks import doubt_on_notebook
from autograder.gradebook.marks.doubts.uploads import UploadDoubts
from autograder.gradebook.marks.doubts.whole_class import doubts_on_class, joined
from autograder.gradebook.marks.final_marks import FinalMark, final_mark
from autograder.gradebook.marks.graded_copy import GradedCopy
from autograder.gradebook.marks.people import people_with_doubts, tracks_of
from autograder.gradebook.marks.rubrics import Rubric
from autograder.gradebook.store.gradebook import Gradebook
from autograder.records.homework import Homework, StaffQuestion
from autograder.records.people import Person
from autograder.records.uploads import GradedNotebook
from course_utils.engine.marks import Status, zero
from course_utils.notes import Note, NoteKind, text_of


@dataclass(frozen=True)
class Result:
    """One person's homework, as it stands."""

    person: Person
    # Every copy of each notebook, and the one of each that counts.
    copies: list[GradedNotebook]
    copies_in_use: list[GradedNotebook]
    marks: list[tuple[StaffQuestion, FinalMark]]
    # The notebooks that count for this person, by track: every track if theirs is not known.
    tracks: dict[str, list[str]]
    # None where the download has no trustworthy time.
    days_late: int | None
    share_kept: float
    # The questions for which this person can get completion credit.
    by_completion: list[StaffQuestion]
    # By track: what makes up for the problems from which this person is excused. It is usually 1.
    scales: dict[str, float]
    # What otter's `points_possible` or threshold adds to the sum of the marks. It is usually 0.
    rescaling: float
    # Open or settled.
    doubts: list[Doubt]
    # Why their work may not be here yet, if so.
    awaited: Note | None

    @property
    def notebooks(self) -> list[GradedNotebook]:
        """What the grader chose as each notebook, in the latest upload."""
        return [copy for copy in self.copies if not copy.copy]

    @property
    def counted(self) -> set[str]:
        return {name for names in self.tracks.values() for name in names}

    def points(self, notebook: str) -> float:
        """Add up a notebook's scores. What is not marked yet counts as nothing."""
        finals = [final for question, final in self.marks if question.notebook == notebook]
        return round(sum(final.mark.score or 0 for final in finals), 5)

    def total(self, track: str) -> float:
        points = sum(self.points(notebook) for notebook in self.tracks[track]) + self.rescaling
        return round(points * self.scales[track] * self.share_kept, 2)

    @property
    def needs_a_grade(self) -> bool:
        return not (self.person.enrolled.excused or self.person.is_left_out)

    @property
    def open_doubts(self) -> list[Doubt]:
        return [doubt for doubt in self.doubts if doubt.is_open]

    @property
    def waiting_marks(self) -> list[tuple[StaffQuestion, FinalMark]]:
        """The answers that count, and that a TA has yet to mark or to look at again."""
        counted = self.counted if self.needs_a_grade else set()
        return [(q, final) for q, final in self.marks if final.open_issue and q.notebook in counted]

    def _open_doubts_by_text(self) -> Iterator[tuple[str, str, str]]:
        """Give the notebooks, the question and the text, once however many notebooks share it."""
        for doubts in grouped(self.open_doubts):
            notebooks = ", ".join(sorted(doubt.subject.notebook for doubt in doubts))
            yield notebooks, doubts[0].question, doubts[0].text

    def doubts_in_words(self) -> list[str]:
        """Put each open doubt on one line."""
        lines = []
        for notebooks, question, text in self._open_doubts_by_text():
            place, line = question or notebooks, " ".join(text.split())
            lines.append(f"{place}: {line}" if place else line)
        return lines

    def doubts_by_name(self) -> list[str]:
        """Put each open doubt after the id of the student, or after "everyone" if it is shared."""
        shared = [doubt for doubt in self.doubts if doubt.is_for_everyone]
        personal = [doubt for doubt in self.doubts if not doubt.is_for_everyone]
        return [
            f"{name}: {text}"
            for name, doubts in (("everyone", shared), (self.person.enrolled.id, personal))
            for text in replace(self, doubts=doubts).doubts_in_words()
        ]

    def open_issues(self) -> list[str]:
        """Say what TAs must do before this person's total is final."""
        waiting = [f"{question.id} {final.open_issue}" for question, final in self.waiting_marks]
        return self.doubts_in_words() + waiting

    @property
    def why_withheld(self) -> str:
        """Say why this person has no grade yet, if so. It follows their id in a sentence.

        This is the one test of whether a total is final. Every export asks it.
        """
        if self.person.open_issue:
            return str(self.person.open_issue)
        if self.open_doubts:
            return "has a doubt that is not settled"
        if self.waiting_marks:
            return "has answers that are still to be marked"
        return str(self.awaited or "")

    def attention(self) -> Iterator[tuple[str, str, str]]:
        """Give this person's rows of attention.csv: a notebook, a question and a note."""
        if self.awaited:
            yield "", "", f"This student {self.awaited}."
        elif self.person.is_left_out:
            yield "", "", f"This upload {text_of(self.person.notes)}."
        elif not any(doubt.topic is Topic.ABSENCE for doubt in self.open_doubts):
            yield from (("", "", str(note)) for note in self.person.notes if not note.kind.is_doubt)
        yield from self._open_doubts_by_text()
        counted = self.counted
        # The grader's own faults are worth knowing of, even in a notebook that does not count.
        faults = {
            (question.notebook, "", final.mark.message)
            for question, final in self.marks
            if final.mark.status == Status.UNGRADED and question.notebook not in counted
        }
        yield from sorted(faults)
        for question, final in self.marks:
            mark = final.mark
            if mark.status == Status.CORRECT and mark.needs_a_look and question.counts:
                yield question.notebook, question.id, mark.message
            if final.needs_more_than_marking and mark.status != Status.UNGRADED:
                yield question.notebook, question.id, f"This answer {final.open_issue}."
            if final.remark and question.notebook in counted:
                yield question.notebook, question.id, str(final.remark)


def results_of(
    gradebook: Gradebook,
    default_track: str = "",
    only: Collection[str] | None = None,
) -> Iterator[Result]:
    """Give everyone's result, or only those of the students with these ids."""
    everyone = people_with_doubts(gradebook, default_track)
    results = _ResultMaker(gradebook, default_track, [person for person, _ in everyone])
    for person, doubts in everyone:
        if only is None or person.enrolled.id in only:
            yield results.result_of(person, doubts)


class _ResultMaker:
    """Reads once all that is the same for everyone in the class."""

    def __init__(self, gradebook: Gradebook, default_track: str, people: Sequence[Person]) -> None:
        self._gradebook = gradebook
        self._default_track = default_track
        self._homework = gradebook.homework()
        self._uploads = gradebook.uploads()
        self._standing = gradebook.decisions.standing()
        self._rubrics = {q: Rubric(q, self._standing) for q in self._homework.questions}
        self._completion = Completion(gradebook, self._homework, default_track, people)
        self._lateness = Lateness(gradebook, people, self._standing)
        self._upload_doubts = UploadDoubts(gradebook, people, self._standing)
        self._class_doubts = doubts_on_class(gradebook, self._homework, self._standing)

    def result_of(self, person: Person, doubts_on_identity: list[Doubt]) -> Result:
        homework, upload = self._homework, person.upload
        tracks = tracks_of(homework, person, self._default_track)
        counted = {name for names in tracks.values() for name in names}
        has_points = any(q.possible for q in homework.questions if q.notebook in counted)
        if person.enrolled.excused_notebooks and not has_points:
            person = replace(person, enrolled=replace(person.enrolled, excused=True))

        # Each notebook's marks, and the doubts on them.
        stored = self._gradebook.copies.of(upload)
        marks: list[tuple[StaffQuestion, FinalMark]] = []
        in_use: list[GradedNotebook] = []
        doubts: list[Doubt] = []
        for notebook in homework.notebooks:
            copies, copy = self._copies_and_one_in_use(upload, notebook, stored)
            finals = {q: self._final_mark(q, upload, copy) for q in homework.questions_of(notebook)}
            marks += finals.items()
            if upload:
                in_use.append(copy.graded)
            if upload and notebook in counted:
                is_due = all(notebook in names for names in tracks.values())
                may_come = is_due and self._upload_doubts.has_time(person.enrolled)
                doubts += self._doubts_on_work(copies, copy, finals, may_come)

        # Lateness, and the doubts on the upload as a whole.
        origin = self._uploads.get(upload)
        days_late = None
        if origin:
            counting = [copy for copy in in_use if copy.notebook in counted]
            keeps_earlier_work = any(copy.is_earlier for copy in counting)
            days_late, lateness = self._lateness.days_and_doubt(person, origin, keeps_earlier_work)
            # No penalty can change a total of nothing.
            has_no_points = all(
                final.mark.score == 0 for q, final in marks if q.notebook in counted
            )
            if lateness and (not has_no_points or any(doubt.is_open for doubt in doubts)):
                doubts.append(lateness)
            on_upload = self._upload_doubts.on_grading(person, origin, counting)
        else:
            on_upload = self._upload_doubts.on_absence(person)
        if on_upload:
            doubts.append(on_upload)
        awaited = self._upload_doubts.why_awaited(person, origin)

        if person.enrolled.excused or person.is_left_out:
            # Only a doubt on who they are, or on the excusal itself, could still change a total.
            doubts = [doubt for doubt in doubts_on_identity if doubt.topic is not Topic.TRACK]
            awaited = None
        else:
            doubts = joined(self._class_doubts, doubts_on_identity + doubts)
        scores = [(question, final.mark.score or 0) for question, final in marks]
        deadline = homework.deadline
        return Result(
            person,
            copies=stored,
            copies_in_use=in_use,
            marks=marks,
            tracks=tracks,
            days_late=days_late,
            share_kept=deadline.share_kept(days_late) if deadline and days_late else 1,
            by_completion=[q for q in homework.questions if self._completion.covers(q, upload)],
            scales={track: _scale(homework, track, names) for track, names in tracks.items()},
            rescaling=homework.rescaling(scores) if upload else 0,
            doubts=doubts,
            awaited=awaited,
        )

    def _copies_and_one_in_use(
        self, upload: str, notebook: str, stored: Sequence[GradedNotebook]
    ) -> tuple[list[GradedCopy], GradedCopy]:
        copies = [GradedCopy.read(self._gradebook, c) for c in stored if c.notebook == notebook]
        key = (upload, notebook, "")
        if len(copies) > 1:
            key = self._gradebook.copies.in_use(upload, notebook)
        in_use = next((copy for copy in copies if copy.graded.key == key), None)
        in_use = in_use or GradedCopy.not_looked_for(upload, notebook)
        return copies or [in_use], in_use

    def _final_mark(self, question: StaffQuestion, upload: str, copy: GradedCopy) -> FinalMark:
        if upload:
            mark = copy.mark(question)
        else:
            mark = zero(question, Status.MISSING, Note(NoteKind.NO_UPLOAD))
        digest = copy.digests.get(question.id, "")
        credit = self._completion.credit(question, upload, mark, digest)
        rubric = self._rubrics[question]
        final = final_mark(question, rubric, upload, mark, digest, self._standing, credit)
        return final.as_counted(question)

    def _doubts_on_work(
        self, copies: Sequence[GradedCopy], in_use: GradedCopy, finals: Finals, may_come: bool
    ) -> Iterator[Doubt]:
        counting = {q: final for q, final in finals.items() if q.weighted(q.points)}
        if not counting:
            return
        doubt = doubt_on_notebook(copies, counting, may_come, self._standing, self._completion)
        if doubt:
            yield doubt
        yield from doubts_on_answers(in_use, counting, copies[0].graded.version, self._standing)


def _scale(homework: Homework, track: str, notebooks: Sequence[str]) -> float:
    """Give the factor that makes these notebooks worth as much as the whole track."""
    if notebooks == homework.tracks[track]:
        return 1
    remaining = sum(q.possible for q in homework.questions if q.notebook in notebooks)
    return homework.possible(track) / remaining if remaining else 1
