"""A doubt, and whether TAs have settled it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto

from autograder.gradebook.store.decision_kinds import Choice, Settlement
from autograder.gradebook.store.decisions import Decision, Standing, Subject, values_of
from autograder.gradebook.store.settlements import agreed_choice, disagree, in_force
from course_utils.notes import Note, Notes, doubts_among, notes_to_json, text_of


class Topic(StrEnum):
    """What a doubt is about. Each comment says what a TA may choose in place of accepting."""

    TESTS = auto()  # Nothing.
    POINTS = auto()  # What a written question is worth.
    OWNER = auto()  # The ids of an upload's authors. With none, it is left out.
    GRADING = auto()  # Nothing.
    ROSTER = auto()  # One of the settings that rosters gave.
    ABSENCE = auto()  # Nothing.
    NOTEBOOK = auto()  # The id of another copy. They may also set scores.
    TRACK = auto()  # Another track.
    LATENESS = auto()  # The days after the deadline, before any extension.
    ANSWER = auto()  # To mark it by the rubric. They may also set its score.


@dataclass(frozen=True)
class Doubt:
    """Something that could change a total, and that only a person can decide."""

    topic: Topic
    subject: Subject[Settlement]
    # A digest of the work that it is about.
    version: str
    notes: Notes
    # The decisions that settle this version.
    decisions: Sequence[Decision[Settlement]]
    # What a TA may choose from, where there is a list.
    choices: Sequence[Choice]
    # False where nothing stands that could be accepted, as when an answer has no score.
    can_accept: bool
    # Set where its settlements do not settle it, as when they choose something that is gone.
    is_reopened: bool = False
    # By question, the overrides that go with it and still stand. A new settlement keeps them.
    scores: dict[str, float] = field(default_factory=dict)
    # For a doubt on a notebook, the ids of the questions that count.
    questions: tuple[str, ...] = ()

    @property
    def settlements(self) -> list[Settlement]:
        return values_of(self.decisions)

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(sorted({note.kind.name for note in doubts_among(self.notes)}))

    @property
    def is_open(self) -> bool:
        """A settlement covers only the kinds of doubt that its TA saw."""
        seen = {kind for settlement in self.settlements for kind in settlement.kinds}
        return self.is_reopened or disagree(self.settlements) or not seen.issuperset(self.kinds)

    @property
    def choice(self) -> Choice | None:
        return agreed_choice(self.decisions)

    @property
    def question(self) -> str:
        """The id of the question that it is about, if it is about one."""
        is_in_a_notebook = bool(self.subject.notebook)
        return self.subject.question if is_in_a_notebook else ""

    @property
    def is_for_everyone(self) -> bool:
        return self.topic in (Topic.TESTS, Topic.POINTS)

    @property
    def text(self) -> str:
        if self.topic is Topic.OWNER:
            issue, *remedies = self.notes
            return f"This upload {issue}. {text_of(remedies)}".strip()
        return text_of(self.notes, "\n" if self.topic is Topic.ANSWER else " ")

    def settlement(self, choice: Choice | None, scores: Mapping[str, float]) -> Settlement:
        """Make a settlement of this doubt. A choice of None accepts what stands."""
        return Settlement(self.version, self.kinds, choice, dict(scores), self.questions)


def doubt_on(
    topic: Topic,
    subject: Subject[Settlement],
    version: str,
    notes: Iterable[Note],
    standing: Standing,
    choices: Sequence[Choice] = (),
    can_accept: bool = True,
) -> Doubt:
    """Make a doubt, with whatever TAs have settled on this version of its subject."""
    decisions = in_force(subject, version, standing)
    return Doubt(topic, subject, version, tuple(notes), decisions, choices, can_accept)


def grouped(doubts: Iterable[Doubt]) -> list[list[Doubt]]:
    """Join one student's doubts that differ only in their notebook, as when a zip is damaged."""
    groups = defaultdict(list)
    for doubt in doubts:
        notes = notes_to_json(doubt.notes)
        groups[doubt.topic, doubt.subject.question, notes, len(doubt.choices)].append(doubt)
    return list(groups.values())
