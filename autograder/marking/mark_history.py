"""Tell the story of one answer's mark: each score as it was then, and what moved it."""

from collections.abc import Iterator, Sequence

from autograder.gradebook.marks.rubrics import Rubric
from autograder.gradebook.marks.verdicts import score_by_rubric
from autograder.gradebook.store.decision_kinds import (
    COMMENT_WORDING,
    KINDS_ON_A_RUBRIC,
    KINDS_ON_AN_ANSWER,
    VERDICT,
    Comment,
    Value,
    Verdict,
)
from autograder.gradebook.store.decisions import Decision, Standing, Subject
from autograder.gradebook.store.moves import Move
from autograder.marking import describing
from autograder.marking.desk import Desk
from autograder.pages import number_text
from autograder.records.homework import StaffQuestion


def history_of(
    desk: Desk, question: StaffQuestion, upload: str, moves: Sequence[Move]
) -> list[str]:
    """`moves` are those of the whole upload."""
    events = [
        (move.time, _regrade_in_words(move))
        for move in moves
        if (move.notebook, move.question) == (question.notebook, question.id)
    ]
    decisions = desk.history(question, *KINDS_ON_AN_ANSWER, about=upload)
    if decisions:
        decisions += desk.history(question, *KINDS_ON_A_RUBRIC)
        decisions.sort(key=lambda decision: (decision.time, decision.id))
        events += _replayed(question, decisions)
    return [text for _, text in sorted(events, key=lambda event: event[0])]


def _regrade_in_words(move: Move) -> str:
    old, new = _score_text(move.old_score), _score_text(move.new_score)
    return f"{describing.local_time(move.time)}: a regrade moved it from {old} to {new}."


def _score_text(score: float | None) -> str:
    return "no score" if score is None else number_text(score)


def _replayed(
    question: StaffQuestion, decisions: Sequence[Decision[Value]]
) -> Iterator[tuple[str, str]]:
    """Go through the decisions in order. Give the time and the words of each that mattered."""
    rubric_changes: dict[Subject[Value], Decision[Value]] = {}
    rubric, verdict = Rubric(question, Standing([])), Verdict()
    has_comment: dict[str, bool] = {}
    for decision in decisions:
        subject, value, time = decision.subject, decision.value, decision.time
        who = describing.who_and_when(decision)
        if subject.kind is VERDICT:
            before = verdict
            verdict = value if isinstance(value, Verdict) else Verdict()
            yield time, f"{who}: {describing.change_of_verdict(question, rubric, before, verdict)}"
            moved = _moved(question, verdict, verdict.score_then, rubric)
            if moved:
                yield time, f"A change to the rubric in notebook.py or in another copy {moved}"
        elif isinstance(value, Comment):
            if has_comment.get(value.text, False) != value.given:
                action = "Comment" if value.given else "Took off the comment"
                yield time, f"{who}: {action}: {rubric.comment(value.text)}"
            has_comment[value.text] = value.given
        else:
            old_score = score_by_rubric(question, rubric, verdict)
            rubric_changes[subject] = decision
            rubric = Rubric(question, Standing(list(rubric_changes.values())))
            change = describing.change_of_rubric(question, rubric, decision)
            moved = _moved(question, verdict, old_score, rubric)
            if moved:
                yield time, f"{who}: {change} That {moved}"
            elif subject.kind is COMMENT_WORDING and has_comment.get(subject.about):
                yield time, f"{who}: {change}"


def _moved(question: StaffQuestion, verdict: Verdict, old: float | None, rubric: Rubric) -> str:
    """Say how the score differs under this rubric, if it does."""
    new = score_by_rubric(question, rubric, verdict)
    if old is None or old == new or verdict.override or not verdict.is_by_rubric:
        return ""
    start, end = describing.points_text(question, old), describing.points_text(question, new)
    return f"moved it from {start} to {end}."
