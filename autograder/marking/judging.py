"""Work out what a TA's action does to one answer, and save it. The page only names the action."""

from dataclasses import dataclass, replace

from autograder.gradebook.marks.verdicts import Override, Verdict, score_by_rubric, verdict_of
from autograder.gradebook.store.decisions import COMMENTED, VERDICT, Subject
from autograder.marking.desk import Desk, Json, OpenAnswer
from autograder.marking.typed import required_text, shown_points, typed_points
from autograder.records.homework import StaffQuestion
from course_utils.errors import UserError

COMMENT_ACTIONS = ("comment", "uncomment")
_CHANGED = "This answer or its mark has just changed elsewhere. Look at it again."


def override_score(
    desk: Desk, question: StaffQuestion, student: str, score: float | str, reason: str, author: str
) -> None:
    """Set an answer's score, in the course's points. `student` is the key of the upload."""
    judge(desk, question, student, {"action": "override", "score": score, "reason": reason}, author)


def judge(desk: Desk, question: StaffQuestion, student: str, request: Json, author: str) -> None:
    """Save what `request["action"]` does. One that changes nothing saves nothing.

    The request's `stamp`, if it has one, says what the TA had before them.
    """
    with desk.gradebook.transaction():
        answer = desk.open_answer(question, student)
        if request.get("stamp", answer.stamp) != answer.stamp:
            raise UserError(_CHANGED)
        if request["action"] in COMMENT_ACTIONS:
            _save_comment(desk, answer, request, author)
            return
        replaces = [decision.id for decision in answer.entry.decisions]
        subject = Subject(question.notebook, question.id, VERDICT, student)
        verdict = _Action(answer, request).result()
        if verdict is None or (verdict.stored() == answer.verdict.stored() and len(replaces) < 2):
            return
        if verdict.is_by_rubric:
            verdict = replace(verdict, score_then=score_by_rubric(question, answer.rubric, verdict))
        desk.gradebook.decisions.record(subject, verdict.stored(), author, replaces)


def _save_comment(desk: Desk, answer: OpenAnswer, request: Json, author: str) -> None:
    question, is_given = answer.question, request["action"] == "comment"
    wording = required_text(request["text"], "A comment cannot be empty.")
    subject = Subject(question.notebook, question.id, COMMENTED, answer.entry.student)
    standing = answer.standing.get(subject, [])
    same = [d for d in standing if answer.rubric.comment(d.value["text"]) == wording]
    if any(decision.value["given"] for decision in same) != is_given:
        value = {"text": answer.rubric.name_of_comment(wording), "given": is_given}
        desk.gradebook.decisions.record(subject, value, author, [d.id for d in same])


@dataclass(frozen=True)
class _Action:
    """Each action is a method. It gives the answer's new verdict, or None to leave it alone."""

    answer: OpenAnswer
    request: Json

    def result(self) -> Verdict | None:
        whole = {
            "mark": self._mark,
            "full": self._full_marks,
            "credit": self._credit,
            "override": self._override,
            "choose": self._choose,
        }
        partial = {
            "toggle": self._toggle,
            "adjust": self._adjust,
            "keep": self._keep,
            "unmark": self._unmark,
            "withdraw": self._withdraw_override,
        }
        name = self.request["action"]
        if name not in whole | partial:
            raise UserError(f"There is no action {name!r}.")
        if name in partial and self.answer.is_in_conflict:
            raise UserError("Keep one of the conflicting marks first.")
        return (whole | partial)[name]()

    @property
    def _current(self) -> Verdict:
        """The verdict on the answer as it is now. Nothing passes to it from an earlier text."""
        verdict, version = self.answer.verdict, self.answer.entry.version
        return verdict if verdict.version == version else Verdict(version)

    def _with_ticks(self, items: list[str] | None, adjustment: float) -> Verdict:
        if self.answer.question.kind != "written":
            raise UserError("This question has no rubric. Override its score instead.")
        seen = self.request.get("seen", [item.id for item in self.answer.rubric.items])
        seen = sorted({*seen, *(items or ())})
        return replace(self._current, items=items, adjustment=adjustment, seen=seen)

    def _item_id(self, key: str) -> str:
        if item := self.answer.rubric.item(key):
            return item.id
        raise UserError("The rubric has changed. Reload the page.")

    def _shown_ticks(self) -> list[str] | None:
        """Give the ticks that are on the page. Only a zero that a TA gave is an empty list."""
        items = self.answer.verdict.items
        if not items:
            return None if items is None else []
        known = filter(None, map(self.answer.rubric.item, items))
        return self._unless_none_counts({item.id for item in known})

    def _unless_none_counts(self, items: set[str]) -> list[str] | None:
        """A removed item's tick is kept, in case it is restored. By itself it is no verdict."""
        return sorted(items) if self.answer.rubric.ticked(items) else None

    def _typed_adjustment(self) -> float:
        typed = str(self.request.get("adjustment", "")).strip() or 0
        return typed_points(self.answer.question, typed, "The adjustment", may_be_negative=True)

    def _mark(self) -> Verdict:
        """Tick just these items. With none, this is how a TA gives a zero."""
        items = sorted(set(map(self._item_id, self.request["items"])))
        return self._with_ticks(items, self._typed_adjustment())

    def _full_marks(self) -> Verdict:
        items = sorted(item.id for item in self.answer.rubric.items if item.points >= 0)
        return self._with_ticks(items, 0)

    def _toggle(self) -> Verdict:
        items = set(self._shown_ticks() or ()) ^ {self._item_id(self.request["item"])}
        return self._with_ticks(self._unless_none_counts(items), self.answer.verdict.adjustment)

    def _adjust(self) -> Verdict | None:
        question, adjustment = self.answer.question, self._typed_adjustment()
        if question.scaled(adjustment) == shown_points(question, self.answer.verdict.adjustment):
            return None
        verdict, entry = self._with_ticks(self._shown_ticks(), adjustment), self.answer.entry
        if verdict.items is not None or verdict.credit is not None:
            return verdict
        if self.answer.verdict.credit is not None:
            return replace(verdict, credit=self.answer.verdict.credit)
        is_credited = entry.has_credit and not entry.is_in_doubt
        if is_credited and not self.answer.verdict.is_by_rubric:
            return replace(verdict, credit=True)
        return verdict

    def _keep(self) -> Verdict | None:
        """Confirm what the page shows, for the answer and the rubric as they are now."""
        shown = self.answer.verdict
        if shown.is_empty:
            return (
                Verdict(self.answer.entry.version, credit=True)
                if self.answer.entry.has_credit
                else None
            )
        if not shown.is_by_rubric:
            return replace(shown, version=self.answer.entry.version)
        ticks = self._with_ticks(self._shown_ticks(), shown.adjustment)
        return replace(ticks, credit=shown.credit, override=shown.override)

    def _unmark(self) -> Verdict:
        return Verdict(self.answer.verdict.version, override=self.answer.verdict.override)

    def _credit(self) -> Verdict:
        if not self.answer.entry.has_credit:
            raise UserError("This answer is not one that earns completion credit.")
        is_given, current = bool(self.request["given"]), self._current
        return Verdict(current.version, credit=is_given, override=current.override)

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
        for decision in self.answer.entry.decisions:
            if decision.id == self.request["decision"]:
                verdict = verdict_of(decision)
                return replace(verdict, version=self.answer.entry.version)
        raise UserError(_CHANGED)
