"""Check and save how a TA settles doubts, or takes a settlement back."""

import math
from typing import Any

from autograder.errors import suggestion
from autograder.gradebook.marks.notebook_doubts import stored_score
from autograder.gradebook.store.settlements import Doubt, Topic, settlement_of, subject_on_work
from autograder.marking.desk import Desk, Json, OpenAnswer
from autograder.marking.doubts.cards import Card, cards_of, results_for
from autograder.marking.doubts.evidence import scorable
from autograder.marking.judging import judge, override_score
from autograder.marking.typed import typed_points
from course_utils.errors import UserError

_CHANGED = "This has just changed, in another tab or by a regrade. Look at it again."
_MOST_DAYS = 999
_MARKED = "marked"


def settle(desk: Desk, request: Json, author: str) -> None:
    """Do `request["action"]` to every card that the request names, or to none."""
    with desk.gradebook.transaction():
        students = {named["student"] for named in request["cards"]}
        cards = {
            (card.id, card.stamp): card
            for result in results_for(desk, students)
            for card in cards_of(result)
        }
        for named in request["cards"]:
            if not (card := cards.get((named["id"], named["stamp"]))):
                raise UserError(_CHANGED)
            for doubt in card.doubts:
                if request["action"] == "undo":
                    value = None
                    _withdraw_scores(desk, card, doubt, author)
                else:
                    value = _settlement(desk, card, doubt, request, author)
                _record(desk, doubt, value, author)


def _settlement(desk: Desk, card: Card, doubt: Doubt, request: Json, author: str) -> Json:
    action, typed = request["action"], request.get("value")
    if action == "accept" and doubt.can_accept:
        return doubt.settlement(None, doubt.scores)
    if action == "option" and isinstance(typed, int) and 0 <= typed < len(card.options):
        return doubt.settlement(doubt.choices[typed], doubt.scores)
    if action == "days" and doubt.topic is Topic.LATENESS and desk.homework.deadline:
        return doubt.settlement(_days(typed), {})
    if action == "owners" and doubt.topic is Topic.OWNER:
        return doubt.settlement(_owners(doubt, str(typed)), {})
    if action == "leave out" and doubt.topic is Topic.OWNER:
        return doubt.settlement([], {})
    if action == "scores" and scorable(card):
        scores = _set_scores(desk, card, doubt, request, author)
        return doubt.settlement(doubt.choice, doubt.scores | scores)
    raise UserError(f"That does not settle this doubt of {card.result.person.enrolled.label}.")


def _days(typed: Any) -> float:
    try:
        days = float(str(typed).replace(",", "."))
    except ValueError:
        days = math.nan
    if not 0 <= days <= _MOST_DAYS:
        raise UserError("Write the days after the deadline as a number, such as 2 or 0.5.")
    return days


def _owners(doubt: Doubt, typed: str) -> list[str]:
    ids = [typed.strip()] if typed.strip() in doubt.choices else map(str.strip, typed.split(","))
    owners = sorted(set(filter(None, ids)))
    if not owners:
        raise UserError("Write the id of each author, with commas between them.")
    for unknown in (owner for owner in owners if owner not in doubt.choices):
        raise UserError(
            f"{unknown!r} is not the id of a student on the roster who has no other upload. "
            f"{suggestion(unknown, doubt.choices) if doubt.choices else 'There is none.'}"
        )
    return owners


def _set_scores(
    desk: Desk, card: Card, doubt: Doubt, request: Json, author: str
) -> dict[str, float]:
    """Override each score that the TA typed. They are given by notebook, and then by question."""
    if not any(text.strip() for texts in request["value"].values() for text in texts.values()):
        raise UserError("Type at least one score.")
    typed, scores = request["value"].get(doubt.subject.notebook, {}), {}
    for question, _ in scorable(card):
        if question.notebook == doubt.subject.notebook and typed.get(question.id, "").strip():
            text = typed[question.id]
            override_score(desk, question, doubt.subject.about, text, request["reason"], author)
            points = typed_points(question, text, "The score", may_be_negative=False)
            scores[question.id] = stored_score(points)
    if doubt.topic is Topic.ANSWER and not scores:
        raise UserError("Scores can be set together only for answers to the same question.")
    return scores


def _withdraw_scores(desk: Desk, card: Card, doubt: Doubt, author: str) -> None:
    """Take back the overrides that came with a settlement, unless a TA has changed them since."""
    given = {name for each in map(settlement_of, doubt.settlements) for name in each.scores}
    for question, _ in scorable(card):
        is_given = question.id in given and question.id in doubt.scores
        if question.notebook == doubt.subject.notebook and is_given and not doubt.is_reopened:
            judge(desk, question, doubt.subject.about, {"action": "withdraw"}, author)


def settle_by_verdict(desk: Desk, answer: OpenAnswer, author: str) -> None:
    """Let a verdict on the page for marking settle the doubt that was shown beside the answer."""
    if not answer.graded.needs_a_look:
        return
    question, upload = answer.question, answer.entry.student
    subject = subject_on_work(upload, question.notebook, question.id)
    results = results_for(desk, [person.enrolled.id for person in desk.authors[upload]])
    doubt = next((d for result in results for d in result.doubts if d.subject == subject), None)
    if doubt and answer.verdict.is_empty and (doubt.choice == _MARKED or doubt.is_reopened):
        _record(desk, doubt, None, author)
    elif doubt and doubt.is_open and not answer.verdict.is_empty:
        # Marking a blank answer contradicts a TA who accepted its zero. Other marks do not.
        is_rival = answer.graded.score is not None and not doubt.scores
        _record(desk, doubt, doubt.settlement(_MARKED if is_rival else None, doubt.scores), author)


def _record(desk: Desk, doubt: Doubt, value: Json | None, author: str) -> None:
    replaces = [decision.id for decision in doubt.settlements]
    desk.gradebook.decisions.record(doubt.subject, value, author, replaces)
