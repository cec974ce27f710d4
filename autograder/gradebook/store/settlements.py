"""A doubt, and the decisions by which TAs settle it."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum, auto
from typing import Any

from autograder.gradebook.store.decisions import SETTLEMENT, Decision, Standing, Subject
from course_utils.notes import Notes, doubts_among, notes_to_json, text_of


class Topic(StrEnum):
    """What a doubt is about. Each comment says what a TA may choose in place of accepting."""

    OWNER = auto()  # The ids of an upload's authors. With none, it is left out.
    GRADING = auto()  # Nothing.
    ROSTER = auto()  # One of the values that rosters gave.
    ABSENCE = auto()  # Nothing.
    NOTEBOOK = auto()  # The id of another copy. They may also set scores.
    TRACK = auto()  # Another track.
    LATENESS = auto()  # The days after the deadline, before any extension.
    ANSWER = auto()  # To mark it by the rubric. They may also set its score.


@dataclass(frozen=True)
class Settlement:
    """The value of a decision that settles a doubt."""

    # The version of the work, and the kinds of doubt, that the TA had before them.
    version: str
    kinds: list[str]
    # What they chose in place of what stood. With None, they accepted it.
    choice: Any
    # By question, the overrides that go with it, on the author's scale.
    scores: dict[str, float]
    # For a doubt on a notebook, the ids of the questions that counted.
    questions: list[str] = field(default_factory=list)


def settlement_of(decision: Decision) -> Settlement:
    return Settlement(**decision.value)


def every_settlement(subject: Subject, standing: Standing) -> list[Settlement]:
    """Give those that have not been taken back, even if they have lapsed."""
    return [settlement_of(decision) for decision in standing.get(subject, []) if decision.value]


def subject_on_work(upload: str, notebook: str, question: str = "") -> Subject:
    return Subject(notebook, question, SETTLEMENT, upload)


def subject_on_topic(about: str, topic: Topic, detail: str = "") -> Subject:
    """Name a doubt that is in no notebook. It is `about` an upload's key or a student's id."""
    return Subject("", f"{topic} {detail}".strip(), SETTLEMENT, about)


def version_of(*facts: object) -> str:
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]


def settlements_of(subject: Subject, version: str, standing: Standing) -> list[Decision]:
    """Give the settlements in force. Those of another version of the work have lapsed."""
    return [d for d in standing.get(subject, []) if d.value and settlement_of(d).version == version]


def disagree(settlements: Sequence[Decision]) -> bool:
    outcomes = [(each.choice, each.scores) for each in map(settlement_of, settlements)]
    return any(outcome != outcomes[0] for outcome in outcomes)


def choice_of(settlements: Sequence[Decision]) -> Any:
    """Give what TAs agreed to use in place of the grader's choice, or else None."""
    return (
        settlement_of(settlements[0]).choice if settlements and not disagree(settlements) else None
    )


@dataclass(frozen=True)
class Doubt:
    """Something that could change a total, and that only a person can decide."""

    topic: Topic
    subject: Subject
    # Names the work that it is about.
    version: str
    notes: Notes
    settlements: Sequence[Decision] = ()
    # What a TA may choose from, where there is a list.
    choices: Sequence[Any] = ()
    # False where nothing stands that could be accepted, as when an answer has no score.
    can_accept: bool = True
    # Set where its settlements do not settle it, as when they choose something that is gone.
    is_reopened: bool = False
    # By question, the overrides that go with it and still stand. A new settlement keeps them.
    scores: dict[str, float] = field(default_factory=dict)
    questions: Sequence[str] = ()

    @property
    def kinds(self) -> list[str]:
        return sorted({note.kind.name for note in doubts_among(self.notes)})

    @property
    def is_open(self) -> bool:
        """A settlement covers only the kinds of doubt that its TA saw."""
        seen = {kind for decision in self.settlements for kind in settlement_of(decision).kinds}
        return self.is_reopened or disagree(self.settlements) or not seen.issuperset(self.kinds)

    @property
    def choice(self) -> Any:
        return choice_of(self.settlements)

    @property
    def text(self) -> str:
        if self.topic is Topic.OWNER:
            issue, *remedies = self.notes
            return f"This upload {issue}. {text_of(remedies)}".strip()
        return text_of(self.notes, "\n" if self.topic is Topic.ANSWER else " ")

    def settlement(self, choice: Any, scores: Mapping[str, float]) -> dict[str, Any]:
        """Make a settlement's stored value. A choice of None accepts what stands."""
        return asdict(Settlement(self.version, self.kinds, choice, dict(scores), [*self.questions]))


def doubt_on(
    topic: Topic, subject: Subject, version: str, notes: Notes, standing: Standing, **rest: Any
) -> Doubt:
    return Doubt(topic, subject, version, notes, settlements_of(subject, version, standing), **rest)


def grouped(doubts: Iterable[Doubt]) -> list[list[Doubt]]:
    """Join one student's doubts that differ only in their notebook, as when a zip is damaged."""
    groups = defaultdict(list)
    for doubt in doubts:
        notes = notes_to_json(doubt.notes)
        groups[doubt.topic, doubt.subject.question, notes, len(doubt.choices)].append(doubt)
    return list(groups.values())
