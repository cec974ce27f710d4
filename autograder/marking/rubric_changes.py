"""Check and save a TA's change to a question's rubric, or to the wording of a comment."""

from dataclasses import dataclass, replace
from typing import Any

from autograder.gradebook.marks.rubrics import Rubric
from autograder.gradebook.store.decisions import (
    CLAIM,
    KINDS_ON_A_RUBRIC,
    KINDS_ON_AN_ITEM,
    UNDONE,
    Decision,
    Standing,
    Subject,
)
from autograder.marking.desk import Desk, Json
from autograder.marking.typed import required_text, typed_points, typed_text
from autograder.records.homework import StaffQuestion, id_of_text
from course_utils.errors import UserError

_RUBRIC_CHANGED = "The rubric has changed. Reload the page."


@dataclass(frozen=True)
class Change:
    subject: Subject
    value: Any
    replaces: list[str]
    # The id of the decision that this one takes back, if it is an undo.
    undoes: str = ""

    def save(self, desk: Desk, author: str) -> None:
        decisions = desk.gradebook.decisions
        made = decisions.record(self.subject, self.value, author, self.replaces)
        if self.undoes:
            decisions.record(
                self.subject._replace(kind=UNDONE, about=self.undoes), made, author, []
            )


def changes_in_force(desk: Desk, question: StaffQuestion) -> Standing:
    """Give each subject's changes, oldest first, without those undone and those that undid them."""
    history, place = desk.gradebook.decisions.history, (question.notebook, question.id)
    cancelled = set()
    for subject, undoings in history(*place, UNDONE).items():
        cancelled |= {subject.about, *(undoing.value for undoing in undoings)}
    found = {}
    for kind in KINDS_ON_A_RUBRIC:
        for subject, decisions in history(*place, kind).items():
            if kept := [decision for decision in decisions if decision.id not in cancelled]:
                found[subject] = kept
    return found


def checked(desk: Desk, question: StaffQuestion, request: Json) -> Change:
    """Turn a request into a change. An "undo" or a "keep" is about the id of an earlier one."""
    kind, about, rubric = request["kind"], str(request["about"]), desk.rubric(question)
    if kind == "undo":
        return _undoing(desk, question, rubric, about)
    if kind == "keep":
        return _keeping(desk, question, rubric, about)
    if kind not in (*KINDS_ON_A_RUBRIC, CLAIM):
        raise UserError(f"There is no kind of decision {kind!r}.")
    value = None if request["value"] is None else _stored(question, kind, request["value"])
    if kind == "added" and value:
        about = _id_of_new_item(rubric, value["text"])
    elif kind in KINDS_ON_AN_ITEM and not rubric.item(about):
        raise UserError(_RUBRIC_CHANGED)
    change = _replacing(desk, rubric, Subject(question.notebook, question.id, kind, about), value)
    # Whatever the TA did not see stays, as a conflict.
    seen = request.get("replaces", change.replaces)
    return replace(change, replaces=[key for key in change.replaces if key in seen])


def _replacing(desk: Desk, rubric: Rubric, subject: Subject, value: Any) -> Change:
    standing: list[Decision]
    if subject.kind in KINDS_ON_AN_ITEM and (item := rubric.item(subject.about)):
        standing = rubric.decisions_on(subject.kind, item)
    else:
        standing = desk.gradebook.decisions.standing(*subject).get(subject, [])
    return Change(subject, value, [decision.id for decision in standing])


def _undoing(desk: Desk, question: StaffQuestion, rubric: Rubric, decision_id: str) -> Change:
    for subject, (*earlier, last) in changes_in_force(desk, question).items():
        if last.id == decision_id:
            value = earlier[-1].value if earlier else None
            return replace(_replacing(desk, rubric, subject, value), undoes=decision_id)
    raise UserError(_RUBRIC_CHANGED)


def _keeping(desk: Desk, question: StaffQuestion, rubric: Rubric, decision_id: str) -> Change:
    standing = desk.gradebook.decisions.standing_on_rubric(question.notebook, question.id)
    for subject, decisions in standing.items():
        for decision in decisions:
            if decision.id == decision_id:
                return _replacing(desk, rubric, subject, decision.value)
    raise UserError(_RUBRIC_CHANGED)


def _id_of_new_item(rubric: Rubric, text: str) -> str:
    """Name an item by its words, so that two TAs who add the same one get one item."""

    def words(wording: str) -> str:
        return wording.casefold().rstrip(". ")

    for item in (*rubric.items, *rubric.removed):
        if words(item.for_students) == words(text):
            remedy = "Restore it" if item in rubric.removed else "Change its value if need be"
            raise UserError(f"The rubric has this item already. {remedy}.")
    key = id_of_text(f"added: {words(text)}")
    while rubric.item(key):  # An item that has been reworded once had these words.
        key = id_of_text(key)
    return key


def _stored(question: StaffQuestion, kind: str, value: Any) -> Any:
    complaint = "The text cannot be empty."
    if kind == "points":
        return typed_points(question, value, "An item's value", may_be_negative=True)
    if kind == "comment":
        return required_text(value, complaint)
    if kind == "wording":
        note = typed_text(value.get("note", ""))
        return {"text": required_text(value["text"], complaint), "note": note}
    if kind == "added":
        points = _stored(question, "points", value["points"])
        wording = _stored(question, "wording", value)
        return wording | {"points": points, "review": bool(value["review"])}
    return list(map(str, value)) if kind == "order" else bool(value) or None
