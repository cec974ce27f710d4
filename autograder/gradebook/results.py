"""Work out each person's final marks and totals, afresh from the gradebook."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from autograder.gradebook.completion import Completion
from autograder.gradebook.decisions import Standing
from autograder.gradebook.final_marks import FinalMark, final_mark
from autograder.gradebook.renaming import still_awaited
from autograder.gradebook.rubrics import Rubric, rubrics_of
from autograder.gradebook.store import Gradebook
from autograder.records.homework import Homework, StaffQuestion
from autograder.records.marks import Status, ungraded, zero
from autograder.records.notes import Note, NoteKind, doubts_among, text_of
from autograder.records.people import Enrolled, Person
from autograder.records.uploads import GradedNotebook
from autograder.roster.matching import people_of

_NOT_RUN = (Status.MISSING, Status.UNREADABLE)


@dataclass(frozen=True)
class Result:
    """One person's homework, as it stands."""

    person: Person
    notebooks: list[GradedNotebook]
    marks: list[tuple[StaffQuestion, FinalMark]]
    # The notebooks that count for this person, by track: every track if theirs is not known.
    tracks: dict[str, list[str]]
    # None where the download has no trustworthy time.
    days_late: int | None
    share_kept: float
    # The written questions for which this person can get completion credit.
    by_completion: list[StaffQuestion]
    # By track: what makes up for the problems from which this person is excused. It is usually 1.
    scales: dict[str, float]

    @property
    def counted(self) -> set[str]:
        return {name for names in self.tracks.values() for name in names}

    def points(self, notebook: str) -> float:
        """Add up a notebook's scores. What is not marked yet counts as nothing."""
        return round(sum(f.mark.score or 0 for q, f in self.marks if q.notebook == notebook), 5)

    def total(self, track: str) -> float:
        return round(
            sum(map(self.points, self.tracks[track])) * self.scales[track] * self.share_kept, 2
        )

    def open_issues(self) -> list[str]:
        """Say what stands between this person and a final total."""
        if self.person.enrolled.excused or self.person.is_test_student:
            return []
        counted = self.counted
        issues = [
            f"{question.id} {final.open_issue}"
            for question, final in self.marks
            if final.open_issue and question.notebook in counted
        ]
        return [str(self.person.open_issue), *issues] if self.person.open_issue else issues

    @property
    def why_withheld(self) -> str:
        """Say why this person has no grade yet, if so. It follows their id in a sentence."""
        return str(self.person.open_issue or "")

    def attention(self) -> Iterator[tuple[str, str, str]]:
        """Give this person's rows of attention.csv. The notes are worded in `records/notes.py`."""
        person = self.person
        if person.open_issue:
            subject = "This upload" if person.upload else "This student"
            yield "", "", f"{subject} {person.open_issue}. {person.remedy or ''}".strip()
        yield from (("", "", str(note)) for note in person.notes)
        # One row for each text, however many notebooks it touches.
        notebooks = defaultdict(list)
        for graded in self.notebooks:
            if doubts_among(graded.notes) and (
                graded.notebook in self.counted or not _is_only_missing_work(graded)
            ):
                notebooks[text_of(graded.notes)].append(graded.notebook)
        yield from ((", ".join(sorted(names)), "", text) for text, names in notebooks.items())
        for question, final in self.marks:
            if final.mark.needs_a_look and question.counts and final.mark.status not in _NOT_RUN:
                yield question.notebook, question.id, final.mark.message
            if final.needs_more_than_marking and final.mark.status != Status.UNGRADED:
                yield question.notebook, question.id, f"This answer {final.open_issue}."
            if final.remark and question.notebook in self.counted:
                yield question.notebook, question.id, str(final.remark)


def _is_only_missing_work(graded: GradedNotebook) -> bool:
    """Tell whether the notes are only about missing work, which is normal outside one's track."""
    kinds = {note.kind for note in graded.notes}
    return kinds == {NoteKind.STRAY_FILES} if graded.file else NoteKind.NO_PERMISSION not in kinds


def results_of(
    gradebook: Gradebook, default_track: str = "", roster: Sequence[Enrolled] = (), only: str = ""
) -> Iterator[Result]:
    """Give everyone's result, or `only` that id's. A `roster` takes the stored one's place."""
    homework, uploads = gradebook.homework(), gradebook.uploads()
    standing, deadline = gradebook.decisions.standing(), homework.deadline
    roster, rubrics = roster or gradebook.roster(), rubrics_of(homework, standing)
    people = people_of(uploads, roster)
    completion = Completion(gradebook, homework, default_track, people)
    for person in _with_open_issues(gradebook, people, roster, only):
        origin, tracks = uploads.get(person.upload), tracks_of(homework, person, default_track)
        if person.enrolled.excused_notebooks and not any(tracks.values()):
            person = replace(person, enrolled=replace(person.enrolled, excused=True))
        days_late = None
        if origin and deadline:
            days_late = deadline.days_late_of(person.enrolled, origin.time)
        if origin and origin.flagged_late and days_late is None:
            note = Note(NoteKind.LATE_WITHOUT_TIME, system=origin.system)
            person = replace(person, notes=(*person.notes, note))
        marks = _final_marks(gradebook, homework, rubrics, person.upload, standing, completion)
        yield Result(
            person,
            notebooks=list(gradebook.graded(person.upload).values()),
            marks=list(marks),
            tracks=tracks,
            days_late=days_late,
            share_kept=deadline.share_kept(days_late) if deadline and days_late else 1,
            by_completion=[q for q in homework.questions if completion.covers(q, person.upload)],
            scales={track: _scale(homework, track, own) for track, own in tracks.items()},
        )


def tracks_of(homework: Homework, person: Person, default_track: str) -> dict[str, list[str]]:
    """Give the notebooks that count for a person, by track: every track if theirs is not known."""
    track, excused = person.enrolled.track or default_track, person.enrolled.excused_notebooks
    tracks = {track: homework.tracks[track]} if track in homework.tracks else homework.tracks
    return {name: [n for n in own if n not in excused] for name, own in tracks.items()}


def _scale(homework: Homework, track: str, notebooks: Sequence[str]) -> float:
    if notebooks == homework.tracks[track]:
        return 1
    remaining = sum(q.possible for q in homework.questions if q.notebook in notebooks)
    return homework.possible(track) / remaining if remaining else 1


def _with_open_issues(
    gradebook: Gradebook, people: list[Person], roster: Sequence[Enrolled], only: str
) -> Iterator[Person]:
    """Hold back the total of anyone who may have handed in work that is not counted."""
    unclaimed = [person.upload for person in people if person.has_unknown_authors]
    awaited = still_awaited(gradebook)
    elsewhere = {p.enrolled.id for p in people_of(awaited, roster) if p.upload} if awaited else ()
    remedy = Note(NoteKind.GRADE_THE_LATEST)
    for person in (person for person in people if only in ("", person.enrolled.id)):
        if not person.upload and unclaimed and not person.enrolled.excused:
            yield replace(person, open_issue=Note(NoteKind.MAY_BE_AN_AUTHOR, upload=unclaimed[0]))
        elif not person.upload and person.enrolled.id in elsewhere:
            yield replace(person, open_issue=Note(NoteKind.IN_ANOTHER_COPY), remedy=remedy)
        elif (
            person.upload and not person.open_issue and gradebook.history(person.upload).is_in_doubt
        ):
            yield replace(person, open_issue=Note(NoteKind.MAY_BE_OLDER), remedy=remedy)
        elif not person.upload and _had_an_upload(gradebook, person.enrolled):
            yield replace(person, notes=(Note(NoteKind.UPLOAD_DROPPED),))
        else:
            yield person


def _had_an_upload(gradebook: Gradebook, student: Enrolled) -> bool:
    keys = (student.id, student.canvas_id, student.moodle_id, *student.other_ids)
    return any(map(gradebook.graded, keys))


def _final_marks(
    gradebook: Gradebook,
    homework: Homework,
    rubrics: Mapping[tuple[str, str], Rubric],
    upload: str,
    standing: Standing,
    completion: Completion,
) -> Iterator[tuple[StaffQuestion, FinalMark]]:
    for notebook in homework.notebooks:
        marks = {mark.question: mark for mark in gradebook.marks(upload, notebook)}
        digests = gradebook.answer_digests(upload, notebook)
        for question in homework.questions_of(notebook):
            if upload:
                mark = marks.get(question.id) or ungraded(question)
            else:
                mark = zero(question, Status.MISSING, Note(NoteKind.NO_UPLOAD))
            digest = digests.get(question.id, "")
            credit = completion.credit(question, upload, mark, digest)
            rubric = rubrics[notebook, question.id]
            final = final_mark(question, rubric, upload, mark, digest, standing, credit)
            yield question, final.as_counted(question)
