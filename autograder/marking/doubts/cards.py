"""List the doubts as cards. One card holds a student's doubts that read the same."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from autograder.gradebook.marks.results import Result, results_of
from autograder.gradebook.store.decisions import Decision
from autograder.gradebook.store.settlements import Doubt, Topic, grouped, settlement_of, version_of
from autograder.marking.describing import who_and_when
from autograder.marking.desk import Desk, Json
from autograder.pages import number_text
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
        return version_of([(doubt.subject, doubt.version, doubt.kinds) for doubt in self.doubts])

    @property
    def stamp(self) -> str:
        """A value that changes whenever a TA settles the card, or takes that back."""
        return version_of([(d.scores, [s.id for s in d.settlements]) for d in self.doubts])

    @property
    def is_open(self) -> bool:
        return any(doubt.is_open for doubt in self.doubts)

    @property
    def heading(self) -> str:
        found = (text for kind, text in _HEADINGS.items() if kind.name in self.first.kinds)
        return next(found, _HEADINGS_BY_TOPIC[self.first.topic])

    @property
    def options(self) -> list[str]:
        """Word each choice that has a number key."""
        if self.first.topic is Topic.OWNER:
            return []
        return [self.choice_in_words(self.first, choice) for choice in self.first.choices]

    def choice_in_words(self, doubt: Doubt, choice: Any) -> str:
        match doubt.topic:
            case Topic.NOTEBOOK:
                copies = {
                    c.copy: c for c in self.result.copies if c.notebook == doubt.subject.notebook
                }
                if choice not in copies:
                    return "Use a copy that is not here"
                if copies[choice].is_earlier:
                    return f"Keep the earlier {'work' if self.doubts[1:] else copies[choice].file}"
                return f"Use {copies[choice].file}"
            case Topic.OWNER:
                return f"Give it to {', '.join(choice)}" if choice else "Leave it out"
            case Topic.LATENESS:
                return f"Days late: {choice:g}"
            case Topic.ANSWER:
                return "Marked it by the rubric"
            case Topic.TRACK:
                return f"Use track {choice}"
        return f"Use {_setting_in_words(choice[0])}"

    def settlement_in_words(self, doubt: Doubt, decision: Decision) -> str:
        settlement = settlement_of(decision)
        choice, scores = settlement.choice, settlement.scores
        questions = {q.id: q for q, _ in self.result.marks if q.notebook == doubt.subject.notebook}
        parts = [] if choice is None else [self.choice_in_words(doubt, choice)]
        parts += (
            f"Set {name} to {number_text(questions[name].scaled(score))}"
            for name, score in scores.items()
            if name in questions
        )
        return f"{who_and_when(decision)}: {'. '.join(parts) or 'Accepted it as it stands'}."


def _setting_in_words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:g}"
    return (", ".join(value) if isinstance(value, list) else value) or "none"


def cards_of(result: Result) -> Iterator[Card]:
    return (Card(result, doubts) for doubts in grouped(result.doubts))


def results_for(desk: Desk, students: Collection[str] | None = None) -> list[Result]:
    return list(results_of(desk.gradebook, desk.track, only=students))


def card_as_json(card: Card) -> Json:
    first, student = card.first, card.result.person.enrolled
    settlements = (card.settlement_in_words(d, s) for d in card.doubts for s in d.settlements)
    return {
        "id": card.id,
        "stamp": card.stamp,
        "student": student.id,
        "label": student.label,
        "topic": first.topic,
        "notebooks": [doubt.subject.notebook for doubt in card.doubts if doubt.subject.notebook],
        "question": first.subject.question if first.topic is Topic.ANSWER else "",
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
    """Put the cards in the order in which to settle them. A group's members share theirs."""
    cards: dict[str, Card] = {}
    for card in (card for result in results for card in cards_of(result)):
        cards.setdefault(card.id, card)
    return sorted(map(card_as_json, cards.values()), key=lambda card: card["order"])
