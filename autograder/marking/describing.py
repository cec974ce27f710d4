"""Put a TA's decision into words, in the course's points."""

from dataclasses import replace
from datetime import UTC, datetime

from autograder.gradebook.marks.rubrics import Rubric
from autograder.gradebook.marks.verdicts import score_by_rubric
from autograder.gradebook.store.decision_kinds import (
    ADDED,
    COMMENT_WORDING,
    ORDER,
    POINTS,
    REMOVED,
    WORDING,
    NewItem,
    Value,
    Verdict,
    Wording,
)
from autograder.gradebook.store.decisions import Decision
from autograder.pages import number_text, signed_text
from autograder.records.homework import StaffQuestion


def local_time(stored: str) -> str:
    """Turn a gradebook's time, which is in UTC, into the time on this computer's clock."""
    time = datetime.fromisoformat(stored).replace(tzinfo=UTC).astimezone()
    return f"{time.day} {time:%b %H:%M}"


def who_and_when(decision: Decision[Value]) -> str:
    return f"{decision.author}, {local_time(decision.time)}"


def points_text(question: StaffQuestion, points: float) -> str:
    return number_text(question.scaled(points))


def _out_of(question: StaffQuestion, score: float) -> str:
    return f"{points_text(question, score)} of {points_text(question, question.points)}"


def verdict_in_brief(question: StaffQuestion, rubric: Rubric, verdict: Verdict) -> str:
    """Say what a verdict comes to, without its ticks and adjustment."""
    if verdict.override:
        score = _out_of(question, verdict.override.score_on(question))
        return f"Set the score to {score}: {verdict.override.reason}"
    if verdict.is_by_rubric:
        return f"{_out_of(question, score_by_rubric(question, rubric, verdict))}."
    if verdict.credit is None:
        return "Left it unmarked."
    return "Gave the completion credit." if verdict.credit else "Gave no completion credit."


def verdict_in_full(question: StaffQuestion, rubric: Rubric, verdict: Verdict) -> str:
    """Describe a verdict with its ticks, and with the score that it had when it was given."""
    if verdict.override:
        return verdict_in_brief(question, rubric, verdict)
    if verdict.is_by_rubric and verdict.score_then is not None:
        parts = [f"{_out_of(question, verdict.score_then)}."]
    else:
        parts = [verdict_in_brief(question, rubric, verdict)]
    parts += [f"✓ {item.for_students}" for item in rubric.ticked(verdict.ticks)]
    if not rubric.knows_all(verdict.ticks):
        parts.append("✓ An item that is gone.")
    if verdict.adjustment:
        parts.append(f"Adjusted by {signed_text(question.scaled(verdict.adjustment))}.")
    return " ".join(parts)


def change_of_verdict(
    question: StaffQuestion, rubric: Rubric, before: Verdict, after: Verdict
) -> str:
    """Say what a TA did who put one verdict in the place of another."""
    beneath = verdict_in_full(question, rubric, replace(after, override=None))
    if before.override and not after.override and after.version in ("", before.version):
        return "Withdrew the override." if after.is_empty else f"Withdrew the override. {beneath}"
    if after.override and (after.override, after.version) == (before.override, before.version):
        return f"{beneath} The override stays."
    return verdict_in_full(question, rubric, after)


def change_of_rubric(question: StaffQuestion, rubric: Rubric, decision: Decision[Value]) -> str:
    kind, about, value = decision.subject.kind, decision.subject.about, decision.value
    item = rubric.item(about)
    name = f"“{item.for_students}”" if item else "an item"
    if kind is ORDER:
        return "Reordered the items." if value else "Put the items in their first order."
    if kind is COMMENT_WORDING:
        return f"Reworded the comment “{about.rstrip()}” as “{value or about.rstrip()}”"
    if kind is POINTS:
        points = points_text(question, value) if isinstance(value, float) else "its first value"
        return f"Set {name} to {points}."
    if isinstance(value, Wording):
        note = f", with the note “{value.note}”" if value.note else ""
        return f"Reworded an item as “{value.text}”{note}"
    if kind is WORDING:
        return f"Gave {name} its first wording."
    if isinstance(value, NewItem):
        return f"Added {name}, worth {points_text(question, value.points)}."
    if kind is ADDED:
        return "Took back a new item."
    if kind is REMOVED:
        return f"Removed {name}" if value else f"Restored {name}"
    return f"{'Kept' if value else 'Sent back'} the marks that are older than {name}"
