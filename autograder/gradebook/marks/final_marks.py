"""Work out a question's final mark, by laying the TAs' decisions over the grader's mark."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from autograder.gradebook.marks.attempts.credit import Credit
from autograder.gradebook.marks.rubrics import Rubric
from autograder.gradebook.marks.verdicts import (
    adjusted,
    answer_version,
    are_outdated,
    comments_on,
    disagree,
    score_by_rubric,
    verdict_of,
    verdicts_on,
)
from autograder.gradebook.store.decision_kinds import Override, Verdict
from autograder.gradebook.store.decisions import Standing
from autograder.records.homework import RubricItem, StaffQuestion
from course_utils.engine.marks import Mark, Status
from course_utils.notes import Note, NoteKind


@dataclass(frozen=True)
class FinalMark:
    mark: Mark
    # Why this mark cannot be handed out yet, if so.
    open_issue: Note | None = None
    # The rubric that it was marked by, if it was.
    rubric: Sequence[RubricItem] = ()
    earned: Sequence[RubricItem] = ()
    adjustment: float = 0
    comments: Sequence[str] = ()
    # Something for a TA to know, which does not hold the mark back.
    remark: Note | None = None
    # The grader's own mark, if a TA has set the score in its place.
    overridden: Mark | None = None
    # The tests' mark, if the answer has completion credit in its place.
    tested: Mark | None = None

    @property
    def on_merit(self) -> Mark:
        """The mark that says how right the answer is."""
        return self.tested or self.mark

    @property
    def needs_more_than_marking(self) -> bool:
        """Tell whether there is an open issue other than waiting for a TA's first look."""
        return self.open_issue is not None and self.open_issue.kind is not NoteKind.UNMARKED

    def as_counted(self, question: StaffQuestion) -> "FinalMark":
        """Give the mark as it enters a total. One that counts for nothing waits for nobody."""
        if question.use == "graded" and question.weight == 1:
            return self
        return FinalMark(
            mark=self.mark.as_counted(question),
            open_issue=self.open_issue if question.counts else None,
            rubric=[replace(item, points=question.scaled(item.points)) for item in self.rubric],
            earned=[replace(item, points=question.scaled(item.points)) for item in self.earned],
            adjustment=question.scaled(self.adjustment),
            comments=self.comments,
            remark=self.remark if question.counts else None,
            overridden=self.overridden and self.overridden.scaled(question),
            tested=self.tested and self.tested.as_counted(question),
        )


def final_mark(
    question: StaffQuestion,
    rubric: Rubric,
    student: str,
    mark: Mark,
    digest: str,
    standing: Standing,
    credit: Credit | None,
) -> FinalMark:
    """Apply an override, or else the rubric, or else completion credit, on the author's scale.

    `digest` is that of the answer as it is now.
    """
    if question.kind == "written" and mark.max_score != question.points:
        mark = replace(mark, max_score=question.points)  # A TA has given the points since.
    version = answer_version(digest, mark)
    verdicts = list(map(verdict_of, verdicts_on(question, student, version, standing)))
    final = _by_verdicts(question, rubric, mark, version, verdicts, credit)
    names = comments_on(question, student, standing)
    if not names:
        return final
    final = replace(final, comments=list(dict.fromkeys(map(rubric.comment, names))))
    if final.rubric and not final.overridden:
        notes = (Note(NoteKind.QUOTED, text=comment) for comment in final.comments)
        final = replace(final, mark=final.mark.with_notes(*notes))
    if not final.open_issue and any(name in rubric.disputed_comments for name in names):
        return replace(final, open_issue=Note(NoteKind.CONFLICTING_COMMENT))
    return final


def _by_verdicts(
    question: StaffQuestion,
    rubric: Rubric,
    mark: Mark,
    version: str,
    verdicts: Sequence[Verdict],
    credit: Credit | None,
) -> FinalMark:
    is_overridden = any(verdict.override for verdict in verdicts)
    if not is_overridden:
        if mark.status == Status.UNGRADED:
            return FinalMark(mark, Note(NoteKind.UNGRADED))
        if question.kind != "written" and not credit:
            return FinalMark(mark)
        if not credit and not any(verdict.is_by_rubric for verdict in verdicts):
            verdicts = []  # They are about a completion credit that the answer cannot get.
    if are_outdated(verdicts, version):
        kind = NoteKind.CHANGED_SINCE_OVERRIDE if is_overridden else NoteKind.CHANGED_SINCE_MARKED
        final = FinalMark(mark, Note(kind))
    elif disagree(verdicts, rubric):
        are_overrides = all(verdict.override for verdict in verdicts)
        kind = NoteKind.CONFLICTING_OVERRIDES if are_overrides else NoteKind.CONFLICTING_MARKS
        final = FinalMark(mark, Note(kind))
    else:
        verdict = verdicts[-1] if verdicts else Verdict()
        final = _by_verdict(question, rubric, mark, verdict, credit)
    if final.open_issue and not question.points and not is_overridden:
        # An answer that is worth nothing waits for nobody.
        return FinalMark(replace(mark, score=0))
    return final


def _by_verdict(
    question: StaffQuestion, rubric: Rubric, mark: Mark, verdict: Verdict, credit: Credit | None
) -> FinalMark:
    if verdict.is_by_rubric:
        final = _by_rubric(question, rubric, mark, verdict)
        if credit and not credit.doubt and final.rubric and final.mark.score != question.points:
            final = replace(final, remark=Note(NoteKind.MARKED_THOUGH_NOT_DRAWN))
    elif credit and question.points and not verdict.override:
        final = _by_completion(question, mark, verdict, credit)
    else:
        final = FinalMark(mark, Note(NoteKind.UNMARKED) if mark.status == Status.UNMARKED else None)
    return _overridden(question, mark, final, verdict.override) if verdict.override else final


def _by_completion(
    question: StaffQuestion, mark: Mark, verdict: Verdict, credit: Credit
) -> FinalMark:
    if verdict.credit is None and credit.doubt:
        return FinalMark(mark, credit.doubt)
    if verdict.credit is False:
        status, points, note = Status.MARKED, 0.0, Note(NoteKind.CREDIT_WITHDRAWN)
    else:
        status, points, note = Status.COMPLETED, question.points, Note(NoteKind.COMPLETION_CREDIT)
    score = adjusted(question, points, verdict)
    credited = Mark(question.id, status, score, question.points, (note,))
    if question.kind == "written":
        return FinalMark(credited, adjustment=verdict.adjustment)
    # The student still reads what the tests found.
    if status == Status.COMPLETED:
        note = Note(NoteKind.CREDIT_THOUGH_WRONG)
    credited = replace(mark, status=status, score=score, notes=(note, *mark.notes))
    return FinalMark(credited, tested=mark)


def _by_rubric(question: StaffQuestion, rubric: Rubric, mark: Mark, verdict: Verdict) -> FinalMark:
    if not rubric.knows_all(verdict.ticks):
        return FinalMark(mark, Note(NoteKind.ITEM_GONE))
    if rubric.is_disputed(verdict.ticks):
        return FinalMark(mark, Note(NoteKind.CONFLICTING_ITEM_VALUES))
    if rubric.unseen(verdict.seen):
        return FinalMark(mark, Note(NoteKind.ITEM_ADDED))
    if verdict.points_then not in (None, question.points):
        return FinalMark(mark, Note(NoteKind.POINTS_CHANGED, points=verdict.points_then))
    score = score_by_rubric(question, rubric, verdict)
    marked = Mark(question.id, Status.MARKED, score, question.points)
    return FinalMark(marked, None, rubric.items, rubric.ticked(verdict.ticks), verdict.adjustment)


def _overridden(
    question: StaffQuestion, graded: Mark, final: FinalMark, override: Override
) -> FinalMark:
    """Set the score, and keep the rest of the feedback."""
    score = override.score_on(question)
    if question.kind == "written":
        status = Status.MARKED
    elif score >= question.points:
        status = Status.CORRECT
    else:
        status = Status.PARTIAL if score else Status.WRONG
    reason = Note(NoteKind.SET_BY_TA, reason=override.reason)
    mark = Mark(question.id, status, score, question.points, (reason,))
    if graded.status == Status.UNGRADED:
        return FinalMark(mark)
    mark = replace(mark, detail=graded.detail, diagnosis=graded.diagnosis)
    return replace(final, mark=mark, open_issue=None, remark=None, overridden=graded)
