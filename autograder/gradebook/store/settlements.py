"""Find the settlements of a doubt that are in force, and what they agree on."""

import hashlib
from collections.abc import Sequence

from autograder.gradebook.store.decision_kinds import SETTLEMENT, Choice, Settlement
from autograder.gradebook.store.decisions import Decision, Standing, Subject, values_of
from autograder.records.storing import to_json


def version_of(*facts: object) -> str:
    """Digest the facts that a TA has before them. A settlement lapses when they change."""
    return hashlib.sha256(to_json(facts).encode()).hexdigest()[:16]


def subject_on_work(upload: str, notebook: str, question: str = "") -> Subject[Settlement]:
    """Name the doubt on a notebook, or on one of its answers."""
    return Subject(notebook, question, SETTLEMENT, upload)


def subject_on_topic(about: str, topic: str) -> Subject[Settlement]:
    """Name a doubt that is in no notebook. It is `about` an upload's key or a student's id."""
    return Subject("", topic, SETTLEMENT, about)


def in_force(
    subject: Subject[Settlement], version: str, standing: Standing
) -> list[Decision[Settlement]]:
    """Give the decisions that settle this version of the work. Any other has lapsed."""
    decisions = standing.on(subject)
    return [each for each in decisions if each.value and each.value.version == version]


def disagree(settlements: Sequence[Settlement]) -> bool:
    outcomes = [(settlement.choice, settlement.scores) for settlement in settlements]
    return any(outcome != outcomes[0] for outcome in outcomes)


def agreed_choice(decisions: Sequence[Decision[Settlement]]) -> Choice | None:
    """Give what TAs agreed to use in place of what stood, if anything."""
    settlements = values_of(decisions)
    return settlements[0].choice if settlements and not disagree(settlements) else None
