"""Tell the story of one answer's mark: each score as it was then, and what moved it."""

from collections.abc import Iterator, Sequence

from autograder.gradebook.marks.rubrics import Rubric
from autograder.gradebook.marks.verdicts import Verdict, score_by_rubric, verdict_of
from autograder.gradebook.store.decisions import (
    COMMENTED,
    KINDS_ON_A_RUBRIC,
    KINDS_ON_AN_ANSWER,
    VERDICT,
    Decision,
    Standing,
    Subject,
)
from autograder.gradebook.store.gradebook import Move
from autograder.marking import describing
from autograder.marking.desk import Desk
from autograder.pages import number_text
from autograder.records.homework import StaffQuestion


def history_of(
    desk: Desk, question: StaffQuestion, upload: str, moves: Sequence[Move]
) -> list[str]:
    events = [
        (move.time, f"{describing.local_time(move.time)}: a regrade {_regraded(move)}")
        for move in moves
        if (move.notebook, move.question) == (question.notebook, question.id)
    ]
    for decision, text in _replayed(question, _decisions(desk, question, upload)):
        events.append((decision.time, text))
    return [text for _, text in sorted(events, key=lambda event: event[0])]


def _regraded(move: Move) -> str:
    old, new = (
        "no score" if score is None else number_text(score)
        for score in (move.old_score, move.new_score)
    )
    return f"moved it from {old} to {new}."


def _decisions(desk: Desk, question: StaffQuestion, upload: str) -> list[tuple[Subject, Decision]]:
    """List the decisions on the answer and on its rubric, in the order in which they were made."""
    history = desk.gradebook.decisions.history
    found: Standing = {}
    for kind in KINDS_ON_AN_ANSWER:
        found |= history(question.notebook, question.id, kind, upload)
    for kind in KINDS_ON_A_RUBRIC if found else ():
        found |= history(question.notebook, question.id, kind)
    pairs = [(subject, decision) for subject, decisions in found.items() for decision in decisions]
    return sorted(pairs, key=lambda pair: (pair[1].time, pair[1].id))


def _replayed(
    question: StaffQuestion, decisions: Sequence[tuple[Subject, Decision]]
) -> Iterator[tuple[Decision, str]]:
    changes: Standing = {}
    rubric, verdict = Rubric(question, changes), Verdict()
    comments: dict[str, bool] = {}
    for subject, decision in decisions:
        who = describing.who_and_when(decision)
        if subject.kind == VERDICT:
            before, verdict = verdict, verdict_of(decision)
            yield decision, f"{who}: {describing.step(question, rubric, before, verdict)}"
            if moved := _moved(question, verdict, verdict.score_then, rubric):
                yield decision, f"A change to the rubric in notebook.py or in another copy {moved}"
        elif subject.kind == COMMENTED:
            text, is_given = decision.value["text"], decision.value["given"]
            if comments.get(text, False) != is_given:
                action = "Comment" if is_given else "Took off the comment"
                yield decision, f"{who}: {action}: {rubric.comment(text)}"
            comments[text] = is_given
        else:
            score = score_by_rubric(question, rubric, verdict)
            changes[subject] = [decision]
            rubric = Rubric(question, changes)
            change = describing.on_a_rubric(question, rubric, subject, decision.value)
            if moved := _moved(question, verdict, score, rubric):
                yield decision, f"{who}: {change} That {moved}"
            elif subject.kind == "comment" and comments.get(subject.about):
                yield decision, f"{who}: {change}"


def _moved(question: StaffQuestion, verdict: Verdict, old: float | None, rubric: Rubric) -> str:
    """Say how the score differs under this rubric, if it does."""
    new = score_by_rubric(question, rubric, verdict)
    if old is None or old == new or verdict.override or not verdict.is_by_rubric:
        return ""
    start, end = (number_text(question.scaled(score)) for score in (old, new))
    return f"moved it from {start} to {end}."
