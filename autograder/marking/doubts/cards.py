"""List the doubts as cards. One card holds a student's doubts that read the same."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from autograder.gradebook.marks.doubts.doubt import Doubt, Topic, grouped
from autograder.gradebook.marks.results import Result, results_of
from autograder.gradebook.store.decision_kinds import Choice, Setting, Settlement
from autograder.gradebook.store.settlements import version_of
from autograder.marking.describing import points_text, who_and_when
from autograder.marking.desk import Desk, Json
from course_utils.notes import NoteKind

# What a group of alike cards is called, by the first of these kinds that it has.
_HEADINGS = {
    NoteKind.EARLIER_WORK_LACKING: "An earlier upload had more",
    NoteKind.ONLY_IN_EARLIER_UPLOAD: "An earlier upload had more",
    NoteKind.SEVERAL_COPIES: "Copies that score differently",
    NoteKind.HIDDEN_COPIES: "A hidden copy has more",
    NoteKind.STRAY_FILES: "Files that are not graded",
    NoteKind.NOTEBOOK_MAY_COME: "A notebook that may still come",
    NoteKind.UNREADABLE_NOTEBOOK: "A notebook that cannot be read",
    NoteKind.CELL_BESIDE_QUESTION: "An answer in the wrong cell",
    NoteKind.MAY_BE_OLDER: "Perhaps an older upload",
}
_HEADINGS_BY_TOPIC = {
    Topic.TESTS: "A fault of the test or the environment?",
    Topic.POINTS: "What is it worth?",
    Topic.OWNER: "Whose upload is it?",
    Topic.GRADING: "Not graded like the rest",
    Topic.ROSTER: "Rosters that disagree",
    Topic.ABSENCE: "Nothing handed in?",
    Topic.NOTEBOOK: "Work that was not graded",
    Topic.TRACK: "Which track?",
    Topic.LATENESS: "How late?",
    Topic.ANSWER: "An answer that may deserve more",
}


@dataclass(frozen=True)
class Card:
    result: Result
    # One, or one for each notebook, as when a whole zip is damaged.
    doubts: list[Doubt]

    @property
    def first(self) -> Doubt:
        return self.doubts[0]

    @property
    def id(self) -> str:
        """A value that changes with the work, and with what is in doubt."""
        return version_of(
            [
                (
                    doubt.subject.notebook,
                    doubt.subject.question,
                    doubt.subject.about,
                    doubt.version,
                    doubt.kinds,
                )
                for doubt in self.doubts
            ]
        )

    @property
    def stamp(self) -> str:
        """A value that changes whenever a TA settles the card, or takes that back."""
        ids = [decision.id for doubt in self.doubts for decision in doubt.decisions]
        return version_of(ids, [doubt.scores for doubt in self.doubts])

    @property
    def is_open(self) -> bool:
        return any(doubt.is_open for doubt in self.doubts)

    @property
    def heading(self) -> str:
        by_kind = (text for kind, text in _HEADINGS.items() if kind.name in self.first.kinds)
        return next(by_kind, _HEADINGS_BY_TOPIC[self.first.topic])

    @property
    def options(self) -> list[str]:
        """Word each choice that has a number key."""
        if self.first.topic is Topic.OWNER:
            return []
        return [self.choice_in_words(self.first, choice) for choice in self.first.choices]

    def choice_in_words(self, doubt: Doubt, choice: Choice) -> str:
        match doubt.topic, choice:
            case Topic.NOTEBOOK, str(copy_id):
                return self._copy_in_words(doubt.subject.notebook, copy_id)
            case Topic.OWNER, tuple(ids):
                return f"Give it to {', '.join(ids)}" if ids else "Leave it out"
            case Topic.ROSTER, Setting() as setting:
                return f"Use {_setting_in_words(setting)}"
            case Topic.LATENESS, float(days):
                return f"Days late: {days:g}"
            case Topic.POINTS, float(points):
                return f"Points: {points:g}"
            case Topic.TRACK, track:
                return f"Use track {track}"
        return "Marked it by the rubric"

    def _copy_in_words(self, notebook: str, copy_id: str) -> str:
        key = (self.result.person.upload, notebook, copy_id)
        copy = next((copy for copy in self.result.copies if copy.key == key), None)
        if not copy:
            return "Use a copy that is not here"
        if not copy.is_earlier:
            return f"Use {copy.file}"
        return "Keep the earlier work" if len(self.doubts) > 1 else f"Keep the earlier {copy.file}"

    def settlement_in_words(self, doubt: Doubt, settlement: Settlement) -> str:
        choice, scores = settlement.choice, settlement.scores
        parts = [] if choice is None else [self.choice_in_words(doubt, choice)]
        for question, _ in self.result.marks:
            if question.notebook == doubt.subject.notebook and question.id in scores:
                parts.append(f"Set {question.id} to {points_text(question, scores[question.id])}")
        return ". ".join(parts) or "Accepted it as it stands"


def _setting_in_words(setting: Setting) -> str:
    match setting.value:
        case bool(is_set):
            return "yes" if is_set else "no"
        case float(number):
            return f"{number:g}"
        case tuple(names):
            return ", ".join(names) or "none"
        case text:
            return text or "none"


def cards_of(result: Result) -> Iterator[Card]:
    return (Card(result, doubts) for doubts in grouped(result.doubts))


def results_for(desk: Desk, students: Collection[str] | None = None) -> list[Result]:
    return list(results_of(desk.gradebook, desk.track, only=students))


def card_as_json(card: Card) -> Json:
    first, student = card.first, card.result.person.enrolled
    settlements = [
        f"{who_and_when(decision)}: {card.settlement_in_words(doubt, decision.value)}."
        for doubt in card.doubts
        for decision in doubt.decisions
        if decision.value
    ]
    return {
        "id": card.id,
        "stamp": card.stamp,
        "student": student.id,
        "label": "Everyone" if first.is_for_everyone else student.label,
        "topic": first.topic,
        "notebooks": [doubt.subject.notebook for doubt in card.doubts if doubt.subject.notebook],
        "question": first.question,
        "heading": card.heading,
        # Cards that share this may be settled together.
        "group": " ".join([first.topic, *first.kinds]),
        "order": f"{list(Topic).index(first.topic)} {card.heading} {first.kinds} {student.id}",
        "isOpen": card.is_open,
        "canAccept": all(doubt.can_accept for doubt in card.doubts),
        "canLeaveOut": first.topic is Topic.OWNER,
        # Such a card is settled alone, since that changes other students' doubts.
        "affectsOthers": first.topic is Topic.OWNER,
        "options": card.options,
        "settlements": list(dict.fromkeys(settlements)),
    }


def listed(results: list[Result]) -> list[Json]:
    """Put the cards in the order in which to settle them. Partners share one card."""
    cards: dict[str, Card] = {}
    for result in results:
        for card in cards_of(result):
            cards.setdefault(card.id, card)
    return sorted(map(card_as_json, cards.values()), key=lambda card: card["order"])
