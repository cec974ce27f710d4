"""Check and save a TA's change to a question's rubric, or to the wording of a comment."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from autograder.gradebook.marks.rubrics import Rubric
from autograder.gradebook.store.decision_kinds import (
    ADDED,
    CLAIM,
    COMMENT_WORDING,
    KINDS_BY_NAME,
    KINDS_ON_A_RUBRIC,
    KINDS_ON_AN_ITEM,
    ORDER,
    POINTS,
    UNDONE,
    WORDING,
    Kind,
    NewItem,
    Value,
    Wording,
)
from autograder.gradebook.store.decisions import Decision, Subject, subject_in
from autograder.marking.desk import Desk, Json
from autograder.marking.inputs import RUBRIC_CHANGED, required_text, typed_points, typed_text
from autograder.records.homework import StaffQuestion, id_of_text
from course_utils.errors import UserError


@dataclass(frozen=True)
class Change:
    """A decision that is checked, and not saved yet."""

    subject: Subject[Value]
    value: Value | None
    replaces: Sequence[Decision[Value]]
    # The id of the decision that this one takes back, if it is an undo.
    undoes: str = ""

    def save(self, desk: Desk, author: str) -> None:
        decisions = desk.gradebook.decisions
        new_id = decisions.record(self.subject, self.value, author, self.replaces)
        if self.undoes:
            undone = Subject(self.subject.notebook, self.subject.question, UNDONE, self.undoes)
            decisions.record(undone, new_id, author, replaces=[])


def changes_in_force(desk: Desk, question: StaffQuestion) -> list[list[Decision[Value]]]:
    """Give each subject's changes, oldest first, without those undone and those that undid them."""
    undoings = desk.history(question, UNDONE)
    cancelled = {key for undoing in undoings for key in (undoing.subject.about, undoing.value)}
    by_subject = defaultdict(list)
    for decision in desk.history(question, *KINDS_ON_A_RUBRIC):
        if decision.id not in cancelled:
            by_subject[decision.subject].append(decision)
    return list(by_subject.values())


def requested_change(desk: Desk, question: StaffQuestion, request: Json) -> Change:
    """Turn a request into a change. An "undo" or a "keep" is about the id of an earlier one."""
    about = str(request["about"])
    if request["kind"] == "undo":
        return _undoing(desk, question, about)
    if request["kind"] == "keep":
        return _keeping(desk, question, about)
    kind = KINDS_BY_NAME.get(request["kind"])
    if not kind or kind not in (*KINDS_ON_A_RUBRIC, CLAIM):
        raise UserError(f"There is no kind of decision {request['kind']!r}.")
    value = _typed_value(question, kind, request["value"])
    if isinstance(value, NewItem):
        about = _id_of_new_item(desk.rubric(question), value.text)
    elif kind in KINDS_ON_AN_ITEM and not desk.rubric(question).item(about):
        raise UserError(RUBRIC_CHANGED)
    change = _replacing_all(desk, question, subject_in(question, kind, about), value)
    if "replaces" not in request:
        return change
    # Whatever the TA did not see stays, as a conflict.
    seen = [decision for decision in change.replaces if decision.id in request["replaces"]]
    return replace(change, replaces=seen)


def _replacing_all(
    desk: Desk, question: StaffQuestion, subject: Subject[Value], value: Value | None
) -> Change:
    """Make a change that replaces every standing decision on its subject."""
    rubric = desk.rubric(question)
    item = rubric.item(subject.about)
    if item and subject.kind in KINDS_ON_AN_ITEM:
        # An item that was reworded in the source has several ids.
        return Change(subject, value, rubric.decisions_on(subject.kind, item))
    return Change(subject, value, desk.standing(question, subject.kind).on(subject))


def _undoing(desk: Desk, question: StaffQuestion, decision_id: str) -> Change:
    for *earlier, last in changes_in_force(desk, question):
        if last.id == decision_id:
            value = earlier[-1].value if earlier else None
            return replace(_replacing_all(desk, question, last.subject, value), undoes=decision_id)
    raise UserError(RUBRIC_CHANGED)


def _keeping(desk: Desk, question: StaffQuestion, decision_id: str) -> Change:
    """Settle a conflict for one of its sides."""
    for decision in desk.standing(question, *KINDS_ON_A_RUBRIC).decisions:
        if decision.id == decision_id:
            return _replacing_all(desk, question, decision.subject, decision.value)
    raise UserError(RUBRIC_CHANGED)


def _id_of_new_item(rubric: Rubric, text: str) -> str:
    """Name an item by its words, so that two TAs who add the same one get one item."""

    def words(wording: str) -> str:
        return wording.casefold().rstrip(". ")

    for item in (*rubric.items, *rubric.removed):
        if words(item.for_students) == words(text):
            remedy = "Restore it" if item in rubric.removed else "Change its value if need be"
            raise UserError(f"The rubric has this item already. {remedy}.")
    item_id = id_of_text(f"added: {words(text)}")
    while rubric.item(item_id):  # An item that has been reworded once had these words.
        item_id = id_of_text(item_id)
    return item_id


def _typed_value(question: StaffQuestion, kind: Kind[Value], sent: Any) -> Value | None:
    """Check the JSON that the page sent, and make the value that this kind of decision has."""

    def points(typed: object) -> float:
        return typed_points(question, typed, "An item's value", may_be_negative=True)

    def text(typed: object) -> str:
        return required_text(typed, "The text cannot be empty.")

    if sent is None:
        return None
    if kind is POINTS:
        return points(sent)
    if kind is COMMENT_WORDING:
        return text(sent)
    if kind is WORDING:
        return Wording(text(sent["text"]), typed_text(sent.get("note", "")))
    if kind is ADDED:
        note = typed_text(sent.get("note", ""))
        return NewItem(text(sent["text"]), note, points(sent["points"]), bool(sent["review"]))
    if kind is ORDER:
        return tuple(str(item_id) for item_id in sent)
    return True if sent else None
