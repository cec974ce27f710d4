"""Check and save how a TA settles doubts, or takes a settlement back."""

from autograder.errors import suggestion
from autograder.gradebook.marks.doubts.answers import stored_score
from autograder.gradebook.marks.doubts.doubt import Doubt, Topic
from autograder.gradebook.store.decision_kinds import Settlement
from autograder.gradebook.store.settlements import subject_on_work
from autograder.marking.desk import Desk, Json, StudentAnswer
from autograder.marking.doubts.cards import Card, cards_of, results_for
from autograder.marking.doubts.evidence import scorable
from autograder.marking.inputs import typed_number, typed_points
from autograder.marking.judging import judge
from course_utils.errors import UserError

_CARD_CHANGED = "This has just changed, in another tab or by a regrade. Look at it again."
_MOST_DAYS = 999
_MOST_POINTS = 9999
# The choice that settles a doubt on an answer by marking it.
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
            card = cards.get((named["id"], named["stamp"]))
            if not card:
                raise UserError(_CARD_CHANGED)
            for doubt in card.doubts:
                if request["action"] == "undo":
                    _withdraw_scores(desk, card, doubt, author)
                    _record(desk, doubt, None, author)
                else:
                    _record(desk, doubt, _settlement(desk, card, doubt, request, author), author)


def _settlement(desk: Desk, card: Card, doubt: Doubt, request: Json, author: str) -> Settlement:
    action, typed = request["action"], request.get("value")
    if action == "accept" and doubt.can_accept:
        return doubt.settlement(None, doubt.scores)
    if action == "option" and isinstance(typed, int) and 0 <= typed < len(card.options):
        return doubt.settlement(doubt.choices[typed], doubt.scores)
    if action == "days" and doubt.topic is Topic.LATENESS and desk.homework.deadline:
        return doubt.settlement(_number_up_to(_MOST_DAYS, typed, "the days after the deadline"), {})
    if action == "points" and doubt.topic is Topic.POINTS:
        return doubt.settlement(_number_up_to(_MOST_POINTS, typed, "the points"), {})
    if action == "owners" and doubt.topic is Topic.OWNER:
        return doubt.settlement(_owners(doubt, str(typed)), {})
    if action == "leave out" and doubt.topic is Topic.OWNER:
        return doubt.settlement((), {})
    if action == "scores" and scorable(card):
        scores = _set_scores(desk, card, doubt, request, author)
        return doubt.settlement(doubt.choice, doubt.scores | scores)
    raise UserError(f"That does not settle this doubt of {card.result.person.enrolled.label}.")


def _number_up_to(most: float, typed: object, what: str) -> float:
    number = typed_number(typed)
    if not 0 <= number <= most:
        raise UserError(f"Write {what} as a number, such as 2 or 0.5.")
    return number


def _owners(doubt: Doubt, typed: str) -> tuple[str, ...]:
    candidates = [str(choice) for choice in doubt.choices]
    # An id may hold a comma itself.
    ids = [typed] if typed.strip() in candidates else typed.split(",")
    owners = sorted({student.strip() for student in ids} - {""})
    if not owners:
        raise UserError("Write the id of each author, with commas between them.")
    for owner in owners:
        if owner not in candidates:
            raise UserError(
                f"{owner!r} is not the id of a student on the roster who has no other upload. "
                f"{suggestion(owner, candidates) if candidates else 'There is none.'}"
            )
    return tuple(owners)


def _set_scores(
    desk: Desk, card: Card, doubt: Doubt, request: Json, author: str
) -> dict[str, float]:
    """Override each score that the TA typed. They are given by notebook, and then by question."""
    if not any(text.strip() for texts in request["value"].values() for text in texts.values()):
        raise UserError("Type at least one score.")
    typed = request["value"].get(doubt.subject.notebook, {})
    scores = {}
    for question, _ in scorable(card):
        if question.notebook == doubt.subject.notebook and typed.get(question.id, "").strip():
            text = typed[question.id]
            override = {"action": "override", "score": text, "reason": request["reason"]}
            judge(desk, question, doubt.subject.about, override, author)
            points = typed_points(question, text, "The score", may_be_negative=False)
            scores[question.id] = stored_score(points)
    if doubt.topic is Topic.ANSWER and not scores:
        raise UserError("Scores can be set together only for answers to the same question.")
    return scores


def _withdraw_scores(desk: Desk, card: Card, doubt: Doubt, author: str) -> None:
    """Take back the overrides that came with a settlement, unless a TA has changed them since."""
    given = {name for settlement in doubt.settlements for name in settlement.scores}
    for question, _ in scorable(card):
        is_given = question.id in given and question.id in doubt.scores
        if question.notebook == doubt.subject.notebook and is_given and not doubt.is_reopened:
            judge(desk, question, doubt.subject.about, {"action": "withdraw"}, author)


def settle_by_verdict(desk: Desk, answer: StudentAnswer, author: str) -> None:
    """Let a verdict on the page for marking settle the doubt that was shown beside the answer."""
    if not answer.graders_mark.needs_a_look:
        return
    subject = subject_on_work(answer.student, answer.question.notebook, answer.question.id)
    results = results_for(desk, [person.enrolled.id for person in desk.authors[answer.student]])
    doubts = [doubt for result in results for doubt in result.doubts if doubt.subject == subject]
    if not doubts:
        return
    doubt = doubts[0]
    if answer.verdict.is_empty:
        if doubt.choice == _MARKED or doubt.is_reopened:
            _record(desk, doubt, None, author)
    elif doubt.is_open:
        # Marking a blank answer contradicts a TA who accepted its zero. Other marks do not.
        is_rival = answer.graders_mark.score is not None and not doubt.scores
        _record(desk, doubt, doubt.settlement(_MARKED if is_rival else None, doubt.scores), author)


def _record(desk: Desk, doubt: Doubt, settlement: Settlement | None, author: str) -> None:
    desk.gradebook.decisions.record(doubt.subject, settlement, author, replaces=doubt.decisions)
