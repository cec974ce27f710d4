"""Put a TA's decision into words, in the course's points."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from autograder.gradebook.marks.rubrics import Rubric
from autograder.gradebook.marks.verdicts import Verdict, score_by_rubric
from autograder.gradebook.store.decisions import Decision, Subject
from autograder.pages import number_text, signed_text
from autograder.records.homework import StaffQuestion


def local_time(stored: str) -> str:
    """Turn a gradebook's time, which is in UTC, into the time on this computer's clock."""
    time = datetime.fromisoformat(stored).replace(tzinfo=UTC).astimezone()
    return f"{time.day} {time:%b %H:%M}"


def who_and_when(decision: Decision) -> str:
    return f"{decision.author}, {local_time(decision.time)}"


def out_of(question: StaffQuestion, score: float) -> str:
    given, possible = question.scaled(score), question.scaled(question.points)
    return f"{number_text(given)} of {number_text(possible)}"


def headline(question: StaffQuestion, rubric: Rubric, verdict: Verdict) -> str:
    """Say what a verdict comes to, without its ticks and adjustment."""
    if override := verdict.override:
        return (
            f"Set the score to {out_of(question, override.score_on(question))}: {override.reason}"
        )
    if verdict.is_by_rubric:
        return f"{out_of(question, score_by_rubric(question, rubric, verdict))}."
    if verdict.credit is None:
        return "Left it unmarked."
    return "Gave the completion credit." if verdict.credit else "Gave no completion credit."


def as_given(question: StaffQuestion, rubric: Rubric, verdict: Verdict) -> str:
    """Describe a verdict in full, with the score that it had when it was given."""
    if verdict.override:
        return headline(question, rubric, verdict)
    if verdict.is_by_rubric and verdict.score_then is not None:
        parts = [f"{out_of(question, verdict.score_then)}."]
    else:
        parts = [headline(question, rubric, verdict)]
    parts += [f"✓ {item.for_students}" for item in rubric.ticked(verdict.items or ())]
    if not rubric.knows_all(verdict.items or ()):
        parts.append("✓ An item that is gone.")
    if verdict.adjustment:
        parts.append(f"Adjusted by {signed_text(question.scaled(verdict.adjustment))}.")
    return " ".join(parts)


def step(question: StaffQuestion, rubric: Rubric, before: Verdict, after: Verdict) -> str:
    """Say what a TA did who put one verdict in the place of another."""
    beneath = as_given(question, rubric, replace(after, override=None))
    if before.override and not after.override and after.version in ("", before.version):
        return "Withdrew the override." if after.is_empty else f"Withdrew the override. {beneath}"
    if after.override and (after.override, after.version) == (before.override, before.version):
        return f"{beneath} The override stays."
    return as_given(question, rubric, after)


def on_a_rubric(question: StaffQuestion, rubric: Rubric, subject: Subject, value: Any) -> str:
    kind, about = subject.kind, subject.about
    item = rubric.item(about)
    name = f"“{item.for_students}”" if item else "an item"
    if kind == "order":
        return "Reordered the items." if value else "Put the items in their first order."
    if kind == "comment":
        return f"Reworded the comment “{about.rstrip()}” as “{value or about.rstrip()}”"
    if kind == "points":
        points = "its first value" if value is None else number_text(question.scaled(value))
        return f"Set {name} to {points}."
    if kind == "wording":
        if not value:
            return f"Gave {name} its first wording."
        note = f", with the note “{value['note']}”" if value["note"] else ""
        return f"Reworded an item as “{value['text']}”{note}"
    if kind == "added":
        if not value:
            return "Took back a new item."
        return f"Added {name}, worth {number_text(question.scaled(value['points']))}."
    if kind == "removed":
        return f"Removed {name}" if value else f"Restored {name}"
    return f"{'Kept' if value else 'Sent back'} the marks that are older than {name}"
