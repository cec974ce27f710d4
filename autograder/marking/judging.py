"""Work out what a TA's action does to one answer, and save it. The page only names the action."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from autograder.gradebook.marks.verdicts import score_by_rubric, verdict_of
from autograder.gradebook.store.decision_kinds import COMMENTED, VERDICT, Comment, Override, Verdict
from autograder.gradebook.store.decisions import subject_in, values_of
from autograder.marking.desk import Desk, Json, StudentAnswer
from autograder.marking.inputs import (
    RUBRIC_CHANGED,
    required_text,
    shown_points,
    typed_points,
)
from autograder.records.homework import StaffQuestion
from course_utils.errors import UserError

COMMENT_ACTIONS = ("comment", "uncomment")
_ANSWER_CHANGED = "This answer or its mark has just changed elsewhere. Look at it again."


def judge(desk: Desk, question: StaffQuestion, student: str, request: Json, author: str) -> None:
    """Save what `request["action"]` does. One that changes nothing saves nothing.

    The request's `stamp`, if it has one, says what the TA had before them.
    """
    with desk.gradebook.transaction():
        answer = desk.answer(question, student)
        if request.get("stamp", answer.stamp) != answer.stamp:
            raise UserError(_ANSWER_CHANGED)
        if request["action"] in COMMENT_ACTIONS:
            _save_comment(desk, answer, request, author)
            return
        verdict = _Action(answer, request).new_verdict()
        if verdict is None:
            return
        is_same = verdict == answer.verdict or (verdict.is_empty and answer.verdict.is_empty)
        if is_same and len(answer.decisions) < 2:
            return
        if verdict.is_by_rubric:
            verdict = replace(verdict, score_then=score_by_rubric(question, answer.rubric, verdict))
        subject = subject_in(question, VERDICT, student)
        value = None if verdict.is_empty else verdict
        desk.gradebook.decisions.record(subject, value, author, replaces=answer.decisions)


def _save_comment(desk: Desk, answer: StudentAnswer, request: Json, author: str) -> None:
    is_given = request["action"] == "comment"
    wording = required_text(request["text"], "A comment cannot be empty.")
    subject = subject_in(answer.question, COMMENTED, answer.student)
    earlier = [
        decision
        for decision in answer.standing.on(subject)
        if decision.value and answer.rubric.comment(decision.value.text) == wording
    ]
    was_given = any(comment.given for comment in values_of(earlier))
    if was_given != is_given:
        comment = Comment(answer.rubric.name_of_comment(wording), is_given)
        desk.gradebook.decisions.record(subject, comment, author, replaces=earlier)


@dataclass(frozen=True)
class _Action:
    """Each action is a method. It gives the answer's new verdict, or None to leave it alone."""

    answer: StudentAnswer
    request: Json

    def new_verdict(self) -> Verdict | None:
        replacing = {
            "mark": self._mark,
            "full": self._full_marks,
            "credit": self._credit,
            "override": self._override,
            "choose": self._choose,
        }
        # These change a part of the verdict, so there must be just one.
        editing = {
            "toggle": self._toggle,
            "adjust": self._adjust,
            "keep": self._keep,
            "unmark": self._unmark,
            "withdraw": self._withdraw_override,
        }
        name = self.request["action"]
        if name in replacing:
            return replacing[name]()
        if name not in editing:
            raise UserError(f"There is no action {name!r}.")
        if self.answer.is_in_conflict:
            raise UserError("Keep one of the conflicting marks first.")
        return editing[name]()

    @property
    def _current(self) -> Verdict:
        """The verdict on the answer as it is now. Nothing passes to it from an earlier text."""
        verdict, version = self.answer.verdict, self.answer.version
        return verdict if verdict.version == version else Verdict(version)

    def _with_ticks(self, ticks: Collection[str] | None, adjustment: float) -> Verdict:
        """The request's `seen` lists the ids of the items that the page showed."""
        question = self.answer.question
        if question.kind != "written":
            raise UserError("This question has no rubric. Override its score instead.")
        items = None if ticks is None else tuple(sorted(ticks))
        seen = tuple(sorted({*self.request["seen"], *(items or ())}))
        points = None if question.rubric else question.points
        return replace(
            self._current, items=items, adjustment=adjustment, seen=seen, points_then=points
        )

    def _item_id(self, any_of_its_ids: str) -> str:
        item = self.answer.rubric.item(any_of_its_ids)
        if not item:
            raise UserError(RUBRIC_CHANGED)
        return item.id

    def _shown_ticks(self) -> Collection[str] | None:
        """Give the ticks that are on the page. They are empty only for a zero that a TA gave."""
        ticks = self.answer.verdict.items
        if not ticks:
            return ticks
        items = [self.answer.rubric.item(item_id) for item_id in ticks]
        return self._unless_none_counts({item.id for item in items if item})

    def _unless_none_counts(self, ticks: set[str]) -> set[str] | None:
        """A removed item's tick is kept, in case it is restored. By itself it is no verdict."""
        return ticks if self.answer.rubric.ticked(ticks) else None

    def _typed_adjustment(self) -> float:
        typed = str(self.request.get("adjustment", "")).strip() or 0
        return typed_points(self.answer.question, typed, "The adjustment", may_be_negative=True)

    def _mark(self) -> Verdict:
        """Tick just these items. With none, this is how a TA gives a zero."""
        ticks = {self._item_id(item_id) for item_id in self.request["items"]}
        return self._with_ticks(ticks, self._typed_adjustment())

    def _full_marks(self) -> Verdict:
        question = self.answer.question
        items = [item for item in self.answer.rubric.items if item.points >= 0]
        # A rubric that TAs are still building may not add up to the question's points.
        lacking = 0 if question.rubric else question.points - sum(item.points for item in items)
        return self._with_ticks([item.id for item in items], adjustment=max(lacking, 0))

    def _toggle(self) -> Verdict:
        ticks = set(self._shown_ticks() or ()) ^ {self._item_id(self.request["item"])}
        return self._with_ticks(self._unless_none_counts(ticks), self.answer.verdict.adjustment)

    def _adjust(self) -> Verdict | None:
        question, shown = self.answer.question, self.answer.verdict
        adjustment = self._typed_adjustment()
        if question.scaled(adjustment) == shown_points(question, shown.adjustment):
            return None
        verdict = self._with_ticks(self._shown_ticks(), adjustment)
        if verdict.items is not None or verdict.credit is not None:
            return verdict
        # With no ticks, it adjusts the completion credit that the page showed, if any.
        if shown.credit is not None:
            return replace(verdict, credit=shown.credit)
        is_credited = self.answer.credit and not self.answer.has_doubtful_credit
        if is_credited and not shown.is_by_rubric:
            return replace(verdict, credit=True)
        return verdict

    def _keep(self) -> Verdict | None:
        """Confirm what the page shows, for the answer and the rubric as they are now."""
        shown = self.answer.verdict
        if shown.is_empty:
            return Verdict(self.answer.version, credit=True) if self.answer.credit else None
        if not shown.is_by_rubric:
            return replace(shown, version=self.answer.version)
        verdict = self._with_ticks(self._shown_ticks(), shown.adjustment)
        return replace(verdict, credit=shown.credit, override=shown.override)

    def _unmark(self) -> Verdict:
        return Verdict(self.answer.verdict.version, override=self.answer.verdict.override)

    def _credit(self) -> Verdict:
        if not self.answer.credit:
            raise UserError("This answer is not one that earns completion credit.")
        is_given = bool(self.request["given"])
        return Verdict(self.answer.version, credit=is_given, override=self._current.override)

    def _override(self) -> Verdict:
        complaint = "An override needs a reason, which the student will see."
        reason = required_text(self.request["reason"], complaint)
        question = self.answer.question
        score = typed_points(question, self.request["score"], "The score", may_be_negative=False)
        return replace(self._current, override=Override(score, reason, question.points))

    def _withdraw_override(self) -> Verdict:
        return replace(self.answer.verdict, override=None)

    def _choose(self) -> Verdict:
        """Keep one side of a conflict."""
        for decision in self.answer.decisions:
            if decision.id == self.request["decision"]:
                return replace(verdict_of(decision), version=self.answer.version)
        raise UserError(_ANSWER_CHANGED)
